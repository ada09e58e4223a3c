use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::compact;

/// Colours, type and controls that follow the host's theme.
pub const BASE_STYLE: &str = include_str!("../../assets/base.css");

/// Defines `mountView`, for a page of your own that shows views.
pub const VIEW_RUNTIME: &str = concat!(
    include_str!("../../assets/locale.js"),
    include_str!("../../assets/fields.js"),
    include_str!("../../assets/optimistic.js"),
    include_str!("../../assets/repaint.js"),
    include_str!("../../assets/notes.js"),
    include_str!("../../assets/view.js"),
);

/// What a wrapper runs on top of [`VIEW_RUNTIME`].
pub(super) const WRAPPER_SCRIPT: &str = concat!(
    include_str!("../../assets/host.js"),
    include_str!("../../assets/pass.js"),
    include_str!("../../assets/wrapper.js"),
);

/// What the `app://` copy of a wrapper needs besides.
pub(super) const REST_SCRIPT: &str = include_str!("../../assets/rest.js");

/// Sources joined for one inline `<script>`.
pub struct Script(String);

impl Script {
    pub fn new(sources: &[&str]) -> Self {
        Self(format!("(() => {{\n'use strict';\n{}\n}})();", compact::script(&sources.concat())))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The `script-src` value that lets this script run and no other.
    pub fn policy(&self) -> String {
        format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&self.0)))
    }
}

/// JSON that cannot end the `<script>` that it stands in.
pub(crate) fn script_json(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

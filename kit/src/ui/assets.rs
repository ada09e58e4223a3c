use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{compact, short_names};
use crate::words;

/// Colours, type and controls that follow the host's theme.
pub const BASE_STYLE: &str = concat!(include_str!("../../assets/shell.css"), include_str!("../../assets/base.css"));
pub(super) const SHELL_STYLE: &str = include_str!("../../assets/shell.css");

/// Defines `mountView`, for a page of your own that shows views.
pub const VIEW_RUNTIME: &str = concat!(
    include_str!("../../assets/words.js"),
    include_str!("../../assets/locale.js"),
    include_str!("../../assets/fields.js"),
    include_str!("../../assets/optimistic.js"),
    include_str!("../../assets/repaint.js"),
    include_str!("../../assets/notes.js"),
    include_str!("../../assets/typing.js"),
    include_str!("../../assets/clicks.js"),
    include_str!("../../assets/unsaved.js"),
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
    /// Adds each of the kit's messages that the sources name as `say('key')`, in every language.
    pub fn new(sources: &[&str]) -> Self {
        let code = compact::script(&sources.concat());
        Self(format!("(() => {{\n'use strict';\nconst WORDS={};\n{code}\n}})();", script_json(&words_used_by(&code))))
    }

    /// Only for the kit's own sources, which keep to what [`short_names`] can read.
    pub(super) fn with_short_names(self) -> Self {
        Self(short_names::shorten(&self.0))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The `script-src` value that lets this script run and no other.
    pub fn policy(&self) -> String {
        format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&self.0)))
    }
}

fn words_used_by(code: &str) -> Value {
    let keys = code.split("say('").skip(1).filter_map(|rest| Some(rest.split_once('\'')?.0));
    let translated = keys.filter_map(|key| {
        let index = words::CATALOG.keys().iter().position(|known| *known == key)?;
        Some((key.to_string(), words::CATALOG.phrase(index, Vec::new()).translations().into_iter().collect()))
    });
    translated.collect::<Map<_, _>>().into()
}

/// JSON that cannot end the `<script>` that it stands in.
pub(crate) fn script_json(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

//! Puts into a finished reply what rmcp's types cannot carry, or carry only slowly.
//!
//! rmcp takes `structuredContent` only as a `Value`, and building, writing and dropping one costs more than most
//! tools' own work. So rmcp gets an empty object, and the text takes its place in the finished reply.
//! Its tool descriptor has no field for `securitySchemes`, so that is added afterwards too.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use serde_json::{Map, Value};

use super::descriptor::mirror_security_schemes;

/// No string can hold this, because its quotes would be escaped there.
const KEY: &str = "\"structuredContent\":";
const STAND_IN: &str = "{}";

#[derive(Clone, Default)]
pub(super) struct ReplyPatch(Arc<OnceLock<Addition>>);

enum Addition {
    StructuredContent(String),
    SecuritySchemes,
}

impl ReplyPatch {
    /// Keeps `json` for the finished reply, and gives the empty object that rmcp gets in its place.
    pub fn defer_content(&self, json: String) -> Value {
        self.0.get_or_init(|| Addition::StructuredContent(json));
        Value::Object(Map::new())
    }

    pub fn expect_tool_list(&self) {
        self.0.get_or_init(|| Addition::SecuritySchemes);
    }

    pub fn complete(&self, reply: Bytes) -> Bytes {
        let completed = self.0.get().and_then(|addition| match addition {
            Addition::StructuredContent(json) => {
                let (before, rest) = str::from_utf8(&reply).ok()?.split_once(KEY)?;
                Some([before, KEY, json, rest.strip_prefix(STAND_IN)?].concat())
            }
            Addition::SecuritySchemes => Some(with_security_schemes(serde_json::from_slice(&reply).ok()?).to_string()),
        });
        completed.map_or(reply, Bytes::from)
    }
}

/// Leaves any reply but a tool list as it is.
pub(super) fn with_security_schemes(mut reply: Value) -> Value {
    let tools = reply.pointer_mut("/result/tools").and_then(Value::as_array_mut);
    tools.into_iter().flatten().for_each(mirror_security_schemes);
    reply
}

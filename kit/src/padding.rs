//! Reads arguments as models send them: every optional one filled with a blank, and numbers and lists as strings.

use serde_json::Value;

use crate::{Error, Result};

/// JSON inside strings escapes the request's limit on values, so only this much of it is read in one call.
const MOST_QUOTED_BYTES: usize = 100_000;

/// Leaves out blank optional arguments, and unquotes values whose schema asks for something other than a string.
pub(crate) fn remove(arguments: &mut Value, schema: &Value) {
    let mut quoted_bytes_left = MOST_QUOTED_BYTES;
    clean(arguments, schema, &mut quoted_bytes_left);
}

fn clean(value: &mut Value, schema: &Value, quoted_bytes_left: &mut usize) {
    if let Some(parsed) = value.as_str().and_then(|text| unquoted(text, schema, quoted_bytes_left)) {
        *value = parsed;
    }
    match value {
        Value::Object(members) => members.retain(|name, member| {
            // An unknown name stays, to be refused.
            let Some(member_schema) = schema["properties"].get(name) else { return true };
            clean(member, member_schema, quoted_bytes_left);
            let is_required = || schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
            !member.is_null() && (!is_blank(member, member_schema) || is_required())
        }),
        Value::Array(items) if schema.get("items").is_some() => {
            items.iter_mut().for_each(|item| clean(item, &schema["items"], quoted_bytes_left));
        }
        _ => {}
    }
}

/// An empty list is not blank, because it may mean "none of them". A list of blank items is.
fn is_blank(value: &Value, schema: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => !items.is_empty() && items.iter().all(|item| is_blank(item, &schema["items"])),
        Value::Object(members) => schema.get("properties").is_some_and(|properties| {
            members.iter().all(|(name, member)| properties.get(name).is_some_and(|it| is_blank(member, it)))
        }),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

fn unquoted(text: &str, schema: &Value, quoted_bytes_left: &mut usize) -> Option<Value> {
    let has_wanted_type: fn(&Value) -> bool = match schema["type"].as_str()? {
        "integer" | "number" => Value::is_number,
        "boolean" => Value::is_boolean,
        "array" => Value::is_array,
        "object" => Value::is_object,
        _ => return None,
    };
    *quoted_bytes_left = quoted_bytes_left.checked_sub(text.len())?;
    serde_json::from_str(text).ok().filter(has_wanted_type)
}

/// ChatGPT's mobile apps send a name such as `chat_upload` in place of a file that can be fetched:
/// https://github.com/openai/openai-apps-sdk-examples/issues/185
pub(crate) fn refuse_unfetchable_files(arguments: &Value, file_params: &[&str]) -> Result<()> {
    let is_name = |file: &Value| file.is_string() || file[0].is_string();
    match file_params.iter().find(|param| is_name(&arguments[**param])) {
        Some(param) => {
            Err(Error::invalid(*param, "This app cannot pass files on. The user can attach it in the widget."))
        }
        None => Ok(()),
    }
}

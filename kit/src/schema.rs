//! JSON Schemas for hosts, and the checking of arguments against them.

use jsonschema::{ValidationError, Validator, error::ValidationErrorKind as Kind};
use schemars::{
    JsonSchema, Schema,
    generate::SchemaSettings,
    transform::{RecursiveTransform, RestrictFormats},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, Result, words};

/// Some model providers reject `$ref` and type lists, so input schemas have neither.
pub(crate) fn input<T: JsonSchema>() -> Value {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().with_transform(RecursiveTransform(tighten)));
    if schema["type"] == "object" && schema.get("properties").is_none() {
        schema["properties"] = Map::new().into();
    }
    schema
}

pub(crate) fn output<T: JsonSchema>() -> Value {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let settings = settings.with_transform(RestrictFormats::default()).with(|it| it.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    for rust_only in ["$schema", "title", "description"] {
        schema.remove(rust_only);
    }
    schema.to_value()
}

/// Closes objects, and spells "optional" by absence alone.
fn tighten(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            let only = only.clone();
            schema.insert("type".into(), only);
        }
    }
    if let Some(Value::Array(options)) = schema.get_mut("enum") {
        options.retain(|option| !option.is_null());
    }
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
    if schema.get("type").is_some_and(|name| name == "object") && schema.get("additionalProperties").is_none() {
        schema.insert("additionalProperties".into(), false.into());
    }
}

pub(crate) fn validator(schema: &Value) -> anyhow::Result<Validator> {
    jsonschema::options().should_validate_formats(true).build(schema).map_err(|error| anyhow::anyhow!("{error}"))
}

pub(crate) fn check(validator: &Validator, arguments: &Value) -> Result<()> {
    if let Some(field) = path_to_nul(arguments) {
        return Err(not_valid(field, "Remove the NUL character.".into()));
    }
    if validator.is_valid(arguments) {
        return Ok(());
    }
    // A misspelt name also leaves a required one missing, and the misspelling is the more useful to hear of.
    let is_unknown = |error: &ValidationError| matches!(error.kind(), Kind::AdditionalProperties { .. });
    let first = validator.iter_errors(arguments).take(20).min_by_key(|error| !is_unknown(error));
    first.map_or(Ok(()), |error| Err(explain(&error)))
}

/// No database takes NUL in text, and no person types it.
fn path_to_nul(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.contains('\0').then(String::new),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(join(&path_to_nul(item)?, &index.to_string())))
        }
        Value::Object(members) => members.iter().find_map(|(name, member)| Some(join(&path_to_nul(member)?, name))),
        _ => None,
    }
}

fn join(inner: &str, outer: &str) -> String {
    [outer, inner].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
}

fn explain(error: &ValidationError) -> Error {
    let path = error.instance_path().as_str().trim_start_matches('/').replace('/', ".");
    let message = match error.kind() {
        Kind::Required { property } => {
            return Error::invalid(join(property.as_str().unwrap_or_default(), &path), words::required());
        }
        Kind::AdditionalProperties { unexpected } => {
            let name: String = unexpected.iter().take(1).flat_map(|name| name.chars()).take(64).collect();
            return Error::invalid(join(&name, &path), "There is no such argument. See the tool's input schema.");
        }
        Kind::Format { format } if format == "date" => words::not_a_date(),
        Kind::MinLength { limit: 1 } => words::cannot_be_empty(),
        Kind::MaxLength { limit } => words::too_long(limit),
        Kind::MaxItems { limit } => words::too_many(limit),
        Kind::Enum { options } => return not_valid(path, format!("Choose one of {options}.")),
        _ => return not_valid(path, format!("{}.", error.masked_with("This"))),
    };
    Error::invalid(path, message)
}

/// A form seldom lets a person make these mistakes, so only programs are told the particulars.
fn not_valid(field: String, particulars: String) -> Error {
    Error::invalid(field, words::not_valid()).for_programs(particulars)
}

pub(crate) fn parse<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().to_string().replace('[', ".").replace(']', "");
        not_valid(path.trim_matches('.').into(), error.inner().to_string().chars().take(300).collect::<String>())
    })
}

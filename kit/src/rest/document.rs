//! Adds to poem-openapi's static document what is known only at run time: one typed operation for each tool.

use serde_json::{Value, json};

use super::example;
use crate::{app::ToolEntry, catalogue::Catalogue};

const FAILURES: [(&str, &str); 9] = [
    ("400", "The input is not valid; `field` names the argument"),
    ("401", "The key or token is missing or wrong"),
    ("403", "The caller, host or origin is not allowed"),
    ("404", "There is no such tool, resource or record"),
    ("409", "The record is in no state to take this"),
    ("413", "The body is too large"),
    ("429", "Too many requests; see `Retry-After`"),
    ("500", "The server failed; the cause is in its log"),
    ("503", "The server is busy, or the call took too long; see `Retry-After`"),
];

pub(super) fn complete(mut document: Value, catalogue: &Catalogue) -> anyhow::Result<Value> {
    // From 3.1 a schema is plain JSON Schema, so the tools' own serve as they are.
    document["openapi"] = json!("3.1.0");
    document["security"] = json!([{ "key": [] }, { "bearer": [] }]);
    document["components"]["securitySchemes"] = json!({
        "key": { "type": "apiKey", "in": "header", "name": "X-API-Key" },
        "bearer": { "type": "http", "scheme": "bearer" },
    });
    let text = json!({ "type": "string" });
    document["components"]["schemas"]["Error"] = json!({
        "type": "object",
        "required": ["error", "code"],
        "properties": { "error": text, "code": text, "field": text },
    });
    document["paths"]["/resources/{uri}"]["get"]["responses"]["200"]["content"] =
        json!({ "text/html": {}, "text/html+skybridge": {}, "application/json": {} });
    for tool in &catalogue.tools {
        let path = format!("/tools/{}", tool.entry.tool.name);
        document["paths"][path] = json!({ "post": operation(&tool.entry, &example::arguments(tool, catalogue)?) });
    }
    example::add_to_fixed_routes(&mut document["paths"], catalogue)?;
    let paths = document["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut());
    for operation in paths.filter_map(Value::as_object_mut).flat_map(|methods| methods.values_mut()) {
        if operation["tags"].is_null() {
            operation["tags"] = json!(["Server"]);
        }
        for (status, description) in FAILURES {
            operation["responses"][status] = reply(description, &json!({ "$ref": "#/components/schemas/Error" }));
        }
    }
    Ok(document)
}

fn operation(entry: &ToolEntry, example: &Value) -> Value {
    json!({
        "operationId": entry.tool.name,
        "tags": [if entry.tool.app_only { "Tools for widgets" } else { "Tools" }],
        "summary": entry.tool.title,
        "description": entry.tool.description,
        "requestBody": { "content": { "application/json": { "schema": entry.input_schema, "example": example } } },
        "responses": { "200": reply("The result", entry.output_schema.as_ref().unwrap_or(&json!({}))) },
    })
}

fn reply(description: &str, schema: &Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}

//! The requests that `/docs` offers to send. Left to itself, Swagger UI fills in every optional argument, with
//! "string" for text and a limit for a number, and its reader sends that to real records.

use anyhow::bail;
use serde_json::{Map, Value, json};

use crate::{
    catalogue::{Catalogue, CheckedTool},
    tool::Effect,
};

/// The tool's own example, or else the least that its schema asks for.
pub(super) fn arguments(tool: &CheckedTool, catalogue: &Catalogue) -> anyhow::Result<Value> {
    let name = &tool.entry.tool.name;
    if let Some(example) = &tool.entry.tool.example {
        if let Err(error) = tool.validator.validate(example) {
            bail!("the example of the tool {name} does not fit its input: {error}");
        }
        return Ok(example.clone());
    }
    let sample = (name == "render_view").then(|| first_sample(catalogue)).flatten();
    Ok(sample.unwrap_or_else(|| least(&tool.entry.input_schema, name)))
}

fn first_sample(catalogue: &Catalogue) -> Option<Value> {
    catalogue.views.0.iter().find_map(|view| Some(json!({ "view": view.name, "data": (view.samples)().first()? })))
}

/// A value with only what is required. Text that nothing else suggests is the argument's name in capitals.
fn least(schema: &Value, name: &str) -> Value {
    let suggestions = [&schema["examples"][0], &schema["default"], &schema["const"], &schema["enum"][0]];
    if let Some(suggested) = suggestions.into_iter().find(|it| !it.is_null()) {
        return suggested.clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            Map::from_iter(required.map(|name| (name.into(), least(&schema["properties"][name], name)))).into()
        }
        Some("array") => (0..schema["minItems"].as_u64().unwrap_or(0)).map(|_| least(&schema["items"], name)).collect(),
        Some("integer" | "number") => {
            let limit = |keyword| schema.get(keyword).cloned();
            let floor = limit("minimum").filter(|it| it.as_f64() > Some(1.0));
            floor.or(limit("maximum").filter(|it| it.as_f64() < Some(1.0))).unwrap_or(json!(1))
        }
        Some("boolean") => json!(false),
        _ if schema["format"] == "date" => json!("2027-02-01"),
        _ if schema["format"] == "date-time" => json!("2027-02-01T08:00:00Z"),
        _ => json!(name.to_uppercase()),
    }
}

/// Points the routes that take any tool at one that changes nothing, and the resource route at a real resource.
pub(super) fn add_to_fixed_routes(paths: &mut Value, catalogue: &Catalogue) -> anyhow::Result<()> {
    if let Some(tool) = catalogue.tools.iter().find(|tool| tool.entry.tool.effect == Effect::Read) {
        let name = &tool.entry.tool.name;
        let arguments = arguments(tool, catalogue)?;
        set_body(&mut paths["/invoke"]["post"], &json!({ "tool": name, "parameters": arguments }));
        for path in ["/tools/{name}", "/invoke/{name}"] {
            paths[path]["post"]["parameters"][0]["example"] = json!(name);
            set_body(&mut paths[path]["post"], &arguments);
        }
    }
    let views = catalogue.wrappers.iter().map(|wrapper| &wrapper.rest_uri);
    if let Some(uri) = catalogue.resources.iter().map(|resource| &resource.uri).chain(views).next() {
        paths["/resources/{uri}"]["get"]["parameters"][0]["example"] = json!(uri);
    }
    Ok(())
}

fn set_body(operation: &mut Value, body: &Value) {
    for content in operation["requestBody"]["content"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        content["example"] = body.clone();
    }
}

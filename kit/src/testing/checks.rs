use serde_json::Value;
use tl::{HTMLTag, Parser};

use crate::catalogue::Catalogue;

const LONGEST_DESCRIPTION: usize = 1024;
const LONGEST_STATUS: usize = 64;

pub(super) fn of_catalogue(catalogue: &Catalogue, descriptors: &[Value]) -> Vec<String> {
    let mut problems: Vec<_> = descriptors.iter().flat_map(of_descriptor).collect();
    for view in &catalogue.views.0 {
        let samples = (view.samples)();
        if samples.is_empty() {
            problems.push(format!("{}: has no samples, so its controls cannot be checked", view.name));
        }
        problems.extend(samples.into_iter().flat_map(|sample| of_view(catalogue, view.name, sample)));
    }
    problems
}

fn of_descriptor(tool: &Value) -> Vec<String> {
    let length = |text: &Value| text.as_str().map_or(0, |text| text.chars().count());
    let schema = &tool["inputSchema"];
    let meta = &tool["_meta"];
    let hints = ["readOnlyHint", "destructiveHint", "openWorldHint"];
    let statuses = ["openai/toolInvocation/invoking", "openai/toolInvocation/invoked"];
    let rules = [
        (hints.iter().all(|hint| tool["annotations"][hint].is_boolean()), "lacks an annotation"),
        (
            (1..=LONGEST_DESCRIPTION).contains(&length(&tool["description"])),
            "needs a description of 1 to 1024 characters",
        ),
        (statuses.iter().all(|key| length(&meta[key]) <= LONGEST_STATUS), "has a status over 64 characters"),
        (
            ["oneOf", "anyOf", "allOf", "enum", "not"].iter().all(|keyword| schema.get(keyword).is_none()),
            "has a combinator at the top of its input schema, which providers reject",
        ),
        (!schema.to_string().contains("\"$ref\""), "has a $ref in its input schema, which some providers reject"),
        (arrays_have_items(schema), "has an array without items in its input schema, which OpenAI rejects"),
        (tool.get("outputSchema").is_none_or(|output| output["type"] == "object"), "must return an object"),
    ];
    let name = tool["name"].as_str().unwrap_or_default();
    rules.into_iter().filter(|(holds, _)| !holds).map(|(_, problem)| format!("{name}: {problem}")).collect()
}

fn arrays_have_items(schema: &Value) -> bool {
    let Some(members) = schema.as_object() else { return true };
    (schema["type"] != "array" || members.contains_key("items")) && members.values().all(arrays_have_items)
}

pub(super) fn of_view(catalogue: &Catalogue, view: &str, data: Value) -> Vec<String> {
    let html = match catalogue.views.render(view, data, mcp_app_words::ENGLISH) {
        Ok(html) => html,
        Err(error) => return vec![format!("{view}: cannot be rendered: {error}")],
    };
    let dom = tl::parse(&html, tl::ParserOptions::default()).expect("a page under 4 GiB");
    let app = catalogue.wrappers.iter().find(|wrapper| wrapper.view == view).map_or("", |wrapper| &wrapper.app);
    let mut problems = Vec::new();
    for tag in dom.children().iter().filter_map(|node| node.get(dom.parser())?.as_tag()) {
        check_controls(catalogue, app, dom.parser(), tag, None, &mut problems);
    }
    problems.into_iter().map(|problem| format!("{view}: {problem}")).collect()
}

/// `form_tool` is the tool of the enclosing form, which a field without its own belongs to.
fn check_controls(
    catalogue: &Catalogue,
    app: &str,
    parser: &Parser,
    tag: &HTMLTag,
    form_tool: Option<&str>,
    problems: &mut Vec<String>,
) {
    let attribute = |name| tag.attributes().get(name).flatten().map(|value| value.as_utf8_str().into_owned());
    let own_tool = attribute("data-tool");
    let tool_name = own_tool.as_deref().or(form_tool);
    // On `<details>`, a name groups panels.
    let field = attribute("name").filter(|_| tag.name() != "details");
    match (tool_name.map(|name| (name, catalogue.tool(name))), field) {
        (Some((name, None)), _) if own_tool.is_some() => {
            problems.push(format!("a control names {name}, which is no tool"))
        }
        // A wrapper relays calls to its own app alone.
        (Some((name, Some(tool))), _) if own_tool.is_some() && tool.app != app => {
            problems.push(format!("a control names {name}, which belongs to another app"));
        }
        (Some((name, Some(tool))), Some(field)) if !has_field(&tool.entry.input_schema, &field) => {
            problems.push(format!("a control names {field}, which is no argument of {name}"));
        }
        _ => {}
    }
    for child in tag.children().top().iter().filter_map(|node| node.get(parser)?.as_tag()) {
        check_controls(catalogue, app, parser, child, tool_name, problems);
    }
}

fn has_field(schema: &Value, path: &str) -> bool {
    let step = |schema, key: &str| match key.parse::<usize>() {
        Ok(_) => Value::get(schema, "items"),
        Err(_) => Value::get(schema, "properties")?.get(key),
    };
    path.split('.').try_fold(schema, step).is_some()
}

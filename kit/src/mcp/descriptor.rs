//! What hosts are told about tools and resources, in the MCP Apps dialect and in ChatGPT's.

use serde_json::{Value, json};

use super::widget_pass;
use crate::{
    Options,
    app::ToolEntry,
    catalogue::Catalogue,
    tool::Effect,
    ui::{MCP_APP_MIME, SKYBRIDGE_MIME, Wrapper},
};

pub(crate) fn describe_tool(entry: &ToolEntry, catalogue: &Catalogue, options: &Options) -> Value {
    let tool = &entry.tool;
    let mut meta = result_meta(entry, catalogue, options);
    meta["ui"] = json!({ "visibility": if tool.app_only { vec!["app"] } else { vec!["model", "app"] } });
    meta["openai/visibility"] = json!(if tool.app_only { "private" } else { "public" });
    meta["openai/widgetAccessible"] = json!(true);
    if let Some(wrapper) = template_of(entry, catalogue) {
        meta["ui"]["resourceUri"] = json!(wrapper.app_uri);
        // Claude has read only this older spelling: https://github.com/anthropics/claude-ai-mcp/issues/71
        meta["ui/resourceUri"] = json!(wrapper.app_uri);
        meta["openai/resultCanProduceWidget"] = json!(true);
    }
    if !tool.file_params.is_empty() {
        meta["openai/fileParams"] = json!(tool.file_params);
    }
    if let Some(scopes) = &options.oauth_scopes {
        meta["securitySchemes"] = json!([{ "type": "oauth2", "scopes": scopes }]);
    }
    let mut descriptor = json!({
        "name": tool.name,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": entry.input_schema,
        "annotations": {
            "readOnlyHint": tool.effect == Effect::Read,
            "destructiveHint": tool.effect == Effect::Destructive,
            "idempotentHint": tool.effect == Effect::Read,
            "openWorldHint": false,
        },
        "_meta": meta,
    });
    // A client would hold the empty result that a model gets against the schema.
    if let Some(schema) = entry.output_schema.as_ref().filter(|_| !tool.is_confidential) {
        descriptor["outputSchema"] = schema.clone();
    }
    if tool.needs_click() && catalogue.has_passes(options) {
        widget_pass::declare(&mut descriptor["inputSchema"]);
    }
    mirror_security_schemes(&mut descriptor);
    descriptor
}

/// ChatGPT reads `securitySchemes` beside the tool's name, and its older clients in `_meta`.
pub(super) fn mirror_security_schemes(descriptor: &mut Value) {
    if let Some(schemes) = descriptor["_meta"].get("securitySchemes").cloned() {
        descriptor["securitySchemes"] = schemes;
    }
}

/// ChatGPT calls a template unusable once a hidden tool names it, and the widget that calls one is open already.
fn template_of<'a>(entry: &ToolEntry, catalogue: &'a Catalogue) -> Option<&'a Wrapper> {
    catalogue.wrapper_of(entry).filter(|_| !entry.tool.app_only)
}

/// Earlier ChatGPT clients read these keys from the result as well as from the tool.
pub(super) fn result_meta(entry: &ToolEntry, catalogue: &Catalogue, options: &Options) -> Value {
    let tool = &entry.tool;
    let mut meta = json!({
        "openai/toolInvocation/invoking": tool.status.0,
        "openai/toolInvocation/invoked": tool.status.1,
    });
    if let Some(wrapper) = template_of(entry, catalogue) {
        meta["openai/outputTemplate"] = json!(output_template(wrapper, options));
    }
    meta
}

fn output_template<'a>(wrapper: &'a Wrapper, options: &Options) -> &'a str {
    if options.single_template { &wrapper.app_uri } else { &wrapper.skybridge_uri }
}

pub(super) fn describe_resources(catalogue: &Catalogue, options: &Options) -> Value {
    let wrappers = catalogue.wrappers.iter().flat_map(|wrapper| {
        let dialects = [(&wrapper.app_uri, MCP_APP_MIME, ""), (&wrapper.skybridge_uri, SKYBRIDGE_MIME, "-skybridge")];
        dialects.map(|(uri, mime_type, suffix)| {
            json!({
                "uri": uri,
                "name": format!("{}{suffix}", wrapper.view),
                "title": wrapper.title,
                "mimeType": mime_type,
                "_meta": wrapper_meta(wrapper, options),
            })
        })
    });
    let plain =
        catalogue.resources.iter().map(|it| json!({ "uri": it.uri, "name": it.name, "mimeType": it.mime_type }));
    wrappers.chain(plain).collect()
}

/// `ui.domain` is left out: ChatGPT and Claude each refuse the value that the other needs.
pub(super) fn wrapper_meta(wrapper: &Wrapper, options: &Options) -> Value {
    let frames: Vec<_> = options.frame_url().iter().map(|url| url.origin().ascii_serialization()).collect();
    let own_origin = options.public_url.origin().ascii_serialization();
    let mut meta = json!({
        "ui": { "csp": { "connectDomains": [], "resourceDomains": [], "frameDomains": frames }, "prefersBorder": true },
        "openai/widgetCSP": {
            "connect_domains": [],
            "resource_domains": [],
            "frame_domains": frames,
            "redirect_domains": [own_origin],
        },
        "openai/widgetPrefersBorder": true,
        "openai/widgetDescription": format!("{}: shows the whole result, so do not repeat it.", wrapper.title),
        "openai/outputTemplate": output_template(wrapper, options),
        "openai/widgetAccessible": true,
        "openai/resultCanProduceWidget": true,
    });
    if options.public_url.scheme() == "https" {
        meta["openai/widgetDomain"] = json!(own_origin);
    }
    meta
}

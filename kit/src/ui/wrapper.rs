//! The resource that a host loads for a view. It holds no data and no credential.

use std::sync::{Arc, LazyLock};

use askama::Template;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{
    BASE_STYLE, Script, VIEW_RUNTIME,
    assets::{REST_SCRIPT, SHELL_STYLE, WRAPPER_SCRIPT},
    compact, script_json,
};
use crate::{
    Access, Answer, App, Call, Options, Tool, Views,
    app::{AppEntry, ToolEntry},
    tool::Effect,
    view::ViewEntry,
};

pub(crate) const MCP_APP_MIME: &str = "text/html;profile=mcp-app";
pub(crate) const SKYBRIDGE_MIME: &str = "text/html+skybridge";

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(&[VIEW_RUNTIME, WRAPPER_SCRIPT]).with_short_names());
static SCRIPT_OVER_REST: LazyLock<Script> =
    LazyLock::new(|| Script::new(&[VIEW_RUNTIME, REST_SCRIPT, WRAPPER_SCRIPT]).with_short_names());

#[derive(Template)]
#[template(path = "wrapper.html")]
struct Page<'a> {
    title: &'a str,
    style: &'a str,
    config: String,
    script: &'a Script,
    frame_url: Option<String>,
}

pub(crate) struct Wrapper {
    #[cfg(feature = "testing")]
    pub app: String,
    pub view: &'static str,
    pub title: String,
    pub app_uri: String,
    pub skybridge_uri: String,
    /// Names a copy that calls tools over REST, for a client that is no chat host.
    pub rest_uri: String,
    pub alias: Option<&'static str>,
    uri_prefix: String,
    html: String,
    rest_html: String,
}

impl Wrapper {
    pub fn new(app: &AppEntry, view: &ViewEntry, options: &Options) -> anyhow::Result<Self> {
        let title = view.title();
        let style = compact::style(SHELL_STYLE);
        let tools: Map<_, _> = app.tools.iter().map(|entry| (entry.tool.name.clone(), tool_summary(entry))).collect();
        let showing_tool = app.tools.iter().find(|entry| entry.view == Some(view.name));
        let fields = showing_tool.and_then(|entry| entry.output_schema.as_ref()).map(property_names);
        let page = |frame_url: Option<String>, rest: bool| {
            let config = script_json(&json!({
                "app": app.id, "view": view.name, "fields": fields, "tools": tools, "frame": frame_url, "rest": rest,
            }));
            let script = if rest { &*SCRIPT_OVER_REST } else { &*SCRIPT };
            Page { title: &title, style: &style, config, script, frame_url }.render()
        };
        let frame_url = options.frame_url().map(|url| format!("{}/{}", url.as_str().trim_end_matches('/'), view.name));
        let html = page(frame_url, false)?;
        let rest_html = page(None, true)?;

        let version: String = Sha256::digest(&html)[..5].iter().map(|byte| format!("{byte:02x}")).collect();
        let uri_prefix = format!("ui://{}/{}.", app.id, view.name);
        let fixed_uri = view.alias.filter(|alias| alias.starts_with("ui://"));
        Ok(Self {
            #[cfg(feature = "testing")]
            app: app.id.clone(),
            view: view.name,
            title,
            app_uri: format!("{uri_prefix}{version}.html"),
            skybridge_uri: fixed_uri.map_or_else(|| format!("{uri_prefix}{version}.skybridge.html"), String::from),
            rest_uri: format!("app://{}/ui/{}", app.id, view.name),
            alias: view.alias,
            uri_prefix,
            html,
            rest_html,
        })
    }

    /// Any version resolves to today's wrapper, because hosts keep tool descriptors that name earlier ones.
    pub fn read(&self, uri: &str) -> Option<(&'static str, String)> {
        if uri == self.rest_uri {
            return Some(("text/html", self.rest_html.clone()));
        }
        let is_versioned = uri.starts_with(&self.uri_prefix) && uri.ends_with(".html");
        let is_skybridge = self.alias == Some(uri) || (is_versioned && uri.ends_with(".skybridge.html"));
        let mime_type = if is_skybridge { SKYBRIDGE_MIME } else { MCP_APP_MIME };
        (is_versioned || is_skybridge).then(|| (mime_type, self.html.clone()))
    }
}

/// What the wrapper must know of a tool: which view shows its result, and whether it can fetch that view again.
fn tool_summary(entry: &ToolEntry) -> Value {
    let mut tool_summary = json!({ "view": entry.view, "writes": entry.tool.effect != Effect::Read });
    if entry.tool.effect == Effect::Read && entry.view.is_some() {
        tool_summary["takes"] = property_names(&entry.input_schema);
        tool_summary["needs"] = entry.input_schema.get("required").cloned().unwrap_or_else(|| json!([]));
    }
    tool_summary
}

fn property_names(schema: &Value) -> Value {
    schema["properties"].as_object().into_iter().flat_map(Map::keys).cloned().collect()
}

#[derive(Deserialize, JsonSchema)]
struct RenderInput {
    view: String,
    data: Map<String, Value>,
    /// The viewer's, as in de-AT. By default the caller's own language, or else English.
    locale: Option<String>,
    /// True for a widget's first view.
    #[serde(default)]
    with_style: bool,
}

#[derive(Serialize, JsonSchema)]
struct Rendered {
    html: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    style: Option<String>,
}

impl Answer for Rendered {
    fn text(&self) -> String {
        "Rendered.".into()
    }
}

/// The frameless route. It renders only the data that it is given, so it reveals nothing.
pub(crate) fn render_tool(views: Arc<Views>) -> Vec<ToolEntry> {
    let description = "Renders a result as HTML, for a widget whose frame the host blocks.";
    let render = |call: Call<Views>, input: RenderInput| async move {
        let locale = input.locale.as_ref().or(call.caller.language.as_ref()).map_or("", String::as_str);
        let view = call.state.0.iter().find(|it| it.name == input.view).filter(|_| input.with_style);
        let style = view.map(|it| compact::style(&[BASE_STYLE, it.style].concat()));
        Ok(Rendered { html: call.state.render(&input.view, input.data.into(), locale)?, style })
    };
    let tool = Tool::read("render_view", description, Access::Everyone).app_only();
    App::sharing("", "", "", views).tool(tool, render).entry.tools
}

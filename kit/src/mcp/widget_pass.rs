//! Keeps a model from doing what only a person's click may do.
//!
//! A host without widgets offers app-only tools to its model. So for a caller who has a pass, those that write or
//! hand out something private need that pass as an argument. It travels only in the `_meta` of a reply, which a host
//! gives to widgets and not to its model.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{
    Access, Answer, App, Call, Caller, Code, Error, NoInput, Options, Result, Tool, app::ToolEntry, caller, words,
};

pub(super) const TOOL: &str = "get_widget_pass";
pub(super) const META_KEY: &str = "app/pass";
const ARGUMENT: &str = "widget_pass";

#[derive(Serialize, JsonSchema)]
struct Nothing {}

impl Answer for Nothing {
    fn text(&self) -> String {
        "Only a widget can use this.".into()
    }
}

pub(crate) fn tool() -> Vec<ToolEntry> {
    let tool = Tool::read(TOOL, "Lets a widget send a person's clicks.", Access::Everyone).app_only();
    App::new("", "", "", ()).tool(tool, async |_: Call<()>, _: NoInput| Ok(Nothing {})).entry.tools
}

/// A host may check a widget's arguments against the schema too.
pub(super) fn declare(input_schema: &mut Value) {
    input_schema["properties"][ARGUMENT] = json!({ "type": "string", "description": "The widget fills this in." });
}

/// Takes the pass out of `arguments`, and refuses a call that needs the caller's pass and lacks it.
pub(super) fn check(tool: &Tool, caller: &Caller, arguments: &mut Map<String, Value>, options: &Options) -> Result<()> {
    if !tool.needs_click() {
        return Ok(());
    }
    let given = arguments.shift_remove(ARGUMENT);
    let given = given.as_ref().and_then(Value::as_str).unwrap_or_default();
    if caller.widget_pass.as_ref().map_or(!tool.is_confidential, |pass| caller::secrets_match(pass, given)) {
        return Ok(());
    }
    let web_page = options.web_page.map(|path| format!(", or at {}", options.url(path))).unwrap_or_default();
    let message = match tool.is_confidential {
        true => format!("The figures are kept from you, so state none. The person sees them in the widget{web_page}"),
        false => format!("Nothing was done: this takes the person's own click. They can do it in the widget{web_page}"),
    };
    let for_people = match options.web_page {
        Some(path) => words::two_sentences(words::click_did_not_arrive(), words::use_web_page(options.url(path))),
        None => words::click_did_not_arrive(),
    };
    Err(Error::new(Code::WidgetOnly, for_people).for_programs(message))
}

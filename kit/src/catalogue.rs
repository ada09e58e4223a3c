//! Everything that a server offers, checked and indexed once at start-up.

use std::{collections::HashSet, sync::Arc};

use anyhow::{Context, ensure};
use jsonschema::Validator;

use crate::{
    Caller, Options, Views,
    app::{AppEntry, PlainResource, ToolEntry, slug},
    mcp, schema,
    ui::{Wrapper, render_tool},
};

pub(crate) struct AppSummary {
    pub id: String,
    pub name: String,
    pub description: String,
    pub version: String,
}

pub(crate) struct CheckedTool {
    pub app: String,
    pub entry: ToolEntry,
    pub validator: Validator,
}

pub(crate) struct Catalogue {
    pub apps: Vec<AppSummary>,
    pub tools: Vec<CheckedTool>,
    /// Kept apart, so that no transport can list or find one by mistake.
    pub page_tools: Vec<CheckedTool>,
    pub views: Arc<Views>,
    pub wrappers: Vec<Wrapper>,
    pub resources: Vec<PlainResource>,
}

impl Catalogue {
    pub fn new(mut apps: Vec<AppEntry>, options: &Options) -> anyhow::Result<Self> {
        ensure!(!apps.is_empty(), "the server has no app: add one with Server::app");
        let styled = apps.iter().flat_map(|app| app.views.clone().styled(app.style).0);
        let views = Arc::new(Views(styled.collect()));
        let mut catalogue =
            Self { apps: vec![], tools: vec![], page_tools: vec![], views, wrappers: vec![], resources: vec![] };
        for app in &mut apps {
            let page_tools = app.tools.extract_if(.., |entry| entry.tool.is_for_own_pages).collect();
            catalogue.add_tools(&app.id, page_tools)?;
            for view in &app.views.0 {
                catalogue.wrappers.push(Wrapper::new(app, view, options)?);
            }
            catalogue.add_tools(&app.id, std::mem::take(&mut app.tools))?;
        }
        if !catalogue.wrappers.is_empty() {
            catalogue.add_tools("", render_tool(catalogue.views.clone()))?;
        }
        if catalogue.has_passes(options) {
            catalogue.add_tools("", mcp::widget_pass::tool())?;
        }
        for AppEntry { id, name, description, version, resources, .. } in apps {
            catalogue.apps.push(AppSummary { id, name, description, version });
            catalogue.resources.extend(resources);
        }
        catalogue.check_names()?;
        Ok(catalogue)
    }

    /// Whether some callers must prove that a call comes from a widget.
    pub fn has_passes(&self, options: &Options) -> bool {
        options.oauth_scopes.is_some() || self.tools.iter().any(|it| it.entry.tool.is_confidential)
    }

    fn add_tools(&mut self, app: &str, entries: Vec<ToolEntry>) -> anyhow::Result<()> {
        for entry in entries {
            let name = &entry.tool.name;
            ensure!(entry.input_schema["type"] == "object", "the input of the tool {name} must be an object");
            let validator = schema::validator(&entry.input_schema)
                .with_context(|| format!("the input schema of the tool {name} is not valid"))?;
            let list = if entry.tool.is_for_own_pages { &mut self.page_tools } else { &mut self.tools };
            list.push(CheckedTool { app: app.into(), entry, validator });
        }
        Ok(())
    }

    fn check_names(&self) -> anyhow::Result<()> {
        let app_ids = || self.apps.iter().map(|app| app.id.as_str());
        let tool_names = || self.tools.iter().chain(&self.page_tools).map(|tool| tool.entry.tool.name.as_str());
        let view_names = || self.views.0.iter().map(|view| view.name);
        for name in app_ids().chain(view_names()) {
            ensure!(!name.is_empty() && slug(name) == name, "use only a-z, 0-9 and hyphens in the name {name:?}");
        }
        for name in tool_names() {
            let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            ensure!(is_plain && (1..=64).contains(&name.len()), "name the tool {name:?} with 1 to 64 of A-Za-z0-9_-");
        }
        unique("apps", app_ids())?;
        unique("tools", tool_names())?;
        unique("views", view_names())?;
        let plain_uris = self.resources.iter().map(|resource| resource.uri.as_str());
        let wrapper_uris = self.wrappers.iter().flat_map(|it| [it.rest_uri.as_str()].into_iter().chain(it.alias));
        unique("resources", plain_uris.chain(wrapper_uris))
    }

    pub fn tool(&self, name: &str) -> Option<&CheckedTool> {
        self.tools.iter().find(|tool| tool.entry.tool.name == name)
    }

    pub fn tools_for<'a>(&'a self, caller: &'a Caller) -> impl Iterator<Item = &'a CheckedTool> {
        self.tools.iter().filter(|tool| tool.entry.tool.access.allows(caller))
    }

    pub fn wrapper_of(&self, tool: &ToolEntry) -> Option<&Wrapper> {
        self.wrappers.iter().find(|wrapper| Some(wrapper.view) == tool.view)
    }

    /// The media type and text of a resource, and its wrapper if it is one.
    pub fn read(&self, uri: &str) -> Option<(&'static str, String, Option<&Wrapper>)> {
        if let Some(resource) = self.resources.iter().find(|resource| resource.uri == uri) {
            return Some((resource.mime_type, (resource.read)(), None));
        }
        self.wrappers.iter().find_map(|wrapper| wrapper.read(uri).map(|(mime, html)| (mime, html, Some(wrapper))))
    }

    /// A server with one app goes by that app's name.
    pub fn name(&self) -> String {
        self.apps.iter().map(|app| app.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// A server with several apps has the first one's version, as it has that app's id.
    pub fn version(&self) -> &str {
        &self.apps[0].version
    }

    pub fn description(&self) -> String {
        self.apps.iter().map(|app| app.description.as_str()).collect::<Vec<_>>().join("\n")
    }
}

fn unique<'a>(kind: &str, mut names: impl Iterator<Item = &'a str>) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => anyhow::bail!("two {kind} are named {name}: rename one"),
        None => Ok(()),
    }
}

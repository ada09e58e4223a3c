//! The routes that every server has, whatever its tools.

use std::sync::Arc;

use poem::{Result, http::header};
use poem_openapi::{
    Object, OpenApi,
    param::Path,
    payload::{Binary, Json, PlainText, Response},
};
use serde_json::{Value, json};

use super::extract::{Admitted, Limited};
use crate::{Caller, Dispatcher, Error, catalogue::CheckedTool};

pub(super) struct Api(pub Arc<Dispatcher>);

/// Already written, so `actual_type` gives it its content type.
type JsonText = PlainText<String>;

#[derive(Object)]
#[oai(rename_all = "camelCase")]
struct ServerInfo {
    name: String,
    version: String,
    port: u16,
    app_count: usize,
    tool_count: usize,
    resource_count: usize,
    /// The URL to give an MCP host.
    mcp: String,
    preview: String,
    docs: String,
}

#[derive(Object)]
#[oai(rename_all = "camelCase")]
struct AppInfo {
    id: String,
    name: String,
    description: String,
    tool_count: usize,
    resource_count: usize,
}

#[derive(Object)]
struct Apps {
    apps: Vec<AppInfo>,
}

#[derive(Object)]
struct ToolInfo {
    name: String,
    description: String,
    input_schema: Value,
    /// The same schema, under the name that MCP gives it.
    #[oai(rename = "inputSchema")]
    mcp_input_schema: Value,
}

#[derive(Object)]
struct Tools {
    tools: Vec<ToolInfo>,
}

#[derive(Object)]
#[oai(rename_all = "camelCase")]
struct ResourceInfo {
    uri: String,
    name: String,
    description: String,
    mime_type: String,
}

#[derive(Object)]
struct Resources {
    resources: Vec<ResourceInfo>,
}

#[derive(Object)]
#[oai(deny_unknown_fields)]
struct Invocation {
    tool: Option<String>,
    parameters: Option<Value>,
}

#[OpenApi]
impl Api {
    /// Describe the server
    #[oai(path = "/", method = "get", operation_id = "server.info")]
    async fn info(&self, caller: Admitted) -> Json<ServerInfo> {
        let Dispatcher { catalogue, options, .. } = &*self.0;
        Json(ServerInfo {
            name: catalogue.name(),
            version: catalogue.version().into(),
            port: options.port,
            app_count: catalogue.apps.len(),
            tool_count: self.model_tools(&caller.0).count(),
            resource_count: self.resources().len(),
            mcp: options.url("/mcp"),
            preview: options.url("/preview"),
            docs: options.url("/docs"),
        })
    }

    /// List the apps
    #[oai(path = "/apps", method = "get", operation_id = "server.apps")]
    async fn apps(&self, caller: Admitted) -> Json<Apps> {
        let resources = self.resources();
        let apps = self.0.catalogue.apps.iter().map(|app| AppInfo {
            id: app.id.clone(),
            name: app.name.clone(),
            description: app.description.clone(),
            tool_count: self.model_tools(&caller.0).filter(|tool| tool.app == app.id).count(),
            resource_count: resources.iter().filter(|it| it.uri.starts_with(&format!("app://{}/", app.id))).count(),
        });
        Json(Apps { apps: apps.collect() })
    }

    /// List the tools to offer a model
    ///
    /// Tools that only a person's click should call are left out.
    #[oai(path = "/list_tools", method = "get", operation_id = "server.list_tools")]
    async fn list_tools(&self, caller: Admitted) -> Json<Tools> {
        let tools = self.model_tools(&caller.0).map(|CheckedTool { entry, .. }| ToolInfo {
            name: entry.tool.name.clone(),
            description: entry.tool.description.clone(),
            input_schema: entry.input_schema.clone(),
            mcp_input_schema: entry.input_schema.clone(),
        });
        Json(Tools { tools: tools.collect() })
    }

    /// List the resources
    #[oai(path = "/list_resources", method = "get", operation_id = "server.list_resources")]
    async fn list_resources(&self, _caller: Admitted) -> Json<Resources> {
        Json(Resources { resources: self.resources() })
    }

    /// Read a resource by its percent-encoded URI
    #[oai(path = "/resources/:uri", method = "get", operation_id = "server.read_resource")]
    async fn read_resource(&self, _caller: Admitted, uri: Path<String>) -> Result<Response<Binary<String>>> {
        let (mime_type, text, _) = self.0.catalogue.read(&uri).ok_or_else(|| Error::not_found("Resource not found"))?;
        Ok(Response::new(Binary(text))
            .header(header::CONTENT_TYPE, format!("{mime_type}; charset=utf-8"))
            .header(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"))
    }

    /// Call a tool
    #[oai(path = "/tools/:name", method = "post", operation_id = "server.call", actual_type = "Json<Value>")]
    async fn call(&self, caller: Admitted, name: Path<String>, arguments: Limited<Value>) -> Result<JsonText> {
        Ok(PlainText(self.0.call(&caller.0, &name, arguments.0).await?.json))
    }

    /// Call a tool, by the older path
    #[oai(path = "/invoke/:name", method = "post", operation_id = "server.invoke_named", actual_type = "Json<Value>")]
    async fn invoke_named(&self, caller: Admitted, name: Path<String>, arguments: Limited<Value>) -> Result<JsonText> {
        self.call(caller, name, arguments).await
    }

    /// Call the tool named in the body
    #[oai(path = "/invoke", method = "post", operation_id = "server.invoke", actual_type = "Json<Value>")]
    async fn invoke(&self, caller: Admitted, body: Limited<Invocation>) -> Result<JsonText> {
        let name = body.0.tool.ok_or_else(|| Error::invalid("tool", "This is required."))?;
        self.call(caller, Path(name), Limited(body.0.parameters.unwrap_or_else(|| json!({})))).await
    }
}

impl Api {
    fn model_tools<'a>(&'a self, caller: &'a Caller) -> impl Iterator<Item = &'a CheckedTool> {
        self.0.catalogue.tools_for(caller).filter(|tool| !tool.entry.tool.app_only && !tool.entry.tool.is_confidential)
    }

    fn resources(&self) -> Vec<ResourceInfo> {
        let catalogue = &self.0.catalogue;
        let views = catalogue.wrappers.iter().map(|wrapper| (&wrapper.rest_uri, &wrapper.title, "text/html"));
        let plain = catalogue.resources.iter().map(|resource| (&resource.uri, &resource.name, resource.mime_type));
        let describe = |(uri, name, mime_type): (&String, &String, &str)| ResourceInfo {
            uri: uri.clone(),
            name: name.clone(),
            description: format!("{name} ({})", if mime_type == "text/html" { "page" } else { "data" }),
            mime_type: mime_type.into(),
        };
        views.chain(plain).map(describe).collect()
    }
}

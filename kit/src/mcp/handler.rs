//! Translates rmcp's requests to the dispatcher, and its replies back.

use std::{collections::HashMap, sync::Arc};

use poem::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListResourcesResult,
        ListToolsResult, MetaObject, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
        ReadResourceResult, Resource, ResourceContents, ServerConfig, Tool,
    },
    service::RequestContext,
};
use serde_json::{Value, from_value, json};

use super::{
    descriptor::{describe_resources, describe_tool, result_meta, wrapper_meta},
    structured::ReplyPatch,
    widget_pass,
};
use crate::{Caller, Code, Dispatcher, ui::MCP_APP_MIME};

/// Short, because a caller's tool list follows their roles.
const CACHE_MILLISECONDS: u64 = 60_000;

#[derive(Clone)]
pub(super) struct Handler(Arc<Prepared>);

/// rmcp asks for a handler on each request, so all that can be is built once.
struct Prepared {
    dispatcher: Arc<Dispatcher>,
    info: ServerConfig,
    tools: HashMap<String, (Tool, MetaObject)>,
    resources: Vec<Resource>,
}

impl Handler {
    pub fn new(dispatcher: Arc<Dispatcher>) -> anyhow::Result<Self> {
        let Dispatcher { catalogue, options, .. } = &*dispatcher;
        let mut tools = HashMap::new();
        for entry in catalogue.tools.iter().map(|tool| &tool.entry) {
            let meta = from_value(result_meta(entry, catalogue, options))?;
            tools.insert(entry.tool.name.clone(), (from_value(describe_tool(entry, catalogue, options))?, meta));
        }
        let info = from_value(json!({
            "protocolVersion": ServerConfig::default().protocol_version,
            "serverInfo": {
                "name": catalogue.apps[0].id,
                "title": catalogue.name(),
                "version": catalogue.version(),
            },
            "instructions": catalogue.description(),
            "capabilities": {
                "tools": {},
                "resources": {},
                "extensions": { "io.modelcontextprotocol/ui": { "mimeTypes": [MCP_APP_MIME] } },
            },
        }))?;
        let resources = from_value(describe_resources(catalogue, options))?;
        Ok(Self(Arc::new(Prepared { dispatcher, info, tools, resources })))
    }
}

/// Streamable HTTP passes the caller inside the request's head, and legacy SSE passes it directly.
fn caller_of(context: &RequestContext<RoleServer>) -> Result<&Arc<Caller>, ErrorData> {
    let from_head = context.extensions.get::<Parts>().and_then(|head| head.extensions.get());
    from_head.or(context.extensions.get()).ok_or_else(|| ErrorData::internal_error("The call has no caller.", None))
}

fn patch_of(context: &RequestContext<RoleServer>) -> Option<&ReplyPatch> {
    context.extensions.get::<Parts>()?.extensions.get()
}

fn meta(value: Value) -> Option<MetaObject> {
    from_value(value).ok()
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        self.0.info.clone()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        patch_of(&context).inspect(|patch| patch.expect_tool_list());
        let allowed = self.0.dispatcher.catalogue.tools_for(caller_of(&context)?);
        let tools = allowed.map(|tool| self.0.tools[&tool.entry.tool.name].0.clone()).collect();
        Ok(ListToolsResult::with_all_items(tools).with_ttl_ms(CACHE_MILLISECONDS).with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Prepared { dispatcher, tools, .. } = &*self.0;
        let found = dispatcher.find(&request.name).map_err(|error| ErrorData::invalid_params(error.message, None))?;
        let caller = caller_of(&context)?;
        let mut arguments = request.arguments.unwrap_or_default();
        let outcome = match widget_pass::check(&found.entry.tool, caller, &mut arguments, &dispatcher.options) {
            Ok(()) => Box::pin(dispatcher.call(caller, &request.name, arguments.into())).await,
            Err(refusal) => Err(refusal),
        };
        Ok(match outcome {
            Ok(reply) => {
                let data = match patch_of(&context) {
                    _ if !reply.json.starts_with('{') => None,
                    Some(patch) => Some(patch.defer_content(reply.json)),
                    None => Some(reply.data().map_err(|error| ErrorData::internal_error(error.to_string(), None))?),
                };
                let mut result = CallToolResult::success(vec![ContentBlock::text(reply.text)]);
                result.structured_content = data;
                result.meta = match &*request.name {
                    widget_pass::TOOL => meta(json!({ widget_pass::META_KEY: caller.widget_pass })),
                    name => Some(tools[name].1.clone()),
                };
                result
            }
            // No failure, or a host would not show the widget, which then asks again with its pass.
            Err(error) if error.code == Code::WidgetOnly && found.entry.tool.is_confidential => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(error.to_string())]);
                let mut shown = tools[&*request.name].1.clone();
                shown.insert("app/withheld".into(), true.into());
                result.structured_content = Some(json!({}));
                result.meta = Some(shown);
                result
            }
            Err(error) => {
                let mut result = CallToolResult::error(vec![ContentBlock::text(error.to_string())]);
                // Not in `structuredContent`, which clients check against the output schema.
                result.meta = meta(json!({ "app/error": error.for_widgets() }));
                result
            }
        }
        .into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let listing = ListResourcesResult::with_all_items(self.0.resources.clone());
        Ok(listing.with_ttl_ms(CACHE_MILLISECONDS).with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        ReadResourceRequestParams { uri, .. }: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let Dispatcher { catalogue, options, .. } = &*self.0.dispatcher;
        let Some((mime_type, text, wrapper)) = catalogue.read(&uri) else {
            return Err(ErrorData::resource_not_found("Resource not found", Some(json!({ "uri": uri }))));
        };
        let meta = wrapper.and_then(|wrapper| meta(wrapper_meta(wrapper, options)));
        let content = ResourceContents::TextResourceContents { uri, mime_type: Some(mime_type.into()), text, meta };
        let mut result = ReadResourceResult::new(vec![content]);
        result.ttl_ms = Some(if wrapper.is_some() { CACHE_MILLISECONDS } else { 0 });
        result.cache_scope = Some(CacheScope::Private);
        Ok(result.into())
    }
}

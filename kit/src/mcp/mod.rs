//! MCP on rmcp: stateless streamable HTTP for every protocol version, and the legacy HTTP+SSE transport.

mod descriptor;
mod handler;
mod legacy_sse;
mod reconnect;
mod structured;
pub(crate) mod widget_pass;

use std::sync::Arc;

#[cfg(feature = "testing")]
pub(crate) use descriptor::describe_tool;
use handler::Handler;
use http_body_util::{BodyExt, Full};
use legacy_sse::Streams;
use poem::{
    Body, EndpointExt, Request, Response, Route,
    http::{HeaderValue, header},
    post,
    web::Data,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use structured::ReplyPatch;

use crate::{Dispatcher, Error, http, http::Shutdown};

type Service = StreamableHttpService<Handler, NeverSessionManager>;

pub(crate) fn routes(route: Route, dispatcher: &Arc<Dispatcher>, shutdown: &Shutdown) -> anyhow::Result<Route> {
    let handler = Handler::new(dispatcher.clone())?;
    let streams = Arc::new(Streams::new(handler.clone(), shutdown.clone()));
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(dispatcher.options.body_limit)
        // The server checks `Host` for all of its routes.
        .disable_allowed_hosts();
    let service = Arc::new(Service::new(move || Ok(handler.clone()), Arc::default(), config));
    Ok(route
        .at("/mcp", post(exchange.data(service)).get(legacy_sse::open.data(streams.clone())))
        .at("/mcp/messages", post(legacy_sse::receive).data(streams)))
}

#[poem::handler]
async fn exchange(
    request: &Request,
    body: Body,
    Data(dispatcher): Data<&Arc<Dispatcher>>,
    Data(service): Data<&Arc<Service>>,
) -> Result<Response, Error> {
    let caller = match dispatcher.admit(request).await {
        Ok(caller) => caller,
        Err(refusal) => return Ok(Box::pin(reconnect::answer_refusal(refusal, request, body)).await),
    };
    let bytes = http::read_json_bytes(request, body, dispatcher.options.body_limit).await?;
    let mut message = poem::http::Request::new(Full::new(bytes));
    *message.method_mut() = request.method().clone();
    *message.uri_mut() = request.uri().clone();
    *message.headers_mut() = request.headers().clone();
    // Replies are always JSON, so a client that did not offer to take a stream need not be refused.
    message.headers_mut().insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    let patch = ReplyPatch::default();
    message.extensions_mut().insert(caller);
    message.extensions_mut().insert(patch.clone());

    let (head, reply) = Box::pin(service.handle(message)).await.into_parts();
    let Ok(reply) = reply.collect().await;
    let mut response = Response::builder().status(head.status).body(patch.complete(reply.to_bytes()));
    *response.headers_mut() = head.headers;
    Ok(response)
}

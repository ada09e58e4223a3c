//! The HTTP+SSE transport of MCP 2024-11-05, which rmcp no longer serves: replies flow down a `GET /mcp` stream,
//! and messages arrive by `POST /mcp/messages?sessionId=`.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures_channel::mpsc;
use futures_util::{SinkExt, StreamExt, stream};
use poem::{
    Body, IntoResponse, Request, Response, handler,
    http::{StatusCode, header},
    web::{
        Data, Query,
        sse::{Event, SSE},
    },
};
use rmcp::{
    ServiceExt,
    model::{ClientJsonRpcMessage, GetExtensions, ServerJsonRpcMessage},
};
use serde::Deserialize;

use super::{Handler, structured::with_security_schemes};
use crate::{
    Code, Dispatcher, Error, Result,
    http::{self, Shutdown},
    schema,
};

const MOST_STREAMS: usize = 1000;
const MOST_STREAMS_PER_CALLER: usize = 32;
const QUEUED_MESSAGES: usize = 16;
/// A write is also how a client that vanished is noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(10);

struct Stream {
    caller: String,
    inbox: mpsc::Sender<ClientJsonRpcMessage>,
}

pub(super) struct Streams {
    handler: Handler,
    shutdown: Shutdown,
    open: Mutex<HashMap<String, Stream>>,
}

/// Lives as long as the response does.
struct Registration {
    streams: Arc<Streams>,
    id: String,
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.streams.lock().remove(&self.id);
    }
}

impl Streams {
    pub fn new(handler: Handler, shutdown: Shutdown) -> Self {
        Self { handler, shutdown, open: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Stream>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn register(self: &Arc<Self>, stream: Stream) -> Result<Registration> {
        let mut streams = self.lock();
        let held = streams.values().filter(|other| other.caller == stream.caller).count();
        if held >= MOST_STREAMS_PER_CALLER || streams.len() >= MOST_STREAMS {
            let message = "Too many open streams. Close one, or POST to /mcp, which needs none.";
            return Err(Error::new(Code::RateLimited, message).retry_after(KEEP_ALIVE));
        }
        let id = http::random_token();
        streams.insert(id.clone(), stream);
        Ok(Registration { streams: self.clone(), id })
    }
}

#[handler]
pub(super) async fn open(
    request: &Request,
    Data(dispatcher): Data<&Arc<Dispatcher>>,
    Data(streams): Data<&Arc<Streams>>,
) -> Result<Response> {
    let caller = dispatcher.admit(request).await?;
    // These headers mark a streamable HTTP client, asking for a stream that a stateless server does not have.
    if ["mcp-protocol-version", "mcp-session-id"].iter().any(|name| request.headers().contains_key(*name)) {
        let refusal = Error::new(Code::MethodNotAllowed, "This server is stateless: POST each message.");
        return Ok(refusal.with_header(header::ALLOW, "POST").into_response());
    }
    let (inbox, incoming) = mpsc::channel(QUEUED_MESSAGES);
    let (outgoing, replies) = mpsc::channel::<ServerJsonRpcMessage>(QUEUED_MESSAGES);
    let registration = streams.register(Stream { caller: caller.id.clone(), inbox })?;
    let handler = streams.handler.clone();
    tokio::spawn(async move {
        if let Ok(service) = handler.serve((outgoing, incoming)).await {
            service.waiting().await.ok();
        }
    });

    let endpoint = Event::message(format!("/mcp/messages?sessionId={}", registration.id)).event_type("endpoint");
    let replies = replies.map(move |reply| {
        let _held_until_the_response_ends = &registration;
        Event::message(with_security_schemes(serde_json::json!(reply)).to_string()).event_type("message")
    });
    let events = stream::iter([endpoint]).chain(replies).take_until(streams.shutdown.begun());
    Ok(SSE::new(events).keep_alive(KEEP_ALIVE).into_response())
}

#[derive(Deserialize)]
pub(super) struct Session {
    #[serde(rename = "sessionId")]
    id: Option<String>,
}

#[handler]
pub(super) async fn receive(
    request: &Request,
    body: Body,
    Query(session): Query<Session>,
    Data(dispatcher): Data<&Arc<Dispatcher>>,
    Data(streams): Data<&Arc<Streams>>,
) -> Result<StatusCode> {
    let caller = dispatcher.admit(request).await?;
    let id = session.id.filter(|id| !id.is_empty()).ok_or_else(|| Error::invalid("", "Missing sessionId"))?;
    let unknown = || Error::not_found("Unknown session");
    let own = streams.lock().get(&id).filter(|stream| stream.caller == caller.id).map(|stream| stream.inbox.clone());
    let mut inbox = own.ok_or_else(unknown)?;
    let mut message = schema::parse(http::read_json(request, body, dispatcher.options.body_limit).await?)
        .map_err(|_| Error::invalid("", "The body is not a JSON-RPC message."))?;
    if let ClientJsonRpcMessage::Request(call) = &mut message {
        call.request.extensions_mut().insert(caller);
        call.request.extensions_mut().insert(http::keep_reserved());
    }
    inbox.send(message).await.map_err(|_| unknown())?;
    Ok(StatusCode::ACCEPTED)
}

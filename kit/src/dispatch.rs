//! The one path that every call takes: identify, limit, authorise, parse, run, record.

use std::{
    num::NonZeroU32,
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures_util::FutureExt;
use poem::Request;
use serde_json::Value;

use crate::{
    Access, CallRecord, Caller, Clock, Code, Error, Gatekeeper, Options, Reply, Result, Views,
    catalogue::{Catalogue, CheckedTool},
    http::{self, RequestId},
    padding,
    rate_limit::RateLimit,
    schema, words,
};

/// What transports call. A route of your own gets it from [`Server::routes`](crate::Server::routes).
pub struct Dispatcher {
    pub(crate) catalogue: Catalogue,
    pub(crate) options: Options,
    gatekeeper: Arc<dyn Gatekeeper>,
    limiter: Option<RateLimit>,
    time_limit: Duration,
    clock: Clock,
}

impl Dispatcher {
    pub(crate) fn new(
        catalogue: Catalogue,
        options: Options,
        gatekeeper: Arc<dyn Gatekeeper>,
        clock: Clock,
        time_limit: Duration,
    ) -> Self {
        let limiter = NonZeroU32::new(options.rate_limit_per_minute).map(RateLimit::per_minute);
        Self { catalogue, options, gatekeeper, limiter, time_limit, clock }
    }

    /// Identifies the caller by the request's key or bearer token, and counts the request against their limit.
    pub async fn admit(&self, request: &Request) -> Result<Arc<Caller>> {
        let caller = self.gatekeeper.identify(http::credential(request), (self.clock)()).await?;
        self.admit_known(caller, request)
    }

    /// Like [`Dispatcher::admit`], for a caller whom your own route has identified.
    pub fn admit_known(&self, mut caller: Caller, request: &Request) -> Result<Arc<Caller>> {
        if let Some(limiter) = &self.limiter
            && let Err(wait) = limiter.count(&caller.id)
        {
            let limit = self.options.rate_limit_per_minute;
            let message = format!("Too many requests: RATE_LIMIT_PER_MINUTE is {limit}. Wait a moment and try again.");
            return Err(Error::new(Code::RateLimited, words::too_many_requests())
                .for_programs(message)
                .retry_after(wait));
        }
        caller.request_id = request.data::<RequestId>().map(RequestId::to_string).unwrap_or_default();
        Ok(Arc::new(caller))
    }

    pub async fn call(&self, caller: &Arc<Caller>, name: &str, arguments: Value) -> Result<Reply> {
        self.run_and_record(self.find(name)?, caller, arguments, None).await
    }

    /// Like [`Dispatcher::call`], for a route of your own, which alone also reaches the tools for your own pages.
    /// The handler gets `upload` beside its arguments.
    pub async fn call_from_own_page(
        &self,
        caller: &Arc<Caller>,
        name: &str,
        arguments: Value,
        upload: Option<Bytes>,
    ) -> Result<Reply> {
        let for_pages = self.catalogue.page_tools.iter().find(|tool| tool.entry.tool.name == name);
        self.run_and_record(for_pages.map_or_else(|| self.find(name), Ok)?, caller, arguments, upload).await
    }

    async fn run_and_record(
        &self,
        tool: &CheckedTool,
        caller: &Arc<Caller>,
        arguments: Value,
        upload: Option<Bytes>,
    ) -> Result<Reply> {
        let name = tool.entry.tool.name.as_str();
        let started = Instant::now();
        let now = (self.clock)();
        // Here as well as around the request, because a call over legacy SSE outlives the request that brought it.
        let outcome = tokio::time::timeout(self.time_limit, run(tool, caller, now, arguments, upload)).await;
        let outcome = outcome.unwrap_or_else(|_| Err(Error::unavailable(words::took_too_long())));
        let failure = outcome.as_ref().err().map(|error| error.code);
        let elapsed = started.elapsed();
        let is_plain_absence = outcome.as_ref().is_err_and(|error| error.is_plain_absence);
        self.gatekeeper.record(CallRecord { caller, tool: name, failure, is_plain_absence, at: now, elapsed }).await;
        tracing::info!(
            request = %caller.request_id,
            tool = %name,
            outcome = %failure.map_or("ok", Code::name),
            micros = elapsed.as_micros() as u64,
            "call"
        );
        outcome
    }

    pub(crate) fn find(&self, name: &str) -> Result<&CheckedTool> {
        self.catalogue.tool(name).ok_or_else(|| {
            let name: String = name.chars().take(64).collect();
            Error::not_found(format!("Tool not found: {name}. List the tools for their exact names."))
        })
    }

    /// The names of the tools that change nothing.
    pub fn reading_tools(&self) -> impl Iterator<Item = &str> {
        let tools = self.catalogue.tools.iter().map(|checked| &checked.entry.tool);
        tools.filter(|tool| tool.effect == crate::tool::Effect::Read).map(|tool| tool.name.as_str())
    }

    pub fn views(&self) -> &Views {
        &self.catalogue.views
    }
}

async fn run(
    tool: &CheckedTool,
    caller: &Arc<Caller>,
    now: chrono::DateTime<chrono::Utc>,
    mut arguments: Value,
    upload: Option<Bytes>,
) -> Result<Reply> {
    let access = tool.entry.tool.access;
    if let Access::AnyRole(roles) = access
        && !access.allows(caller)
    {
        return Err(Error::new(Code::Forbidden, words::not_allowed())
            .for_programs(format!("This needs the role {}.", roles.join(" or "))));
    }
    if tool.entry.output_schema.is_some() {
        padding::remove(&mut arguments, &tool.entry.input_schema);
    }
    padding::refuse_unfetchable_files(&arguments, tool.entry.tool.file_params)?;
    schema::check(&tool.validator, &arguments)?;
    let running = AssertUnwindSafe(async { (tool.entry.handler)(caller.clone(), now, arguments, upload).await });
    let panicked = |_| Err(anyhow::anyhow!("the tool {} panicked", tool.entry.tool.name).into());
    running.catch_unwind().await.unwrap_or_else(panicked)
}

//! For whoever runs the portal: readiness and metrics.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use mcp_app_kit::{CallRecord, Caller, Code, Error, Gatekeeper, Result};
use poem::{EndpointExt, Request, Response, Route, get, handler, web::Data};
use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::Registry,
};
use tokio::time::timeout;

use crate::{notify, portal::Portal, sign_in::Gate, spelling::digest};

/// A database that hangs must fail a check, and not outlast the checker's own patience.
const DATABASE_WAIT: Duration = Duration::from_secs(3);

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram, fn() -> Histogram>,
    undelivered: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        let (calls, undelivered) = (Family::default(), Gauge::default());
        let seconds: Family<_, _, fn() -> Histogram> =
            Family::new_with_constructor(|| Histogram::new([0.001, 0.005, 0.025, 0.1, 0.5, 2.5]));
        let mut registry = Registry::with_prefix("portal");
        registry.register("tool_calls", "Tool calls by outcome", calls.clone());
        registry.register("tool_seconds", "Time in a tool", seconds.clone());
        registry.register("outbox_messages", "Notifications not yet delivered", undelivered.clone());
        Self { registry, calls, seconds, undelivered }
    }
}

impl Metrics {
    fn observe(&self, call: &CallRecord) {
        let outcome = call.failure.map_or("ok", Code::name);
        self.calls.get_or_create(&[("tool", call.tool.into()), ("outcome", outcome.into())]).inc();
        self.seconds.get_or_create(&[("tool", call.tool.into())]).observe(call.elapsed.as_secs_f64());
    }
}

/// The gate, with each call counted and timed.
pub struct Measured {
    pub gate: Gate,
    pub metrics: Arc<Metrics>,
}

#[async_trait]
impl Gatekeeper for Measured {
    async fn identify(&self, credential: Option<&str>, now: DateTime<Utc>) -> Result<Caller> {
        self.gate.identify(credential, now).await
    }

    async fn record(&self, call: CallRecord<'_>) {
        self.metrics.observe(&call);
        self.gate.record(call).await;
    }
}

pub fn routes(route: Route, portal: &Arc<Portal>, metrics: &Arc<Metrics>) -> Route {
    let report = get(report_metrics).data(portal.clone()).data(metrics.clone());
    route.at("/readyz", get(readyz).data(portal.clone())).at("/metrics", report)
}

#[handler]
async fn readyz(Data(portal): Data<&Arc<Portal>>) -> Result<&'static str> {
    let answer = timeout(DATABASE_WAIT, portal.db.is_demo()).await;
    answer.map_err(|_| Error::unavailable("The database does not answer."))??;
    Ok("ready")
}

#[handler]
async fn report_metrics(
    request: &Request,
    Data(portal): Data<&Arc<Portal>>,
    Data(metrics): Data<&Arc<Metrics>>,
) -> Result<Response> {
    let token = portal
        .settings
        .metrics_token
        .as_ref()
        .ok_or_else(|| Error::not_found("Set METRICS_TOKEN to turn metrics on."))?;
    // Digests are compared, so timing says nothing of the token.
    if request.header("authorization").map(digest) != Some(digest(format!("Bearer {}", token.expose()))) {
        return Err(Error::new(Code::Unauthorized, "Send METRICS_TOKEN as a bearer token."));
    }
    if let Ok(Ok(undelivered)) = timeout(DATABASE_WAIT, notify::undelivered(&portal.db)).await {
        metrics.undelivered.set(undelivered);
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &metrics.registry).map_err(anyhow::Error::new)?;
    Ok(Response::builder().content_type("application/openmetrics-text; version=1.0.0; charset=utf-8").body(text))
}

//! For whoever runs the portal: readiness, metrics, and the clearing of what has expired.

use std::{sync::Arc, time::Duration};

use mcp_app_kit::{CallRecord, Code, Error, Result, http::Shutdown};
use poem::{EndpointExt, Request, Response, Route, get, handler, web::Data};
use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::Registry,
};
use tokio::time::timeout;

use crate::{Portal, documents, notify, params, sign_in, spelling::digest};

const PRUNE_EVERY: Duration = Duration::from_secs(600);
/// A database that hangs must fail a check, and not outlast the checker's own patience.
const DATABASE_WAIT: Duration = Duration::from_secs(3);
const EXPIRING_TABLES: [&str; 4] = ["grants", "oauth_clients", "sign_in_attempts", "download_links"];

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
    pub fn observe(&self, call: &CallRecord) {
        let outcome = call.failure.map_or("ok", Code::name);
        self.calls.get_or_create(&[("tool", call.tool.into()), ("outcome", outcome.into())]).inc();
        self.seconds.get_or_create(&[("tool", call.tool.into())]).observe(call.elapsed.as_secs_f64());
    }
}

pub fn routes(route: Route, portal: &Arc<Portal>) -> Route {
    route.at("/readyz", get(readyz).data(portal.clone())).at("/metrics", get(metrics).data(portal.clone()))
}

#[handler]
async fn readyz(Data(portal): Data<&Arc<Portal>>) -> Result<&'static str> {
    let answer = timeout(DATABASE_WAIT, portal.db.is_demo()).await;
    answer.map_err(|_| Error::unavailable("The database does not answer."))??;
    Ok("ready")
}

#[handler]
async fn metrics(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Result<Response> {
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
        portal.metrics.undelivered.set(undelivered);
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &portal.metrics.registry).map_err(anyhow::Error::new)?;
    Ok(Response::builder().content_type("application/openmetrics-text; version=1.0.0; charset=utf-8").body(text))
}

impl Portal {
    /// Delivers notifications and deletes what has expired, until `shutdown`. Every replica may do this.
    pub fn start_background_work(self: &Arc<Self>, shutdown: &Shutdown) {
        let (portal, stopped) = (self.clone(), shutdown.begun());
        tokio::spawn(async move {
            tokio::select! {
                () = notify::deliver_forever(&portal) => {}
                () = prune_forever(&portal) => {}
                () = stopped => {}
            }
        });
    }
}

async fn prune_forever(portal: &Portal) {
    loop {
        if let Err(error) = prune(portal).await {
            tracing::warn!("cannot delete what has expired: {error:#}");
        }
        tokio::time::sleep(PRUNE_EVERY).await;
    }
}

async fn prune(portal: &Portal) -> anyhow::Result<()> {
    let now = portal.now();
    for table in EXPIRING_TABLES {
        let sql = format!("DELETE FROM {table} WHERE expires_at < $1");
        portal.db.execute_alone(&sql, &params![now.timestamp()]).await?;
    }
    sign_in::grants::prune_credentials(&portal.db, now).await?;
    documents::store::prune_contents(&portal.db, now).await
}

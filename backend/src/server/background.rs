//! Runs every kind of job.

use std::sync::Arc;

use chrono::TimeDelta;
use mcp_app_kit::http::Shutdown;

use crate::{
    documents, feeds, jobs::Kind, leavers, lifecycle, notify, params, portal::Portal, privacy, repayment,
    requests::delegation, sign_in, status,
};

const PRUNE_EVERY: TimeDelta = TimeDelta::minutes(10);
const EXPIRING_TABLES: [&str; 6] =
    ["uploads", "leaver_passes", "grants", "oauth_clients", "sign_in_attempts", "download_links"];

/// Works until `shutdown`. Every replica may do this.
pub fn start_background_work(portal: &Arc<Portal>, shutdown: &Shutdown) {
    let portal = portal.clone();
    let stopped = shutdown.begun();
    tokio::spawn(async move {
        let work = async {
            tokio::join!(
                notify::deliver_forever(&portal),
                lifecycle::follow_dates_forever(&portal),
                delegation::announce_forever(&portal),
                repayment::release_when_due_forever(&portal),
                leavers::mail_links_forever(&portal),
                price_waiting_lines(&portal),
                prune_forever(&portal),
                Box::pin(feeds::run_forever(&portal)),
                Box::pin(status::remind_forever(&portal)),
                Box::pin(privacy::delete_when_due_forever(&portal)),
            )
        };
        tokio::select! {
            _ = work => {}
            () = stopped => {}
        }
    });
}

async fn prune_forever(portal: &Portal) {
    let prune = |_| async { prune(portal).await.map(|()| PRUNE_EVERY) };
    portal.worker(Kind::Pruning).repeat_forever(&["expired"], prune).await;
}

async fn prune(portal: &Portal) -> anyhow::Result<()> {
    let now = portal.now();
    for table in EXPIRING_TABLES {
        let sql = format!("DELETE FROM {table} WHERE expires_at < $1");
        portal.db.execute_alone(&sql, &params![now.timestamp()]).await?;
    }
    feeds::arrivals::prune(&portal.db, now).await?;
    sign_in::grants::prune_credentials(&portal.db, now).await?;
    documents::store::prune_contents(&portal.db, now).await
}

/// A new release or new settings may have brought the rates that they wait for.
async fn price_waiting_lines(portal: &Portal) {
    if let Err(error) = crate::travel::claim::waiting::price_at_start(portal).await {
        tracing::warn!("lines that wait for a rate were not priced: {error:#}");
    }
}

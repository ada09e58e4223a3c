//! Files that come by themselves, from the inbox or over https. Each is stored first, and then imported in its turn.

pub mod arrivals;
pub mod faults;
mod fetch;
mod inbox;
mod json_pages;
mod unattended;

use std::{sync::Arc, time::Duration};

use crate::{
    jobs::{self, Kind},
    portal::Portal,
};

const LOOK_EVERY: Duration = Duration::from_secs(1);

pub async fn run_forever(portal: &Arc<Portal>) {
    if portal.is_demo {
        return;
    }
    let (importer, fetcher) = (portal.worker(Kind::Arrivals), portal.worker(Kind::Feed));
    let feeds: Vec<_> = portal.settings.feeds.keys().map(String::as_str).collect();
    tokio::join!(
        watch_forever(portal),
        importer.work_forever(|_, (): ()| unattended::import_all(portal)),
        fetcher.repeat_forever(&feeds, |name| fetch::once(portal, name)),
    );
}

/// Each replica looks for itself, since the inbox may be on one of them only.
async fn watch_forever(portal: &Portal) {
    let mut watcher = inbox::Watcher::default();
    loop {
        let looked = async {
            watcher.collect(portal).await?;
            match arrivals::any_due(&portal.db).await? {
                true => jobs::ensure(&portal.db, Kind::Arrivals).await,
                false => Ok(()),
            }
        };
        if let Err(error) = looked.await {
            tracing::warn!("cannot look for files that have arrived: {error:#}");
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

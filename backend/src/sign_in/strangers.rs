//! Audit entries that anyone can cause, without signing in.

use std::sync::atomic::{AtomicI64, Ordering};

use portal_model::Who;

use crate::portal::Portal;

/// Keeps at most one entry a second, so that a stranger cannot fill the disk.
#[derive(Default)]
pub struct StrangerLog {
    last_second: AtomicI64,
}

impl StrangerLog {
    pub async fn record(&self, portal: &Portal, client: &str, action: &str) {
        let now = portal.now();
        if self.last_second.swap(now.timestamp(), Ordering::Relaxed) != now.timestamp() {
            portal.read_log.record(&portal.actor(Who::Stranger, client, now), action, "").await.ok();
        }
    }
}

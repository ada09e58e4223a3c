//! Giving people their data, erasing it, deleting it when its time is up, and showing it to an auditor.

mod archive;
pub mod auditor;
mod deletion;
pub mod erasure;
pub mod own_data;
pub mod retention;
mod scrub;

use chrono::TimeDelta;

use crate::{jobs::Kind, portal::Portal};

pub async fn delete_when_due_forever(portal: &Portal) {
    let (retention, compaction) = (portal.worker(Kind::Retention), portal.worker(Kind::Compaction));
    let apply = |_| async { retention::apply(portal).await.map(|()| TimeDelta::days(1)) };
    tokio::join!(
        retention.repeat_forever(&["all"], apply),
        compaction.work_forever(|_, _: String| portal.db.compact())
    );
}

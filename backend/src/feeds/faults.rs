//! Which feeds, and which files of the inbox, cannot be read at present.

use portal_model::FeedFault;
use serde::Deserialize;

use crate::{params, portal::Portal};

#[derive(Deserialize)]
pub struct Failing {
    pub name: String,
    pub is_feed: bool,
    pub fault: FeedFault,
    pub since: i64,
}

pub async fn all(portal: &Portal) -> anyhow::Result<Vec<Failing>> {
    let settings = &portal.settings;
    let mut failing: Vec<Failing> = portal.db.all("SELECT * FROM feed_faults ORDER BY name", &[]).await?;
    failing.retain(|it| if it.is_feed { settings.feeds.contains_key(&it.name) } else { settings.inbox.is_some() });
    Ok(failing)
}

/// `None` for one that works again.
pub(super) async fn note(portal: &Portal, name: &str, is_feed: bool, fault: Option<FeedFault>) -> anyhow::Result<()> {
    let Some(fault) = fault else {
        return portal.db.execute_alone("DELETE FROM feed_faults WHERE name = $1", &params![name]).await.map(drop);
    };
    let sql = "INSERT INTO feed_faults (name, is_feed, fault, since) VALUES ($1, $2, $3, $4)
        ON CONFLICT (name) DO UPDATE SET fault = $3";
    portal.db.execute_alone(sql, &params![name, is_feed, fault, portal.now().timestamp()]).await.map(drop)
}

//! Work that must happen later or again. A job runs at least once, on whichever replica claims it.

use std::time::Duration;

use anyhow::Context;
use chrono::{DateTime, Utc};
use futures_util::future::join_all;
use mcp_app_kit::Clock;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    db::{Bind, Database, Json, Reader, Transaction, Value},
    params, spelling,
};

const POLL: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 8;
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// Longer than an attempt can take. If a replica dies in one, another takes over after this.
const CLAIM_SECONDS: i64 = 60;
const LONGEST_WAIT_SECONDS: i64 = 3600;
/// About three days.
const MOST_ATTEMPTS: u32 = 84;

/// Each kind has a worker of its own, so one that hangs holds up no other.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Mail,
    Webhook,
    /// Someone's first day, or the day after their last.
    Standing,
    /// A stand-in's first day.
    Delegation,
    /// A pay run's pay date.
    Release,
    /// A leaver's request for a sign-in link.
    LeaverLink,
    Pruning,
}

impl Bind for Kind {
    fn value(&self) -> Value {
        let name = match self {
            Self::Mail => "mail",
            Self::Webhook => "webhook",
            Self::Standing => "standing",
            Self::Delegation => "delegation",
            Self::Release => "release",
            Self::LeaverLink => "leaver_link",
            Self::Pruning => "pruning",
        };
        name.value()
    }
}

/// Adds jobs that are due at once, and so run when `tx` has committed.
pub async fn add(
    tx: &Transaction,
    kind: Kind,
    payloads: impl IntoIterator<Item = impl Serialize>,
) -> anyhow::Result<()> {
    let sql = "INSERT INTO jobs (id, kind, payload, attempts, due_at) VALUES ($1, $2, $3, 0, 0)";
    let row = |payload| params![spelling::hex(&rand::random::<[u8; 16]>()), kind, Json(payload)];
    let rows: Vec<_> = payloads.into_iter().map(row).collect();
    if rows.is_empty() { Ok(()) } else { tx.execute_each(sql, rows).await.map(drop) }
}

/// Sets when the one job of this kind for `subject` is due, or removes it. `subject` is its payload.
/// A job may do this to itself, and then runs again.
pub async fn schedule(tx: &Transaction, kind: Kind, subject: &str, due: Option<DateTime<Utc>>) -> anyhow::Result<()> {
    let Some(due) = due else {
        return tx.execute("DELETE FROM jobs WHERE id = $1 || ' ' || $2", &params![kind, subject]).await.map(drop);
    };
    let sql = "INSERT INTO jobs (id, kind, payload, attempts, due_at) VALUES ($1 || ' ' || $2, $1, $3, 0, $4)
        ON CONFLICT (id) DO UPDATE SET attempts = 0, due_at = $4";
    tx.execute(sql, &params![kind, subject, Json(subject), due.timestamp()]).await.map(drop)
}

pub async fn count(db: &Reader, kind: Kind) -> anyhow::Result<i64> {
    db.one("SELECT COUNT(*) FROM jobs WHERE kind = $1", &params![kind]).await
}

pub struct Worker<'a> {
    pub db: &'a Database,
    pub clock: &'a Clock,
    pub kind: Kind,
}

impl Worker<'_> {
    /// `run` gets a job's id, which is the same on each attempt, and its payload.
    pub async fn work_forever<P, F>(&self, run: impl Fn(String, P) -> F)
    where
        P: DeserializeOwned + Send,
        F: Future<Output = anyhow::Result<()>>,
    {
        loop {
            let attempted = self.attempt_due(&run).await;
            if let Err(error) = &attempted {
                tracing::warn!("cannot work on {:?} jobs: {error:#}", self.kind);
            }
            if attempted.unwrap_or(0) == 0 {
                tokio::time::sleep(POLL).await;
            }
        }
    }

    async fn attempt_due<P, F>(&self, run: &impl Fn(String, P) -> F) -> anyhow::Result<usize>
    where
        P: DeserializeOwned + Send,
        F: Future<Output = anyhow::Result<()>>,
    {
        let sql = "SELECT id, payload, attempts FROM jobs WHERE kind = $1 AND due_at <= $2 ORDER BY due_at LIMIT $3";
        let due: Vec<(String, String, u32)> = self.db.all(sql, &params![self.kind, self.now(), AT_ONCE]).await?;
        let count = due.len();
        let attempts = due.into_iter().map(|(id, payload, attempts)| {
            // Read within the attempt, so that a damaged job fails alone and holds up no other.
            self.attempt(id.clone(), attempts, async move { run(id, serde_json::from_str(&payload)?).await })
        });
        join_all(attempts).await.into_iter().collect::<anyhow::Result<()>>()?;
        Ok(count)
    }

    async fn attempt(
        &self,
        id: String,
        earlier_attempts: u32,
        work: impl Future<Output = anyhow::Result<()>>,
    ) -> anyhow::Result<()> {
        let claim =
            "UPDATE jobs SET attempts = attempts + 1, due_at = $3 WHERE id = $1 AND attempts = $2 AND due_at <= $4";
        if self.db.execute_alone(claim, &params![id, earlier_attempts, self.now() + CLAIM_SECONDS, self.now()]).await?
            == 0
        {
            return Ok(());
        }
        let kind = self.kind;
        let attempts = earlier_attempts + 1;
        match tokio::time::timeout(TIME_LIMIT, work).await.context("it timed out").flatten() {
            Err(error) if attempts < MOST_ATTEMPTS => {
                let wait = (2 << earlier_attempts.min(12)).min(LONGEST_WAIT_SECONDS);
                tracing::warn!("a {kind:?} job failed, and is tried again in {wait} s: {error:#}");
                let postpone = "UPDATE jobs SET due_at = $3 WHERE id = $1 AND attempts = $2";
                return self.db.execute_alone(postpone, &params![id, attempts, self.now() + wait]).await.map(drop);
            }
            Err(error) => tracing::error!("a {kind:?} job is dropped after {MOST_ATTEMPTS} attempts: {error:#}"),
            Ok(()) => {}
        }
        // A job that was scheduled anew meanwhile has no attempts, and stays.
        self.db
            .execute_alone("DELETE FROM jobs WHERE id = $1 AND attempts = $2", &params![id, attempts])
            .await
            .map(drop)
    }

    fn now(&self) -> i64 {
        (self.clock)().timestamp()
    }
}

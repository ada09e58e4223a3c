//! Work that must happen later or again. A job runs at least once, on whichever replica claims it.

use std::{convert::Infallible, time::Duration};

use anyhow::Context;
use chrono::{DateTime, TimeDelta, Utc};
use futures_util::future::join_all;
use mcp_app_kit::Clock;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    db::{Bind, Database, Json, Reader, Transaction, Value},
    params, spelling,
};

const POLL: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 8;
/// If a replica dies in an attempt, another takes over after this.
const CLAIM_SECONDS: i64 = 60;
const CLAIM_RENEWED_EVERY: Duration = Duration::from_secs(20);
const WAIT_AFTER_FAILED_ROUND: TimeDelta = TimeDelta::minutes(10);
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
    /// The files that have come by themselves, oldest first.
    Arrivals,
    Feed,
    Reminders,
    Retention,
    /// Clearing the database's files after an erasure.
    Compaction,
}

impl Kind {
    fn time_limit(self) -> Duration {
        let is_long =
            matches!(self, Self::Arrivals | Self::Feed | Self::Reminders | Self::Retention | Self::Compaction);
        Duration::from_secs(if is_long { 3600 } else { 20 })
    }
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
            Self::Arrivals => "arrivals",
            Self::Feed => "feed",
            Self::Reminders => "reminders",
            Self::Retention => "retention",
            Self::Compaction => "compaction",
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

/// Like [`schedule`], in a transaction of its own.
pub async fn schedule_alone(db: &Database, kind: Kind, subject: &str, due: DateTime<Utc>) -> anyhow::Result<()> {
    let tx = db.begin_appending().await?;
    schedule(&tx, kind, subject, Some(due)).await?;
    tx.commit().await
}

/// Adds the one job of this kind, due at once, unless it is there. One that is under way keeps its claim.
pub async fn ensure(db: &Database, kind: Kind) -> anyhow::Result<()> {
    let sql =
        "INSERT INTO jobs (id, kind, payload, attempts, due_at) VALUES ($1, $1, 'null', 0, 0) ON CONFLICT DO NOTHING";
    if count(db, kind).await? == 0 { db.execute_alone(sql, &params![kind]).await.map(drop) } else { Ok(()) }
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

    /// Runs the job of each of `subjects` now, and again after the wait that `run` gives.
    pub async fn repeat_forever<F>(&self, subjects: &[&str], run: impl Fn(String) -> F)
    where
        F: Future<Output = anyhow::Result<TimeDelta>>,
    {
        let after = |subject: String, wait| async move {
            schedule_alone(self.db, self.kind, &subject, (self.clock)() + wait).await
        };
        for subject in subjects {
            while let Err(error) = after((*subject).into(), TimeDelta::zero()).await {
                tracing::warn!("cannot schedule {:?} jobs: {error:#}", self.kind);
                tokio::time::sleep(POLL * 5).await;
            }
        }
        let (run, after) = (&run, &after);
        let round = |_, subject: String| async move {
            if !subjects.contains(&subject.as_str()) {
                return Ok(());
            }
            // A failure must not end the series.
            let wait = run(subject.clone()).await.unwrap_or_else(|error| {
                tracing::warn!("a {:?} job failed: {error:#}", self.kind);
                WAIT_AFTER_FAILED_ROUND
            });
            after(subject, wait).await
        };
        self.work_forever(round).await;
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
        let outcome = tokio::select! {
            outcome = tokio::time::timeout(kind.time_limit(), work) => outcome.context("it timed out").flatten(),
            never = self.keep_claim(&id, attempts) => match never {},
        };
        match outcome {
            Err(error) if attempts < MOST_ATTEMPTS => {
                let wait = (2 << earlier_attempts.min(12)).min(LONGEST_WAIT_SECONDS);
                tracing::warn!("a {kind:?} job failed, and is tried again in {wait} s: {error:#}");
                return self.postpone(&id, attempts, wait).await;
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

    async fn keep_claim(&self, id: &str, attempts: u32) -> Infallible {
        loop {
            tokio::time::sleep(CLAIM_RENEWED_EVERY).await;
            if let Err(error) = self.postpone(id, attempts, CLAIM_SECONDS).await {
                tracing::warn!("cannot keep the claim on a {:?} job: {error:#}", self.kind);
            }
        }
    }

    async fn postpone(&self, id: &str, attempts: u32, seconds: i64) -> anyhow::Result<()> {
        let sql = "UPDATE jobs SET due_at = $3 WHERE id = $1 AND attempts = $2";
        self.db.execute_alone(sql, &params![id, attempts, self.now() + seconds]).await.map(drop)
    }

    fn now(&self) -> i64 {
        (self.clock)().timestamp()
    }
}

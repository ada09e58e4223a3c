//! Who did what, when, and through which client. No entry holds an amount or anything that a person typed.

use std::io::Write;

use chrono::{DateTime, NaiveDate, NaiveTime, SecondsFormat};
use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::Actor;
use tokio::sync::{mpsc, oneshot};

use crate::{
    db::{Database, Reader, Transaction, Value},
    params, spelling, spreadsheet,
};

const INSERT: &str = "INSERT INTO audit (at_micros, actor, client, action, subject) VALUES ($1, $2, $3, $4, $5)";
const MOST_IN_ONE_COMMIT: usize = 1024;
const PAGE_MICROS: i64 = 3_600_000_000;

type Entry = [Value; 5];

fn entry(actor: &Actor, action: &str, subject: &str) -> Entry {
    params![actor.now.timestamp_micros(), actor.person().map_or("", |id| id), actor.client, action, subject]
}

/// Records a write, in the transaction that makes it.
pub async fn record(tx: &Transaction, actor: &Actor, action: &str, subject: &str) -> anyhow::Result<()> {
    tx.execute(INSERT, &entry(actor, action, subject)).await.map(drop)
}

/// Records reads and refusals. Those that arrive together share one commit, and so one wait for the disk.
pub struct ReadLog(mpsc::Sender<(Entry, oneshot::Sender<Result<()>>)>);

impl ReadLog {
    pub fn start(db: Database) -> Self {
        let (sender, mut receiver) = mpsc::channel::<(Entry, oneshot::Sender<Result<()>>)>(MOST_IN_ONE_COMMIT);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, MOST_IN_ONE_COMMIT).await > 0 {
                // Requests that are already under way get to join in. With none, this costs no time.
                tokio::task::yield_now().await;
                while !receiver.is_empty() && waiting.len() < MOST_IN_ONE_COMMIT {
                    receiver.recv_many(&mut waiting, MOST_IN_ONE_COMMIT).await;
                    tokio::task::yield_now().await;
                }
                let (entries, callers): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
                let outcome = append(&db, entries).await.map_err(Error::from);
                callers.into_iter().for_each(|caller| drop(caller.send(outcome.clone())));
            }
        });
        Self(sender)
    }

    /// Returns once the entry is on disk. If it fails, the data must not be shown.
    pub async fn record(&self, actor: &Actor, action: &str, subject: &str) -> Result<()> {
        let stopped = || Error::unavailable(t::server_stopping());
        let (done, outcome) = oneshot::channel();
        self.0.send((entry(actor, action, subject), done)).await.map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }
}

async fn append(db: &Database, entries: Vec<Entry>) -> anyhow::Result<()> {
    let tx = db.begin_appending().await?;
    tx.execute_each(INSERT, entries).await?;
    tx.commit().await
}

#[derive(clap::Args)]
pub struct Filter {
    /// Only what this employee ID did
    #[arg(long, value_name = "ID")]
    actor: Option<String>,
    /// Only actions that start with this, such as pay or sign_in
    #[arg(long)]
    action: Option<String>,
    /// Only entries about this record or employee ID, such as C-1042
    #[arg(long)]
    subject: Option<String>,
    /// From this day on, in UTC
    #[arg(long, value_name = "DATE")]
    since: Option<NaiveDate>,
    /// Up to and including this day
    #[arg(long, value_name = "DATE")]
    until: Option<NaiveDate>,
}

/// Writes the matching entries as CSV, oldest first, an hour at a time so that memory stays flat.
pub async fn export(db: &Reader, filter: &Filter, out: impl Write) -> anyhow::Result<()> {
    let micros = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc().timestamp_micros();
    let end = filter.until.and_then(|day| day.succ_opt()).map_or(i64::MAX, micros);
    let mut from = filter.since.map_or(0, micros);
    let mut csv = spreadsheet::Writer::new(out, &["Time", "Actor", "Client", "Action", "Subject"])?;
    let first = "SELECT MIN(at_micros) FROM audit WHERE at_micros >= $1 AND at_micros < $2";
    while let Some(start) = db.one::<Option<i64>>(first, &params![from, end]).await? {
        from = start.saturating_add(PAGE_MICROS).min(end);
        let sql = "SELECT at_micros, actor, client, action, subject FROM audit WHERE at_micros >= $1 AND at_micros < $2
            AND (actor = $3 OR $3 IS NULL) ORDER BY at_micros";
        let entries: Vec<(i64, String, String, String, String)> =
            db.all(sql, &params![start, from, filter.actor]).await?;
        for (at, actor, client, action, subject) in entries {
            // A subject may be a person and what was given to them, as in `E3 admin`.
            let is_about = |wanted: &String| spelling::has_phrase(&subject, wanted);
            if action.starts_with(filter.action.as_deref().unwrap_or_default())
                && filter.subject.as_ref().is_none_or(is_about)
            {
                let at = DateTime::from_timestamp_micros(at)
                    .unwrap_or_default()
                    .to_rfc3339_opts(SecondsFormat::Millis, true);
                csv.row(&[&at, &actor, &client, &action, &subject])?;
            }
        }
    }
    csv.finish()
}

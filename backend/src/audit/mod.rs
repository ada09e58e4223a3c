//! Who did what, when, and through which client. No entry holds an amount or anything that a person typed.

mod reading;

use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::Actor;
pub use reading::{Filter, export, latest};
use tokio::sync::{mpsc, oneshot};

use crate::{
    db::{Database, Transaction, Value},
    params,
};

const INSERT: &str = "INSERT INTO audit (at_micros, actor, client, action, subject) VALUES ($1, $2, $3, $4, $5)";
const MOST_IN_ONE_COMMIT: usize = 1024;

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

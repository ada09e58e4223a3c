//! The schema's version, and the mark that keeps demo data and real data apart.

use anyhow::{Context, bail, ensure};

use super::{Database, Pool, Reader, migrations};
use crate::params;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Demo,
    Real,
    /// Either kind, as long as it has been set up.
    Existing,
    /// Like `Existing`, but an older schema stays as it is, so that the version which wrote it can still open it.
    Unchanged,
}

pub(super) async fn prepare(db: &Database, purpose: Purpose) -> anyhow::Result<()> {
    let is_current = version(db, purpose).await? == migrations::LATEST;
    if purpose == Purpose::Unchanged {
        return Ok(());
    }
    if let Pool::Sqlite(pool) = &db.pool {
        pool.use_write_ahead_log().await?;
    }
    if is_current {
        return Ok(());
    }
    // Read again under the write lock: another replica may have just done this.
    let tx = db.begin().await?;
    let applied = version(&tx, purpose).await?;
    if applied == 0 {
        tx.execute_script("CREATE TABLE portal_schema (version BIGINT NOT NULL, is_demo BIGINT NOT NULL)").await?;
        tx.execute("INSERT INTO portal_schema VALUES (0, $1)", &params![purpose == Purpose::Demo]).await?;
    }
    for version in applied + 1..=migrations::LATEST {
        let failure = || format!("the upgrade to schema {version} failed, so the database was left as it was");
        migrations::apply(&tx, version).await.with_context(failure)?;
    }
    tx.execute("UPDATE portal_schema SET version = $1", &params![migrations::LATEST]).await?;
    tx.commit().await
}

/// The number of migrations applied, once the database is known to suit `purpose`.
async fn version(db: &Reader, purpose: Purpose) -> anyhow::Result<usize> {
    let tables = tables(db).await?;
    if !tables.iter().any(|table| table == "portal_schema") {
        ensure!(
            tables.is_empty(),
            "DATABASE_URL names a database that holds another program's tables. Use an empty one"
        );
        ensure!(
            matches!(purpose, Purpose::Demo | Purpose::Real),
            "the database is empty. Start with `employee-portal import people FILE`, or check DATABASE_URL"
        );
        return Ok(0);
    }
    let (version, is_demo): (usize, bool) = db.one("SELECT version, is_demo FROM portal_schema", &[]).await?;
    if version > migrations::LATEST {
        bail!(
            "the database is from a newer employee-portal (schema {version}) and was left untouched. Upgrade this one"
        );
    }
    match (purpose, is_demo) {
        (Purpose::Demo, false) => bail!(
            "DATABASE_URL names a database for real data, which the demo would serve without sign-in. \
             Run `employee-portal serve`, or unset DATABASE_URL"
        ),
        (Purpose::Real, true) => bail!("DATABASE_URL names the demo's database. Name another one for real data"),
        _ => Ok(version),
    }
}

/// In the order of their creation on SQLite, which puts each table after those it refers to.
pub(super) async fn tables(db: &Reader) -> anyhow::Result<Vec<String>> {
    let sql = match db.is_postgres() {
        false => "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY rowid",
        true => "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()",
    };
    db.all(sql, &[]).await
}

impl Database {
    pub async fn has_current_schema(&self) -> anyhow::Result<bool> {
        Ok(version(self, Purpose::Unchanged).await? == migrations::LATEST)
    }

    /// Also shows that the database answers.
    pub async fn is_demo(&self) -> anyhow::Result<bool> {
        self.one("SELECT is_demo FROM portal_schema", &[]).await
    }
}

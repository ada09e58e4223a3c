//! One way to run SQL on SQLite or PostgreSQL. Statements are written once, with `$1` parameters.
//!
//! Writers take turns on both databases: a [`Transaction`] holds the one write lock until it ends, so what it reads
//! stays true until it commits.

mod backup;
mod copy;
mod postgres;
mod postgres_tls;
mod schema;
mod sqlite;
mod value;

use std::{ops::Deref, sync::Arc};

use anyhow::{Context, bail};
pub use backup::{backup, restore};
pub use copy::copy_into;
use mcp_app_kit::Error;
pub use schema::Purpose;
use serde::de::DeserializeOwned;
pub(crate) use sqlite::create_private;
use value::Row;
pub use value::{Blob, Value};

/// The parameters of a statement, from anything that serde can write. Lists and structs are stored as JSON.
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { [$($crate::db::Value::of(&$value)),*] };
}

type Sink<'a> = &'a mut (dyn FnMut(Row) -> anyhow::Result<()> + Send);

/// A pool of connections, or the one connection of a [`Transaction`].
pub struct Db(Handle);

enum Handle {
    Sqlite(Arc<sqlite::Pool>),
    SqliteReader(Box<sqlite::Reader>),
    SqliteWriter(sqlite::Writer),
    Postgres(Arc<postgres::Pool>),
    PostgresWriter(Box<postgres::Writer>),
}

/// Rolls back when dropped.
pub struct Transaction(Db);

impl Db {
    /// Connects, checks that the database is meant for `purpose`, and brings its schema up to date.
    pub async fn open(url: &str, purpose: Purpose) -> anyhow::Result<Self> {
        let db = Self::connect(url)?;
        schema::prepare(&db, purpose).await?;
        Ok(db)
    }

    fn connect(url: &str) -> anyhow::Result<Self> {
        Ok(Self(match url.split_once("://") {
            Some(("sqlite", path)) => Handle::Sqlite(Arc::new(
                sqlite::Pool::open(path.as_ref()).with_context(|| format!("cannot open {path}"))?,
            )),
            Some(("postgres" | "postgresql", _)) => Handle::Postgres(Arc::new(postgres::Pool::new(url)?)),
            _ => bail!("DATABASE_URL must start with sqlite:// or postgres://"),
        }))
    }

    /// Another handle on the same pool.
    pub fn share(&self) -> Self {
        Self(match &self.0 {
            Handle::Sqlite(pool) => Handle::Sqlite(pool.clone()),
            Handle::Postgres(pool) => Handle::Postgres(pool.clone()),
            _ => unreachable!("a transaction is only ever lent"),
        })
    }

    /// A handle for several reads in a row, which on SQLite then share one lock. Drop it before any other wait.
    pub fn reader(&self) -> anyhow::Result<Self> {
        match &self.0 {
            Handle::Sqlite(pool) => Ok(Self(Handle::SqliteReader(Box::new(pool.begin_reading()?)))),
            _ => Ok(self.share()),
        }
    }

    pub async fn begin(&self) -> anyhow::Result<Transaction> {
        self.begin_as(true).await
    }

    /// A transaction that only appends, and so need not wait its turn where the database allows that.
    pub async fn begin_appending(&self) -> anyhow::Result<Transaction> {
        self.begin_as(false).await
    }

    async fn begin_as(&self, takes_turns: bool) -> anyhow::Result<Transaction> {
        Ok(Transaction(Self(match &self.0 {
            Handle::Sqlite(pool) => Handle::SqliteWriter(pool.begin().await?),
            Handle::Postgres(pool) => Handle::PostgresWriter(Box::new(pool.begin(takes_turns).await?)),
            _ => bail!("transactions do not nest"),
        })))
    }

    async fn query(&self, sql: &str, params: &[Value], sink: Sink<'_>) -> anyhow::Result<()> {
        match &self.0 {
            Handle::Sqlite(pool) => pool.read(|connection| sqlite::query(connection, sql, params, sink)),
            Handle::SqliteReader(reader) => reader.query(sql, params, sink),
            Handle::SqliteWriter(writer) => sqlite::query(&writer.connection(), sql, params, sink),
            // Boxed, so that these large futures do not weigh on every caller's.
            Handle::Postgres(pool) => {
                Box::pin(async { postgres::query(&pool.get().await?, sql, params, sink).await }).await
            }
            Handle::PostgresWriter(writer) => Box::pin(postgres::query(writer.client(), sql, params, sink)).await,
        }
    }

    /// Each row as a struct by column name, a tuple by position, or its only column.
    pub async fn all<T: DeserializeOwned + Send>(&self, sql: &str, params: &[Value]) -> anyhow::Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut keep = |row: Row| {
            rows.push(T::deserialize(row).with_context(|| format!("cannot read a row of: {sql}"))?);
            Ok(())
        };
        self.query(sql, params, &mut keep).await?;
        Ok(rows)
    }

    pub async fn optional<T: DeserializeOwned + Send>(&self, sql: &str, params: &[Value]) -> anyhow::Result<Option<T>> {
        Ok(self.all(sql, params).await?.into_iter().next())
    }

    pub async fn one<T: DeserializeOwned + Send>(&self, sql: &str, params: &[Value]) -> anyhow::Result<T> {
        self.optional(sql, params).await?.with_context(|| format!("no row from: {sql}"))
    }

    /// Runs one statement in a transaction of its own, and gives the number of rows that it changed.
    pub async fn execute_alone(&self, sql: &str, params: &[Value]) -> anyhow::Result<u64> {
        let tx = self.begin_appending().await?;
        let changed = tx.execute(sql, params).await?;
        tx.commit().await?;
        Ok(changed)
    }
}

impl Transaction {
    /// Gives the number of rows changed.
    pub async fn execute(&self, sql: &str, params: &[Value]) -> anyhow::Result<u64> {
        self.execute_each(sql, [params]).await
    }

    /// Runs one statement for each set of parameters.
    pub async fn execute_each<P: AsRef<[Value]> + Send + Sync>(
        &self,
        sql: &str,
        rows: impl IntoIterator<Item = P, IntoIter: Send> + Send,
    ) -> anyhow::Result<u64> {
        match &self.0.0 {
            Handle::SqliteWriter(writer) => sqlite::execute_each(&writer.connection(), sql, rows),
            Handle::PostgresWriter(writer) => {
                Box::pin(postgres::execute_each(writer.client(), sql, rows.into_iter())).await
            }
            _ => unreachable!("a transaction holds a writer"),
        }
    }

    /// Adds rows to a table, on PostgreSQL as one stream. `columns` is a list with commas.
    pub async fn insert_all<P: AsRef<[Value]> + Send + Sync>(
        &self,
        table: &str,
        columns: &str,
        rows: impl IntoIterator<Item = P, IntoIter: Send> + Send,
    ) -> anyhow::Result<u64> {
        if let Handle::PostgresWriter(writer) = &self.0.0 {
            return Box::pin(postgres::copy_in(writer.client(), table, columns, rows.into_iter())).await;
        }
        let slots: Vec<_> = (1..=columns.split(',').count()).map(|slot| format!("${slot}")).collect();
        self.execute_each(&format!("INSERT INTO {table} ({columns}) VALUES ({})", slots.join(", ")), rows).await
    }

    async fn execute_script(&self, script: &str) -> anyhow::Result<()> {
        match &self.0.0 {
            Handle::SqliteWriter(writer) => Ok(writer.connection().execute_batch(script)?),
            Handle::PostgresWriter(writer) => Ok(writer.client().batch_execute(script).await?),
            _ => unreachable!("a transaction holds a writer"),
        }
    }

    /// Returns once the changes are on disk.
    pub async fn commit(self) -> anyhow::Result<()> {
        match self.0.0 {
            Handle::SqliteWriter(writer) => writer.commit().await,
            Handle::PostgresWriter(writer) => writer.commit().await,
            _ => unreachable!("a transaction holds a writer"),
        }
    }
}

impl Deref for Transaction {
    type Target = Db;

    fn deref(&self) -> &Db {
        &self.0
    }
}

/// Marks a fault that passes, so that callers are told to try again.
fn unavailable(cause: impl Into<anyhow::Error>) -> anyhow::Error {
    let cause = cause.into();
    tracing::warn!("the database is unavailable: {cause:#}");
    cause.context(Error::unavailable("The database is unavailable. Try again in a moment."))
}

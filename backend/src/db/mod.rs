//! One way to run SQL on SQLite or PostgreSQL. Statements are written once, with `$1` parameters.
//!
//! One writer works at a time on both databases: a [`Transaction`] holds the one write lock until it ends, so what it reads
//! stays true until it commits.

mod backup;
mod bind;
mod copy;
mod migrations;
mod postgres;
mod postgres_tls;
mod schema;
mod sqlite;
mod value;

use std::{ops::Deref, sync::Arc};

use anyhow::{Context, bail};
pub use backup::{backup, restore};
pub use bind::{Bind, Json};
pub use copy::copy_into;
use mcp_app_kit::Error;
pub use schema::Purpose;
use serde::de::DeserializeOwned;
pub(crate) use sqlite::create_private;
use value::Row;
pub use value::{Blob, Value};

/// The parameters of a statement. Each must be [`Bind`], so a list or a struct has to be wrapped in [`Json`].
///
/// ```
/// use employee_portal::{db::Json, params};
/// let _ = params![1_i64, "text", Json(vec![1])];
/// ```
/// ```compile_fail,E0277
/// let _ = employee_portal::params![vec![1]];
/// ```
/// ```compile_fail,E0277
/// let _ = employee_portal::params![72.6];
/// ```
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { [$($crate::db::Bind::value(&$value)),*] };
}

type Sink<'a> = &'a mut (dyn FnMut(Row) -> anyhow::Result<()> + Send);

/// The pool of connections. It reads, and begins transactions.
pub struct Database {
    pool: Pool,
    reader: Reader,
}

#[derive(Clone)]
enum Pool {
    Sqlite(Arc<sqlite::Pool>),
    Postgres(Arc<postgres::Pool>),
}

/// Runs queries, and can neither write nor begin a transaction. A [`Database`] and a [`Transaction`] each lend one.
///
/// ```
/// async fn write(tx: &employee_portal::db::Transaction) { tx.execute("DELETE FROM jobs", &[]).await; }
/// ```
/// ```compile_fail,E0599
/// async fn write(db: &employee_portal::db::Reader) { db.execute("DELETE FROM jobs", &[]).await; }
/// ```
/// ```compile_fail,E0599
/// async fn nest(tx: &employee_portal::db::Transaction) { tx.begin().await; }
/// ```
pub struct Reader(Handle);

enum Handle {
    Pool(Pool),
    SqliteSnapshot(Box<sqlite::Snapshot>),
    Writer(Writer),
}

enum Writer {
    Sqlite(sqlite::Writer),
    Postgres(Box<postgres::Writer>),
}

/// Rolls back when dropped.
pub struct Transaction(Reader);

impl Clone for Database {
    fn clone(&self) -> Self {
        Self::on(self.pool.clone())
    }
}

impl Database {
    /// Connects, checks that the database is meant for `purpose`, and brings its schema up to date.
    pub async fn open(url: &str, purpose: Purpose) -> anyhow::Result<Self> {
        let db = Self::on(match url.split_once("://") {
            Some(("sqlite", path)) => Pool::Sqlite(Arc::new(
                sqlite::Pool::open(path.as_ref()).with_context(|| format!("cannot open {path}"))?,
            )),
            Some(("postgres" | "postgresql", _)) => Pool::Postgres(Arc::new(postgres::Pool::new(url)?)),
            _ => bail!("DATABASE_URL must start with sqlite:// or postgres://"),
        });
        schema::prepare(&db, purpose).await?;
        Ok(db)
    }

    fn on(pool: Pool) -> Self {
        Self { reader: Reader(Handle::Pool(pool.clone())), pool }
    }

    /// A handle for several reads in a row, which on SQLite then share one lock. Drop it before any other wait.
    pub fn reader(&self) -> anyhow::Result<Reader> {
        Ok(Reader(match &self.pool {
            Pool::Sqlite(pool) => Handle::SqliteSnapshot(Box::new(pool.begin_reading()?)),
            Pool::Postgres(_) => Handle::Pool(self.pool.clone()),
        }))
    }

    pub async fn begin(&self) -> anyhow::Result<Transaction> {
        self.begin_as(true).await
    }

    /// A transaction that only appends, and so need not wait for the write lock where the database allows that.
    pub async fn begin_appending(&self) -> anyhow::Result<Transaction> {
        self.begin_as(false).await
    }

    async fn begin_as(&self, needs_write_lock: bool) -> anyhow::Result<Transaction> {
        let writer = match &self.pool {
            Pool::Sqlite(pool) => Writer::Sqlite(pool.begin().await?),
            Pool::Postgres(pool) => Writer::Postgres(Box::new(pool.begin(needs_write_lock).await?)),
        };
        Ok(Transaction(Reader(Handle::Writer(writer))))
    }

    /// Leaves nothing of deleted rows in the database's files. Writers wait meanwhile, and on PostgreSQL readers too.
    pub async fn compact(&self) -> anyhow::Result<()> {
        match &self.pool {
            Pool::Sqlite(pool) => pool.compact().await,
            Pool::Postgres(pool) => {
                // The planner's statistics hold sample values.
                let statement = format!("VACUUM (FULL, ANALYZE) {}", schema::tables(self).await?.join(", "));
                Ok(pool.get().await?.batch_execute(&statement).await?)
            }
        }
    }

    /// Runs one statement in a transaction of its own, and gives the number of rows that it changed.
    pub async fn execute_alone(&self, sql: &str, params: &[Value]) -> anyhow::Result<u64> {
        let tx = self.begin_appending().await?;
        let changed = tx.execute(sql, params).await?;
        tx.commit().await?;
        Ok(changed)
    }
}

impl Reader {
    async fn query(&self, sql: &str, params: &[Value], sink: Sink<'_>) -> anyhow::Result<()> {
        match &self.0 {
            Handle::Pool(Pool::Sqlite(pool)) => pool.read(|connection| sqlite::query(connection, sql, params, sink)),
            Handle::SqliteSnapshot(snapshot) => snapshot.query(sql, params, sink),
            Handle::Writer(Writer::Sqlite(writer)) => sqlite::query(&writer.connection(), sql, params, sink),
            // Boxed, so that these large futures do not weigh on every caller's.
            Handle::Pool(Pool::Postgres(pool)) => {
                Box::pin(async { postgres::query(&pool.get().await?, sql, params, sink).await }).await
            }
            Handle::Writer(Writer::Postgres(writer)) => {
                Box::pin(postgres::query(writer.client(), sql, params, sink)).await
            }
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

    pub async fn has_row(&self, sql: &str, params: &[Value]) -> anyhow::Result<bool> {
        Ok(self.optional::<serde::de::IgnoredAny>(sql, params).await?.is_some())
    }

    fn is_postgres(&self) -> bool {
        matches!(self.0, Handle::Pool(Pool::Postgres(_)) | Handle::Writer(Writer::Postgres(_)))
    }
}

impl Transaction {
    fn writer(&self) -> &Writer {
        let Handle::Writer(writer) = &self.0.0 else { unreachable!("only `begin_as` makes a transaction") };
        writer
    }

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
        match self.writer() {
            Writer::Sqlite(writer) => sqlite::execute_each(&writer.connection(), sql, rows),
            Writer::Postgres(writer) => Box::pin(postgres::execute_each(writer.client(), sql, rows.into_iter())).await,
        }
    }

    /// Adds rows to a table, on PostgreSQL as one stream. `columns` is a list with commas.
    pub async fn insert_all<P: AsRef<[Value]> + Send + Sync>(
        &self,
        table: &str,
        columns: &str,
        rows: impl IntoIterator<Item = P, IntoIter: Send> + Send,
    ) -> anyhow::Result<u64> {
        if let Writer::Postgres(writer) = self.writer() {
            return Box::pin(postgres::copy_in(writer.client(), table, columns, rows.into_iter())).await;
        }
        let slots: Vec<_> = (1..=columns.split(',').count()).map(|slot| format!("${slot}")).collect();
        self.execute_each(&format!("INSERT INTO {table} ({columns}) VALUES ({})", slots.join(", ")), rows).await
    }

    async fn execute_script(&self, script: &str) -> anyhow::Result<()> {
        match self.writer() {
            Writer::Sqlite(writer) => Ok(writer.connection().execute_batch(script)?),
            Writer::Postgres(writer) => Ok(writer.client().batch_execute(script).await?),
        }
    }

    /// Returns once the changes are on disk.
    pub async fn commit(self) -> anyhow::Result<()> {
        match self.0.0 {
            Handle::Writer(Writer::Sqlite(writer)) => writer.commit().await,
            Handle::Writer(Writer::Postgres(writer)) => writer.commit().await,
            _ => unreachable!("only `begin_as` makes a transaction"),
        }
    }
}

impl Deref for Database {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

impl Deref for Transaction {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.0
    }
}

/// Marks a fault that passes, so that callers are told to try again.
fn unavailable(cause: impl Into<anyhow::Error>) -> anyhow::Error {
    let cause = cause.into();
    tracing::warn!("the database is unavailable: {cause:#}");
    cause.context(Error::unavailable(portal_frontend::words::database_unavailable()))
}

use std::{error::Error, pin::pin, sync::Arc, time::Duration};

use anyhow::anyhow;
use bytes::BytesMut;
use deadpool_postgres::{Client, Manager, ManagerConfig, Runtime};
use futures_util::future::try_join_all;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_postgres::{
    binary_copy::BinaryCopyInWriter,
    types::{IsNull, ToSql, Type, to_sql_checked},
};

use super::{
    Sink, Value, postgres_tls, unavailable,
    value::{Cell, Row},
};

const CONNECTIONS: usize = 16;
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
/// A server that vanished, as in a failover, would otherwise keep its connections in the pool for up to two hours.
const SILENCE_LIMIT: Duration = Duration::from_secs(20);
const STATEMENTS_IN_FLIGHT: usize = 256;
/// The timeout frees the lock from a replica that froze while holding it. The number is "portal" in ASCII.
/// Under a stricter isolation level, a writer would not see what was committed while it waited.
const BEGIN_WITH_WRITE_LOCK: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; \
    SET LOCAL idle_in_transaction_session_timeout = '60s'; SELECT pg_advisory_xact_lock(123623947297132)";
/// After a failed statement, a bare COMMIT rolls back and reports success. The SELECT fails instead.
const COMMIT: &str = "SELECT 1; COMMIT";

pub(super) struct Pool {
    connections: deadpool_postgres::Pool,
    /// Writers queue here first, so that waiting ones hold no connection that a reader could use.
    writers_queue: Arc<Mutex<()>>,
}

pub(super) struct Writer {
    client: Option<Client>,
    place_in_queue: Option<OwnedMutexGuard<()>>,
}

impl Pool {
    pub fn new(url: &str) -> anyhow::Result<Self> {
        let (mut config, connector) = postgres_tls::parse(url)?;
        if config.get_tcp_user_timeout().is_none() {
            config
                .tcp_user_timeout(SILENCE_LIMIT)
                .keepalives_idle(SILENCE_LIMIT / 2)
                .keepalives_interval(SILENCE_LIMIT / 4);
        }
        let manager = Manager::from_connect(config, connector, ManagerConfig::default());
        let builder = deadpool_postgres::Pool::builder(manager).max_size(CONNECTIONS).runtime(Runtime::Tokio1);
        let connections = builder.wait_timeout(Some(CONNECTION_WAIT)).create_timeout(Some(CONNECTION_WAIT)).build()?;
        Ok(Self { connections, writers_queue: Arc::default() })
    }

    pub async fn get(&self) -> anyhow::Result<Client> {
        self.connections.get().await.map_err(unavailable)
    }

    pub async fn begin(&self, needs_write_lock: bool) -> anyhow::Result<Writer> {
        let place_in_queue = if needs_write_lock { Some(self.writers_queue.clone().lock_owned().await) } else { None };
        // Made first, so that a caller who gives up during BEGIN still rolls back.
        let writer = Writer { client: Some(self.get().await?), place_in_queue };
        writer
            .client()
            .batch_execute(if needs_write_lock { BEGIN_WITH_WRITE_LOCK } else { "BEGIN" })
            .await
            .map_err(classify)?;
        Ok(writer)
    }
}

impl Writer {
    pub fn client(&self) -> &Client {
        self.client.as_ref().expect("the client is taken only when the writer ends")
    }

    pub async fn commit(mut self) -> anyhow::Result<()> {
        self.client().batch_execute(COMMIT).await.map_err(classify)?;
        self.client = None;
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let (Some(client), Ok(runtime)) = (self.client.take(), tokio::runtime::Handle::try_current()) {
            // The place is kept until the connection is free. Otherwise each writer that gave up behind a long import
            // would leave one waiting for the lock, until readers had none.
            let place_in_queue = self.place_in_queue.take();
            runtime.spawn(async move {
                // This fails only on a broken connection, whose transaction the server has ended.
                client.batch_execute("ROLLBACK").await.ok();
                drop((client, place_in_queue));
            });
        }
    }
}

fn classify(error: tokio_postgres::Error) -> anyhow::Error {
    // A lost connection, a standby not yet promoted, the idle timeout, a deadlock, a lack of resources, a shutdown.
    let passes = |code: &str| ["08", "25006", "25P03", "40", "53", "57"].iter().any(|start| code.starts_with(start));
    let is_io = error.source().is_some_and(|source| source.is::<std::io::Error>());
    match error.as_db_error() {
        Some(refusal) if passes(refusal.code().code()) => unavailable(error),
        // The message alone: the detail may quote a row.
        Some(refusal) => anyhow!("PostgreSQL: {}", refusal.message()),
        None if error.is_closed() || is_io => unavailable(error),
        None => error.into(),
    }
}

fn borrowed(params: &[Value]) -> Vec<&(dyn ToSql + Sync)> {
    params.iter().map(|value| value as _).collect()
}

pub(super) async fn query(client: &Client, sql: &str, params: &[Value], sink: Sink<'_>) -> anyhow::Result<()> {
    let statement = client.prepare_cached(sql).await.map_err(classify)?;
    let names: Vec<String> = statement.columns().iter().map(|column| column.name().into()).collect();
    for row in client.query(&statement, &borrowed(params)).await.map_err(classify)? {
        let mut cells = Vec::with_capacity(names.len());
        for (index, column) in row.columns().iter().enumerate() {
            let cell = match *column.type_() {
                Type::INT8 => row.try_get::<_, Option<i64>>(index)?.map(Cell::Integer),
                Type::INT4 => row.try_get::<_, Option<i32>>(index)?.map(|number| Cell::Integer(number.into())),
                Type::BYTEA => row.try_get::<_, Option<&[u8]>>(index)?.map(Cell::Bytes),
                _ => row.try_get::<_, Option<&str>>(index)?.map(Cell::Text),
            };
            cells.push(cell.unwrap_or(Cell::Null));
        }
        sink(Row { names: &names, cells: &cells })?;
    }
    Ok(())
}

/// Sends statements in groups without waiting for each answer.
pub(super) async fn execute_each<P: AsRef<[Value]> + Send + Sync>(
    client: &Client,
    sql: &str,
    mut rows: impl Iterator<Item = P> + Send,
) -> anyhow::Result<u64> {
    let statement = client.prepare_cached(sql).await.map_err(classify)?;
    let mut changed = 0;
    loop {
        let group: Vec<P> = rows.by_ref().take(STATEMENTS_IN_FLIGHT).collect();
        if group.is_empty() {
            return Ok(changed);
        }
        let mut sent = Vec::with_capacity(group.len());
        for row in &group {
            sent.push(client.execute_raw(&statement, row.as_ref()));
        }
        changed += try_join_all(sent).await.map_err(classify)?.into_iter().sum::<u64>();
    }
}

pub(super) async fn copy_in<P: AsRef<[Value]> + Send + Sync>(
    client: &Client,
    table: &str,
    columns: &str,
    rows: impl Iterator<Item = P> + Send,
) -> anyhow::Result<u64> {
    let shape = client.prepare_cached(&format!("SELECT {columns} FROM {table}")).await.map_err(classify)?;
    let types: Vec<_> = shape.columns().iter().map(|column| column.type_().clone()).collect();
    let sink = client.copy_in(&format!("COPY {table} ({columns}) FROM STDIN BINARY")).await.map_err(classify)?;
    let mut writer = pin!(BinaryCopyInWriter::new(sink, &types));
    for row in rows {
        writer.as_mut().write_raw(row.as_ref()).await.map_err(classify)?;
    }
    let added = writer.finish().await.map_err(classify)?;
    analyze_if_doubled(client, table).await?;
    Ok(added)
}

/// A plan that suited a small table is kept until the table is analyzed, and autovacuum cannot see rows that are not
/// committed. A long import would otherwise read all that it has added so far, again and again.
async fn analyze_if_doubled(client: &Client, table: &str) -> anyhow::Result<()> {
    let sql = "SELECT pg_relation_size(oid) > (2::bigint * relpages + 16) * current_setting('block_size')::bigint
        FROM pg_class WHERE oid = $1::text::regclass";
    let statement = client.prepare_cached(sql).await.map_err(classify)?;
    if client.query_one(&statement, &[&table]).await.map_err(classify)?.try_get(0)? {
        client.batch_execute(&format!("ANALYZE {table}")).await.map_err(classify)?;
    }
    Ok(())
}

impl ToSql for Value {
    fn to_sql(&self, column: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) => number.to_sql_checked(column, out),
            Self::Text(text) => text.to_sql_checked(column, out),
            Self::Bytes(bytes) => bytes.to_sql_checked(column, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

//! SQLite, called in place: an indexed read takes a few microseconds, far less than handing it to a thread would.
//! Only the waits, for the write lock and for the disk, leave the async task.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rusqlite::{
    Connection, ErrorCode, Statement, ToSql,
    types::{Assign, ValueRef},
};
use tokio::sync::OwnedMutexGuard;

use super::{
    Sink, Value, unavailable,
    value::{Cell, Row},
};

/// How long to wait for another process's write, such as an import's.
const LOCK_WAIT: Duration = Duration::from_secs(25);
const LOCK_POLL: Duration = Duration::from_millis(2);

pub(super) struct Pool {
    path: PathBuf,
    readers: Mutex<Vec<Connection>>,
    writer: Arc<tokio::sync::Mutex<Connection>>,
    /// Declared last, so that it is released after the connections have closed.
    _in_use: fs::File,
}

pub(super) struct Writer(Mutex<OwnedMutexGuard<Connection>>);

/// Takes the file's read lock once for all of its statements.
pub(super) struct Snapshot {
    connection: Mutex<Option<Connection>>,
    pool: Arc<Pool>,
}

impl Pool {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let in_use = users_lock(path)?;
        anyhow::ensure!(in_use.try_lock_shared().is_ok(), "a backup is being restored there. Wait for that to finish");
        // SQLite gives its side files the mode of the main one. Closing any handle on a file would drop this
        // process's locks on it, so one that exists is not opened here.
        match create_private(path) {
            Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => return Err(error.into()),
            _ => {}
        }
        let writer = connect(path)?;
        writer.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
        // An import may hold 32 MiB of changed pages, while a server's cache stays at the default 2 MiB.
        writer.execute_batch("PRAGMA cache_spill = -32768; PRAGMA journal_size_limit = 16777216")?;
        writer.busy_timeout(Duration::ZERO)?;
        Ok(Self { path: path.into(), readers: Mutex::default(), writer: Arc::new(writer.into()), _in_use: in_use })
    }

    /// Lets readers work while a writer does. It changes the file, so it waits until the file is known to be ours.
    pub async fn use_write_ahead_log(&self) -> anyhow::Result<()> {
        when_unlocked(&mut *self.writer.lock().await, "PRAGMA journal_mode = WAL").await
    }

    /// Rewrites the file, and empties the log, which holds earlier versions of its pages.
    pub async fn compact(&self) -> anyhow::Result<()> {
        let writer = self.writer.clone().lock_owned().await;
        let compact = move || {
            writer.busy_timeout(LOCK_WAIT)?;
            let is_blocked = writer
                .execute_batch("VACUUM")
                .and_then(|()| writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0)));
            writer.busy_timeout(Duration::ZERO)?;
            anyhow::ensure!(!is_blocked.map_err(classify)?, "a reader keeps the log from being emptied");
            Ok(())
        };
        tokio::task::spawn_blocking(compact).await?
    }

    pub fn connect(&self) -> anyhow::Result<Connection> {
        connect(&self.path)
    }

    fn take_reader(&self) -> anyhow::Result<Connection> {
        if let Some(idle) = lock(&self.readers).pop() {
            return Ok(idle);
        }
        let connection = self.connect()?;
        connection.execute_batch("PRAGMA query_only = ON")?;
        Ok(connection)
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let connection = self.take_reader()?;
        let outcome = work(&connection);
        lock(&self.readers).push(connection);
        outcome
    }

    pub fn begin_reading(self: &Arc<Self>) -> anyhow::Result<Snapshot> {
        let connection = self.take_reader()?;
        connection.prepare_cached("BEGIN")?.execute([])?;
        Ok(Snapshot { connection: Mutex::new(Some(connection)), pool: self.clone() })
    }

    pub async fn begin(&self) -> anyhow::Result<Writer> {
        let mut connection = self.writer.clone().lock_owned().await;
        when_unlocked(&mut connection, "BEGIN IMMEDIATE").await?;
        Ok(Writer(Mutex::new(connection)))
    }
}

async fn when_unlocked(connection: &mut Connection, statement: &str) -> anyhow::Result<()> {
    let started = Instant::now();
    loop {
        match connection.execute_batch(statement) {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < LOCK_WAIT =>
            {
                tokio::time::sleep(LOCK_POLL).await;
            }
            outcome => return outcome.map_err(classify),
        }
    }
}

impl Snapshot {
    pub fn query(&self, sql: &str, params: &[Value], sink: Sink) -> anyhow::Result<()> {
        query(lock(&self.connection).as_ref().expect("only `drop` takes it"), sql, params, sink)
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        // One that cannot end its transaction is closed, so that no later read gets old data.
        let ends = |it: &Connection| it.prepare_cached("COMMIT").and_then(|mut commit| commit.execute([])).is_ok();
        let connection = lock(&self.connection).take().filter(ends);
        lock(&self.pool.readers).extend(connection);
    }
}

impl Writer {
    pub fn connection(&self) -> MutexGuard<'_, OwnedMutexGuard<Connection>> {
        lock(&self.0)
    }

    pub async fn commit(self) -> anyhow::Result<()> {
        tokio::task::spawn_blocking(move || self.connection().execute_batch("COMMIT").map_err(classify)).await?
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let connection = self.connection();
        if !connection.is_autocommit()
            && let Err(error) = connection.execute_batch("ROLLBACK")
        {
            tracing::error!("cannot roll back: {error}");
        }
    }
}

/// A file that each user of the database locks as shared, and that `restore` locks for itself alone. SQLite's own
/// locks will not do, because a damaged database cannot be opened to ask for them.
pub(super) fn users_lock(database: &Path) -> std::io::Result<fs::File> {
    let path = side_file(&fs::canonicalize(database).unwrap_or_else(|_| database.into()), "-lock");
    create_private(&path).or_else(|refusal| if path.exists() { fs::File::open(&path) } else { Err(refusal) })
}

pub(super) fn side_file(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Creates a file that only its owner can read.
pub(crate) fn create_private(path: &Path) -> std::io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn connect(path: &Path) -> anyhow::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(256);
    // Otherwise SQLite plans a statement again whenever a parameter of its LIMIT or LIKE changes.
    connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(connection)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn classify(error: rusqlite::Error) -> anyhow::Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => unavailable(error),
        _ => error.into(),
    }
}

/// To SQLite `$2` is a name, numbered by where it first appears. The name says which parameter it takes.
fn parameter_order(statement: &Statement) -> Vec<usize> {
    let position = |index| statement.parameter_name(index).and_then(|name| name[1..].parse::<usize>().ok());
    (1..=statement.parameter_count()).map(|index| position(index).unwrap_or(index) - 1).collect()
}

pub(super) fn query(connection: &Connection, sql: &str, params: &[Value], sink: Sink) -> anyhow::Result<()> {
    let mut statement = connection.prepare_cached(sql).map_err(classify)?;
    let mut names: Vec<String> = Vec::new();
    let params = parameter_order(&statement).into_iter().map(|position| &params[position]);
    let mut rows = statement.query(rusqlite::params_from_iter(params))?;
    while let Some(row) = rows.next().map_err(classify)? {
        // Not before the first step, which prepares the statement again if the schema has changed.
        if names.is_empty() {
            names = row.as_ref().column_names().map(String::from).collect();
        }
        let mut cells = Vec::with_capacity(names.len());
        for index in 0..names.len() {
            cells.push(match row.get_ref(index)? {
                ValueRef::Null => Cell::Null,
                ValueRef::Integer(number) => Cell::Integer(number),
                ValueRef::Blob(bytes) => Cell::Bytes(bytes),
                text => Cell::Text(text.as_str()?),
            });
        }
        sink(Row { names: &names, cells: &cells })?;
    }
    Ok(())
}

pub(super) fn execute_each(
    connection: &Connection,
    sql: &str,
    rows: impl IntoIterator<Item: AsRef<[Value]>>,
) -> anyhow::Result<u64> {
    // SQLite rolls back by itself on a full disk. A statement after that would be committed alone.
    anyhow::ensure!(!connection.is_autocommit(), "the transaction was rolled back by an earlier failure");
    let mut statement = connection.prepare_cached(sql).map_err(classify)?;
    let order = parameter_order(&statement);
    let mut changed = 0;
    for row in rows {
        let params = order.iter().map(|position| &row.as_ref()[*position]);
        changed += statement.execute(rusqlite::params_from_iter(params)).map_err(classify)? as u64;
    }
    Ok(changed)
}

impl ToSql for Value {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => slot.assign_null(),
            Self::Integer(number) => slot.assign_int(*number),
            Self::Text(text) => slot.assign_transient_text(text),
            Self::Bytes(bytes) => slot.assign_transient_blob(bytes),
        }
    }
}

//! Copies a SQLite database to a file, and puts such a file back.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use chrono::{DateTime, Utc};
use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig};
use tempfile::TempDir;

use super::{Database, Pool, Purpose, sqlite};

const WORK_FOLDER_PREFIX: &str = ".employee-portal-copy-";

/// Holds a copy until it is whole. It is deleted when dropped, or else by the next copy to the same folder.
struct WorkFolder {
    /// Shows other processes that the folder is in use. It is closed before the folder is deleted.
    _lock: fs::File,
    folder: TempDir,
}

impl WorkFolder {
    fn beside(file: &Path) -> anyhow::Result<Self> {
        let file = std::path::absolute(file)?;
        let parent = file.parent().context("the path names no file")?;
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let is_abandoned = || fs::File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_ok());
            if entry.file_name().to_string_lossy().starts_with(WORK_FOLDER_PREFIX) && is_abandoned() {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        let folder = tempfile::Builder::new().prefix(WORK_FOLDER_PREFIX).tempdir_in(parent)?;
        let lock = fs::File::create(folder.path().join("lock"))?;
        lock.lock()?;
        Ok(Self { _lock: lock, folder })
    }

    /// Gives the path of a consistent copy, which is on disk. Fails once `stopped` is ready.
    async fn copy(&self, source: Connection, stopped: impl Future<Output = ()>) -> anyhow::Result<PathBuf> {
        let copy = self.folder.path().join("copy.db");
        sqlite::create_private(&copy)?;
        let name = copy.to_str().context("the file's name is not valid text")?.to_owned();
        let interrupter = source.get_interrupt_handle();
        let mut copying = tokio::task::spawn_blocking(move || source.execute("VACUUM INTO $1", [name]));
        tokio::select! {
            copied = &mut copying => copied??,
            () = stopped => {
                interrupter.interrupt();
                copying.await.ok();
                bail!("stopped, with nothing written");
            }
        };
        fs::File::options().write(true).open(&copy)?.sync_all()?;
        Ok(copy)
    }
}

/// Writes a consistent copy while the server keeps running. `file` appears only once it is whole.
pub async fn backup(db: &Database, file: &Path, stopped: impl Future<Output = ()>) -> anyhow::Result<()> {
    let Pool::Sqlite(pool) = &db.pool else { bail!("backup is for SQLite. For PostgreSQL, use pg_dump") };
    ensure!(!file.exists(), "{} already exists. Name a new file", file.display());
    let work = WorkFolder::beside(file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(fs::rename(work.copy(pool.connect()?, stopped).await?, file)?)
}

/// Makes `backup` the database at `url`, and gives the new name of the one that was there.
pub async fn restore(
    url: &str,
    backup: &Path,
    now: DateTime<Utc>,
    stopped: impl Future<Output = ()>,
) -> anyhow::Result<Option<PathBuf>> {
    let Some(database) = url.strip_prefix("sqlite://") else {
        bail!("restore is for SQLite. For PostgreSQL, use pg_restore")
    };
    // SQLite keeps its side files beside the file that a link leads to.
    let database = fs::canonicalize(database).or_else(|_| std::path::absolute(database))?;
    fs::create_dir_all(database.parent().context("DATABASE_URL names no file")?)?;
    let users = sqlite::users_lock(&database)?;
    ensure!(
        users.try_lock().is_ok() && !is_open_elsewhere(&database),
        "a server or a command is using {}. Stop it first",
        database.display()
    );

    let work = WorkFolder::beside(&database)?;
    let copy = checked_copy(&work, backup, stopped).await;
    let copy = copy.with_context(|| format!("{} cannot be restored, so nothing was changed", backup.display()))?;
    let kept = (1..)
        .map(|attempt| database.with_added_extension(format!("replaced-{}-{attempt}", now.format("%Y-%m-%d"))))
        .find(|path| !path.exists())
        .context("no name is free")?;
    let had_database = database.exists();
    // The log goes with its database. Left behind, it would be replayed into the backup and corrupt it.
    for suffix in ["", "-wal", "-shm", "-journal"] {
        let old = sqlite::side_file(&database, suffix);
        if old.exists() {
            fs::rename(old, sqlite::side_file(&kept, suffix))?;
        }
    }
    fs::rename(copy, &database)?;
    Ok(had_database.then_some(kept))
}

/// Finds a program that takes no `-lock` file, such as the `sqlite3` shell. A damaged database cannot tell.
fn is_open_elsewhere(database: &Path) -> bool {
    let lock_alone = |connection: Connection| {
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    };
    let locked = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_WRITE).and_then(lock_alone);
    locked.is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
}

/// A copy that is undamaged, is of real data, and is from no newer version.
async fn checked_copy(work: &WorkFolder, backup: &Path, stopped: impl Future<Output = ()>) -> anyhow::Result<PathBuf> {
    let source = Connection::open_with_flags(backup, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let verdict: String = source.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "it is damaged: {verdict}");
    let is_demo = source.query_row("SELECT is_demo FROM portal_schema", [], |row| row.get::<_, bool>(0));
    ensure!(!is_demo.ok().context("it is no backup of a portal")?, "it is a backup of the demo");
    let copy = work.copy(source, stopped).await?;
    Database::open(&format!("sqlite://{}", copy.display()), Purpose::Unchanged).await?;
    Ok(copy)
}

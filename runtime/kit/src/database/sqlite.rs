//! A SQLite file that other processes may be using too.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteQueryResult, SqliteSynchronous};
use sqlx::{SqliteConnection, SqlitePool};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use super::statement::{self, Pending};
use super::{Access, Answer, Database, OpenError, Queryable, Row, Schema, StoreUrl, Transaction, Value, values};

/// How long a connection waits for another one's write to end.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// The connections to one file.
pub struct File {
    writer: SqlitePool,
    readers: SqlitePool,
    /// SQLite admits one writer, so single statements queue here in order and leave the pool to the application.
    queue: Mutex<()>,
}

/// Uses an application's pool as it is set up.
impl From<SqlitePool> for Database {
    fn from(pool: SqlitePool) -> Self {
        Self::Sqlite(Arc::new(File { writer: pool.clone(), readers: pool, queue: Mutex::default() }))
    }
}

impl File {
    /// One connection does all the writing: each has its own cache of pages, which another's commit empties.
    pub(super) async fn open(path: &Path, access: Access, connections: u32) -> Result<Self, OpenError> {
        let options = options(path, access)?;
        // With a small cache, a large batch would write the same pages out many times before its commit. And each
        // statement of many rows keeps a journal, which would go to a temporary file.
        let writer = pool(options.clone().pragma("cache_size", "-65536").pragma("temp_store", "MEMORY"), 1).await?;
        Ok(Self { writer, readers: pool(options, connections - 1).await?, queue: Mutex::default() })
    }

    pub(super) fn name(&self) -> String {
        self.writer.connect_options().get_filename().display().to_string()
    }

    pub(super) async fn run<R: Row>(&self, sql: &str, values: Vec<Value>) -> sqlx::Result<Answer<R>> {
        let _turn = self.queue.lock().await;
        self.writer.acquire().await?.run(sql, values).await
    }

    pub(super) async fn begin_read(&self) -> sqlx::Result<Transaction> {
        self.readers.begin().await.map(Transaction::Sqlite)
    }

    /// SQLite does not wait for the write lock on behalf of a transaction that has already read, so this takes it first.
    pub(super) async fn begin_write(&self) -> sqlx::Result<Transaction> {
        self.writer.begin_with("BEGIN IMMEDIATE").await.map(Transaction::Sqlite)
    }

    pub(super) async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

impl Queryable for SqliteConnection {
    fn run<'a, R: Row>(&'a mut self, sql: &'a str, values: Vec<Value>) -> Pending<'a, Answer<R>> {
        Box::pin(statement::run(self, sql.into(), values, SqliteQueryResult::rows_affected))
    }
}

/// Opens or creates the file in WAL mode, with every commit synced to disk. Only its owner can read a new file.
pub async fn connect(path: &Path, max_connections: u32) -> Result<SqlitePool, OpenError> {
    pool(options(path, Access::Create)?, max_connections).await
}

/// The version of the schema's tables, or 0 if there are none.
pub(super) async fn version(transaction: &mut Transaction, schema: &Schema) -> Result<i64, OpenError> {
    let has_versions = transaction.query::<()>("SELECT 1 FROM sqlite_master WHERE name = 'hephkit_schema'", []);
    if has_versions.await.map_err(OpenError::tables)?.is_empty() {
        return Ok(0);
    }
    let rows = transaction.query("SELECT version FROM hephkit_schema WHERE name = ?", values![schema.name]);
    Ok(rows.await.map_err(OpenError::tables)?.pop().map_or(0, |(version,)| version))
}

fn options(path: &Path, access: Access) -> Result<SqliteConnectOptions, OpenError> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .busy_timeout(BUSY_TIMEOUT)
        .synchronous(SqliteSynchronous::Full)
        // On macOS a plain fsync leaves the data in the drive's cache.
        .pragma("fullfsync", "ON");
    match access {
        Access::Create => {
            create_for_owner(path);
            Ok(options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal))
        }
        _ if matches!(path.try_exists(), Ok(false)) => Err(OpenError::Missing { store: path.display().to_string() }),
        // A store remembers that it is in WAL mode, and a file that is no store must not be switched to it.
        _ => Ok(options),
    }
}

/// SQLite would make the file readable by everyone. Its `-wal` and `-shm` files get the permissions of this one.
fn create_for_owner(path: &Path) {
    // Closing a file drops all of this process's locks on it, so no other thread may have opened it by then.
    static CREATING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _creating = CREATING.lock();

    let is_special_to_sqlite = path.to_str().is_some_and(|name| name == ":memory:" || name.starts_with("file:"));
    if !is_special_to_sqlite && !path.exists() {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // If this fails, so does SQLite, which reports it.
        let _ = options.append(true).create(true).open(path);
    }
}

async fn pool(options: SqliteConnectOptions, max_connections: u32) -> Result<SqlitePool, OpenError> {
    // A connection to a file cannot go stale, so testing it would only cost a trip to its thread.
    let pool = SqlitePoolOptions::new().max_connections(max_connections).test_before_acquire(false);

    let deadline = Instant::now() + BUSY_TIMEOUT;
    loop {
        match pool.clone().connect_with(options.clone()).await {
            // The switch to WAL ignores the busy timeout.
            Err(error) if is_busy(&error) && Instant::now() < deadline => sleep(Duration::from_millis(10)).await,
            result => {
                let store = StoreUrl::Sqlite(options.get_filename().into()).to_string();
                return result.map_err(|cause| OpenError::Connect { store, cause: explained(cause) });
            }
        }
    }
}

fn is_busy(error: &sqlx::Error) -> bool {
    const SQLITE_BUSY: i32 = 5;
    extended_code(error).is_some_and(|extended| extended & 0xff == SQLITE_BUSY)
}

/// Even a reader makes the `-shm` file beside the database, and SQLite's words for failing to do so hide the cause.
fn explained(error: sqlx::Error) -> Box<dyn std::error::Error + Send + Sync> {
    const SQLITE_CANTOPEN: i32 = 14;
    const SQLITE_READONLY_DIRECTORY: i32 = 1544;
    const SQLITE_IOERR_SHMOPEN: i32 = 4618;
    const SQLITE_IOERR_SHMSIZE: i32 = 4874;
    match extended_code(&error) {
        Some(SQLITE_CANTOPEN | SQLITE_READONLY_DIRECTORY | SQLITE_IOERR_SHMOPEN | SQLITE_IOERR_SHMSIZE) => {
            format!("{error}; its folder must exist, be writable and have room, even for reading").into()
        }
        _ => error.into(),
    }
}

fn extended_code(error: &sqlx::Error) -> Option<i32> {
    error.as_database_error()?.code()?.parse().ok()
}

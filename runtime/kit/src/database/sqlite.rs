//! Opening a SQLite file that other processes may be opening too.

use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Executor, SqlitePool};
use tokio::time::{Instant, sleep};

use super::{OpenError, Schema, StoreUrl};

/// How long a connection waits for another one's write to end.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// Opens or creates the file in WAL mode, with every commit synced to disk.
///
/// A transaction that reads and then writes must start with `begin_with("BEGIN IMMEDIATE")`: SQLite does not wait for
/// the write lock on behalf of a transaction that has already read.
pub async fn connect(path: &Path, max_connections: u32) -> Result<SqlitePool, OpenError> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .create_if_missing(true)
        .busy_timeout(BUSY_TIMEOUT)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // On macOS a plain fsync leaves the data in the drive's cache.
        .pragma("fullfsync", "ON");
    // A connection to a file cannot go stale, so testing it would only cost a trip to its thread.
    let pool = SqlitePoolOptions::new().max_connections(max_connections).test_before_acquire(false);

    let deadline = Instant::now() + BUSY_TIMEOUT;
    loop {
        match pool.clone().connect_with(options.clone()).await {
            // The switch to WAL ignores the busy timeout.
            Err(error) if is_busy(&error) && Instant::now() < deadline => sleep(Duration::from_millis(10)).await,
            result => {
                let store = StoreUrl::Sqlite(path.into()).to_string();
                return result.map_err(|cause| OpenError::Connect { store, cause: explained(cause) });
            }
        }
    }
}

/// Creates or upgrades the schema's tables in one transaction. If they are up to date, it waits for no writer.
pub async fn migrate(pool: &SqlitePool, schema: &Schema) -> Result<(), OpenError> {
    // This fails on a new file. Any other failure comes again below.
    if let Ok(found) = sqlx::query_scalar(Schema::READ_VERSION).bind(schema.name).fetch_optional(pool).await
        && schema.upgrade(found)?.is_none()
    {
        return Ok(());
    }
    let mut tx = pool.begin_with("BEGIN IMMEDIATE").await.map_err(OpenError::tables)?;
    tx.execute(Schema::CREATE_VERSIONS).await.map_err(OpenError::tables)?;
    let found = sqlx::query_scalar(Schema::READ_VERSION).bind(schema.name).fetch_optional(&mut *tx).await;
    if let Some(script) = schema.upgrade(found.map_err(OpenError::tables)?)? {
        tx.execute(script).await.map_err(OpenError::tables)?;
    }
    tx.commit().await.map_err(OpenError::tables)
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

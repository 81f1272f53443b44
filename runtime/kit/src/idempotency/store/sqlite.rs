//! Records in a SQLite file. Times are milliseconds since the Unix epoch.

use std::path::Path;

use sqlx::{Sqlite, SqlitePool};

use super::sql::{Dialect, SqlStore};
use crate::database::{self, OpenError};

/// A store in a SQLite file, which the processes of one machine can share.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("shop.db");
/// use hephkit::idempotency::{Idempotency, SqliteStore};
///
/// let idempotency = Idempotency::builder(SqliteStore::open(path).await?).build()?;
/// # Ok(()) }
/// ```
pub type SqliteStore = SqlStore<Sqlite>;

impl SqliteStore {
    /// Opens or creates the file in WAL mode, with every commit synced to disk. Only its owner can read a new file.
    ///
    /// The pool has one connection, since SQLite admits one writer. For more, pass your own to [`new`](Self::new).
    pub async fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::new(database::sqlite::connect(path.as_ref(), 1).await?).await
    }

    /// Uses the application's own pool as it is set up, and creates or upgrades the store's table.
    pub async fn new(pool: SqlitePool) -> Result<Self, OpenError> {
        Self::on(pool).await
    }
}

/// Puts the time in place of each `now`, for which SQLite has no short name.
macro_rules! sql {
    ($first:literal $(now $rest:literal)*) => {
        concat!($first $(, "CAST(unixepoch('subsec') * 1000 AS INTEGER)", $rest)*)
    };
}

impl Dialect for Sqlite {
    // Only an update can return the record that is in the way. One that changes no byte writes nothing to disk.
    const INSERT: &'static str = sql!("
        INSERT INTO hephkit_idempotency (scope, key, token, fingerprint, lease_until, expires_at)
        VALUES ($1, $2, $3, $4, " now " + $5, " now " + $6)
        ON CONFLICT (scope, key) DO UPDATE SET token = token
        RETURNING fingerprint, token, status, headers, body, lease_until <= " now ", expires_at <= " now "");
    const TAKE_OVER: &'static str = sql!("
        UPDATE hephkit_idempotency SET token = $3, lease_until = " now " + $4
        WHERE scope = $1 AND key = $2 AND token = $5 AND lease_until <= " now "");
    const RENEW: &'static str = sql!("
        UPDATE hephkit_idempotency SET lease_until = " now " + $4
        WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL");
    const EVICT: &'static str = sql!("
        DELETE FROM hephkit_idempotency
        WHERE scope = $1 AND key = $2 AND expires_at <= " now " AND (status IS NOT NULL OR lease_until <= " now ")");
    const PURGE: &'static str = sql!("
        DELETE FROM hephkit_idempotency WHERE rowid IN (
            SELECT rowid FROM hephkit_idempotency
            WHERE expires_at <= " now " AND (status IS NOT NULL OR lease_until <= " now ")
            ORDER BY expires_at LIMIT $1)");
}

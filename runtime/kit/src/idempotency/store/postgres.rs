//! Records in PostgreSQL, whose clock alone sets and judges every expiry.

use sqlx::{PgPool, Postgres};

use super::sql::{Dialect, SqlStore};
use crate::database::{self, OpenError, StoreUrl};

/// A store in PostgreSQL, which any number of replicas can share.
///
/// ```no_run
/// # async fn start(pool: sqlx::PgPool) -> Result<(), Box<dyn std::error::Error>> {
/// use hephkit::idempotency::{Idempotency, PostgresStore};
///
/// let idempotency = Idempotency::builder(PostgresStore::new(pool).await?).build()?;
/// # Ok(()) }
/// ```
pub type PostgresStore = SqlStore<Postgres>;

impl PostgresStore {
    /// Connects to `postgres://...` with a pool of ten connections.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        let StoreUrl::Postgres(url) = url.parse()? else { return Err(OpenError::Url("expected `postgres://...`")) };
        Self::new(database::postgres::connect(&url, 10).await?).await
    }

    /// Uses the application's own pool, and creates or upgrades the store's tables.
    pub async fn new(pool: PgPool) -> Result<Self, OpenError> {
        Self::on(pool).await
    }
}

/// Puts a test of the row `record` in place of each `unleased`: that it is completed, or that its lease has expired.
macro_rules! sql {
    ($first:literal $(unleased $rest:literal)*) => {
        concat!($first $(, "
            CASE WHEN status IS NOT NULL THEN true ELSE now() >= coalesce(
                (SELECT lease_until FROM hephkit_idempotency_renewals WHERE token = record.token), lease_until)
            END", $rest)*)
    };
}

/// A handler's transaction holds its record's lock from the completion to the commit, and its replica may freeze in
/// between. So no statement waits for the lock on another attempt's record.
impl Dialect for Postgres {
    // An insert would wait for that lock, so it is tried only if no record can be seen. One that is committed while
    // this runs stops the insert and is not in the snapshot, so there may be no row.
    const INSERT: &'static str = sql!("
        WITH found AS (
            SELECT fingerprint, token, status, headers, body, " unleased ", expires_at <= now()
            FROM hephkit_idempotency record WHERE scope = $1 AND key = $2),
        created AS (
            INSERT INTO hephkit_idempotency (scope, key, token, fingerprint, lease_until, expires_at)
            SELECT $1, $2, $3, $4, now() + $5 * interval '1 ms', now() + $6 * interval '1 ms'
            WHERE NOT EXISTS (SELECT FROM found)
            ON CONFLICT (scope, key) DO NOTHING
            RETURNING fingerprint, token, status, headers, body, false, false)
        SELECT * FROM found UNION ALL SELECT * FROM created");
    const TAKE_OVER: &'static str = sql!("
        UPDATE hephkit_idempotency SET token = $3, lease_until = now() + $4 * interval '1 ms'
        WHERE scope = $1 AND key = $2 AND EXISTS (
            SELECT FROM hephkit_idempotency record
            WHERE scope = $1 AND key = $2 AND token = $5 AND status IS NULL AND " unleased "
            FOR UPDATE SKIP LOCKED)");
    // The server ends the transaction, and so frees the record, if the commit does not follow in time.
    const COMPLETE_IN_TRANSACTION: &'static str = "
        UPDATE hephkit_idempotency SET lease_until = NULL, status = $4, headers = $5, body = $6
        WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL
        RETURNING set_config('idle_in_transaction_session_timeout', $7::text, true)";
    const RENEW: &'static str = "
        INSERT INTO hephkit_idempotency_renewals
        SELECT token, scope, key, now() + $4 * interval '1 ms' FROM hephkit_idempotency
        WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL
        ON CONFLICT (token) DO UPDATE SET lease_until = excluded.lease_until";
    const EVICT: &'static str = sql!("
        DELETE FROM hephkit_idempotency WHERE scope = $1 AND key = $2 AND EXISTS (
            SELECT FROM hephkit_idempotency record
            WHERE scope = $1 AND key = $2 AND expires_at <= now() AND " unleased "
            FOR UPDATE SKIP LOCKED)");
    const PURGE: &'static str = sql!("
        WITH spent AS (
            DELETE FROM hephkit_idempotency_renewals WHERE token = ANY (ARRAY(
                SELECT token FROM hephkit_idempotency_renewals renewal
                WHERE lease_until <= now() AND NOT EXISTS (
                    SELECT FROM hephkit_idempotency
                    WHERE (scope, key, token) = (renewal.scope, renewal.key, renewal.token) AND status IS NULL)
                FOR UPDATE SKIP LOCKED)))
        DELETE FROM hephkit_idempotency WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM hephkit_idempotency record
            WHERE expires_at <= now() AND " unleased "
            ORDER BY expires_at LIMIT $1 FOR UPDATE SKIP LOCKED))");
}

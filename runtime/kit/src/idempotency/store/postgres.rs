//! Records in PostgreSQL, whose clock alone sets and judges every expiry.

use sqlx::{PgConnection, PgPool, Postgres};

use super::sql::{Dialect, Row, Sql, SqlStore, Value, bind, rows};
use crate::database::{self, OpenError, Schema, StoreUrl};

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

const SCHEMA: Schema = Schema {
    name: "idempotency",
    migrations: &[
        r#"
        CREATE TABLE hephkit_idempotency (
            scope text COLLATE "C" NOT NULL,
            key text COLLATE "C" NOT NULL,
            token bytea NOT NULL,
            fingerprint bytea NOT NULL,
            lease_until timestamptz,
            expires_at timestamptz NOT NULL,
            status integer,
            headers bytea,
            body bytea,
            PRIMARY KEY (scope, key)
        );
        CREATE INDEX hephkit_idempotency_expiry ON hephkit_idempotency (expires_at)"#,
        // Work that is not a request gets scopes of its own. A record that could be either is kept as both.
        "INSERT INTO hephkit_idempotency
        SELECT chr(31) || scope, key, token, fingerprint, lease_until, expires_at, status, headers, body
        FROM hephkit_idempotency WHERE status = 200 AND length(headers) = 0 ON CONFLICT DO NOTHING",
        // A renewal that changed the record would fail a handler's transaction under `REPEATABLE READ` or stricter.
        r#"
        CREATE TABLE hephkit_idempotency_renewals (
            token bytea PRIMARY KEY,
            scope text COLLATE "C" NOT NULL,
            key text COLLATE "C" NOT NULL,
            lease_until timestamptz NOT NULL
        )"#,
    ],
};

impl PostgresStore {
    /// Connects to `postgres://...` with a pool of ten connections.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        let StoreUrl::Postgres(url) = url.parse()? else { return Err(OpenError::Url("expected `postgres://...`")) };
        Self::new(database::postgres::connect(&url, 10).await?).await
    }

    /// Uses the application's own pool, and creates or upgrades the store's tables.
    pub async fn new(pool: PgPool) -> Result<Self, OpenError> {
        database::postgres::migrate(&pool, &SCHEMA).await?;
        Ok(Self::on(pool, false))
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

impl Dialect for Postgres {
    // A record committed while this runs stops the insert and is not in the snapshot, so there may be no row.
    const INSERT: &'static str = sql!("
        WITH created AS (
            INSERT INTO hephkit_idempotency (scope, key, token, fingerprint, lease_until, expires_at)
            VALUES ($1, $2, $3, $4, now() + $5 * interval '1 ms', now() + $6 * interval '1 ms')
            ON CONFLICT (scope, key) DO NOTHING
            RETURNING fingerprint, token, status, headers, body, false, false)
        SELECT * FROM created
        UNION ALL
        SELECT fingerprint, token, status, headers, body, " unleased ", expires_at <= now()
        FROM hephkit_idempotency record WHERE scope = $1 AND key = $2 AND NOT EXISTS (SELECT FROM created)");
    const TAKE_OVER: &'static str = sql!("
        UPDATE hephkit_idempotency record SET token = $3, lease_until = now() + $4 * interval '1 ms'
        WHERE scope = $1 AND key = $2 AND token = $5 AND status IS NULL AND " unleased "");
    const RENEW: &'static str = "
        INSERT INTO hephkit_idempotency_renewals
        SELECT token, scope, key, now() + $4 * interval '1 ms' FROM hephkit_idempotency
        WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL
        ON CONFLICT (token) DO UPDATE SET lease_until = excluded.lease_until";
    const EVICT: &'static str = sql!("
        DELETE FROM hephkit_idempotency record
        WHERE scope = $1 AND key = $2 AND expires_at <= now() AND " unleased "");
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

    fn change<'a>(connection: &'a mut PgConnection, sql: &'static str, values: &'a [Value<'a>]) -> Sql<'a, u64> {
        Box::pin(async move { Ok(bind::<Self>(sql, values).execute(connection).await?.rows_affected()) })
    }

    fn insert<'a>(connection: &'a mut PgConnection, values: &'a [Value<'a>]) -> Sql<'a, Vec<Row>> {
        Box::pin(rows(connection, bind(Self::INSERT, values)))
    }

    /// How a lost race looks where the database's default isolation is stricter than `READ COMMITTED`.
    fn is_lost_race(error: &sqlx::Error) -> bool {
        const SERIALIZATION_FAILURE: &str = "40001";
        error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == SERIALIZATION_FAILURE)
    }
}

//! Connecting to a PostgreSQL database that other replicas may be setting up too.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgPool};

use super::{OpenError, PostgresUrl, Schema};

/// How long to wait for the server, or for a free connection.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The advisory lock under which every schema changes: "hephkit" in ASCII.
const LOCK: &str = "SELECT pg_advisory_xact_lock(x'686570686b6974'::bigint)";

/// Checks that the database can be reached, and makes a pool for it.
pub async fn connect(url: &PostgresUrl, max_connections: u32) -> Result<PgPool, OpenError> {
    let failed = |cause| OpenError::Connect { store: url.to_string(), cause };
    let options = url.expose().parse::<PgConnectOptions>().map_err(|error| failed(error.into()))?;
    // A pool would retry a refused connection until its timeout, and then report only the timeout.
    let probe = tokio::time::timeout(CONNECT_TIMEOUT, async { options.connect().await?.close().await }).await;
    probe.map_err(|_| failed("the server did not answer".into()))?.map_err(|error| failed(error.into()))?;
    Ok(PgPoolOptions::new()
        .max_connections(max_connections)
        .acquire_timeout(CONNECT_TIMEOUT)
        .connect_lazy_with(options))
}

/// Creates or upgrades the schema's tables in one transaction, in the first schema of the `search_path`.
///
/// Tables that are up to date need no privilege but `SELECT` on `hephkit_schema`.
pub async fn migrate(pool: &PgPool, schema: &Schema) -> Result<(), OpenError> {
    // Under a stricter default, the snapshot would predate the lock and miss what its last holder did.
    let mut tx = pool.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await.map_err(OpenError::tables)?;
    tx.execute(LOCK).await.map_err(OpenError::tables)?;
    let is_new = sqlx::query_scalar("SELECT to_regclass('hephkit_schema') IS NULL").fetch_one(&mut *tx).await;
    if is_new.map_err(OpenError::tables)? {
        tx.execute(Schema::CREATE_VERSIONS).await.map_err(OpenError::tables)?;
    }
    let found = sqlx::query_scalar(Schema::READ_VERSION).bind(schema.name).fetch_optional(&mut *tx).await;
    if let Some(script) = schema.upgrade(found.map_err(OpenError::tables)?)? {
        tx.execute(script).await.map_err(OpenError::tables)?;
    }
    tx.commit().await.map_err(OpenError::tables)
}

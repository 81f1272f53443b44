//! Refusing a connection pooler, such as PgBouncer, that would break a store's statements.
//!
//! Until a pooler is known to keep prepared statements, queries are sent as plain text, which prepares nothing.

use std::time::Duration;

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, Row};

use crate::database::{OpenError, WRITE_DEADLINE, within};

/// A busy pooler may by chance keep two clients apart once, but hardly so many times in a row.
const ROUNDS: usize = 8;
/// A pooler in session mode makes a client wait while all of its connections are taken.
const SECOND_CLIENT_DEADLINE: Duration = Duration::from_secs(3);

/// sqlx sets `DateStyle` as it connects. A pooler has connected earlier, so it cannot pass that on in the same way.
const SOURCES: &str = "
    SELECT (SELECT source = 'client' FROM pg_settings WHERE name = 'DateStyle'),
        (SELECT source IN ('client', 'session') FROM pg_settings WHERE name = 'search_path')";
/// A pooler that prepares statements again on each connection gives them names of its own.
const IS_RENAMED: &str =
    "SELECT EXISTS (SELECT FROM pg_prepared_statements WHERE statement = current_query() AND name NOT LIKE 'sqlx%')";

pub async fn check_pooler(pool: &PgPool) -> Result<(), OpenError> {
    let options = pool.connect_options();
    let mut connection = pool.acquire().await.map_err(OpenError::tables)?;
    let sources = within(WRITE_DEADLINE, connection.fetch_one(SOURCES)).await.map_err(OpenError::tables)?;
    let is_direct: bool = sources.try_get(0).map_err(OpenError::tables)?;
    let has_own_search_path: bool = sources.try_get(1).map_err(OpenError::tables)?;
    if is_direct {
        return Ok(());
    }
    if !has_own_search_path && options.get_options().is_some_and(|options| options.contains("search_path")) {
        let reason = "a pooler drops it, and with it the search_path; set that for the role instead".into();
        return Err(OpenError::Parameter { name: "options".into(), reason });
    }

    if !shares_backends(&mut connection, &options).await.unwrap_or(false) {
        return Ok(());
    }
    // A pooler keeps a prepared statement either by renaming it, or by leaving its client on one backend from then on.
    let is_kept = match within(WRITE_DEADLINE, renames_statements(&mut connection)).await {
        Ok(true) => true,
        Ok(false) => !shares_backends(&mut connection, &options).await.unwrap_or(true),
        Err(_) => false,
    };
    if is_kept { Ok(()) } else { Err(OpenError::Pooler) }
}

/// Whether a client is moved between the server's processes, or shares one with another client.
async fn shares_backends(first: &mut PgConnection, options: &PgConnectOptions) -> sqlx::Result<bool> {
    let compare = async {
        let mut second = options.connect().await?;
        let own = backend(first).await?;
        let mut is_shared = false;
        for _ in 0..ROUNDS {
            is_shared = is_shared || backend(&mut second).await? == own || backend(first).await? != own;
        }
        second.close().await?;
        Ok(is_shared)
    };
    within(SECOND_CLIENT_DEADLINE, compare).await
}

async fn backend(connection: &mut PgConnection) -> sqlx::Result<i32> {
    connection.fetch_one("SELECT pg_backend_pid()").await?.try_get(0)
}

async fn renames_statements(connection: &mut PgConnection) -> sqlx::Result<bool> {
    // A transaction stays on one backend, so that the statement can be removed from it again.
    let mut transaction = connection.begin().await?;
    let is_renamed = sqlx::query_scalar(IS_RENAMED).fetch_one(&mut *transaction).await?;
    transaction.clear_cached_statements().await?;
    transaction.rollback().await?;
    Ok(is_renamed)
}

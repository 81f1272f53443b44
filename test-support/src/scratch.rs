//! An empty PostgreSQL schema for one test.

use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

/// Empties the schema `test_<name>` on the server at `HEPHKIT_TEST_POSTGRES`, and gives a URL that leads to it.
pub async fn postgres(name: &str) -> String {
    let url = std::env::var("HEPHKIT_TEST_POSTGRES").expect("HEPHKIT_TEST_POSTGRES holds a postgres:// URL");
    let reset = format!("DROP SCHEMA IF EXISTS test_{name} CASCADE; CREATE SCHEMA test_{name}");
    PgConnection::connect(&url).await.unwrap().execute(AssertSqlSafe(reset)).await.unwrap();
    let separator = if url.contains('?') { '&' } else { '?' };
    format!("{url}{separator}options[search_path]=test_{name}")
}

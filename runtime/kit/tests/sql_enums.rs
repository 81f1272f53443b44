//! sqlx binds and decodes the generated enums as text.
#![allow(missing_docs)]

use hephkit::Currency;
use sqlx::{Connection, PgConnection, SqliteConnection};

macro_rules! round_trip {
    ($database:expr, $select:literal) => {
        let mut database = $database.await.unwrap();
        let row = sqlx::query_as($select).bind(Currency::Jpy).bind(Some(acme::ErrorCode::Pay402)).bind(Currency::Jpy);
        let row: (Currency, Option<acme::ErrorCode>, String) = row.fetch_one(&mut database).await.unwrap();
        assert_eq!(row, (Currency::Jpy, Some(acme::ErrorCode::Pay402), "JPY".to_owned()));

        let withdrawn = sqlx::query_scalar::<_, Currency>("SELECT 'BGN'").fetch_one(&mut database).await;
        assert!(matches!(withdrawn, Err(sqlx::Error::ColumnDecode { .. })), "{withdrawn:?}");
    };
}

#[tokio::test]
async fn in_sqlite() {
    round_trip!(SqliteConnection::connect("sqlite::memory:"), "SELECT $1, $2, $3");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn in_each_text_type_of_postgres() {
    let url = std::env::var("HEPHKIT_TEST_POSTGRES").unwrap();
    round_trip!(PgConnection::connect(&url), "SELECT $1::char(3), $2::varchar, $3::text");
}

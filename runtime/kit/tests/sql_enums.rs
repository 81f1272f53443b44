//! sqlx binds and decodes the generated enums, personal data and amounts.
#![allow(missing_docs)]

use hephkit::money::RecordedAmount;
use hephkit::{Currency, Money, Pii};
use sqlx::{Connection, PgConnection, SqliteConnection};

macro_rules! round_trip {
    ($database:expr, $select:literal) => {
        let mut database = $database.await.unwrap();
        let row = sqlx::query_as($select).bind(Currency::Jpy).bind(Some(acme::ErrorCode::Pay402)).bind(Currency::Jpy);
        let row: (Currency, Option<acme::ErrorCode>, String) = row.fetch_one(&mut database).await.unwrap();
        assert_eq!(row, (Currency::Jpy, Some(acme::ErrorCode::Pay402), "JPY".to_owned()));

        let withdrawn = sqlx::query_scalar::<_, Currency>("SELECT 'BGN'").fetch_one(&mut database).await;
        assert!(matches!(withdrawn, Err(sqlx::Error::ColumnDecode { .. })), "{withdrawn:?}");

        let email = Pii("ada@example.com".to_owned());
        let read: Pii<String> = sqlx::query_scalar("SELECT $1").bind(&email).fetch_one(&mut database).await.unwrap();
        assert_eq!(read.0, email.0);

        const AMOUNT: &str = "SELECT $1 AS currency, $2 AS amount";
        let money = |code| sqlx::query_as::<_, Money>(AMOUNT).bind(code).bind(i64::MIN);
        assert_eq!(money("JPY").fetch_one(&mut database).await.unwrap(), Money::new(i64::MIN, Currency::Jpy));
        let withdrawn = money("BGN").fetch_one(&mut database).await.unwrap_err().to_string();
        assert!(withdrawn.contains("column currency") && withdrawn.contains("withdrawn"), "{withdrawn}");
        let recorded = sqlx::query_as::<_, RecordedAmount>(AMOUNT).bind("BGN").bind(1999_i64);
        assert_eq!(recorded.fetch_one(&mut database).await.unwrap().decimal, "19.99");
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

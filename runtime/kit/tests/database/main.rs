//! Store URLs, and tables that several processes set up at once.

mod scratch;

use futures_util::future::try_join_all;
use hephkit::database::{OpenError, Schema, StoreUrl, postgres, sqlite};

const FIRST: Schema = Schema { name: "notes", migrations: &[CREATE] };
const SECOND: Schema = Schema { name: "notes", migrations: &[CREATE, "ALTER TABLE notes ADD COLUMN author TEXT"] };
const CREATE: &str = "CREATE TABLE notes (body TEXT); INSERT INTO notes VALUES ('kept')";
const NEWER: &str = "the notes tables are at version 2, and this release knows versions up to 1; upgrade it";

#[test]
fn urls_name_the_three_stores() {
    for (url, shown) in [
        ("memory:", "memory:"),
        ("sqlite:data/a b.db\n", "sqlite:data/a b.db"),
        ("sqlite:///var/a.db", "sqlite:/var/a.db"),
        ("postgresql://app:hunter2@db:5432/shop", "postgres://db:5432/shop"),
        ("postgres://app:hun@ter2@db/shop", "postgres://db/shop"),
        ("postgres://db/shop?password=hunter2", "postgres://db/shop"),
    ] {
        let url: StoreUrl = url.parse().unwrap();
        assert_eq!(url.to_string(), shown);
        assert!(!format!("{url:?}").contains("ter2"));
    }
}

#[test]
fn a_bad_url_is_refused_without_being_quoted() {
    for url in
        ["", "sqlite:", "sqlite::memory:", "sqlite:a?mode=rwc", "mysql://a:hunter2@b", "postgres://a:1/hunter2@b"]
    {
        let message = url.parse::<StoreUrl>().unwrap_err().to_string();
        assert!(message.starts_with("invalid store URL: ") && !message.contains("hunter2"), "{message}");
    }
}

#[tokio::test]
async fn a_failed_connection_names_the_place_and_not_the_password() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move { drop(listener.accept().await) });
    let Ok(StoreUrl::Postgres(url)) = format!("postgres://app:hunter2@{address}/shop").parse() else { panic!() };
    let error = postgres::connect(&url, 1).await.unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot open postgres://{address}/shop: ")), "{error}");
    assert!(!format!("{error:?}").contains("hunter2"));
}

#[tokio::test]
async fn sqlite_is_set_up_once_by_many_then_upgraded_and_never_downgraded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.db");
    let start = async || {
        let pool = sqlite::connect(&path, 1).await?;
        sqlite::migrate(&pool, &FIRST).await?;
        Ok::<_, OpenError>(pool)
    };
    let pool = &try_join_all((0..16).map(|_| start())).await.unwrap()[0];
    let durability = sqlx::query_as("SELECT * FROM pragma_journal_mode, pragma_synchronous").fetch_one(pool).await;
    assert_eq!(durability.ok(), Some(("wal".to_owned(), 2)));

    sqlite::migrate(pool, &SECOND).await.unwrap();
    let notes: Vec<(String, Option<String>)> = sqlx::query_as("SELECT * FROM notes").fetch_all(pool).await.unwrap();
    assert_eq!(notes, [("kept".to_owned(), None)]);
    assert_eq!(start().await.unwrap_err().to_string(), NEWER);
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn postgres_is_set_up_once_by_many_then_upgraded_and_never_downgraded() {
    let Ok(StoreUrl::Postgres(url)) = scratch::postgres("migrations").await.parse() else { panic!() };
    let start = async || {
        let pool = postgres::connect(&url, 1).await?;
        postgres::migrate(&pool, &FIRST).await?;
        Ok::<_, OpenError>(pool)
    };
    let pool = &try_join_all((0..8).map(|_| start())).await.unwrap()[0];

    postgres::migrate(pool, &SECOND).await.unwrap();
    let notes: Vec<(String, Option<String>)> = sqlx::query_as("SELECT * FROM notes").fetch_all(pool).await.unwrap();
    assert_eq!(notes, [("kept".to_owned(), None)]);
    assert_eq!(start().await.unwrap_err().to_string(), NEWER);
}

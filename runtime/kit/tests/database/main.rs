//! Store URLs, and tables that several processes set up at once.

use futures_util::future::try_join_all;
use hephkit::database::Migration::{self, ForWriters, Required};
use hephkit::database::{Access, Database, OpenError, Schema, StoreUrl, postgres};
use test_support::scratch;

const FIRST: Schema = notes(&[CREATE]);
const SECOND: Schema = notes(&[CREATE, Required("ALTER TABLE notes ADD COLUMN author TEXT")]);
const INDEXED: Schema = notes(&[CREATE, ForWriters("CREATE INDEX notes_body ON notes (body)")]);
const CREATE: Migration = Required("CREATE TABLE notes (body TEXT); INSERT INTO notes VALUES ('kept')");
const NEWER: &str = "the notes tables are at version 2, and this release knows versions up to 1; upgrade it";

const fn notes(migrations: &'static [Migration]) -> Schema {
    Schema { name: "notes", main_table: "notes", sqlite: migrations, postgres: migrations }
}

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

async fn check_versions(url: &str) -> Database {
    let url = url.parse().unwrap();
    let open = async |schema, access| Database::open(&url, &schema, access, 2).await;
    for access in [Access::Read, Access::Write] {
        assert!(matches!(open(FIRST, access).await, Err(OpenError::Missing { .. })));
    }
    try_join_all((0..12).map(|_| open(FIRST, Access::Create))).await.unwrap();

    // A reader leaves the tables to the earlier release if it can, and upgrades them if it must.
    open(INDEXED, Access::Read).await.unwrap();
    open(FIRST, Access::Write).await.unwrap();
    let database = open(SECOND, Access::Read).await.unwrap();
    let notes: Vec<(String, Option<String>)> = database.read("SELECT body, author FROM notes", []).await.unwrap();
    assert_eq!(notes, [("kept".to_owned(), None)]);
    assert_eq!(open(FIRST, Access::Create).await.err().unwrap().to_string(), NEWER);
    database
}

#[tokio::test]
async fn sqlite_is_set_up_once_by_many_then_upgraded_and_never_downgraded() {
    let folder = tempfile::tempdir().unwrap();
    let database = check_versions(&format!("sqlite:{}", folder.path().join("store.db").display())).await;
    let durability = database.write("SELECT * FROM pragma_journal_mode, pragma_synchronous", []).await;
    assert_eq!(durability.ok(), Some(vec![("wal".to_owned(), 2)]));
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn postgres_is_set_up_once_by_many_then_upgraded_and_never_downgraded() {
    check_versions(&scratch::postgres("migrations").await).await;
}

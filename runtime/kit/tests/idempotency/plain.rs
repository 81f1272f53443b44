//! `Idempotency::run`, for work that is not HTTP.

use std::time::Duration;

use hephkit::canonical::ContentHash;
use hephkit::idempotency::{Done, Error, Idempotency, IdempotencyLayer, MemoryStore, PostgresStore, SqliteStore};
use hephkit::{ErrorCode, Problem};
use sqlx::Executor;

use crate::scratch;
use crate::support::*;

async fn deliver<T>(to: &Idempotency, payload: &str, result: Result<T, ErrorCode>) -> Result<(T, bool), &'static str>
where
    T: serde::Serialize + serde::de::DeserializeOwned + Send + 'static,
{
    let operation = async move |_| {
        tokio::time::sleep(Duration::from_secs(10)).await;
        result.map_err(Problem::new)
    };
    let done = to.run("queue", &"m1".parse().unwrap(), ContentHash::of_bytes(payload.as_bytes()), operation).await;
    done.map(|Done { value, replayed }| (value, replayed)).map_err(|problem| problem.code())
}

#[tokio::test(start_paused = true)]
async fn a_message_is_marked_as_seen_only_by_success() {
    let queue = on(MemoryStore::new());
    assert_eq!(deliver::<u8>(&queue, "a", Err(ErrorCode::Nf404)).await, Err("HEPH-NF-404"));
    assert_eq!(deliver(&queue, "a", Ok(1)).await, Ok((1, false)));
    assert_eq!(deliver(&queue, "a", Ok(2)).await, Ok((1, true)));
    assert_eq!(deliver(&queue, "b", Ok(3)).await, Err("HEPH-IDEMP-422"));
    assert_eq!(deliver(&queue, "a", Ok(true)).await, Err("HEPH-GEN-500"));
}

#[tokio::test(start_paused = true)]
async fn an_abandoned_call_runs_to_its_end() {
    let queue = on(MemoryStore::new());
    assert!(tokio::time::timeout(Duration::from_secs(1), deliver(&queue, "a", Ok(1))).await.is_err());
    assert_eq!(deliver(&queue, "a", Ok(2)).await, Err("HEPH-IDEMP-409"));
    queue.drain().await;
    assert_eq!(deliver(&queue, "a", Ok(3)).await, Ok((1, true)));
}

#[tokio::test(start_paused = true)]
async fn a_result_too_large_to_keep_is_not_computed_again() {
    let queue = Idempotency::builder(MemoryStore::new()).response_limit(3).build().unwrap();
    assert_eq!(deliver(&queue, "a", Ok(1000)).await, Ok((1000, false)));
    assert_eq!(deliver(&queue, "a", Ok(1)).await, Err("HEPH-HTTP-410"));
}

#[tokio::test]
async fn a_replayed_float_is_the_first_one() {
    let queue = on(MemoryStore::new());
    let key = "m1".parse().unwrap();
    for _ in 0..2 {
        let done = queue.run("", &key, ContentHash::of_bytes(b""), async |_| Ok::<_, Error>(117.63331139400017_f64));
        assert_eq!(done.await.unwrap().value, 117.63331139400017);
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_cannot_use_up_the_key_of_a_message_in_a_scope_of_the_same_name() {
    let queue = on(MemoryStore::new());
    let (app, _) = counting(IdempotencyLayer::per_tenant(&queue, |tenant: &&str| tenant.to_string()));
    let request = async |tenant: &'static str| send(&app, keyed("m1").extension(tenant), ()).await.gist();

    assert_eq!([request("queue").await, request("\u{1f}queue").await], ["1", "HEPH-GEN-500"]);
    assert_eq!(deliver(&queue, "a", Ok(1)).await, Ok((1, false)));
    assert_eq!(request("queue").await, "1 replayed");
}

/// A message as the first version of the tables kept it: under its bare scope, where a request's record could be too.
macro_rules! check_upgrade {
    ($store:ty, $url:expr, $first_version:expr, $expiry:literal) => {{
        let pool = sqlx::Pool::connect($url).await.unwrap();
        pool.execute($first_version).await.unwrap();
        let versions = "CREATE TABLE hephkit_schema (name TEXT PRIMARY KEY, version BIGINT NOT NULL);
            INSERT INTO hephkit_schema VALUES ('idempotency', 1)";
        pool.execute(versions).await.unwrap();
        let payload = ContentHash::of_bytes(b"a");
        let record =
            concat!("INSERT INTO hephkit_idempotency VALUES ('queue', 'm1', $1, $2, NULL, ", $expiry, ", 200, $3, $4)");
        let values: [&[u8]; 4] = [&[7; 16], payload.digest(), b"", b"1"];
        pool.execute(values.into_iter().fold(sqlx::query(record), |query, value| query.bind(value))).await.unwrap();

        let queue = patiently_on(<$store>::new(pool).await.unwrap());
        let done = queue.run("queue", &"m1".parse().unwrap(), payload, async |_| Ok::<_, Error>(2)).await;
        assert_eq!(done.unwrap(), Done { value: 1, replayed: true });
    }};
}

#[tokio::test]
async fn a_message_seen_under_the_first_version_of_the_sqlite_tables_is_still_seen() {
    let folder = tempfile::tempdir().unwrap();
    let url = format!("sqlite:{}?mode=rwc", folder.path().join("keys.db").display());
    let table = "CREATE TABLE hephkit_idempotency (
        scope TEXT, key TEXT, token BLOB, fingerprint BLOB, lease_until INTEGER, expires_at INTEGER,
        status INTEGER, headers BLOB, body BLOB, PRIMARY KEY (scope, key)) STRICT";
    check_upgrade!(SqliteStore, &url, table, "(unixepoch() + 3600) * 1000");
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn a_message_seen_under_the_first_version_of_the_postgres_tables_is_still_seen() {
    let table = r#"CREATE TABLE hephkit_idempotency (
        scope text COLLATE "C", key text COLLATE "C", token bytea, fingerprint bytea, lease_until timestamptz,
        expires_at timestamptz, status integer, headers bytea, body bytea, PRIMARY KEY (scope, key))"#;
    check_upgrade!(PostgresStore, &scratch::postgres("upgrade").await, table, "now() + interval '1 hour'");
}

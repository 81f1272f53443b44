//! The three stores, under the public suite and under load.

use std::time::Duration;

use futures_util::future::join_all;
use hephkit::idempotency::store::{Insertion, Store, suite};
use hephkit::idempotency::{AnyStore, IdempotencyLayer, MemoryStore, PostgresStore, SqliteStore};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePool};

use crate::scratch;
use crate::support::*;

#[tokio::test]
async fn memory_passes_the_suite() {
    suite::run(&MemoryStore::new()).await;
}

#[tokio::test]
async fn sqlite_passes_the_suite() {
    let folder = tempfile::tempdir().unwrap();
    suite::run(&SqliteStore::open(folder.path().join("keys.db")).await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn postgres_passes_the_suite() {
    suite::run(&PostgresStore::open(&scratch::postgres("suite").await).await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn postgres_passes_the_suite_where_transactions_are_serializable_by_default() {
    let url = scratch::postgres("serializable").await + "&options[default_transaction_isolation]=serializable";
    suite::run(&PostgresStore::open(&url).await.unwrap()).await;
}

#[tokio::test]
async fn a_full_sqlite_file_runs_nothing_unrecorded_and_loses_no_response() {
    let folder = tempfile::tempdir().unwrap();
    let pool = hephkit::database::sqlite::connect(&folder.path().join("keys.db"), 1).await.unwrap();
    let layer = IdempotencyLayer::single_tenant(&patiently_on(SqliteStore::new(pool.clone()).await.unwrap()));
    let (app, runs) = app(layer, async |_| "x".repeat(100_000));
    // SQLite raises this to the pages in use, and then fails as it does on a full disk.
    sqlx::query("PRAGMA max_page_count = 1").execute(&pool).await.unwrap();

    assert_eq!(ask(&app).await.body.len(), 100_000);
    assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
    let mut admitted = 1;
    while send(&app, keyed(&format!("{admitted:0255}")), ()).await.gist() != "HEPH-DB-503" {
        admitted += 1;
        assert!(admitted < 100);
    }
    assert_eq!(runs.count(), admitted);

    sqlx::query("PRAGMA max_page_count = 100000").execute(&pool).await.unwrap();
    while ask(&app).await.status == 409 {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    assert_eq!(ask(&app).await.gist(), "x".repeat(100_000) + " replayed");
    assert_eq!(runs.count(), admitted);
}

#[tokio::test]
async fn fifty_first_requests_over_several_sqlite_pools_make_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let options = SqliteConnectOptions::new().filename(folder.path().join("app.db")).create_if_missing(true);
    let start = async || {
        let store = SqliteStore::new(SqlitePool::connect_with(options.clone()).await.unwrap()).await.unwrap();
        counting(IdempotencyLayer::single_tenant(&patiently_on(store)))
    };
    let replicas = join_all((0..5).map(|_| start())).await;
    for answer in join_all(replicas.iter().cycle().take(50).map(|(app, _)| ask(app))).await {
        assert!(["1", "1 replayed", "HEPH-IDEMP-409"].contains(&&*answer.gist()), "{answer:?}");
    }
    assert_eq!(replicas.iter().map(|(_, runs)| runs.count()).sum::<usize>(), 1);
}

#[tokio::test]
async fn sqlite_replays_after_a_restart_without_writing() {
    let folder = tempfile::tempdir().unwrap();
    let url = format!("sqlite:{}", folder.path().join("keys.db").display());
    let start = async || {
        let AnyStore::Sqlite(store) = AnyStore::open(&url).await.unwrap() else { panic!("{url}") };
        (store.pool().clone(), counting(IdempotencyLayer::single_tenant(&patiently_on(store))).0)
    };
    let (pool, app) = start().await;
    assert_eq!(ask(&app).await.gist(), "1");
    pool.close().await;
    assert_eq!(ask(&app).await.gist(), "HEPH-DB-503");

    let (_, app) = start().await;
    assert_eq!(ask(&app).await.gist(), "1 replayed");
    assert_eq!(folder.path().join("keys.db-wal").metadata().unwrap().len(), 0);
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn a_lease_in_postgres_is_judged_by_the_clock_of_postgres() {
    let store = PostgresStore::open(&scratch::postgres("clock").await).await.unwrap();
    let claim = rival("k", Duration::from_secs(60), Duration::from_hours(24));
    assert!(matches!(store.insert(&claim).await.unwrap(), Insertion::Created));
    let span = "SELECT expires_at - lease_until = interval '23:59' AND lease_until > now() FROM hephkit_idempotency";
    assert!(sqlx::query_scalar::<_, bool>(span).fetch_one(store.pool()).await.unwrap());

    // As far as this replica can tell, the lease ended long ago.
    tokio::time::pause();
    tokio::time::advance(Duration::from_hours(1)).await;
    tokio::time::resume();
    let (app, _) = counting(IdempotencyLayer::single_tenant(&patiently_on(store)));
    assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn a_postgres_that_refuses_connections_is_reported_without_waiting_for_a_timeout() {
    let store = PostgresStore::open(&scratch::postgres("refused").await).await.unwrap();
    let pool = store.pool();
    let claim = rival("k", Duration::ZERO, Duration::ZERO);
    // Bound and not listening, so the port refuses and stays ours.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let working = (*pool.connect_options()).clone();
    let url = format!("postgres://nobody@{}/none", closed.local_addr().unwrap());
    while pool.size() > 0 {
        match pool.try_acquire() {
            Some(connection) => connection.close().await.unwrap(),
            None => tokio::time::sleep(Duration::from_millis(1)).await,
        }
    }
    pool.set_connect_options(url.parse().unwrap());

    let error = store.insert(&claim).await.unwrap_err().to_string();
    assert!(error.contains("connection refused"), "{error}");

    pool.set_connect_options(working);
    tokio::time::sleep(Duration::from_secs(1)).await;
    store.insert(&claim).await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn postgres_replaces_a_connection_that_goes_silent() {
    let (url, silenced) = crate::relay::before(&scratch::postgres("silent").await).await;
    let pool = sqlx::postgres::PgPoolOptions::new().max_connections(1).connect(&url).await.unwrap();
    let store = PostgresStore::new(pool).await.unwrap();
    let day = Duration::from_hours(24);
    let lost = rival("swallowed", day, day);
    let next = rival("next", day, day);
    tokio::select! {
        () = silenced.notified() => {}
        _ = store.insert(&lost) => unreachable!("the relay keeps the answer"),
    }
    tokio::time::pause();
    tokio::time::sleep(Duration::from_mins(2)).await;
    tokio::time::resume();
    assert!(matches!(store.insert(&next).await.unwrap(), Insertion::Created));
}

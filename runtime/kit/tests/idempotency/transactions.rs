//! Completing the record in the handler's own transaction, on a pool of one connection that both share.

use std::time::Duration;

use axum::Router;
use axum::response::Response;
use axum::routing::post;
use futures_util::future::join_all;
use hephkit::canonical::ContentHash;
use hephkit::http::ProblemLayer;
use hephkit::idempotency::store::{Claim, Insertion, Record, State, Store};
use hephkit::idempotency::{Attempt, Error, Idempotency, IdempotencyLayer, PostgresStore, Run, SqliteStore};
use hephkit::{ErrorCode, Problem};
use http::{Request, StatusCode};
use sqlx::Executor;
use sqlx::postgres::PgPoolOptions;

use crate::scratch;
use crate::support::*;

/// A macro, since sqlx has no short way to be generic over its databases.
macro_rules! check_transactions {
    ($store:expr) => {{
        let store = $store;
        let pool = store.pool().clone();
        let idempotency = patiently_on(store);
        pool.execute("CREATE TABLE orders (number INTEGER)").await.unwrap();
        let orders = async || pool.execute("DELETE FROM orders").await.unwrap().rows_affected();

        // The key says how the handler behaves.
        let database = pool.clone();
        let handler = async move |attempt: Attempt| -> Result<Response, Problem> {
            let key = attempt.key().map(ToString::to_string).unwrap_or_default();
            if key == "superseded" {
                let take_over =
                    "UPDATE hephkit_idempotency SET token = substr(fingerprint, 1, 16) WHERE status IS NULL";
                database.execute(take_over).await.unwrap();
            }
            let mut transaction = database.begin().await.unwrap();
            transaction.execute("INSERT INTO orders VALUES (1)").await.unwrap();
            let status = if key == "commits-502" { StatusCode::BAD_GATEWAY } else { StatusCode::CREATED };
            assert!(key != "panics-before");
            let response = attempt.commit(transaction, (status, "ordered")).await?;
            assert!(key != "panics-after");
            if key == "fails-after" { Err(ErrorCode::Db503.into()) } else { Ok(response) }
        };
        let layer = IdempotencyLayer::single_tenant(&idempotency).with_optional_key();
        let app = Router::new().route("/", post(handler).route_layer(layer)).layer(ProblemLayer::new());

        for (key, first, retry, written) in [
            ("succeeds", "ordered", "ordered replayed", 1),
            ("fails-after", "HEPH-DB-503", "ordered replayed", 1),
            ("panics-after", "HEPH-GEN-500", "ordered replayed", 1),
            ("panics-before", "HEPH-GEN-500", "HEPH-GEN-500", 0),
            ("commits-502", "HEPH-HTTP-502", "HEPH-HTTP-502", 0),
            ("superseded", "HEPH-IDEMP-409", "HEPH-IDEMP-409", 0),
        ] {
            let answers = [send(&app, keyed(key), ()).await.gist(), send(&app, keyed(key), ()).await.gist()];
            assert_eq!((answers, orders().await), ([first.into(), retry.into()], written), "{key}");
        }
        assert_eq!((send(&app, Request::post("/"), ()).await.status, orders().await), (201, 1));

        let answers = join_all((0..10).map(|number| send(&app, keyed(&number.to_string()), ()))).await;
        assert!(answers.iter().all(|answer| answer.status == 201), "{answers:?}");
        assert_eq!(orders().await, 10);

        let deliver = async || {
            let database = pool.clone();
            let commit_then_fail = async move |run: Run<u8>| {
                let mut transaction = database.begin().await.unwrap();
                transaction.execute("INSERT INTO orders VALUES (1)").await.unwrap();
                run.commit(transaction, 7).await?;
                Err(Error::Scope)
            };
            idempotency.run("queue", &"m1".parse().unwrap(), ContentHash::of_bytes(b""), commit_then_fail).await
        };
        assert!(deliver().await.is_err());
        assert_eq!((deliver().await.unwrap().value, orders().await), (7, 1));
    }};
}

#[tokio::test]
async fn on_sqlite_the_write_and_the_record_commit_together_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    check_transactions!(SqliteStore::open(folder.path().join("shop.db")).await.unwrap());
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn on_postgres_the_write_and_the_record_commit_together_or_not_at_all() {
    let url = scratch::postgres("transactions").await;
    let pool = PgPoolOptions::new().max_connections(1).connect(&url).await.unwrap();
    check_transactions!(PostgresStore::new(pool).await.unwrap());
}

const LEASE: Duration = Duration::from_millis(100);

/// Waits until another replica sees a live lease on the one record, later than its first lease can have lasted.
async fn outlast_the_first_lease(replica: &PostgresStore) {
    tokio::time::sleep(LEASE * 2).await;
    let scope = sqlx::query_scalar("SELECT scope FROM hephkit_idempotency").fetch_one(replica.pool()).await.unwrap();
    let look = Claim { scope, ..rival("k", LEASE, LEASE) };
    let renewed = async {
        while !matches!(replica.insert(&look).await.unwrap(), Insertion::Exists(Record { state: State::Leased, .. })) {
            tokio::time::sleep(LEASE / 10).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), renewed).await.expect("the lease is renewed");
}

/// Writes an order in a transaction that `begin` starts and that stays open across a renewal.
async fn commit_across_a_renewal(schema: &str, connections: u32, begin: &'static str) {
    let url = scratch::postgres(schema).await;
    let pool = PgPoolOptions::new().max_connections(connections).connect(&url).await.unwrap();
    pool.execute("CREATE TABLE orders (number INTEGER)").await.unwrap();
    let builder = Idempotency::builder(PostgresStore::new(pool.clone()).await.unwrap()).lease(LEASE);
    let idempotency = builder.store_timeout(Duration::from_mins(5)).build().unwrap();
    let replica = PostgresStore::open(&url).await.unwrap();

    let database = pool.clone();
    let watcher = replica.clone();
    let order = async move |run: Run<u8>| {
        let mut transaction = database.begin_with(begin).await.unwrap();
        transaction.execute("INSERT INTO orders VALUES (1)").await.unwrap();
        outlast_the_first_lease(&watcher).await;
        run.commit(transaction, 7).await
    };
    idempotency.run("", &"k".parse().unwrap(), ContentHash::of_bytes(b""), order).await.expect(begin);
    assert_eq!(pool.execute("SELECT FROM orders").await.unwrap().rows_affected(), 1);

    let renewals_are_purged = async {
        while pool.execute("SELECT FROM hephkit_idempotency_renewals").await.unwrap().rows_affected() > 0 {
            tokio::time::sleep(LEASE).await;
            assert_eq!(replica.purge(1).await.unwrap(), 0);
        }
    };
    tokio::time::timeout(Duration::from_secs(30), renewals_are_purged).await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn on_postgres_a_renewal_disturbs_no_transaction_however_strict() {
    for begin in ["BEGIN ISOLATION LEVEL REPEATABLE READ", "BEGIN ISOLATION LEVEL SERIALIZABLE", "BEGIN"] {
        commit_across_a_renewal("isolation", 5, begin).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn on_postgres_a_lease_is_renewed_while_handlers_hold_the_whole_pool() {
    commit_across_a_renewal("exhausted", 1, "BEGIN").await;
}

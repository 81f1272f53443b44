//! Completing the record in the handler's own transaction, on a pool of one connection that both share.

use std::time::Duration;

use axum::Router;
use axum::response::Response;
use axum::routing::post;
use futures_util::future::join_all;
use hephkit::canonical::ContentHash;
use hephkit::http::ProblemLayer;
use hephkit::idempotency::{Attempt, Error, Idempotency, IdempotencyLayer, PostgresStore, Run, SqliteStore};
use hephkit::{ErrorCode, Problem};
use http::{Request, StatusCode};
use sqlx::Executor;

use crate::scratch;
use crate::support::*;

/// A macro, since sqlx has no short way to be generic over its databases.
macro_rules! check_transactions {
    ($store:expr) => {{
        let store = $store;
        let (pool, idempotency) = (store.pool().clone(), patiently_on(store));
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
    let pool = sqlx::postgres::PgPoolOptions::new().max_connections(1).connect(&url).await.unwrap();
    check_transactions!(PostgresStore::new(pool).await.unwrap());
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn on_postgres_a_renewal_rolls_back_only_a_strict_transaction_and_its_key_is_released() {
    let store = PostgresStore::open(&scratch::postgres("isolation").await).await.unwrap();
    let pool = store.pool().clone();
    pool.execute("CREATE TABLE orders (number INTEGER)").await.unwrap();
    let builder = Idempotency::builder(store).lease(Duration::from_millis(100));
    let idempotency = builder.store_timeout(Duration::from_mins(5)).build().unwrap();

    for (begin, answer, written) in [
        ("BEGIN ISOLATION LEVEL REPEATABLE READ", Err("HEPH-DB-503"), 0),
        ("BEGIN ISOLATION LEVEL SERIALIZABLE", Err("HEPH-DB-503"), 0),
        ("BEGIN ISOLATION LEVEL READ COMMITTED", Ok(false), 1),
    ] {
        let database = pool.clone();
        let outlast_a_renewal = async move |run: Run<u8>| {
            let lease = || sqlx::query_scalar::<_, String>("SELECT lease_until::text FROM hephkit_idempotency");
            let mut transaction = database.begin_with(begin).await.unwrap();
            transaction.execute("INSERT INTO orders VALUES (1)").await.unwrap();
            let seen = lease().fetch_one(&mut *transaction).await.unwrap();
            while lease().fetch_one(&database).await.unwrap() == seen {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            run.commit(transaction, 7).await
        };
        let done = idempotency.run("", &"m1".parse().unwrap(), ContentHash::of_bytes(b""), outlast_a_renewal).await;
        assert_eq!(done.map(|done| done.replayed).map_err(|error| Problem::from(error).code()), answer, "{begin}");
        assert_eq!(pool.execute("DELETE FROM orders").await.unwrap().rows_affected(), written, "{begin}");
        let records = pool.execute("SELECT FROM hephkit_idempotency").await.unwrap().rows_affected();
        assert_eq!(records, written, "{begin}");
    }
}

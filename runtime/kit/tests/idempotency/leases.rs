//! Clients that leave, workers that die or stall, and the passing of time. Most of these run on a paused clock.

use std::sync::Arc;
use std::time::Duration;

use hephkit::idempotency::store::Store;
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use http::StatusCode;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::support::*;

const MINUTE: Duration = Duration::from_secs(60);
const DAY: Duration = Duration::from_hours(24);

#[tokio::test]
async fn a_client_that_hangs_up_causes_no_second_run() {
    let idempotency = on(MemoryStore::new());
    let proceed = Arc::new(Notify::new());
    let gate = proceed.clone();
    let (app, runs) = app(IdempotencyLayer::single_tenant(&idempotency), move |run| {
        let gate = gate.clone();
        async move {
            gate.notified().await;
            run.to_string()
        }
    });
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    tokio::spawn(axum::serve(listener, app.clone()).into_future());

    client.write_all(b"POST / HTTP/1.1\r\nhost: a\r\nidempotency-key: k\r\n\r\n").await.unwrap();
    runs.reach(1).await;
    client.shutdown().await.unwrap();
    assert_eq!(client.read(&mut [0]).await.unwrap(), 0, "the server has dropped the request");

    assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
    proceed.notify_one();
    idempotency.drain().await;
    assert_eq!(ask(&app).await.gist(), "1 replayed");
}

/// The first run takes `time` and then answers with `status`. Later runs answer at once.
fn slow_at_first(idempotency: &Idempotency, time: Duration, status: StatusCode) -> axum::Router {
    let handler = move |run: usize| async move {
        if run > 1 {
            return (StatusCode::OK, run.to_string());
        }
        sleep(time).await;
        (status, run.to_string())
    };
    app(IdempotencyLayer::single_tenant(idempotency), handler).0
}

#[tokio::test(start_paused = true)]
async fn an_outer_timeout_leaves_the_operation_to_finish_and_drain_waits_for_it() {
    let idempotency = on(MemoryStore::new());
    let app = slow_at_first(&idempotency, MINUTE, StatusCode::OK);
    assert!(timeout(MINUTE / 2, ask(&app)).await.is_err());
    idempotency.drain().await;
    assert_eq!(ask(&app).await.gist(), "1 replayed");
}

#[tokio::test(start_paused = true)]
async fn a_live_handler_keeps_its_lease() {
    let app = slow_at_first(&on(MemoryStore::new()), MINUTE * 14, StatusCode::OK);
    let first = tokio::spawn(ask(&app));
    for _ in 0..13 {
        sleep(MINUTE).await;
        let refusal = ask(&app).await;
        assert_eq!((refusal.gist(), &refusal.headers["retry-after"]), ("HEPH-IDEMP-409".into(), &1.into()));
    }
    assert_eq!(send(&app, keyed("k"), "other").await.gist(), "HEPH-IDEMP-422");
    assert_eq!([first.await.unwrap().gist(), ask(&app).await.gist()], ["1", "1 replayed"]);
}

#[tokio::test(start_paused = true)]
async fn a_stuck_handler_is_taken_over_and_can_then_neither_complete_nor_release() {
    for late_status in [StatusCode::OK, StatusCode::INTERNAL_SERVER_ERROR] {
        let app = slow_at_first(&on(MemoryStore::new()), MINUTE * 60, late_status);
        let stuck = tokio::spawn(ask(&app));
        sleep(MINUTE * 17).await;
        assert_eq!(send(&app, keyed("k"), "other").await.gist(), "HEPH-IDEMP-422");
        assert_eq!(ask(&app).await.gist(), "2");
        assert_eq!(stuck.await.unwrap().status, late_status);
        assert_eq!(ask(&app).await.gist(), "2 replayed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stuck_handler_cannot_touch_a_record_that_was_released_and_made_anew() {
    for late_status in [StatusCode::OK, StatusCode::INTERNAL_SERVER_ERROR] {
        let (app, _) = app(layer(), move |run| async move {
            let (minutes, status) = [(20, late_status), (0, StatusCode::BAD_GATEWAY), (10, StatusCode::OK)][run - 1];
            sleep(MINUTE * minutes).await;
            (status, run.to_string())
        });
        let stuck = tokio::spawn(ask(&app));
        sleep(MINUTE * 17).await;
        assert_eq!(ask(&app).await.status, 502);
        let third = tokio::spawn(ask(&app));

        stuck.await.unwrap();
        assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
        assert_eq!([third.await.unwrap().gist(), ask(&app).await.gist()], ["3", "3 replayed"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_dead_worker_is_taken_over_without_restarting_retention() {
    let store = MemoryStore::new();
    store.insert(&rival("k", MINUTE, DAY)).await.unwrap();
    let (app, _) = counting(IdempotencyLayer::single_tenant(&on(store)));
    assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
    tokio::time::advance(DAY - MINUTE).await;
    assert_eq!([ask(&app).await.gist(), ask(&app).await.gist()], ["1", "1 replayed"]);
    sleep(MINUTE).await;
    assert_eq!(send(&app, keyed("k"), "other").await.gist(), "2");
}

#[tokio::test(start_paused = true)]
async fn a_full_memory_store_refuses_new_keys_until_old_ones_are_purged() {
    let (app, runs) = counting(IdempotencyLayer::single_tenant(&on(MemoryStore::with_capacity(100_000))));
    let fill = async |prefix: &str| {
        let before = runs.count();
        while send(&app, keyed(&format!("{prefix}{}", runs.count())), ()).await.status == 200 {}
        runs.count() - before
    };
    assert_eq!(ask(&app).await.gist(), "1");
    let room = fill("a").await;
    assert!((200..1000).contains(&room), "{room}");
    assert_eq!(send(&app, keyed("one-more"), ()).await.gist(), "HEPH-DB-503");
    assert_eq!(ask(&app).await.gist(), "1 replayed");

    tokio::time::advance(DAY).await;
    sleep(MINUTE * 2).await;
    assert!(fill("b").await >= room);
}

#[test]
fn settings_out_of_bounds_are_refused() {
    let builder = || Idempotency::builder(MemoryStore::new());
    let short = builder().retention(DAY - MINUTE).build().unwrap_err();
    assert_eq!(short.to_string(), "retention must be from 24 hours (heph-spec 2.7) to 100 years, not 86340s");
    for wrong in [builder().lease(Duration::ZERO), builder().lease(Duration::MAX), builder().retention(Duration::MAX)] {
        assert!(wrong.build().is_err());
    }
}

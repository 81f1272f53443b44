//! A store that fails, stalls or races, and what each request asks of it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use hephkit::idempotency::store::{Claim, Insertion, Outcome, Store, StoreFuture, Token, suite};
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use http::StatusCode;

use crate::support::*;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Fail,
    Stall,
    /// The call takes effect, and its answer is lost.
    FailAfterwards,
    Race,
}

/// A memory store that lists its calls, and meets each planned fault once.
#[derive(Clone, Default)]
struct Faulty {
    store: MemoryStore,
    plan: Arc<Mutex<Vec<(&'static str, Fault)>>>,
    calls: Arc<Mutex<Vec<&'static str>>>,
    ignores_tokens: bool,
    purge_delay: Duration,
}

impl Faulty {
    fn planning(plan: &[(&'static str, Fault)]) -> Self {
        Self { plan: Arc::new(Mutex::new(plan.to_vec())), ..Self::default() }
    }

    fn calls(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    fn fault(&self, call: &'static str) -> Option<Fault> {
        self.calls.lock().unwrap().push(call);
        self.plan.lock().unwrap().extract_if(.., |(name, _)| *name == call).next().map(|(_, fault)| fault)
    }
}

fn suffer<'a, T: Send + 'a>(fault: Option<Fault>, call: impl FnOnce() -> StoreFuture<'a, T>) -> StoreFuture<'a, T> {
    match fault {
        None => return call(),
        Some(Fault::Stall) => return Box::pin(std::future::pending()),
        Some(Fault::FailAfterwards) => drop(call()),
        Some(Fault::Fail | Fault::Race) => {}
    }
    Box::pin(async { Err("the disk is on fire".into()) })
}

impl Store for Faulty {
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion> {
        match self.fault("insert") {
            Some(Fault::Race) => Box::pin(async { Ok(Insertion::Raced) }),
            fault => suffer(fault, || self.store.insert(claim)),
        }
    }

    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool> {
        match self.fault("take_over") {
            Some(Fault::Race) => Box::pin(async move {
                self.store.take_over(&Claim { token: Token([8; 16]), ..claim.clone() }, previous).await?;
                self.store.take_over(claim, previous).await
            }),
            fault => suffer(fault, || self.store.take_over(claim, previous)),
        }
    }

    fn renew<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        suffer(self.fault("renew"), || self.store.renew(claim))
    }

    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool> {
        suffer(self.fault("complete"), || self.store.complete(claim, outcome))
    }

    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        if !self.ignores_tokens {
            return suffer(self.fault("release"), || self.store.release(claim));
        }
        Box::pin(async move {
            let token = match self.store.insert(claim).await? {
                Insertion::Exists(record) => record.token,
                _ => claim.token,
            };
            self.store.release(&Claim { token, ..claim.clone() }).await
        })
    }

    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        suffer(self.fault("evict"), || self.store.evict(claim))
    }

    fn purge(&self, limit: u32) -> StoreFuture<'_, u64> {
        Box::pin(async move {
            tokio::time::sleep(self.purge_delay).await;
            self.store.purge(limit).await
        })
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_purge_still_removes_more_records_than_requests_add() {
    const EXPIRED: u32 = 3000;
    let store = Faulty { purge_delay: Duration::from_millis(200), ..Faulty::default() };
    for number in 0..EXPIRED {
        store.store.insert(&rival(&format!("old-{number}"), Duration::ZERO, Duration::ZERO)).await.unwrap();
    }
    let (app, _) = counting(IdempotencyLayer::single_tenant(&on(store.clone())));
    for number in 0..2000 {
        send(&app, keyed(&format!("new-{number}")), ()).await;
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    tokio::time::sleep(Duration::from_millis(500)).await;
    let left = store.store.purge(EXPIRED).await.unwrap();
    assert!((1..1000).contains(&left), "{left}");
}

#[tokio::test(start_paused = true)]
async fn a_first_request_costs_two_calls_and_a_replay_one() {
    let store = Faulty::default();
    let (app, _) = counting(IdempotencyLayer::single_tenant(&on(store.clone())));
    ask(&app).await;
    assert_eq!(store.calls(), ["insert", "complete"]);
    ask(&app).await;
    tokio::time::sleep(Duration::from_mins(5)).await;
    assert_eq!(store.calls(), ["insert"]);
}

#[tokio::test(start_paused = true)]
async fn a_failed_claim_is_a_503_that_runs_nothing_and_holds_nothing() {
    for fault in [Fault::Fail, Fault::Stall, Fault::FailAfterwards] {
        let idempotency = on(Faulty::planning(&[("insert", fault)]));
        let (app, _) = counting(IdempotencyLayer::single_tenant(&idempotency));
        let refusal = ask(&app).await;
        assert_eq!(refusal.gist(), "HEPH-DB-503");
        assert!(!format!("{refusal:?}").contains("fire"));
        idempotency.drain().await;
        assert_eq!(ask(&app).await.gist(), "1");
    }
}

#[tokio::test]
async fn a_raced_insert_is_tried_again() {
    let (app, _) = counting(IdempotencyLayer::single_tenant(&on(Faulty::planning(&[("insert", Fault::Race); 3]))));
    assert_eq!([ask(&app).await.gist(), ask(&app).await.gist()], ["1", "1 replayed"]);
}

#[tokio::test]
async fn a_request_that_loses_every_race_is_told_to_try_again() {
    let (app, _) = counting(IdempotencyLayer::single_tenant(&on(Faulty::planning(&[("insert", Fault::Race); 1000]))));
    assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
}

#[tokio::test(start_paused = true)]
async fn a_takeover_that_is_lost_or_fails_runs_nothing() {
    for (fault, code) in [(Fault::Race, "HEPH-IDEMP-409"), (Fault::Fail, "HEPH-DB-503")] {
        let store = Faulty::planning(&[("take_over", fault)]);
        store.insert(&rival("k", Duration::from_secs(1), Duration::from_hours(24))).await.unwrap();
        tokio::time::advance(Duration::from_secs(2)).await;
        let (app, runs) = counting(IdempotencyLayer::single_tenant(&on(store)));
        assert_eq!((&*ask(&app).await.gist(), runs.count()), (code, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn two_processes_never_claim_with_one_token() {
    let store = MemoryStore::new();
    let token_of_first_claim = async |key| {
        let (app, _) = counting(IdempotencyLayer::single_tenant(&on(store.clone())));
        send(&app, keyed(key), ()).await;
        let Ok(Insertion::Exists(record)) = store.insert(&rival(key, Duration::ZERO, Duration::ZERO)).await else {
            panic!("{key} has no record");
        };
        record.token
    };
    assert_ne!(token_of_first_claim("a").await, token_of_first_claim("b").await);
}

#[tokio::test(start_paused = true)]
async fn a_record_past_retention_that_awaits_its_purge_is_new_unless_its_lease_is_live() {
    let store = MemoryStore::new();
    let second = Duration::from_secs(1);
    let (app, _) = counting(IdempotencyLayer::single_tenant(&on(store.clone())));
    tokio::time::sleep(second).await;
    for (key, lease) in [("completed", second), ("abandoned", second), ("live", second * 10)] {
        store.insert(&rival(key, lease, second)).await.unwrap();
    }
    let outcome = Outcome { status: 200, headers: "".into(), body: Some("old".into()) };
    assert!(store.complete(&rival("completed", second, second), &outcome).await.unwrap());
    tokio::time::advance(second * 2).await;

    let ask = async |key, body: &'static str| send(&app, keyed(key), body).await.gist();
    assert_eq!([ask("completed", "other").await, ask("completed", "other").await], ["1", "1 replayed"]);
    assert_eq!([ask("abandoned", "other").await, ask("abandoned", "other").await], ["2", "2 replayed"]);
    assert_eq!([ask("live", "").await, ask("live", "other").await], ["HEPH-IDEMP-409", "HEPH-IDEMP-422"]);
}

#[test]
fn debug_output_shows_the_settings() {
    let idempotency = Idempotency::builder(MemoryStore::new()).lease(Duration::from_secs(77)).build().unwrap();
    assert!(format!("{idempotency:?}").contains("lease: 77s"));
}

#[tokio::test(start_paused = true)]
async fn a_failed_completion_is_answered_held_and_retried() {
    for fault in [Fault::Fail, Fault::Stall] {
        let idempotency = on(Faulty::planning(&[("complete", fault); 40]));
        let (app, _) = counting(IdempotencyLayer::single_tenant(&idempotency));
        assert_eq!(ask(&app).await.gist(), "1");
        tokio::time::sleep(Duration::from_secs(90)).await;
        assert_eq!(ask(&app).await.gist(), "HEPH-IDEMP-409");
        idempotency.drain().await;
        assert_eq!(ask(&app).await.gist(), "1 replayed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_release_is_retried() {
    let idempotency = on(Faulty::planning(&[("release", Fault::Fail); 2]));
    let (app, runs) = app(IdempotencyLayer::single_tenant(&idempotency), async |_| StatusCode::BAD_GATEWAY);
    ask(&app).await;
    idempotency.drain().await;
    assert_eq!((ask(&app).await.status, runs.count()), (502, 2));
}

#[tokio::test(start_paused = true)]
async fn a_stalled_renewal_does_not_hold_the_handler_up() {
    let store = Faulty::planning(&[("renew", Fault::Stall); 9]);
    let idempotency = Idempotency::builder(store.clone()).store_timeout(Duration::from_hours(1)).build().unwrap();
    let (app, _) = app(IdempotencyLayer::single_tenant(&idempotency), |_| tokio::time::sleep(Duration::from_secs(40)));
    assert_eq!(tokio::time::timeout(Duration::from_secs(41), ask(&app)).await.unwrap().status, 200);
    assert!(store.calls().contains(&"renew"));
}

#[test]
fn renewal_does_not_wait_for_the_handler_to_yield() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let store = Faulty::default();
    let idempotency = Idempotency::builder(store.clone()).lease(Duration::from_millis(100)).build().unwrap();
    let (app, _) = app(IdempotencyLayer::single_tenant(&idempotency), move |_| {
        let renewed = (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            store.calls().contains(&"renew")
        });
        async move { renewed.to_string() }
    });
    assert_eq!(runtime.block_on(ask(&app)).gist(), "true");
}

#[tokio::test]
#[should_panic(expected = "departs from the model")]
async fn the_suite_fails_a_store_that_lets_anyone_release() {
    suite::run(&Faulty { ignores_tokens: true, ..Faulty::default() }).await;
}

#[tokio::test(start_paused = true)]
async fn a_process_does_not_take_over_its_own_live_handler_whose_renewals_failed() {
    let layer = IdempotencyLayer::single_tenant(&on(Faulty::planning(&[("renew", Fault::Fail); 99])));
    let (app, runs) = app(layer, |_| tokio::time::sleep(Duration::from_mins(5)));
    tokio::spawn(ask(&app));
    tokio::time::sleep(Duration::from_mins(3)).await;
    assert_eq!((ask(&app).await.gist(), runs.count()), ("HEPH-IDEMP-409".into(), 1));
}

#[tokio::test(start_paused = true)]
async fn a_result_that_waits_to_be_stored_keeps_its_lease_however_long_that_takes() {
    let store = Faulty::planning(&[("complete", Fault::Fail); 400]);
    let [here, elsewhere] = [(); 2].map(|()| counting(IdempotencyLayer::single_tenant(&on(store.clone()))).0);
    assert_eq!(ask(&here).await.gist(), "1");
    for retry in ["HEPH-IDEMP-409", "1 replayed"] {
        tokio::time::sleep(Duration::from_mins(20)).await;
        assert_eq!(ask(&elsewhere).await.gist(), retry);
    }
}

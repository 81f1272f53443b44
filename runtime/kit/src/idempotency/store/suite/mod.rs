//! The tests that every store must pass.

mod model;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::join_all;

use super::{Claim, Insertion, Outcome, Record, State, Store, Token};
use crate::idempotency::decision::{Admission, admit};
use crate::idempotency::{Error, Fingerprint, scope};

/// Longer than the suite takes.
const LIVE: Duration = Duration::from_hours(1);
const EXPIRED: Duration = Duration::ZERO;

/// Tests an empty store that nothing else is using, and leaves records in it.
///
/// It races claims against each other, checks that bytes come back unchanged and that time passes, and then compares
/// 2,000 seeded operations with a model of heph-spec section 2.
///
/// ```
/// # #[tokio::main] async fn main() {
/// use hephkit::idempotency::{MemoryStore, store::suite};
///
/// suite::run(&MemoryStore::new()).await;
/// # }
/// ```
///
/// # Panics
///
/// At the first rule that the store breaks, or error that it returns.
pub async fn run(store: &dyn Store) {
    one_of_many_claims_runs(store).await;
    scopes_and_keys_are_compared_exactly(store).await;
    outcomes_come_back_unchanged(store).await;
    stale_readings_change_nothing(store).await;
    time_passes(store).await;
    purges_keep_to_their_limit(store).await;
    for seed in 1..=4 {
        model::compare(store, seed, 500).await;
    }
}

async fn one_of_many_claims_runs(store: &dyn Store) {
    create(store, &Claim { lease: EXPIRED, ..claim("race", "abandoned") }).await;
    create(store, &Claim { lease: EXPIRED, retention: EXPIRED, ..claim("race", "expired") }).await;
    for key in ["new", "abandoned", "expired"] {
        let claims: Vec<_> = (0..50).map(|_| claim("race", key)).collect();
        let mut answers = join_all(claims.iter().map(|claim| admit(store, claim, |_| false))).await;
        answers.retain(|answer| !matches!(answer, Err(Error::InFlight)));
        assert!(matches!(answers[..], [Ok(Admission::Run(()))]), "one claim of the {key} key must run: {answers:?}");
    }
}

async fn scopes_and_keys_are_compared_exactly(store: &dyn Store) {
    let longest = (scope::of_work(&"s".repeat(scope::MAX_BYTES)).unwrap(), "k".repeat(255));
    let joined = [("a:b", "c"), ("a", "b:c"), ("", "a:b:c")];
    let folded = [("a", "c"), ("A", "c"), ("a", "C")];
    let odd = [("a ", "c"), ("ä", "c"), ("'; --", "%_\\'\""), ("1", "1"), ("1", "1.0"), (&longest.0, &longest.1)];
    for (scope, key) in joined.into_iter().chain(folded).chain(odd) {
        create(store, &claim(scope, key)).await;
    }
}

async fn outcomes_come_back_unchanged(store: &dyn Store) {
    let large: Vec<u8> = (0..=u8::MAX).cycle().take(1 << 20).collect();
    let bodies = [Some(&br#"{"b":1, "a":"\u0000"}"#[..]), Some(b"\xff\x00"), Some(b""), None, Some(&large)];
    for (number, body) in bodies.into_iter().enumerate() {
        let first = claim("bytes", &number.to_string());
        let headers = Bytes::from_static(b"etag:\"\xe9\"\n");
        let outcome = Outcome { status: 499, headers, body: body.map(Bytes::copy_from_slice) };
        create(store, &first).await;
        assert!(store.complete(&first, &outcome).await.unwrap(), "the holder must be able to complete");
        assert!(read(store, &first).await.state == State::Completed(outcome), "outcome {number} came back changed");
    }
}

/// What was read may be out of date by the time it is acted on, so the store must check again.
async fn stale_readings_change_nothing(store: &dyn Store) {
    let holder = Claim { retention: EXPIRED, ..claim("stale", "k") };
    let rival = claim("stale", "k");
    create(store, &holder).await;
    assert!(!store.take_over(&rival, holder.token).await.unwrap(), "a live lease was taken over");
    assert!(!store.evict(&rival).await.unwrap(), "a live lease was evicted");

    store.renew(&Claim { lease: EXPIRED, ..holder.clone() }).await.unwrap();
    assert!(!store.take_over(&rival, rival.token).await.unwrap(), "a takeover ignored the previous token");
    store.complete(&holder, &Outcome { status: 200, headers: Bytes::new(), body: None }).await.unwrap();
    assert!(!store.take_over(&rival, holder.token).await.unwrap(), "a completed record was taken over");

    assert!(store.evict(&rival).await.unwrap(), "an expired record was not evicted");
    create(store, &Claim { lease: EXPIRED, ..rival }).await;
    assert!(!store.evict(&holder).await.unwrap(), "a record within retention was evicted");
}

async fn time_passes(store: &dyn Store) {
    let brief = Duration::from_millis(50);
    let first = Claim { lease: brief, retention: brief, ..claim("time", "k") };
    create(store, &first).await;
    tokio::time::sleep(brief * 2).await;
    let record = read(store, &first).await;
    assert!(record.state == State::Abandoned && record.past_retention, "nothing may outlast its time: {record:?}");
}

async fn purges_keep_to_their_limit(store: &dyn Store) {
    store.purge(1000).await.unwrap();
    for number in 0..5 {
        create(store, &Claim { lease: EXPIRED, retention: EXPIRED, ..claim("purge", &number.to_string()) }).await;
    }
    for expected in [2, 2, 1, 0] {
        assert_eq!(store.purge(2).await.unwrap(), expected, "five expired records go two at a time");
    }
}

fn claim(scope: &str, key: &str) -> Claim {
    let key = key.parse().unwrap();
    let fingerprint = Fingerprint::from_digest([0; 32]);
    Claim { scope: scope.into(), key, fingerprint, token: token(), lease: LIVE, retention: LIVE }
}

fn token() -> Token {
    static ISSUED: AtomicU64 = AtomicU64::new(0);
    Token(u128::from(ISSUED.fetch_add(1, Ordering::Relaxed)).to_be_bytes())
}

async fn create(store: &dyn Store, claim: &Claim) {
    let found = store.insert(claim).await.unwrap();
    assert!(matches!(found, Insertion::Created), "{claim:?} is new, but the store found {found:?}");
}

async fn read(store: &dyn Store, claim: &Claim) -> Record {
    match store.insert(&Claim { token: token(), ..claim.clone() }).await.unwrap() {
        Insertion::Exists(record) => record,
        found => panic!("{claim:?} has a record, but the store says {found:?}"),
    }
}

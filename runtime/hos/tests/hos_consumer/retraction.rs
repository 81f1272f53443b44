//! Taking an event back, on all three stores.

use std::time::Duration;

use fastrand::Rng;
use hephkit_hos::consumer::Disposition::{Applied, Duplicate};
use hephkit_hos::{Manifests, Store};
use serde_json::Value;

use crate::fixtures::*;
use crate::homes::Home;
use crate::{model, random};

on_every_store!(
    the_state_is_as_if_a_retracted_event_had_never_come,
    a_retraction_outlasts_redelivery_and_purges,
    a_value_becomes_unknown_if_the_event_before_has_been_purged,
    a_retracted_event_is_not_applied_once_it_is_declared,
    an_observers_purged_word_has_no_bearing_on_the_value,
    retracting_the_only_plan_of_a_stay_resolves_its_risk,
);

async fn retract_half_of_a_stream(store: &Store, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut events = random::events(&mut rng, 80);
    let consumer = consumer(store).await;
    deliver(&consumer, &events).await;
    while events.len() > 40 {
        let event = events.remove(rng.usize(..events.len()));
        let text = |name: &str| event[name].as_str().unwrap();
        assert!(consumer.retract(text("source"), text("id"), "a test").await.unwrap().is_some());
        assert_eq!(state(store).await, model::state(&events), "seed {seed}, without {event}");
    }
    assert_eq!(log(store).await, events);
}

async fn the_state_is_as_if_a_retracted_event_had_never_come(home: Home) {
    retract_half_of_a_stream(&home.open().await, 0).await;
}

#[tokio::test]
async fn that_holds_for_many_streams() {
    for seed in 1..25 {
        retract_half_of_a_stream(&Store::memory(), seed).await;
    }
}

async fn retracting_the_only_plan_of_a_stay_resolves_its_risk(home: Home) {
    let store = home.open().await;
    let consumer = consumer(&store).await;
    deliver(&consumer, &[plan("s1"), assignment("a", 2, "s1", "u1"), window("w", 3)]).await;
    consumer.retract(DESK, "plan-s1", "no such stay").await.unwrap().unwrap();
    deliver(&consumer, &[with(plan("s1"), "id", "again")]).await;

    let raised = situations(&store).await;
    let ids = Vec::from_iter(raised.iter().map(|situation| situation["id"].as_str().unwrap()));
    assert_eq!(ids, ["harbour/quay/s1.at_risk.1", "harbour/quay/s1.resolved.2", "harbour/quay/s1.at_risk.3"]);
    assert_eq!(raised[1]["data"]["reason"], "reservation_inactive");
}

fn mistyped() -> Value {
    with(housekeeping(FLOORS, "typo", 9, "clean"), "time", "2099-03-05T09:00:00Z")
}

async fn a_retraction_outlasts_redelivery_and_purges(home: Home) {
    let store = home.open().await;
    let server = consumer(&store).await;
    deliver(&server, &[mistyped(), housekeeping(FLOORS, "true", 10, "dirty")]).await;

    let operator = consumer_under(&home.open().await, Manifests::default()).await;
    assert!(operator.retract(DESK, "typo", "").await.unwrap().is_none());
    let retracted = operator.retract(FLOORS, "typo", "wrong year").await.unwrap().unwrap();
    assert_eq!(retracted.reverted[0].now.as_ref().unwrap().value().to_string(), "dirty");

    store.purge_older_than(Duration::ZERO).await.unwrap();
    let events = [mistyped(), housekeeping(FLOORS, "next", 11, "clean")];
    assert_eq!(deliver(&server, &events).await, [Duplicate, Applied]);
    assert_eq!(state(&store).await, ["harbour/quay unit u1 housekeeping is urn:test:floors next"]);

    let again = operator.retract(FLOORS, "typo", "another reason").await.unwrap().unwrap();
    assert!(again.is_repeat && again.retraction.reason == "wrong year");
    assert_eq!(store.retractions().await.unwrap(), [retracted.retraction]);
}

async fn a_value_becomes_unknown_if_the_event_before_has_been_purged(home: Home) {
    let store = home.open().await;
    let consumer = consumer(&store).await;
    deliver(&consumer, &[housekeeping(FLOORS, "before", 10, "dirty"), mistyped()]).await;
    assert_eq!(store.purge_older_than(Duration::ZERO).await.unwrap().events, 1);
    // It is in the log, but the purged event had overtaken it.
    deliver(&consumer, &[housekeeping(FLOORS, "stale", 8, "inspected")]).await;

    let reverted = consumer.retract(FLOORS, "typo", "").await.unwrap().unwrap().reverted;
    assert!(reverted[0].is_purged && reverted[0].now.is_none(), "{reverted:?}");
    assert_eq!(state(&store).await, [""; 0]);
}

async fn a_retracted_event_is_not_applied_once_it_is_declared(home: Home) {
    let store = home.open().await;
    let consumer = consumer_under(&store, Manifests::default()).await;
    deliver(&consumer, &[mistyped()]).await;
    assert!(consumer.retract(FLOORS, "typo", "").await.unwrap().unwrap().reverted.is_empty());
    assert_eq!(consumer.set_manifests(manifests()).await.unwrap(), 0);
    assert_eq!(deliver(&consumer, &[mistyped()]).await, [Duplicate]);
    assert_eq!(state(&store).await, [""; 0]);
}

async fn an_observers_purged_word_has_no_bearing_on_the_value(home: Home) {
    let store = home.open().await;
    let consumer = consumer(&store).await;
    let observation = |id, hour| housekeeping(MIRROR, id, hour, "inspected");
    deliver(&consumer, &[housekeeping(FLOORS, "before", 7, "dirty"), observation("1", 9), observation("2", 10)]).await;
    assert_eq!(store.purge_older_than(Duration::ZERO).await.unwrap().events, 1);
    deliver(&consumer, &[observation("late", 8), mistyped()]).await;

    assert!(consumer.retract(MIRROR, "2", "").await.unwrap().unwrap().reverted[0].is_purged);
    consumer.retract(FLOORS, "typo", "").await.unwrap();
    assert_eq!(state(&store).await, ["harbour/quay unit u1 housekeeping is urn:test:floors before"]);
}

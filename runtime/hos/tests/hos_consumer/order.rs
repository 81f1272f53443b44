//! The result never depends on the order of delivery.

use std::collections::BTreeSet;

use fastrand::Rng;
use hephkit_hos::consumer::Disposition::{Applied, NonAuthoritative, Superseded};
use hephkit_hos::data::EventType;
use hephkit_hos::{Situation, Store};
use serde_json::json;

use crate::fixtures::*;
use crate::{model, random};

#[tokio::test]
async fn any_order_and_duplication_ends_in_the_state_of_a_model_that_sorts_first() {
    let mut types = BTreeSet::new();
    let mut reasons = BTreeSet::new();
    let mut conflicts = BTreeSet::new();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(5..120);
        let events = random::events(&mut rng, count);
        let expected = model::state(&events);
        for _ in 0..3 {
            let store = Store::memory();
            deliver(&consumer(&store).await, &random::redelivered(&mut rng, &events)).await;
            assert_eq!(state(&store).await, expected, "seed {seed}");

            for situation in situations(&store).await {
                Situation::from_json(situation.to_string().as_bytes()).unwrap();
                reasons.extend(situation["data"]["reason"].as_str().map(String::from));
            }
        }
        types.extend(events.iter().map(|event| event["type"].to_string()));
        let in_conflict = expected.iter().filter(|line| line.contains("conflicts"));
        conflicts.extend(in_conflict.map(|line| line.split(' ').nth(3).unwrap().to_owned()));
    }
    assert_eq!(types.len(), EventType::ALL.len());
    assert_eq!(reasons.len(), 8, "{reasons:?}");
    assert_eq!(conflicts.len(), 15, "{conflicts:?}");
}

/// So no stay that a delivery affects is left without reassessment, not even for a while.
#[tokio::test]
async fn the_state_matches_the_model_after_every_delivery() {
    for seed in 0..20 {
        let events = random::events(&mut Rng::with_seed(seed), 80);
        let store = Store::memory();
        let consumer = consumer(&store).await;
        for (index, event) in events.iter().enumerate() {
            consumer.deliver(&delivery(event)).await.unwrap();
            assert_eq!(state(&store).await, model::state(&events[..=index]), "seed {seed}, event {index}");
        }
    }
}

#[tokio::test]
async fn a_release_holds_in_every_order() {
    for (released, unit) in [("u2", "None"), ("u1", "Some(\"u2\")")] {
        let release = event(DESK, "3", &at(5), "stay.unit_unassigned", json!({ "stay_id": "s1", "unit_id": released }));
        let events = [assignment("1", 3, "s1", "u1"), assignment("2", 4, "s1", "u2"), release];
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let store = Store::memory();
            let consumer = consumer(&store).await;
            deliver(&consumer, &[plan("s1")]).await;
            deliver(&consumer, &order.map(|index| events[index].clone())).await;
            let line = format!("harbour/quay stay s1 expected in {unit}, unknown, at risk: false");
            assert!(state(&store).await.contains(&line), "{released} {order:?}");
        }
    }
}

#[tokio::test]
async fn events_rank_by_instant_then_source_then_id() {
    let ascending = [
        ("2027-03-05T13:00:00+02:00", "z"),
        ("2027-03-05T12:00:00Z", "e10"),
        ("2027-03-05T14:00:00+02:00", "e9"),
        ("2027-03-05T12:00:00.0000000000001Z", "c"),
        ("2027-03-05T12:00:00.5Z", "b"),
    ];
    let events = ascending.map(|(time, id)| with(housekeeping(FLOORS, id, 0, "clean"), "time", time));
    assert_eq!(deliver(&consumer(&Store::memory()).await, &events).await, [Applied; 5]);
    for pair in events.windows(2) {
        let reversed = [pair[1].clone(), pair[0].clone()];
        assert_eq!(deliver(&consumer(&Store::memory()).await, &reversed).await, [Applied, Superseded]);
    }

    // At one instant the desk's source sorts before the authority's, and the mirror's after it.
    let store = Store::memory();
    let events = [
        housekeeping(FLOORS, "5", 9, "dirty"),
        housekeeping(DESK, "9", 9, "clean"),
        housekeeping(MIRROR, "1", 9, "clean"),
    ];
    assert_eq!(deliver(&consumer(&store).await, &events).await, [Applied, NonAuthoritative, NonAuthoritative]);
    let conflicts: Vec<_> = state(&store).await.into_iter().filter(|line| line.contains("conflicts")).collect();
    assert_eq!(conflicts, ["harbour/quay unit u1 housekeeping conflicts with urn:test:mirror 1"]);
}

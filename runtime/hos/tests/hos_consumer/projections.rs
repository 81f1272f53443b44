//! The hook for projections, on all three stores.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use hephkit_hos::arrival::ArrivalReadiness;
use hephkit_hos::consumer::Disposition::{Applied, NonAuthoritative, Superseded};
use hephkit_hos::consumer::{Projection, ProjectionError, Step};
use hephkit_hos::state::Kind;
use hephkit_hos::{Consumer, Store};
use serde_json::json;

use crate::fixtures::*;
use crate::homes::Home;

on_every_store!(
    a_failed_projection_commits_nothing,
    a_projection_of_ones_own_keeps_notes_and_raises_situations,
    a_projection_first_sees_a_stored_entity_as_empty,
);

/// Fails or panics at the events of those names, while it is broken.
struct Flaky(Arc<AtomicBool>);

impl Projection for Flaky {
    fn name(&self) -> &str {
        "flaky"
    }

    fn react(&self, step: &mut Step<'_>) -> Result<(), ProjectionError> {
        match step.event().envelope().id.as_str() {
            "fail" if self.0.load(Ordering::Relaxed) => Err("out of order".into()),
            "panic" if self.0.load(Ordering::Relaxed) => panic!("out of order"),
            _ => Ok(()),
        }
    }
}

async fn a_failed_projection_commits_nothing(home: Home) {
    let store = home.open().await;
    let is_broken = Arc::new(AtomicBool::new(true));
    let builder = Consumer::builder(store.clone()).projection(ArrivalReadiness::default());
    let consumer = Arc::new(builder.projection(Flaky(is_broken.clone())).start(manifests()).await.unwrap());
    deliver(&consumer, &[plan("s1"), assignment("0", 2, "s1", "u2")]).await;
    let before = state(&store).await;

    let batch = |last| [assignment("1", 3, "s1", "u1"), window(last, 4)];
    let error = consumer.deliver_all(&batch("fail").each_ref().map(delivery)).await.unwrap_err();
    assert_eq!(error.to_string(), "the projection flaky failed: out of order");
    let task = tokio::spawn({
        let consumer = consumer.clone();
        let batch = batch("panic");
        async move { deliver(&consumer, &batch).await }
    });
    assert!(task.await.unwrap_err().is_panic());
    assert_eq!((state(&store).await, situations(&store).await.len(), log(&store).await.len()), (before, 0, 2));

    is_broken.store(false, Ordering::Relaxed);
    assert_eq!(deliver(&consumer, &batch("fail")).await, [Applied; 2]);
    assert_eq!(situations(&store).await.len(), 1);
}

/// Counts its steps on the property, and reports how many units are known.
struct Census;

impl Projection for Census {
    fn name(&self) -> &str {
        "census"
    }

    fn react(&self, step: &mut Step<'_>) -> Result<(), ProjectionError> {
        let property = step.property();
        let id = &step.property().place().property;
        let steps = property.get(Kind::Property, id).note(self.name())?.unwrap_or(0) + 1;
        step.remember(Kind::Property, id, &steps)?;
        Ok(step.raise(&json!([steps, property.all(Kind::Unit).len(), step.disposition(), step.changes().len()]))?)
    }
}

async fn a_projection_of_ones_own_keeps_notes_and_raises_situations(home: Home) {
    let mut elsewhere = housekeeping(MIRROR, "2", 9, "clean");
    elsewhere["data"]["unit_id"] = "u2".into();
    let first = housekeeping(FLOORS, "1", 9, "dirty");
    let events = [
        first.clone(),
        first,
        elsewhere,
        housekeeping(STRANGER, "3", 9, "clean"),
        housekeeping(FLOORS, "4", 8, "clean"),
    ];
    for event in events {
        let restarted = Consumer::builder(home.open().await).projection(Census).start(manifests()).await.unwrap();
        deliver(&restarted, &[event]).await;
    }
    let expected = [json!([1, 1, Applied, 1]), json!([2, 2, NonAuthoritative, 0]), json!([3, 2, Superseded, 0])];
    assert_eq!(situations(&home.open().await).await, expected);
}

/// Notes whether the stay `s1` has a plan, at each run and outside its step.
struct Leaky(Arc<Mutex<Vec<bool>>>);

impl Projection for Leaky {
    fn name(&self) -> &str {
        "leaky"
    }

    fn react(&self, step: &mut Step<'_>) -> Result<(), ProjectionError> {
        self.0.lock().unwrap().push(step.property().get(Kind::Stay, &"s1".parse()?).plan().is_some());
        Ok(())
    }
}

async fn a_projection_first_sees_a_stored_entity_as_empty(home: Home) {
    deliver(&consumer(&home.open().await).await, &[plan("s1")]).await;
    let runs = Arc::default();
    let builder = Consumer::builder(home.open().await).projection(Leaky(Arc::clone(&runs)));
    deliver(&builder.start(manifests()).await.unwrap(), &[housekeeping(FLOORS, "1", 9, "dirty")]).await;
    assert_eq!(*runs.lock().unwrap(), [false, true]);
}

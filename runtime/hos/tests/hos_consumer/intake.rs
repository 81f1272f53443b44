//! What only a program that embeds an intake can see.

use hephkit_hos::consumer::{Projection, ProjectionError, Step};
use hephkit_hos::intake::{Batch, Bindings, Deferral, Producer, Verdict};
use hephkit_hos::{Consumer, Intake, Store};
use serde_json::json;
use tokio::sync::watch;

use crate::fixtures::{DESK, manifests};

fn cancellation(property: &str) -> Vec<u8> {
    let event = json!({
        "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
        "source": DESK, "id": property, "type": "reservation.cancelled",
        "time": "2026-03-01T09:00:00Z", "hosrecordedat": "2026-03-01T09:00:01Z",
        "hostenant": "harbour", "hosproperty": property, "hospropertytimezone": "Europe/Oslo",
        "hossubjects": "reservation:r1", "data": { "reservation_id": "r1" },
    });
    event.to_string().into_bytes()
}

fn bindings(producer: Producer) -> Bindings {
    Bindings::new(["quay", "hill"].map(|it| (it.parse().unwrap(), "harbour".parse().unwrap()))).with_producer(producer)
}

fn page() -> Batch {
    let mut batch = Batch::from_feed(DESK.parse().unwrap(), "a queue");
    [cancellation("hill"), cancellation("quay"), b"{".to_vec()].iter().for_each(|json| batch.push(json));
    batch.move_cursor("desk", "page 2");
    batch
}

struct PanicsOnTheHill;

impl Projection for PanicsOnTheHill {
    fn name(&self) -> &str {
        "panics"
    }

    fn react(&self, step: &mut Step<'_>) -> Result<(), ProjectionError> {
        assert_ne!(step.property().place().property.as_str(), "hill");
        Ok(())
    }
}

#[tokio::test]
async fn a_projection_that_fails_at_one_property_defers_only_that_and_the_cursor() {
    let desk = Producer::installed(manifests().iter().next().unwrap().clone(), ["harbour".parse().unwrap()]);
    let consumer = Consumer::builder(Store::memory()).projection(PanicsOnTheHill);
    let intake = Intake::start(consumer, bindings(desk)).await.unwrap();
    let answers = intake.submit_all(page()).await;
    assert!(matches!(answers[0].verdict, Verdict::Deferred(Deferral::Failed(_))), "{answers:?}");
    assert!(matches!(answers[1].verdict, Verdict::Stored(_)), "{answers:?}");
    assert_eq!(intake.cursor("desk").await.unwrap(), None);
}

#[tokio::test]
async fn nothing_of_a_feed_is_acknowledged_until_its_manifest_is_in_force() {
    let (publish, manifest) = watch::channel(None);
    let desk = Producer::followed(DESK.parse().unwrap(), manifest, ["harbour".parse().unwrap()]);
    let intake = Intake::start(Consumer::builder(Store::memory()), bindings(desk)).await.unwrap();
    let answers = intake.submit_all(page()).await;
    assert!(answers.iter().all(|it| matches!(it.verdict, Verdict::Deferred(Deferral::NoManifest))), "{answers:?}");
    assert_eq!(intake.cursor("desk").await.unwrap(), None);

    publish.send_replace(manifests().iter().next().cloned());
    while !intake.has_manifest(&DESK.parse().unwrap()) {
        tokio::task::yield_now().await;
    }
    let answers = intake.submit_all(page()).await;
    assert!(matches!([&answers[0].verdict, &answers[2].verdict], [Verdict::Stored(_), Verdict::Refused(_)]));
    assert_eq!(intake.cursor("desk").await.unwrap().as_deref(), Some("page 2"));
    assert_eq!(intake.store().refused(0).await.unwrap()[0].body, b"{");
}

//! Concurrent and abandoned deliveries, on all three stores.

use std::sync::Arc;

use fastrand::Rng;
use hephkit_hos::consumer::Disposition::{self, Applied, Duplicate};
use hephkit_hos::{Consumer, Store};
use serde_json::Value;

use crate::fixtures::*;
use crate::homes::Home;
use crate::{model, random};

on_every_store!(
    racing_events_raise_their_situation_once,
    one_id_raced_into_two_properties_is_taken_once,
    a_dropped_delivery_is_all_or_nothing,
);

/// Neither the assignment nor the window is a risk alone, and they write different entities.
async fn racing_events_raise_their_situation_once(home: Home) {
    let consumers = [Arc::new(consumer(&home.open().await).await), Arc::new(consumer(&home.open().await).await)];
    for round in 0..40 {
        let [stay, unit] = ["s", "u"].map(|prefix| format!("{prefix}{round}"));
        deliver(&consumers[round % 2], &[plan(&stay)]).await;
        let mut window = window(&format!("w{round}"), 3);
        (window["data"]["unit_id"], window["data"]["maintenance_id"]) = (unit.clone().into(), unit.clone().into());
        race(&consumers, [assignment(&format!("a{round}"), 2, &stay, &unit), window]).await;
        assert_eq!(situations(consumers[0].store()).await.len(), round + 1);
    }
}

async fn one_id_raced_into_two_properties_is_taken_once(home: Home) {
    let consumers = [Arc::new(consumer(&home.open().await).await), Arc::new(consumer(&home.open().await).await)];
    for round in 0..20 {
        let event = housekeeping(FLOORS, &format!("{round:02}"), 9, "clean");
        let mut dispositions = race(&consumers, [event.clone(), with(event, "hosproperty", "hill")]).await;
        dispositions.sort();
        assert_eq!(dispositions, [Applied, Duplicate]);
    }
}

async fn race(consumers: &[Arc<Consumer>; 2], events: [Value; 2]) -> Vec<Disposition> {
    let start =
        |(consumer, event): (Arc<Consumer>, Value)| tokio::spawn(async move { deliver(&consumer, &[event]).await });
    let mut dispositions = Vec::new();
    for task in Vec::from_iter(consumers.clone().into_iter().zip(events).map(start)) {
        dispositions.extend(task.await.unwrap());
    }
    dispositions
}

async fn a_dropped_delivery_is_all_or_nothing(home: Home) {
    let store = home.open().await;
    let (consumer, undisturbed) = (consumer(&store).await, consumer(&Store::memory()).await);
    let events = random::events(&mut Rng::with_seed(3), 300);
    for (round, batch) in events.chunks(10).enumerate() {
        // Each round gives the delivery up at a later point.
        let mut attempt = Box::pin(deliver(&consumer, batch));
        let mut polls = 0..round % 15 + 1;
        let poll = |context: &mut std::task::Context<'_>| match polls.next() {
            Some(_) => attempt.as_mut().poll(context).map(drop),
            None => std::task::Poll::Ready(()),
        };
        std::future::poll_fn(poll).await;
        drop(attempt);
        deliver(&consumer, batch).await;
        deliver(&undisturbed, batch).await;
    }
    assert_eq!(state(&store).await, model::state(&events));
    assert_eq!(situations(&store).await, situations(undisturbed.store()).await);
}

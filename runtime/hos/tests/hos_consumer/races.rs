//! Concurrent and abandoned deliveries, on all three stores.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use fastrand::Rng;
use hephkit_hos::consumer::Disposition::{self, Applied, Duplicate};
use hephkit_hos::{Consumer, Manifests, Store};
use serde_json::Value;

use crate::fixtures::*;
use crate::homes::Home;
use crate::{model, random};

on_every_store!(
    racing_events_raise_their_situation_once,
    one_id_raced_into_two_properties_is_taken_once,
    a_dropped_delivery_is_all_or_nothing,
    an_event_under_way_is_judged_by_manifests_that_are_set_meanwhile,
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
    let undisturbed = consumer(&Store::memory()).await;
    let consumer = consumer(&store).await;
    let events = random::events(&mut Rng::with_seed(3), 300);
    for (round, batch) in events.chunks(10).enumerate() {
        // Each round gives the delivery up at a later point.
        let mut attempt = Box::pin(deliver(&consumer, batch));
        advance(attempt.as_mut(), round % 15 + 1).await;
        drop(attempt);
        deliver(&consumer, batch).await;
        deliver(&undisturbed, batch).await;
    }
    assert_eq!(state(&store).await, model::state(&events));
    assert_eq!(situations(&store).await, situations(undisturbed.store()).await);
}

/// Polls `work` that often, and tells whether it is done.
async fn advance(mut work: Pin<&mut impl Future>, polls: usize) -> bool {
    let mut polls = 0..polls;
    std::future::poll_fn(|context| match polls.next() {
        Some(_) => work.as_mut().poll(context).map(|_| true),
        None => Poll::Ready(false),
    })
    .await
}

async fn an_event_under_way_is_judged_by_manifests_that_are_set_meanwhile(home: Home) {
    let consumer = consumer(&home.open().await).await;
    for round in 1..=12 {
        consumer.set_manifests(Manifests::default()).await.unwrap();
        let event = [housekeeping(FLOORS, &round.to_string(), round, "clean")];
        // Each round holds the delivery up at a later point.
        let mut delivery = pin!(deliver(&consumer, &event));
        let is_done = advance(delivery.as_mut(), round as usize).await;
        let resume = async {
            if !is_done {
                tokio::time::sleep(Duration::from_millis(50)).await;
                delivery.await;
            }
        };
        tokio::join!(consumer.set_manifests(manifests()), resume).0.unwrap();
        assert_eq!(state(consumer.store()).await, [format!("harbour/quay unit u1 housekeeping is {FLOORS} {round}")]);
    }
}

#[tokio::test]
async fn a_busy_task_does_not_keep_another_from_its_turn() {
    let home = Home::sqlite();
    let consumer = consumer(&home.open().await).await;
    let busy = async {
        for id in 0..20 {
            deliver(&consumer, &[housekeeping(FLOORS, &id.to_string(), 9, "clean")]).await;
        }
    };
    let other = [plan("s1")];
    tokio::join!(biased; busy, deliver(&consumer, &other));
    assert_eq!(log(consumer.store()).await[1]["id"], "plan-s1");
}

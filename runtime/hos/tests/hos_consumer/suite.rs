//! The rules, the log and retention, on all three stores.

use std::time::Duration;

use fastrand::Rng;
use hephkit_hos::arrival::ArrivalReadiness;
use hephkit_hos::consumer::Disposition::{Applied, Duplicate, Superseded, UndeclaredCapability};
use hephkit_hos::consumer::{Consumer, Delivery, Error};
use hephkit_hos::data::HousekeepingStatus;
use hephkit_hos::state::{Aspect, Kind};
use hephkit_hos::store::{Period, Scope};
use hephkit_hos::{Manifests, Store};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::homes::Home;
use crate::{model, random};

on_every_store!(
    batches_and_restarts_change_nothing,
    identity_is_source_and_id_as_written,
    other_content_under_a_known_id_is_reported_and_ignored,
    tenants_and_properties_are_kept_apart,
    a_stored_time_keeps_every_digit,
    an_undeclared_event_is_applied_when_the_manifests_change,
    an_undeclared_dimension_is_applied_on_redelivery,
    two_authorities_are_refused,
    a_purge_keeps_the_state_and_makes_redelivery_harmless,
    nothing_is_purged_within_retention,
    the_log_replays_by_period_and_scope,
    large_events_replay_16_mib_at_a_time,
    situations_are_read_by_cursor_and_scope,
);

async fn batches_and_restarts_change_nothing(home: Home) {
    let mut rng = Rng::with_seed(1);
    let events = random::events(&mut rng, 700);
    let deliveries = Vec::from_iter(random::redelivered(&mut rng, &events).iter().map(delivery));
    let one_by_one = consumer(&Store::memory()).await;

    // Two consumers take turns, so each keeps finding that the other has made its cache stale.
    let mut consumers = [consumer(&home.open().await).await, consumer(&home.open().await).await];
    let mut rest = deliveries.as_slice();
    while !rest.is_empty() {
        let batch = rest.split_off(..rng.usize(1..20).min(rest.len())).unwrap();
        if rng.u8(..10) == 0 {
            consumers[0] = consumer(&home.open().await).await;
        }
        let receipts = consumers[rng.usize(..2)].deliver_all(batch).await.unwrap();
        for (delivery, receipt) in batch.iter().zip(receipts) {
            assert_eq!(receipt, one_by_one.deliver(delivery).await.unwrap());
        }
    }
    let store = home.open().await;
    assert_eq!(state(&store).await, model::state(&events));
    assert_eq!(situations(&store).await, situations(one_by_one.store()).await);
    assert!(!situations(&store).await.is_empty());
    assert_eq!(log(&store).await, log(one_by_one.store()).await);
}

async fn identity_is_source_and_id_as_written(home: Home) {
    let mut rng = Rng::with_seed(1);
    let long = String::from_iter((0..20_000).map(|_| rng.alphanumeric()));
    let pairs = [
        ("urn:x:a", "bc"),
        ("urn:x:ab", "c"),
        ("urn:x:A", "bc"),
        ("https://example.com", "1"),
        ("https://example.com/", "1"),
        ("urn:x:a", "b\0'; --"),
        ("urn:x:a", &long),
        ("urn:x:a", &long[..19_999]),
        (FLOORS, "\0"),
    ];
    let events = pairs.map(|(source, id)| housekeeping(source, id, 9, "clean"));
    assert!(!deliver(&consumer(&home.open().await).await, &events).await.contains(&Duplicate));
    assert_eq!(deliver(&consumer(&home.open().await).await, &events).await, [Duplicate; 9]);
}

async fn other_content_under_a_known_id_is_reported_and_ignored(home: Home) {
    let store = home.open().await;
    let consumer = consumer(&store).await;
    let first = housekeeping(FLOORS, "1", 9, "dirty");
    let events = [first.clone(), housekeeping(FLOORS, "1", 10, "clean"), with(first.clone(), "hosrecordedat", &at(20))];
    for disposition in [Applied, Duplicate] {
        let receipts = consumer.deliver_all(&events.each_ref().map(delivery)).await.unwrap();
        let receipts = Vec::from_iter(receipts.iter().map(|receipt| (receipt.disposition, receipt.clash)));
        assert_eq!(receipts, [(disposition, false), (Duplicate, true), (Duplicate, false)]);
    }
    assert_eq!(log(&store).await, [first]);
    let unit = "u1".parse().unwrap();
    let status = store
        .read(&quay(), |quay| quay.get(Kind::Unit, &unit).value(Aspect::Housekeeping).map(ToString::to_string))
        .await;
    assert_eq!(status.unwrap().as_deref(), Some("dirty"));
}

async fn tenants_and_properties_are_kept_apart(home: Home) {
    let store = home.open().await;
    let events = [
        housekeeping(FLOORS, "1", 9, "dirty"),
        with(housekeeping(FLOORS, "2", 8, "clean"), "hostenant", "Harbour"),
        with(housekeeping(FLOORS, "3", 7, "clean"), "hosproperty", "hill"),
    ];
    assert_eq!(deliver(&consumer(&store).await, &events).await, [Applied; 3]);
    assert_eq!(
        state(&store).await,
        [
            "Harbour/quay unit u1 housekeeping is urn:test:floors 2",
            "harbour/hill unit u1 housekeeping is urn:test:floors 3",
            "harbour/quay unit u1 housekeeping is urn:test:floors 1",
        ]
    );
}

async fn a_stored_time_keeps_every_digit(home: Home) {
    // The ids run against the times, so a time that was cut short would change the winner.
    for (id, fraction, disposition) in
        [("3", "123456788", Applied), ("2", "123456789", Applied), ("4", "1234567", Superseded)]
    {
        let event = with(housekeeping(FLOORS, id, 0, "clean"), "time", &format!("2027-03-05T12:00:00.{fraction}Z"));
        assert_eq!(deliver(&consumer(&home.open().await).await, &[event]).await, [disposition]);
    }
    let store = home.open().await;
    let unit = "u1".parse().unwrap();
    let time =
        store.read(&quay(), |quay| Some(quay.get(Kind::Unit, &unit).facts().first()?.event().time.to_string())).await;
    assert_eq!(time.unwrap().as_deref(), Some("2027-03-05T12:00:00.123456789Z"));
}

async fn an_undeclared_event_is_applied_when_the_manifests_change(home: Home) {
    let mut events = vec![plan("s1"), assignment("a", 2, "s1", "u1"), window("w", 3)];
    events.extend((0..1200).map(|number| housekeeping(STRANGER, &number.to_string(), 9, "clean")));
    events.reverse();
    let store = home.open().await;
    let consumer = consumer_under(&store, Manifests::default()).await;
    assert_eq!(deliver(&consumer, &events).await, [UndeclaredCapability; 1203]);
    assert_eq!(deliver(&consumer, &events).await, [Duplicate; 1203]);
    assert_eq!(state(&store).await, [""; 0]);

    assert_eq!(consumer.set_manifests(manifests()).await.unwrap(), 3);
    assert_eq!(state(&store).await, model::state(&events));
    assert_eq!(situations(&store).await.len(), 1);
    assert_eq!(consumer.set_manifests(manifests()).await.unwrap(), 0);
    assert_eq!(deliver(&consumer, &events).await, [Duplicate; 1203]);
}

async fn an_undeclared_dimension_is_applied_on_redelivery(home: Home) {
    let under = |dimensions| Manifests::from_iter([manifest(DESK, vec![statuses(dimensions, true, true)])]);
    let store = home.open().await;
    let before = consumer_under(&store, under(&["occupancy"])).await;
    let after = consumer_under(&home.open().await, under(&["occupancy", "commercial"])).await;
    let statuses = json!({ "occupancy": "vacant", "commercial": "sellable" });
    let data = json!({ "unit_id": "u1", "statuses": statuses, "authority_source": DESK, "reason": "recovery" });
    let snapshot = event(DESK, "1", &at(9), "unit.status_changed", data);

    assert_eq!(deliver(&before, &[snapshot.clone(), snapshot.clone()]).await, [Applied, Duplicate]);
    assert_eq!(state(&store).await.len(), 1);
    let forged = with(snapshot.clone(), "time", &at(10));
    assert_eq!(deliver(&after, &[forged, snapshot.clone(), snapshot.clone()]).await, [Duplicate, Applied, Duplicate]);
    assert_eq!(state(&store).await.len(), 2);
    assert_eq!(deliver(&after, &[snapshot]).await, [Duplicate]);
}

async fn two_authorities_are_refused(home: Home) {
    let rival = manifest(STRANGER, vec![json!({ "type": "unit.status_changed", "authoritative": true })]);
    let clashing: Manifests = manifests().iter().cloned().chain([rival]).collect();
    let refusal = Consumer::builder(home.open().await).start(clashing.clone()).await.unwrap_err();
    assert!(refusal.to_string().contains("urn:test:floors and urn:test:stranger"), "{refusal}");

    let consumer = consumer(&home.open().await).await;
    assert!(matches!(consumer.set_manifests(clashing).await, Err(Error::TwoAuthorities(_))));
    let events = [housekeeping(STRANGER, "1", 9, "clean"), housekeeping(FLOORS, "1", 9, "clean")];
    assert_eq!(deliver(&consumer, &events).await, [UndeclaredCapability, Applied]);
}

async fn a_purge_keeps_the_state_and_makes_redelivery_harmless(home: Home) {
    let mut rng = Rng::with_seed(2);
    let events = random::events(&mut rng, 2300);
    let later = random::events(&mut rng, 200);
    let later =
        Vec::from_iter(later.into_iter().map(|event| with(event.clone(), "id", &format!("later-{}", event["id"]))));
    let store = home.open().await;
    let consumer = consumer(&store).await;
    deliver(&consumer, &events).await;
    let expected = model::state(&events);
    let raised = situations(&store).await.len() as u64;

    home.open().await.set_retention(Duration::ZERO).await.unwrap();
    let purged = store.purge().await.unwrap();
    let kept = log(&store).await;
    assert_eq!((purged.events + purged.kept, purged.kept, purged.situations), (2300, kept.len() as u64, raised));
    assert!(kept.len() < 500, "{} kept", kept.len());
    assert_eq!(state(&store).await, expected);

    // What is left rebuilds the state, down to the releases and observations that only later events bring to light.
    let rebuilt = Store::memory();
    deliver(&self::consumer(&rebuilt).await, &kept).await;
    assert_eq!(state(&rebuilt).await, expected);
    deliver(&self::consumer(&rebuilt).await, &later).await;
    assert_eq!(state(&rebuilt).await, model::state(&[events.clone(), later].concat()));

    let dispositions = deliver(&consumer, &events).await;
    assert_eq!(dispositions.iter().filter(|&&disposition| disposition == Duplicate).count(), kept.len());
    assert_eq!((state(&store).await, situations(&store).await.len()), (expected, 0));
}

async fn nothing_is_purged_within_retention(home: Home) {
    let store = home.open().await;
    // Retention counts from receipt, however long ago the events occurred.
    let ancient = |id| with(housekeeping(FLOORS, id, 9, "clean"), "time", "1999-01-01T00:00:00Z");
    deliver(&consumer(&store).await, &[ancient("1"), ancient("2")]).await;
    assert_eq!(store.retention().await.unwrap(), Duration::from_hours(30 * 24));
    assert_eq!(store.purge().await.unwrap(), Default::default());
    store.set_retention(Duration::MAX).await.unwrap();
    assert_eq!(store.purge().await.unwrap(), Default::default());

    let strict = ArrivalReadiness { ready_housekeeping_statuses: vec![HousekeepingStatus::Inspected] };
    strict.save(&store).await.unwrap();
    assert_eq!(ArrivalReadiness::load(&home.open().await).await.unwrap(), strict);
}

async fn the_log_replays_by_period_and_scope(home: Home) {
    let store = home.open().await;
    let consumer = consumer(&store).await;
    let times = ["10:00:00.5Z", "10:00:00.4999Z", "12:30:00+02:00", "11:00:00Z", "10:59:59.9Z"];
    let mut events =
        times.map(|time| with(housekeeping(STRANGER, time, 0, "clean"), "time", &format!("2027-03-05T{time}")));
    events[2] = with(events[2].clone(), "hostenant", "harbour2");
    events[4] = with(events[4].clone(), "hosproperty", "Quay");
    for event in &events {
        let indented = serde_json::to_string_pretty(event).unwrap().replace('\n', "\r\n");
        consumer.deliver(&Delivery::from_json(indented.as_bytes()).unwrap()).await.unwrap();
    }
    let some = |indices: &[usize]| Vec::<Value>::from_iter(indices.iter().map(|&index| events[index].clone()));
    assert_eq!(log(&store).await, events);
    let period = Period { from: "2027-03-05T10:00:00.5Z".parse().ok(), until: at(11).parse().ok() };
    assert_eq!(export(&store, Scope::default(), period).await, some(&[0, 2, 4]));
    let tenant = "harbour".parse().ok();
    let property = "quay".parse().ok();
    assert_eq!(export(&store, Scope { tenant, property: None }, Period::default()).await, some(&[0, 1, 3, 4]));
    assert_eq!(export(&store, Scope { tenant: None, property }, Period::default()).await, some(&[0, 1, 2, 3]));
}

async fn situations_are_read_by_cursor_and_scope(home: Home) {
    let store = home.open().await;
    for tenant in ["harbour", "rival"] {
        let events = [plan("s1"), assignment("a", 2, "s1", "u1"), window("w", 3), assignment("b", 4, "s1", "u2")];
        let own =
            |event: Value| with(with(event.clone(), "id", &format!("{tenant}{}", event["id"])), "hostenant", tenant);
        deliver(&consumer(&store).await, &events.map(own)).await;
    }
    let ids = Vec::from_iter(situations(&store).await.iter().map(|situation| situation["id"].clone()));
    let expected = [
        "harbour/quay/s1.at_risk.1",
        "harbour/quay/s1.resolved.2",
        "rival/quay/s1.at_risk.1",
        "rival/quay/s1.resolved.2",
    ];
    assert_eq!(ids, expected);
    let cursors = async |tenant: &str, after| {
        let raised = store.situations(&Scope { tenant: tenant.parse().ok(), property: None }, after).await.unwrap();
        Vec::from_iter(raised.iter().map(|raised| raised.cursor))
    };
    assert_eq!((cursors("harbour", 1).await, cursors("rival", 1).await), (vec![2], vec![3, 4]));
    assert!(cursors("rival", u64::MAX).await.is_empty());
}

async fn large_events_replay_16_mib_at_a_time(home: Home) {
    let store = home.open().await;
    let sized = |index: usize| {
        let mut event = housekeeping(FLOORS, &index.to_string(), 9, "clean");
        event["data"]["extensions"] = json!({ "com.example": { "note": "x".repeat(index % 2 * 1_000_000) } });
        event
    };
    let events = Vec::from_iter((0..36).map(sized));
    deliver(&consumer(&store).await, &events).await;
    let first = store.export(Scope::default(), Period::default()).next_lines().await.unwrap().unwrap();
    assert_eq!(first.len() >> 20, 15);
    assert!(log(&store).await == events);

    store.set_retention(Duration::ZERO).await.unwrap();
    let purged = store.purge().await.unwrap();
    assert_eq!((purged.events, purged.kept), (35, 1));
}

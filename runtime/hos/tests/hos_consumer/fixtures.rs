//! Events and manifests in few words, and a store's state as text.

use hephkit_hos::arrival::{ArrivalReadiness, SituationState};
use hephkit_hos::consumer::{Consumer, Delivery, Disposition};
use hephkit_hos::data::EventType;
use hephkit_hos::state::{Kind, Place, Property};
use hephkit_hos::store::{Period, Scope};
use hephkit_hos::{Manifest, Manifests, Store, TrustedManifest};
use serde_json::{Value, json};

/// The authority for everything but housekeeping status, which it observes.
pub const DESK: &str = "urn:test:desk";
/// The authority for housekeeping status, with no word on maintenance status; otherwise an observer.
pub const FLOORS: &str = "urn:test:floors";
/// An observer of everything, but without snapshots.
pub const MIRROR: &str = "urn:test:mirror";
pub const STRANGER: &str = "urn:test:stranger";

pub fn manifest(producer: &str, events: Vec<Value>) -> TrustedManifest {
    let manifest = json!({
        "hosmanifestversion": "0.1", "producer": producer, "name": "Test", "organization": { "name": "Test" },
        "system_role": "other", "property_ids": ["quay", "hill"], "events": events,
        "delivery": { "mechanisms": ["file"], "guarantee": "at-least-once", "ordering": "none" },
        "replay": { "supported": false }, "retention": { "event_days": 30 }, "limitations": [],
    });
    TrustedManifest::install(Manifest::from_json(manifest.to_string().as_bytes()).unwrap())
}

pub fn statuses(dimensions: &[&str], authoritative: bool, snapshot: bool) -> Value {
    json!({ "type": "unit.status_changed", "dimensions": dimensions, "authoritative": authoritative, "snapshot": snapshot })
}

pub fn manifests() -> Manifests {
    let producer = |source, authoritative: bool, statuses: Vec<Value>| {
        let others = EventType::ALL.iter().filter(|&&kind| kind != EventType::UnitStatusChanged);
        manifest(
            source,
            others.map(|kind| json!({ "type": kind, "authoritative": authoritative })).chain(statuses).collect(),
        )
    };
    let desk = vec![
        statuses(&["occupancy", "maintenance", "commercial"], true, true),
        statuses(&["housekeeping"], false, true),
    ];
    let floors = vec![statuses(&["housekeeping"], true, true), statuses(&["occupancy", "commercial"], false, true)];
    let mirror = vec![statuses(&["occupancy", "housekeeping", "maintenance", "commercial"], false, false)];
    [producer(DESK, true, desk), producer(FLOORS, false, floors), producer(MIRROR, false, mirror)].into_iter().collect()
}

pub async fn consumer(store: &Store) -> Consumer {
    consumer_under(store, manifests()).await
}

pub async fn consumer_under(store: &Store, manifests: Manifests) -> Consumer {
    Consumer::builder(store.clone()).projection(ArrivalReadiness::default()).start(manifests).await.unwrap()
}

pub fn at(hour: u32) -> String {
    format!("2027-03-05T{hour:02}:00:00Z")
}

pub fn event(source: &str, id: &str, time: &str, kind: &str, data: Value) -> Value {
    let mut event = json!({
        "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
        "source": source, "id": id, "type": kind, "time": time, "hosrecordedat": time,
        "hostenant": "harbour", "hosproperty": "quay", "hospropertytimezone": "Europe/Oslo",
        "hossubjects": "property:quay", "data": data,
    });
    if kind == "unit.status_changed" && event["data"].get("statuses").is_some() {
        (event["hosdatamode"], event["hossensitivity"]) = ("snapshot".into(), "internal".into());
    }
    event
}

pub fn with(mut event: Value, name: &str, value: &str) -> Value {
    event[name] = value.into();
    event
}

pub fn housekeeping(source: &str, id: &str, hour: u32, status: &str) -> Value {
    let data = json!({ "unit_id": "u1", "dimension": "housekeeping", "current": status, "authority_source": FLOORS });
    event(source, id, &at(hour), "unit.status_changed", data)
}

/// A plan for `stay` to arrive at 14:00.
pub fn plan(stay: &str) -> Value {
    let data = json!({ "stay_id": stay, "reservation_id": "r1", "planned_arrival_at": at(14), "planned_departure_at": at(23) });
    event(DESK, &format!("plan-{stay}"), &at(1), "stay.expected", data)
}

pub fn assignment(id: &str, hour: u32, stay: &str, unit: &str) -> Value {
    event(
        DESK,
        id,
        &at(hour),
        "stay.unit_assigned",
        json!({ "stay_id": stay, "unit_id": unit, "previous_unit_id": null }),
    )
}

/// A window on `u1` that covers 14:00.
pub fn window(id: &str, hour: u32) -> Value {
    let data = json!({
        "maintenance_id": "m1", "unit_id": "u1", "starts_at": at(9), "ends_at": at(18),
        "statuses": { "maintenance": "out_of_service" },
    });
    event(DESK, id, &at(hour), "unit.maintenance_scheduled", data)
}

pub fn delivery(event: &Value) -> Delivery {
    Delivery::from_json(event.to_string().as_bytes()).unwrap_or_else(|invalid| panic!("{invalid}: {event}"))
}

pub async fn deliver(consumer: &Consumer, events: &[Value]) -> Vec<Disposition> {
    let receipts = consumer.deliver_all(&Vec::from_iter(events.iter().map(delivery))).await.unwrap();
    receipts.iter().map(|receipt| receipt.disposition).collect()
}

pub fn quay() -> Place {
    Place { tenant: "harbour".parse().unwrap(), property: "quay".parse().unwrap() }
}

/// All that must not depend on the order of delivery, as sorted lines that name the event behind each value.
pub async fn state(store: &Store) -> Vec<String> {
    let mut lines = Vec::new();
    for place in store.places(&Scope::default()).await.unwrap() {
        lines.extend(store.read(&place, describe).await.unwrap().iter().map(|line| format!("{place} {line}")));
    }
    lines.sort();
    lines
}

fn describe(property: &Property) -> Vec<String> {
    let mut lines = Vec::new();
    for kind in Kind::ALL {
        for (id, entity) in property.all(kind) {
            let facts = entity.facts().into_iter().map(|fact| ("is", fact));
            let conflicts = entity.conflicts().map(|conflict| ("conflicts with", conflict.observed));
            lines.extend(facts.chain(conflicts).map(|(verb, fact)| {
                format!("{kind} {id} {} {verb} {} {}", fact.aspect(), fact.event().source, fact.event().id)
            }));
        }
    }
    lines.extend(ArrivalReadiness::default().arrivals(property).into_iter().map(|(id, stay)| {
        let unit = stay.unit_id.as_deref();
        let at_risk = stay.situation == SituationState::AtRisk;
        format!("stay {id} {} in {unit:?}, {}, at risk: {at_risk}", stay.stay_status, stay.readiness)
    }));
    lines
}

pub async fn export(store: &Store, scope: Scope, period: Period) -> Vec<Value> {
    let mut export = store.export(scope, period);
    let mut text = Vec::new();
    while let Some(lines) = export.next_lines().await.unwrap() {
        text.extend(lines);
    }
    String::from_utf8(text).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub async fn log(store: &Store) -> Vec<Value> {
    export(store, Scope::default(), Period::default()).await
}

pub async fn situations(store: &Store) -> Vec<Value> {
    let raised = store.situations(&Scope::default(), 0).await.unwrap();
    raised.iter().map(|raised| serde_json::from_str(&raised.json).unwrap()).collect()
}

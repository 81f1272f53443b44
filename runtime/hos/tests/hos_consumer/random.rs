//! Seeded streams of all fifteen types, over so few entities and moments that events keep meeting.

use fastrand::Rng;
use hephkit_hos::data::EventType;
use serde_json::{Map, Value, json};

use crate::fixtures::{DESK, FLOORS, MIRROR, STRANGER, at, event, with};

const DIMENSIONS: [(&str, &[&str]); 4] = [
    ("housekeeping", &["dirty", "clean", "inspected", "unknown"]),
    ("occupancy", &["vacant", "occupied"]),
    ("maintenance", &["operational", "out_of_service"]),
    ("commercial", &["sellable", "not_sellable"]),
];

pub fn events(rng: &mut Rng, count: usize) -> Vec<Value> {
    (0..count).map(|number| random_event(rng, number)).collect()
}

/// The same events in another order, some of them more than once.
pub fn redelivered(rng: &mut Rng, events: &[Value]) -> Vec<Value> {
    let mut stream = events.to_vec();
    stream
        .extend(events.iter().filter(|_| rng.u8(..4) == 0).map(|event| with(event.clone(), "hosrecordedat", &at(23))));
    rng.shuffle(&mut stream);
    stream
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn random_event(rng: &mut Rng, number: usize) -> Value {
    let often = ["stay.expected", "stay.unit_assigned", "unit.status_changed"];
    let kind = if rng.u8(..3) == 0 { pick(rng, &often) } else { pick(rng, EventType::ALL).as_str() };
    let usual = if kind == "unit.status_changed" { FLOORS } else { DESK };
    let source = pick(rng, &[usual, usual, usual, usual, DESK, FLOORS, MIRROR, STRANGER]);
    let hour = rng.u32(2..8);
    let fraction = pick(rng, &["", "", ".000000001", ".5"]);
    let time = match rng.bool() {
        true => format!("2027-03-05T{hour:02}:00:00{fraction}Z"),
        false => format!("2027-03-05T{:02}:00:00{fraction}+02:00", hour + 2),
    };
    let event = event(source, &format!("e{number}"), &time, kind, data(rng, kind));
    match rng.u8(..12) {
        0 => with(event, "hostenant", "rival"),
        1 => with(event, "hosproperty", "hill"),
        _ => event,
    }
}

fn data(rng: &mut Rng, kind: &str) -> Value {
    let [reservation, stay, unit, window, task, guest] = [("r", 3), ("s", 4), ("u", 2), ("m", 2), ("t", 2), ("g", 2)]
        .map(|(prefix, count)| format!("{prefix}{}", rng.u8(..count)));
    let [early, late] = [at(pick(rng, &[10, 12, 14])), at(pick(rng, &[11, 14, 16]))];
    let day = pick(rng, &["2027-03-05", "2027-03-06"]);
    match kind {
        "reservation.created" => json!({
            "reservation_id": reservation, "status": pick(rng, &["tentative", "confirmed"]), "guest_id": guest,
            "planned_arrival_date": day, "planned_departure_date": "2027-03-09",
        }),
        "reservation.updated" => {
            let refs = json!([{ "source_system": DESK, "id_type": "confirmation_number", "source_id": task }]);
            let (name, value) = match rng.u8(..5) {
                0 => ("planned_departure_date", day.into()),
                1 => ("external_refs", refs),
                _ => ("status", pick(rng, &["confirmed", "confirmed", "no_show"]).into()),
            };
            json!({ "reservation_id": reservation, "changed_fields": [name], name: value })
        }
        "reservation.cancelled" => json!({ "reservation_id": reservation }),
        "stay.expected" => {
            json!({ "stay_id": stay, "reservation_id": reservation, "planned_arrival_at": early, "planned_departure_at": late })
        }
        "stay.unit_assigned" => json!({ "stay_id": stay, "unit_id": unit, "previous_unit_id": null }),
        "stay.unit_unassigned" | "stay.checked_in" | "stay.checked_out" => json!({ "stay_id": stay, "unit_id": unit }),
        "stay.check_in_reverted" => json!({ "stay_id": stay }),
        "unit.status_changed" if rng.u8(..3) == 0 => {
            let reported = DIMENSIONS[..rng.usize(1..=4)].iter();
            let statuses: Map<_, _> =
                reported.map(|(name, values)| (name.to_string(), pick(rng, values).into())).collect();
            json!({ "unit_id": unit, "statuses": statuses, "authority_source": DESK, "reason": "recovery" })
        }
        "unit.status_changed" => {
            let (dimension, values) = DIMENSIONS[pick(rng, &[0, 0, 0, 1, 2, 3])];
            json!({ "unit_id": unit, "dimension": dimension, "current": pick(rng, values), "authority_source": DESK })
        }
        "unit.maintenance_scheduled" => json!({
            "maintenance_id": window, "unit_id": unit, "starts_at": early, "ends_at": late,
            "statuses": { "commercial": "not_sellable" },
        }),
        "unit.maintenance_cancelled" => json!({ "maintenance_id": window, "unit_id": unit }),
        "housekeeping.task.created" | "housekeeping.task.completed" => {
            let mut data = json!({ "task_id": task, "task_type": "cleaning", "stay_id": stay });
            if rng.bool() {
                data["unit_id"] = unit.into();
            }
            if kind.ends_with("created") {
                data["priority"] = "normal".into();
            }
            data
        }
        "guest.message.received" => {
            let signals = [at(9), late].map(|time| json!({ "kind": "early_arrival", "expected_arrival_at": time }));
            json!({
                "message_id": "x", "channel": "sms", "sensitivity": "internal", "stay_id": stay,
                "signals": signals[..rng.usize(..=2)],
            })
        }
        _ => panic!("no generator for {kind}"),
    }
}

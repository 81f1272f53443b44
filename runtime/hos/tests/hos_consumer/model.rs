//! A naive consumer that shares no code with ours: it sorts the events, then lets each overwrite what came before.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::fixtures::{DESK, FLOORS, MIRROR};

const AUTHORITY: &str = "";

/// The lines that [`crate::fixtures::state`] must give after these events.
pub fn state(events: &[Value]) -> Vec<String> {
    let mut events: Vec<_> = events.iter().collect();
    events.sort_by_key(|event| (instant(&event["time"]), text(&event["source"]), text(&event["id"])));
    let mut properties = BTreeMap::<_, Property>::new();
    for (position, event) in events.into_iter().enumerate() {
        let place = format!("{}/{}", text(&event["hostenant"]), text(&event["hosproperty"]));
        properties.entry(place).or_default().take(position, event);
    }
    let lines =
        |(place, property): (String, Property)| property.lines().into_iter().map(move |line| format!("{place} {line}"));
    let mut lines: Vec<_> = properties.into_iter().flat_map(lines).collect();
    lines.sort();
    lines
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn instant(value: &Value) -> Timestamp {
    text(value).parse().unwrap()
}

#[derive(Clone)]
struct Said {
    value: Value,
    position: usize,
    by: String,
}

/// An entity such as `stay s1`, an aspect, and the observer or [`AUTHORITY`].
type Register = (String, String, String);

#[derive(Default)]
struct Property {
    registers: BTreeMap<Register, Said>,
    /// Observers' releases by stay, unit and source, until that source assigns the unit again.
    releases: BTreeMap<(String, String, String), Said>,
}

fn voice(event: &Value, aspect: &str) -> Option<String> {
    let source = text(&event["source"]);
    match (source.as_str(), aspect) {
        (DESK, "housekeeping") => Some(source),
        (DESK, _) | (FLOORS, "housekeeping") => Some(AUTHORITY.into()),
        (FLOORS, "maintenance") => None,
        (MIRROR, _) if event["hosdatamode"] == "snapshot" => None,
        (FLOORS | MIRROR, _) => Some(source),
        _ => None,
    }
}

/// The kind of entity, the aspect and the value of each thing that the event says.
fn statements(event: &Value) -> Vec<(&str, &str, Value)> {
    let kind = event["type"].as_str().unwrap();
    let data = &event["data"];
    let task = json!([kind, data["task_id"]]);
    match kind {
        "reservation.created" | "reservation.updated" => {
            let aspects = ["status", "arrival_date", "departure_date", "guest", "external_refs"];
            let members = ["status", "planned_arrival_date", "planned_departure_date", "guest_id", "external_refs"];
            let given = |(aspect, member)| Some(("reservation", aspect, data.get(member)?.clone()));
            aspects.into_iter().zip(members).filter_map(given).collect()
        }
        "reservation.cancelled" => vec![("reservation", "status", "cancelled".into())],
        "stay.expected" => vec![("stay", "plan", data.clone())],
        "stay.unit_assigned" => vec![("stay", "assignment", data["unit_id"].clone())],
        "stay.unit_unassigned" => vec![("stay", "assignment", Value::Null)],
        "unit.status_changed" => match data["statuses"].as_object() {
            Some(statuses) => statuses.iter().map(|(name, value)| ("unit", name.as_str(), value.clone())).collect(),
            None => vec![("unit", data["dimension"].as_str().unwrap(), data["current"].clone())],
        },
        "unit.maintenance_scheduled" => vec![("window", "schedule", data.clone())],
        "unit.maintenance_cancelled" => vec![("window", "schedule", Value::Null)],
        "guest.message.received" => {
            let last = data["signals"].as_array().unwrap().last();
            last.map(|signal| ("stay", "signal", signal["expected_arrival_at"].clone())).into_iter().collect()
        }
        _ if kind.starts_with("stay.") => vec![("stay", "presence", json!([kind, data["unit_id"]]))],
        _ => vec![(if data["unit_id"].is_string() { "unit" } else { "stay" }, "task", task)],
    }
}

impl Property {
    fn take(&mut self, position: usize, event: &Value) {
        for (kind, aspect, value) in statements(event) {
            let Some(voice) = voice(event, aspect) else { continue };
            let member = if kind == "window" { "maintenance_id".into() } else { format!("{kind}_id") };
            let entity = format!("{kind} {}", text(&event["data"][member]));
            let said = Said { value, position, by: format!("{} {}", text(&event["source"]), text(&event["id"])) };
            let register = (entity.clone(), aspect.to_owned(), voice.clone());
            if aspect == "assignment" {
                let unit = &event["data"]["unit_id"];
                let release = (entity, text(unit), voice.clone());
                if !said.value.is_null() {
                    self.releases.remove(&release);
                } else {
                    if voice != AUTHORITY {
                        self.releases.insert(release, said.clone());
                    }
                    if self.registers.get(&register).is_some_and(|held| !held.value.is_null() && held.value != *unit) {
                        continue;
                    }
                }
            }
            self.registers.insert(register, said);
        }
    }

    fn said(&self, entity: &str, aspect: &str) -> Option<&Said> {
        self.registers.get(&(entity.into(), aspect.into(), AUTHORITY.into()))
    }

    fn value(&self, entity: &str, aspect: &str) -> &Value {
        self.said(entity, aspect).map_or(&Value::Null, |said| &said.value)
    }

    fn entities(&self, kind: &str) -> BTreeSet<&str> {
        self.registers.keys().map(|(entity, ..)| entity.as_str()).filter(|entity| entity.starts_with(kind)).collect()
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for ((entity, aspect, voice), said) in &self.registers {
            let is_release = aspect == "assignment" && said.value.is_null();
            let differs = |held: &Said| held.value != said.value && held.position < said.position;
            if voice == AUTHORITY {
                lines.push(format!("{entity} {aspect} is {}", said.by));
            } else if !is_release && self.said(entity, aspect).is_some_and(differs) {
                lines.push(format!("{entity} {aspect} conflicts with {}", said.by));
            }
        }
        for ((stay, unit, _), said) in &self.releases {
            if self.said(stay, "assignment").is_some_and(|held| held.value == *unit && held.position < said.position) {
                lines.push(format!("{stay} assignment conflicts with {}", said.by));
            }
        }
        lines.extend(self.entities("stay").into_iter().filter_map(|stay| self.arrival(stay)));
        lines
    }

    fn arrival(&self, stay: &str) -> Option<String> {
        let plan = &self.said(stay, "plan")?.value;
        let reservation = self.value(&format!("reservation {}", text(&plan["reservation_id"])), "status");
        let status = match self.value(stay, "presence")[0].as_str() {
            _ if reservation == "cancelled" || reservation == "no_show" => "cancelled",
            Some("stay.checked_in") => "in_house",
            Some("stay.checked_out") => "departed",
            _ => "expected",
        };
        let planned = instant(&plan["planned_arrival_at"]);
        let arrival = self.said(stay, "signal").map_or(planned, |signal| instant(&signal.value));
        let unit = self.value(stay, "assignment").as_str();

        let window = self.entities("window").into_iter().map(|window| self.value(window, "schedule")).any(|window| {
            unit.is_some_and(|unit| window["unit_id"] == unit)
                && (instant(&window["starts_at"])..instant(&window["ends_at"])).contains(&arrival)
        });
        let occupant = self.entities("stay").into_iter().find(|other| {
            let presence = self.value(other, "presence");
            let holds = self.said(other, "assignment").map_or(&presence[1], |said| &said.value);
            status == "expected" && presence[0] == "stay.checked_in" && unit.is_some_and(|unit| holds == unit)
        });
        let occupant_plan = occupant.and_then(|occupant| self.said(occupant, "plan"));
        let overlap = occupant_plan.is_some_and(|plan| instant(&plan.value["planned_departure_at"]) >= arrival);

        let readiness = match unit.and_then(|unit| self.value(&format!("unit {unit}"), "housekeeping").as_str()) {
            _ if window || occupant.is_some() => "not_ready",
            None | Some("unknown") => "unknown",
            Some("clean" | "inspected") => "ready",
            Some(_) => "not_ready",
        };
        let at_risk = status == "expected" && (window || overlap || (arrival < planned && readiness != "ready"));
        Some(format!("{stay} {status} in {unit:?}, {readiness}, at risk: {at_risk}"))
    }
}

//! Writes an assessment up for people: where a stay stands, and why its unit is not ready.

use hephkit::Closed;

use super::assessment::Assessment;
use super::windows::WindowFinder;
use super::{ArrivalReadiness, Readiness, StayStatus};
use crate::data::{Id, Timestamp, UnitStatus};
use crate::state::{Aspect, FactReport, Kind, Property, Value};

/// Where a stay stands.
#[derive(Clone, Debug, PartialEq, Closed)]
#[closed(schema_name = "Stay")]
#[non_exhaustive]
pub struct StayReport {
    /// The stay.
    pub stay_id: Id,
    /// Its reservation.
    pub reservation_id: Id,
    /// Its unit, if it has one.
    #[closed(nullable, required)]
    pub unit_id: Option<Id>,
    /// Whether the guest is awaited, here, gone or not coming.
    pub status: StayStatus,
    /// When the plan has the guest arrive.
    pub planned_arrival_at: Timestamp,
    /// When the guest has said, or else when the plan does.
    pub expected_arrival_at: Timestamp,
    /// When the plan has the guest leave.
    pub planned_departure_at: Timestamp,
    /// Whether the unit can take the guest.
    pub readiness: Readiness,
    /// Whether an awaited guest is heading for a unit that will not be ready.
    pub at_risk: bool,
    /// Why the unit is not ready, the gravest first. It is empty if the unit is ready.
    pub reasons: Vec<Reason>,
}

/// One thing that keeps a unit from being ready.
#[derive(Clone, Debug, PartialEq, Closed)]
#[non_exhaustive]
pub struct Reason {
    /// What sort of thing.
    pub kind: ReasonKind,
    /// The same in a sentence, with times in the property's zone. Its wording may change.
    pub message: String,
    /// The facts that it rests on, each with its event.
    pub evidence: Vec<FactReport>,
}

/// What sort of thing keeps a unit from being ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// A maintenance window covers the arrival.
    Maintenance,
    /// Another guest is in the unit.
    Occupied,
    /// The guest is coming before the planned time.
    EarlyArrival,
    /// The unit's housekeeping status is not a ready one.
    Housekeeping,
    /// Housekeeping has said nothing of the unit, or that it does not know.
    HousekeepingUnknown,
    /// The stay has no unit.
    NoUnit,
}

impl ArrivalReadiness {
    /// A report on each of these stays that has a plan.
    pub fn reports(&self, property: &Property, stays: &[&Id]) -> Vec<StayReport> {
        let mut windows = WindowFinder::default();
        let assessments = stays.iter().filter_map(|stay| Assessment::of(self, property, stay, &mut windows));
        assessments.map(|now| self.report(&now)).collect()
    }

    fn report(&self, now: &Assessment<'_>) -> StayReport {
        let reasons = match now.readiness {
            Readiness::Ready => Vec::new(),
            _ => [maintenance(now), occupied(now), early(now), self.unprepared(now)].into_iter().flatten().collect(),
        };
        StayReport {
            stay_id: now.stay_id.clone(),
            reservation_id: now.plan.reservation_id.clone(),
            unit_id: now.unit_id.cloned(),
            status: now.status,
            planned_arrival_at: now.plan.arrival.clone(),
            expected_arrival_at: now.signalled.unwrap_or(&now.plan.arrival).clone(),
            planned_departure_at: now.plan.departure.clone(),
            readiness: now.readiness,
            at_risk: now.is_at_risk(),
            reasons,
        }
    }

    fn unprepared(&self, now: &Assessment<'_>) -> Option<Reason> {
        let Some((id, unit)) = now.unit_id.zip(now.unit) else {
            let evidence = facts(now, Kind::Stay, now.stay_id, [Aspect::Plan, Aspect::Assignment]);
            return Some(Reason { kind: ReasonKind::NoUnit, message: "No room is assigned yet.".into(), evidence });
        };
        let (kind, mut message) = match unit.value(Aspect::Housekeeping).and_then(Value::unit_status) {
            None | Some(UnitStatus::Unknown) => {
                (ReasonKind::HousekeepingUnknown, format!("Housekeeping has not said whether room {id} is clean."))
            }
            Some(status) if self.is_ready(status) => return None,
            Some(UnitStatus::Dirty) => (ReasonKind::Housekeeping, format!("Room {id} has not been cleaned yet.")),
            Some(UnitStatus::Clean) => (ReasonKind::Housekeeping, format!("Room {id} is clean, but not inspected.")),
            Some(status) => {
                (ReasonKind::Housekeeping, format!("Room {id} is {status}, which does not count as ready."))
            }
        };
        let mut evidence = facts(now, Kind::Stay, now.stay_id, [Aspect::Assignment]);
        evidence.extend(facts(now, Kind::Unit, id, [Aspect::Housekeeping]));
        let mut conflicts = unit.conflicts().map(|conflict| conflict.observed);
        if let Some(observed) = conflicts.find(|fact| fact.aspect() == Aspect::Housekeeping) {
            message += &format!(" Another system says that it is {}.", observed.value());
            evidence.push(FactReport::of(Kind::Unit, id, observed));
        }
        Some(Reason { kind, message, evidence })
    }
}

fn maintenance(now: &Assessment<'_>) -> Option<Reason> {
    let (id, window, fact) = now.window?;
    let message = format!("Room {} is closed for maintenance until {}.", window.unit_id, clock(now, &window.ends_at));
    let mut evidence = facts(now, Kind::Stay, now.stay_id, [Aspect::Assignment]);
    evidence.push(FactReport::of(Kind::Window, id, fact));
    Some(Reason { kind: ReasonKind::Maintenance, message, evidence })
}

fn occupied(now: &Assessment<'_>) -> Option<Reason> {
    let (id, occupant) = now.occupant?;
    let unit = now.unit_id?;
    let message = match occupant.plan().map(|plan| clock(now, &plan.departure)) {
        Some(time) if now.overlap => format!("The guest in room {unit} is not due out until {time}."),
        Some(time) => format!("The guest in room {unit}, due out at {time}, has not checked out yet."),
        None => format!("The guest in room {unit} has not checked out yet."),
    };
    let mut evidence = facts(now, Kind::Stay, now.stay_id, [Aspect::Assignment]);
    evidence.extend(facts(now, Kind::Stay, id, [Aspect::Presence, Aspect::Plan]));
    Some(Reason { kind: ReasonKind::Occupied, message, evidence })
}

fn early(now: &Assessment<'_>) -> Option<Reason> {
    let signalled = now.signalled.filter(|_| now.early && now.status == StayStatus::Expected)?;
    let message = format!(
        "The guest is coming early, at {} instead of {}.",
        clock(now, signalled),
        clock(now, &now.plan.arrival)
    );
    let evidence = facts(now, Kind::Stay, now.stay_id, [Aspect::Plan, Aspect::Signal]);
    Some(Reason { kind: ReasonKind::EarlyArrival, message, evidence })
}

fn facts<const N: usize>(now: &Assessment<'_>, kind: Kind, id: &Id, aspects: [Aspect; N]) -> Vec<FactReport> {
    let entity = now.property.get(kind, id);
    aspects.into_iter().filter_map(|aspect| Some(FactReport::of(kind, id, entity.fact(aspect)?))).collect()
}

/// The local time of day, with the date unless it is that of the planned arrival.
fn clock(now: &Assessment<'_>, time: &Timestamp) -> String {
    let zone = now.plan.timezone;
    match (zone.local(time), zone.local(&now.plan.arrival)) {
        (Some(local), Some(arrival)) if local.date() == arrival.date() => local.strftime("%H:%M").to_string(),
        (Some(local), _) => local.strftime("%H:%M on %-d %B").to_string(),
        (None, _) => time.to_string(),
    }
}

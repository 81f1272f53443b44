//! What each type of event says, and about which entity.

use std::sync::Arc;

use crate::Event;
use crate::data::{
    Data, Date, Dimension, ExternalRef, Id, Pseudonym, ReservationCreatedStatus, ReservationUpdatedStatus,
};
use crate::delivery::{Delivery, Parts, part};
use crate::state::{Fact, Kind, Plan, ReservationStatus, Task, Value, Window};

/// One value that an event offers for one entity.
pub(crate) struct Claim<'a> {
    pub kind: Kind,
    pub id: &'a Id,
    pub value: Value,
    /// The dimension whose declaration covers this claim, for a unit's status.
    pub dimension: Option<Dimension>,
    /// Whether the event counts as superseded when this claim loses. Other implementations keep no such value as a
    /// reservation's dates, so those must not bear on the disposition.
    pub decisive: bool,
}

/// The declared claims of a logged event. Each is marked as the authority's, since the log does not say whose it was.
pub(super) fn facts_of(delivery: &Delivery, undeclared: Parts) -> Vec<(Kind, Id, Fact)> {
    let mut facts = Vec::new();
    for_each_claim(delivery.event(), |claim| {
        if undeclared & part(claim.dimension) == 0 {
            let fact = Fact { value: claim.value, event: Arc::clone(delivery.citation()), authoritative: true };
            facts.push((claim.kind, claim.id.clone(), fact));
        }
    });
    facts
}

/// Calls `offer` with each claim of the event. A message without signals has none.
pub(crate) fn for_each_claim<'a>(event: &'a Event, mut offer: impl FnMut(Claim<'a>)) {
    let mut claim = |kind, id, value: Value| {
        let (dimension, decisive) = match value {
            Value::Occupancy(_) => (Some(Dimension::Occupancy), true),
            Value::Housekeeping(_) => (Some(Dimension::Housekeeping), true),
            Value::Maintenance(_) => (Some(Dimension::Maintenance), true),
            Value::Commercial(_) => (Some(Dimension::Commercial), true),
            Value::ArrivalDate(_) | Value::DepartureDate(_) | Value::Guest(_) | Value::ExternalRefs(_) => (None, false),
            Value::Task(_) => (None, kind == Kind::Unit),
            _ => (None, true),
        };
        offer(Claim { kind, id, value, dimension, decisive });
    };
    let mut statuses = |unit| {
        event
            .statuses()
            .for_each(|(dimension, status)| claim(Kind::Unit, unit, Value::of_dimension(dimension, status)));
    };

    match event.data() {
        Data::ReservationCreated(data) => {
            let status = match data.status {
                ReservationCreatedStatus::Tentative => ReservationStatus::Tentative,
                ReservationCreatedStatus::Confirmed => ReservationStatus::Confirmed,
            };
            let dates = [Some(&data.planned_arrival_date), Some(&data.planned_departure_date)];
            booking(Some(status), dates, &data.guest_id, &data.external_refs)
                .for_each(|value| claim(Kind::Reservation, &data.reservation_id, value));
        }
        Data::ReservationUpdated(data) => {
            let status = data.status.map(|status| match status {
                ReservationUpdatedStatus::Tentative => ReservationStatus::Tentative,
                ReservationUpdatedStatus::Confirmed => ReservationStatus::Confirmed,
                ReservationUpdatedStatus::NoShow => ReservationStatus::NoShow,
            });
            let dates = [data.planned_arrival_date.as_ref(), data.planned_departure_date.as_ref()];
            booking(status, dates, &data.guest_id, &data.external_refs)
                .for_each(|value| claim(Kind::Reservation, &data.reservation_id, value));
        }
        Data::ReservationCancelled(data) => {
            claim(Kind::Reservation, &data.reservation_id, Value::Status(ReservationStatus::Cancelled));
        }
        Data::StayExpected(data) => {
            claim(Kind::Stay, &data.stay_id, Value::Plan(Box::new(Plan::of(data, event.envelope()))));
        }
        Data::StayUnitAssigned(data) => claim(Kind::Stay, &data.stay_id, Value::Assigned(data.unit_id.clone())),
        Data::StayUnitUnassigned(data) => claim(Kind::Stay, &data.stay_id, Value::Released(data.unit_id.clone())),
        Data::StayCheckedIn(data) => claim(Kind::Stay, &data.stay_id, Value::CheckedIn(data.unit_id.clone())),
        Data::StayCheckInReverted(data) => claim(Kind::Stay, &data.stay_id, Value::CheckInReverted),
        Data::StayCheckedOut(data) => claim(Kind::Stay, &data.stay_id, Value::CheckedOut(data.unit_id.clone())),
        Data::UnitStatusChanged(data) => statuses(&data.unit_id),
        Data::UnitStatusChangedSnapshot(data) => statuses(&data.unit_id),
        Data::UnitMaintenanceScheduled(data) => {
            let window = Window {
                unit_id: data.unit_id.clone(),
                starts_at: data.starts_at.clone(),
                ends_at: data.ends_at.clone(),
                statuses: data.statuses.clone(),
            };
            claim(Kind::Window, &data.maintenance_id, Value::Scheduled(Box::new(window)));
        }
        Data::UnitMaintenanceCancelled(data) => claim(Kind::Window, &data.maintenance_id, Value::WindowCancelled),
        Data::HousekeepingTaskCreated(data) => {
            if let Some((kind, id)) = task_subject(&data.unit_id, &data.stay_id) {
                let task = Task { task_id: data.task_id.clone(), task_type: data.task_type, completed: false };
                claim(kind, id, Value::Task(task));
            }
        }
        Data::HousekeepingTaskCompleted(data) => {
            if let Some((kind, id)) = task_subject(&data.unit_id, &data.stay_id) {
                let task = Task { task_id: data.task_id.clone(), task_type: data.task_type, completed: true };
                claim(kind, id, Value::Task(task));
            }
        }
        Data::GuestMessageReceived(data) => {
            if let (Some(stay), Some([.., signal])) = (&data.stay_id, data.signals.as_deref()) {
                claim(Kind::Stay, stay, Value::Signal(signal.expected_arrival_at.clone()));
            }
        }
        // A type that the registry gains later is logged and shown to projections.
        _ => {}
    }
}

fn booking(
    status: Option<ReservationStatus>,
    [arrival, departure]: [Option<&Date>; 2],
    guest: &Option<Pseudonym>,
    refs: &Option<Vec<ExternalRef>>,
) -> impl Iterator<Item = Value> + use<> {
    let values = [
        status.map(Value::Status),
        arrival.cloned().map(Value::ArrivalDate),
        departure.cloned().map(Value::DepartureDate),
        guest.clone().map(Value::Guest),
        refs.clone().map(Value::ExternalRefs),
    ];
    values.into_iter().flatten()
}

fn task_subject<'a>(unit: &'a Option<Id>, stay: &'a Option<Id>) -> Option<(Kind, &'a Id)> {
    unit.as_ref().map(|unit| (Kind::Unit, unit)).or(stay.as_ref().map(|stay| (Kind::Stay, stay)))
}

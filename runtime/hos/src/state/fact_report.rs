//! A fact in a closed form. That of [`Value`] itself is the stored one, and no contract with readers.

use hephkit::Closed;

use super::{Aspect, Citation, Entity, Fact, Kind, Value};
use crate::data::{Date, ExternalRef, ForeignId, Id, Pseudonym, TaskType, Timestamp, Uri, WindowStatuses};

/// What one event said about one entity.
#[derive(Clone, Debug, PartialEq, Closed)]
#[closed(schema_name = "Fact")]
#[non_exhaustive]
pub struct FactReport {
    /// The sort of entity.
    pub kind: Kind,
    /// The entity.
    pub id: Id,
    /// Which side of it.
    pub aspect: Aspect,
    /// What was said.
    pub value: FactValue,
    /// Whether the authority said it. If not, it is an observation and changes no value.
    pub authoritative: bool,
    /// The event's producer.
    pub source: Uri,
    /// The event's id.
    pub event_id: ForeignId,
    /// The event's time.
    pub time: Timestamp,
}

/// What a fact says.
#[derive(Clone, Debug, PartialEq, Closed)]
#[closed(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named as in the events")]
pub enum FactValue {
    /// The status of a reservation, or of one of a unit's dimensions.
    Status { status: String },
    /// A reservation's first or last day.
    Date { date: Date },
    /// A reservation's guest.
    Guest { guest_id: Pseudonym },
    /// What other systems call a reservation.
    ExternalRefs { external_refs: Vec<ExternalRef> },
    /// A stay's plan.
    Plan { reservation_id: Id, planned_arrival_at: Timestamp, planned_departure_at: Timestamp },
    /// The stay was given a unit.
    Assigned { unit_id: Id },
    /// The stay gave up a unit.
    Released { unit_id: Id },
    /// The guest checked in.
    CheckedIn { unit_id: Id },
    /// A check-in was taken back.
    CheckInReverted,
    /// The guest checked out.
    CheckedOut { unit_id: Id },
    /// The guest said when they will arrive.
    Signal { expected_arrival_at: Timestamp },
    /// A task was opened or completed.
    Task { task_id: Id, task_type: TaskType, completed: bool },
    /// Work on a unit is planned.
    Scheduled { unit_id: Id, starts_at: Timestamp, ends_at: Timestamp, statuses: WindowStatuses },
    /// That work was called off.
    WindowCancelled,
}

impl FactReport {
    pub(crate) fn of(kind: Kind, id: &Id, fact: &Fact) -> Self {
        let Citation { source, id: event_id, time } = fact.event().clone();
        Self {
            kind,
            id: id.clone(),
            aspect: fact.aspect(),
            value: fact.value().clone().into(),
            authoritative: fact.authoritative,
            source,
            event_id,
            time,
        }
    }

    /// The authority's facts, and then the observations.
    pub(crate) fn all_of(kind: Kind, id: &Id, entity: &Entity) -> Vec<Self> {
        entity.facts().into_iter().chain(entity.observations()).map(|fact| Self::of(kind, id, fact)).collect()
    }
}

impl From<Value> for FactValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Status(status) => Self::Status { status: status.to_string() },
            Value::Occupancy(status)
            | Value::Housekeeping(status)
            | Value::Maintenance(status)
            | Value::Commercial(status) => Self::Status { status: status.to_string() },
            Value::ArrivalDate(date) | Value::DepartureDate(date) => Self::Date { date },
            Value::Guest(guest_id) => Self::Guest { guest_id },
            Value::ExternalRefs(external_refs) => Self::ExternalRefs { external_refs },
            Value::Plan(plan) => Self::Plan {
                reservation_id: plan.reservation_id,
                planned_arrival_at: plan.arrival,
                planned_departure_at: plan.departure,
            },
            Value::Assigned(unit_id) => Self::Assigned { unit_id },
            Value::Released(unit_id) => Self::Released { unit_id },
            Value::CheckedIn(unit_id) => Self::CheckedIn { unit_id },
            Value::CheckInReverted => Self::CheckInReverted,
            Value::CheckedOut(unit_id) => Self::CheckedOut { unit_id },
            Value::Signal(expected_arrival_at) => Self::Signal { expected_arrival_at },
            Value::Task(task) => {
                Self::Task { task_id: task.task_id, task_type: task.task_type, completed: task.completed }
            }
            Value::Scheduled(window) => Self::Scheduled {
                unit_id: window.unit_id,
                starts_at: window.starts_at,
                ends_at: window.ends_at,
                statuses: window.statuses,
            },
            Value::WindowCancelled => Self::WindowCancelled,
        }
    }
}

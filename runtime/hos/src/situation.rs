//! The situations of the reference arrival-readiness projection. They share the envelope of events, but are outside the
//! catalogue and are never input.

use hephkit::Closed;
use hephkit::closed::{Reader, Refused};
use serde::{Serialize, Serializer};

use crate::data::{Dimension, Id, TaskType, Timestamp, Uri, WindowStatuses};
use crate::envelope::{self, Envelope, Payload};
use crate::{Invalid, Kind};

/// Something that a projection concluded from several events.
#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    /// Its attributes.
    pub envelope: Envelope,
    /// What was concluded.
    pub data: SituationData,
}

impl Situation {
    /// Parses and validates a situation.
    pub fn from_json(json: &[u8]) -> Result<Self, Invalid> {
        envelope::read(json, |envelope, data| Self { envelope, data })
    }

    /// The situation as one line of JSON, without a line break.
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("every name in a situation is a string")
    }
}

impl Serialize for Situation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.envelope.serialize_with(&self.data.type_name(), &self.data, serializer)
    }
}

/// What a [`Situation`] says.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SituationData {
    /// `arrival.room_readiness_at_risk`
    AtRisk(Box<AtRisk>),
    /// `arrival.room_readiness_resolved`
    Resolved(Box<Resolved>),
}

impl SituationData {
    /// The situation's `type`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::AtRisk(_) => SituationType::AtRisk.as_str(),
            Self::Resolved(_) => SituationType::Resolved.as_str(),
        }
    }
}

#[derive(Clone, Copy, Closed)]
pub(crate) enum SituationType {
    #[closed(rename = "arrival.room_readiness_at_risk")]
    AtRisk,
    #[closed(rename = "arrival.room_readiness_resolved")]
    Resolved,
}

impl SituationType {
    pub(crate) const ALL: [Self; 2] = [Self::AtRisk, Self::Resolved];

    pub(crate) const fn as_str(self) -> &'static str {
        match self {
            Self::AtRisk => "arrival.room_readiness_at_risk",
            Self::Resolved => "arrival.room_readiness_resolved",
        }
    }
}

impl Payload for SituationData {
    const KIND: Kind = Kind::Situation;
    type Type = SituationType;

    fn depends_on_mode(_: SituationType) -> bool {
        false
    }

    fn read(situation_type: SituationType, _: bool, reader: &mut Reader<'_>) -> Result<Self, Refused> {
        match situation_type {
            SituationType::AtRisk => reader.read().map(Self::AtRisk),
            SituationType::Resolved => reader.read().map(Self::Resolved),
        }
    }
}

/// A guest may arrive before a unit is ready.
#[derive(Clone, Debug, PartialEq, Closed)]
pub struct AtRisk {
    /// The stay.
    pub stay_id: Id,
    /// Its reservation.
    pub reservation_id: Id,
    /// Its unit, if it has one.
    #[closed(nullable, required)]
    pub unit_id: Option<Id>,
    /// When the plan has the guest arrive.
    pub planned_arrival_at: Timestamp,
    /// When the guest has said, or else when the plan does.
    pub expected_arrival_at: Timestamp,
    /// The authority's housekeeping status of the unit.
    #[closed(nullable, required)]
    pub housekeeping: Option<FactRef>,
    /// What other producers say against that status.
    pub conflicts: Vec<ConflictRef>,
    /// The unit's latest task.
    #[closed(nullable, required)]
    pub latest_task: Option<TaskRef>,
    /// A maintenance window that covers the arrival.
    pub maintenance: Option<MaintenanceRef>,
    /// Another stay that is still in the unit.
    pub occupied_by: Option<OccupantRef>,
    /// The events that this rests on, earliest first.
    pub evidence: Vec<EventRef>,
}

/// An arrival is no longer at risk.
#[derive(Clone, Debug, PartialEq, Closed)]
pub struct Resolved {
    /// The stay.
    pub stay_id: Id,
    /// Its reservation.
    pub reservation_id: Id,
    /// Its unit, if it has one.
    #[closed(nullable, required)]
    pub unit_id: Option<Id>,
    /// What ended the risk.
    pub reason: Resolution,
    /// When the plan has the guest arrive.
    pub planned_arrival_at: Timestamp,
    /// When the guest has said.
    #[closed(nullable, required)]
    pub expected_arrival_at: Option<Timestamp>,
    /// The authority's housekeeping status of the unit.
    #[closed(nullable, required)]
    pub housekeeping: Option<FactRef>,
    /// The events that this rests on, earliest first.
    pub evidence: Vec<EventRef>,
}

/// What ended a risk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Closed)]
#[closed(rename_all = "snake_case")]
pub enum Resolution {
    /// The unit became ready.
    UnitReady,
    /// No maintenance window covers the arrival now.
    UnitAvailable,
    /// The stay has another unit.
    UnitReassigned,
    /// The occupant has gone.
    UnitVacated,
    /// The occupant is now due out in time.
    DepartureBeforeArrival,
    /// The guest is no longer early.
    ArrivalNotEarly,
    /// The reservation was cancelled, or the guest did not come.
    ReservationInactive,
    /// The guest has checked in.
    StayStarted,
}

/// A value, and the event that gave it.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct FactRef {
    /// The value.
    pub value: String,
    /// The event's source.
    pub source: Uri,
    /// The event's id.
    pub event_id: String,
    /// The event's time.
    pub time: Timestamp,
}

/// A value that contradicts the authority's, and the event that gave it.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct ConflictRef {
    /// What it is a value of.
    pub dimension: Dimension,
    /// The value.
    pub value: String,
    /// The event's source.
    pub source: Uri,
    /// The event's id.
    pub event_id: String,
    /// The event's time.
    pub time: Timestamp,
}

/// A task, and the latest event about it.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct TaskRef {
    /// The task.
    pub task_id: Id,
    /// The sort of work.
    pub task_type: TaskType,
    /// How far it has got.
    pub status: TaskStatus,
    /// The event's source.
    pub source: Uri,
    /// The event's id.
    pub event_id: String,
    /// The event's time.
    pub time: Timestamp,
}

/// How far a task has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Closed)]
#[closed(rename_all = "snake_case")]
pub enum TaskStatus {
    /// Ordered.
    Open,
    /// Begun.
    InProgress,
    /// Finished.
    Completed,
    /// Dropped.
    Cancelled,
}

/// A maintenance window, and the event that scheduled it.
#[derive(Clone, Debug, PartialEq, Closed)]
pub struct MaintenanceRef {
    /// The window.
    pub maintenance_id: Id,
    /// Its first moment.
    pub starts_at: Timestamp,
    /// The first moment past it.
    pub ends_at: Timestamp,
    /// What it imposes.
    pub statuses: WindowStatuses,
    /// The event's source.
    pub source: Uri,
    /// The event's id.
    pub event_id: String,
    /// The event's time.
    pub time: Timestamp,
}

/// A stay that is in a unit, and its check-in.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct OccupantRef {
    /// The stay.
    pub stay_id: Id,
    /// When it is due out, if it has a plan.
    #[closed(nullable, required)]
    pub planned_departure_at: Option<Timestamp>,
    /// The check-in's source.
    pub source: Uri,
    /// The check-in's id.
    pub event_id: String,
    /// The check-in's time.
    pub time: Timestamp,
}

/// An event.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct EventRef {
    /// Its source.
    pub source: Uri,
    /// Its id.
    pub id: String,
}

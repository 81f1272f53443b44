//! The values that events set. Their serde form is part of the stored format.

use std::fmt;

use hephkit::Closed;
use serde::{Deserialize, Serialize};

use crate::data::{
    Date, Dimension, ExternalRef, Id, Pseudonym, StayExpected, TaskType, Timestamp, UnitStatus, WindowStatuses,
};
use crate::{Envelope, TimeZone};

/// A side of an entity that has one value at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Closed)]
#[closed(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aspect {
    /// Whether a reservation stands.
    Status,
    /// A reservation's first day.
    ArrivalDate,
    /// A reservation's last day.
    DepartureDate,
    /// A reservation's guest.
    Guest,
    /// What other systems call a reservation.
    ExternalRefs,
    /// A stay's reservation and planned times.
    Plan,
    /// A stay's unit.
    Assignment,
    /// Whether a stay's guest has arrived or left.
    Presence,
    /// When a stay's guest last said that they would arrive.
    Signal,
    /// A unit's occupancy status.
    Occupancy,
    /// A unit's housekeeping status.
    Housekeeping,
    /// A unit's maintenance status.
    Maintenance,
    /// A unit's commercial status.
    Commercial,
    /// The latest news of any task on a unit, or of a task that names only a stay.
    Task,
    /// A maintenance window's unit and times.
    Schedule,
}

/// What a fact says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// The reservation's status.
    Status(ReservationStatus),
    /// The reservation's first day.
    ArrivalDate(Date),
    /// The reservation's last day.
    DepartureDate(Date),
    /// The reservation's guest.
    Guest(Pseudonym),
    /// The reservation's identifiers in other systems.
    ExternalRefs(Vec<ExternalRef>),
    /// The stay's plan.
    Plan(Box<Plan>),
    /// The stay was given this unit.
    Assigned(Id),
    /// The stay gave up this unit.
    Released(Id),
    /// The guest checked in to this unit.
    CheckedIn(Id),
    /// A check-in was taken back.
    CheckInReverted,
    /// The guest checked out of this unit.
    CheckedOut(Id),
    /// The guest expects to arrive at this time.
    Signal(Timestamp),
    /// The unit's occupancy status.
    Occupancy(UnitStatus),
    /// The unit's housekeeping status.
    Housekeeping(UnitStatus),
    /// The unit's maintenance status.
    Maintenance(UnitStatus),
    /// The unit's commercial status.
    Commercial(UnitStatus),
    /// A task was opened or completed.
    Task(Task),
    /// The window is planned.
    Scheduled(Box<Window>),
    /// The window was withdrawn.
    WindowCancelled,
}

/// Where a reservation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReservationStatus {
    /// Held, but not yet firm.
    Tentative,
    /// Firm.
    Confirmed,
    /// Called off.
    Cancelled,
    /// The guest never came.
    NoShow,
}

/// What the latest `stay.expected` planned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The reservation that the stay belongs to.
    pub reservation_id: Id,
    /// The guest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guest_id: Option<Pseudonym>,
    /// When the guest is due.
    pub arrival: Timestamp,
    /// When the guest is due to leave.
    pub departure: Timestamp,
    /// The property's time zone.
    pub timezone: TimeZone,
    /// The operating day of the arrival.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub business_date: Option<Date>,
}

impl Plan {
    /// What one `stay.expected` plans.
    pub fn of(data: &StayExpected, envelope: &Envelope) -> Self {
        Self {
            reservation_id: data.reservation_id.clone(),
            guest_id: data.guest_id.clone(),
            arrival: data.planned_arrival_at.clone(),
            departure: data.planned_departure_at.clone(),
            timezone: envelope.timezone,
            business_date: envelope.business_date.clone(),
        }
    }
}

impl Plan {
    /// The day of the arrival by the property's calendar, unless its year is not one of four digits.
    pub fn arrival_day(&self) -> Option<Date> {
        self.timezone.local(&self.arrival)?.date().to_string().parse().ok()
    }
}

/// A housekeeping task, as of one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// The task.
    pub task_id: Id,
    /// The sort of work.
    pub task_type: TaskType,
    /// Whether it is done.
    pub completed: bool,
}

/// Planned work on a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// The unit.
    pub unit_id: Id,
    /// The first moment of the window.
    pub starts_at: Timestamp,
    /// The first moment past it.
    pub ends_at: Timestamp,
    /// What it is going to impose.
    pub statuses: WindowStatuses,
}

impl Value {
    /// The aspect that this is a value of.
    pub fn aspect(&self) -> Aspect {
        match self {
            Self::Status(_) => Aspect::Status,
            Self::ArrivalDate(_) => Aspect::ArrivalDate,
            Self::DepartureDate(_) => Aspect::DepartureDate,
            Self::Guest(_) => Aspect::Guest,
            Self::ExternalRefs(_) => Aspect::ExternalRefs,
            Self::Plan(_) => Aspect::Plan,
            Self::Assigned(_) | Self::Released(_) => Aspect::Assignment,
            Self::CheckedIn(_) | Self::CheckInReverted | Self::CheckedOut(_) => Aspect::Presence,
            Self::Signal(_) => Aspect::Signal,
            Self::Occupancy(_) => Aspect::Occupancy,
            Self::Housekeeping(_) => Aspect::Housekeeping,
            Self::Maintenance(_) => Aspect::Maintenance,
            Self::Commercial(_) => Aspect::Commercial,
            Self::Task(_) => Aspect::Task,
            Self::Scheduled(_) | Self::WindowCancelled => Aspect::Schedule,
        }
    }

    /// The status, if this is a value of one of a unit's four dimensions.
    pub fn unit_status(&self) -> Option<UnitStatus> {
        match self {
            Self::Occupancy(status)
            | Self::Housekeeping(status)
            | Self::Maintenance(status)
            | Self::Commercial(status) => Some(*status),
            _ => None,
        }
    }

    pub(crate) fn of_dimension(dimension: Dimension, status: UnitStatus) -> Self {
        match dimension {
            Dimension::Occupancy => Self::Occupancy(status),
            Dimension::Housekeeping => Self::Housekeeping(status),
            Dimension::Maintenance => Self::Maintenance(status),
            Dimension::Commercial => Self::Commercial(status),
        }
    }

    /// Whether a later value of this kind takes the place of `other`. Each unit's release has a place of its own,
    /// since the assignment that it undoes may be yet to arrive.
    pub(crate) fn competes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Released(ours), Self::Released(theirs)) => ours == theirs,
            (Self::Released(_), _) | (_, Self::Released(_)) => false,
            _ => self.aspect() == other.aspect(),
        }
    }

    /// Whether this observation and the authority's value cannot both be true. Times compare as instants.
    pub(super) fn contradicts(&self, authority: &Self) -> bool {
        let differ = |ours: &Timestamp, theirs: &Timestamp| ours.instant() != theirs.instant();
        match (self, authority) {
            (Self::Released(released), Self::Assigned(held)) => released == held,
            (Self::Released(_), Self::Released(_)) => false,
            (Self::Signal(ours), Self::Signal(theirs)) => differ(ours, theirs),
            (Self::Plan(ours), Self::Plan(theirs)) => {
                ours.reservation_id != theirs.reservation_id
                    || differ(&ours.arrival, &theirs.arrival)
                    || differ(&ours.departure, &theirs.departure)
                    || ours.guest_id.as_ref().zip(theirs.guest_id.as_ref()).is_some_and(|(ours, theirs)| ours != theirs)
            }
            (Self::Scheduled(ours), Self::Scheduled(theirs)) => {
                ours.unit_id != theirs.unit_id
                    || differ(&ours.starts_at, &theirs.starts_at)
                    || differ(&ours.ends_at, &theirs.ends_at)
                    || ours.statuses != theirs.statuses
            }
            _ => self != authority,
        }
    }
}

impl fmt::Display for Value {
    /// A short text for people. Programs should read the serde form.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => status.serialize(f),
            Self::ArrivalDate(date) | Self::DepartureDate(date) => write!(f, "{date}"),
            Self::Guest(guest) => write!(f, "{guest}"),
            Self::ExternalRefs(refs) => {
                let refs: Vec<_> = refs.iter().map(|it| format!("{}={}", it.id_type, it.source_id)).collect();
                f.write_str(&refs.join(" "))
            }
            Self::Plan(plan) => write!(f, "{} to {} for {}", plan.arrival, plan.departure, plan.reservation_id),
            Self::Assigned(unit) => write!(f, "{unit}"),
            Self::Released(unit) => write!(f, "released {unit}"),
            Self::CheckedIn(unit) => write!(f, "checked in to {unit}"),
            Self::CheckInReverted => f.write_str("check-in reverted"),
            Self::CheckedOut(unit) => write!(f, "checked out of {unit}"),
            Self::Signal(time) => write!(f, "{time}"),
            Self::Occupancy(status)
            | Self::Housekeeping(status)
            | Self::Maintenance(status)
            | Self::Commercial(status) => {
                write!(f, "{status}")
            }
            Self::Task(task) => {
                write!(f, "{} {} {}", task.task_type, task.task_id, if task.completed { "completed" } else { "open" })
            }
            Self::Scheduled(window) => write!(f, "{} to {} on {}", window.starts_at, window.ends_at, window.unit_id),
            Self::WindowCancelled => f.write_str("cancelled"),
        }
    }
}

display_as_serialized!(Aspect, ReservationStatus);

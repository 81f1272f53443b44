//! What the state implies for one stay. A function of the state alone, so it does not depend on delivery order.

use hephkit::Closed;

use super::ArrivalReadiness;
use super::windows::{Scheduled, WindowFinder};
use crate::data::{Id, Timestamp, UnitStatus};
use crate::state::{Aspect, Entity, Kind, Plan, Property, Value};

/// Whether a stay's unit can take its guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(rename_all = "snake_case")]
pub enum Readiness {
    /// It is free, and its housekeeping status is a ready one.
    Ready,
    /// It is occupied, under maintenance at the time of arrival, or not yet cleaned.
    NotReady,
    /// There is no unit, or no word on its housekeeping.
    Unknown,
}

/// How far a stay has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(rename_all = "snake_case")]
pub enum StayStatus {
    /// The guest is awaited.
    Expected,
    /// The guest has checked in.
    InHouse,
    /// The guest has checked out.
    Departed,
    /// The reservation is cancelled or a no-show.
    Cancelled,
}

display_as_serialized!(Readiness, StayStatus);

pub(super) struct Assessment<'a> {
    pub property: &'a Property,
    pub stay_id: &'a Id,
    pub stay: &'a Entity,
    pub plan: &'a Plan,
    pub status: StayStatus,
    /// The time that the guest last announced.
    pub signalled: Option<&'a Timestamp>,
    pub unit_id: Option<&'a Id>,
    pub unit: Option<&'a Entity>,
    /// The latest-ranked window that covers the arrival.
    pub window: Option<Scheduled<'a>>,
    /// The checked-in stay that holds the unit of an expected one.
    pub occupant: Option<(&'a Id, &'a Entity)>,
    /// Whether the occupant is not due out before the arrival.
    pub overlap: bool,
    pub early: bool,
    pub readiness: Readiness,
}

impl<'a> Assessment<'a> {
    pub fn of(
        settings: &ArrivalReadiness,
        property: &'a Property,
        stay_id: &'a Id,
        windows: &mut WindowFinder<'a>,
    ) -> Option<Self> {
        let plan = property.get(Kind::Stay, stay_id).plan()?;
        Some(Self::under_plan(settings, property, stay_id, plan, windows))
    }

    /// A stay that no longer has a plan of its own counts as cancelled.
    pub fn under_plan(
        settings: &ArrivalReadiness,
        property: &'a Property,
        stay_id: &'a Id,
        plan: &'a Plan,
        windows: &mut WindowFinder<'a>,
    ) -> Self {
        let stay = property.get(Kind::Stay, stay_id);
        let status = match stay.value(Aspect::Presence) {
            _ if stay.is_called_off() || stay.plan().is_none() => StayStatus::Cancelled,
            Some(Value::CheckedIn(_)) => StayStatus::InHouse,
            Some(Value::CheckedOut(_)) => StayStatus::Departed,
            _ => StayStatus::Expected,
        };
        let signalled = match stay.value(Aspect::Signal) {
            Some(Value::Signal(time)) => Some(time),
            _ => None,
        };
        let arrival = signalled.unwrap_or(&plan.arrival).instant();

        let unit_id = stay.assigned_unit();
        let unit = unit_id.map(|id| property.get(Kind::Unit, id));
        let window = unit_id.and_then(|unit| windows.covering(property, unit, arrival));
        let occupant = unit.filter(|_| status == StayStatus::Expected).and_then(|unit| unit.occupants().next());
        let occupant = occupant.map(|id| (id, property.get(Kind::Stay, id)));
        let overlap =
            occupant.and_then(|(_, stay)| stay.plan()).is_some_and(|plan| plan.departure.instant() >= arrival);

        let readiness = match unit.and_then(|unit| unit.value(Aspect::Housekeeping)?.unit_status()) {
            _ if window.is_some() || occupant.is_some() => Readiness::NotReady,
            None | Some(UnitStatus::Unknown) => Readiness::Unknown,
            Some(status) if settings.is_ready(status) => Readiness::Ready,
            Some(_) => Readiness::NotReady,
        };
        let early = arrival < plan.arrival.instant();
        Self {
            property,
            stay_id,
            stay,
            plan,
            status,
            signalled,
            unit_id,
            unit,
            window,
            occupant,
            overlap,
            early,
            readiness,
        }
    }

    pub fn is_at_risk(&self) -> bool {
        self.status == StayStatus::Expected
            && (self.window.is_some() || self.overlap || (self.early && self.readiness != Readiness::Ready))
    }
}

//! A property's units.

use std::str::FromStr;

use hephkit::Closed;

use super::paging::passes;
use super::{Page, Paging, Reports};
use crate::data::{CommercialStatus, HousekeepingStatus, Id, MaintenanceStatus, OccupancyStatus};
use crate::state::{Aspect, Entity, FactReport, Kind, Property};
use crate::store::{Search, StoreError};

/// A unit. A status is absent until its authority has given it.
#[derive(Clone, Debug, PartialEq, Closed)]
#[closed(schema_name = "Unit")]
#[non_exhaustive]
pub struct UnitReport {
    /// The unit.
    pub unit_id: Id,
    /// Whether somebody is in it.
    pub occupancy: Option<OccupancyStatus>,
    /// Whether it has been cleaned.
    pub housekeeping: Option<HousekeepingStatus>,
    /// Whether it works.
    pub maintenance: Option<MaintenanceStatus>,
    /// Whether it may be sold.
    pub commercial: Option<CommercialStatus>,
    /// The checked-in stays that hold it.
    pub occupants: Vec<Id>,
    /// The stays that are assigned to it and awaited.
    pub expected_stays: Vec<Id>,
    /// Each source's latest word on it.
    pub facts: Vec<FactReport>,
}

/// Narrows the units to those with these statuses. The default takes in all.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "they are those of a `UnitReport`")]
pub struct UnitFilter {
    pub occupancy: Option<OccupancyStatus>,
    pub housekeeping: Option<HousekeepingStatus>,
    pub maintenance: Option<MaintenanceStatus>,
    pub commercial: Option<CommercialStatus>,
}

impl Reports {
    /// The units that have a status or a task.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn units(&self, filter: &UnitFilter, paging: Paging) -> Result<Page<UnitReport>, StoreError> {
        let is_wanted = |unit: &UnitReport| {
            passes(filter.occupancy.as_ref(), unit.occupancy.as_ref())
                && passes(filter.housekeeping.as_ref(), unit.housekeeping.as_ref())
                && passes(filter.maintenance.as_ref(), unit.maintenance.as_ref())
                && passes(filter.commercial.as_ref(), unit.commercial.as_ref())
        };
        let describe = |property: &Property, ids: &[&Id]| {
            let units = ids.iter().map(|id| describe(id, property.get(Kind::Unit, id)));
            units.filter(is_wanted).map(|unit| (unit.unit_id.clone(), unit)).collect()
        };
        self.page(Search::All(Kind::Unit), paging, describe).await
    }
}

fn describe(id: &Id, unit: &Entity) -> UnitReport {
    UnitReport {
        unit_id: id.clone(),
        occupancy: status(unit, Aspect::Occupancy),
        housekeeping: status(unit, Aspect::Housekeeping),
        maintenance: status(unit, Aspect::Maintenance),
        commercial: status(unit, Aspect::Commercial),
        occupants: unit.occupants().cloned().collect(),
        expected_stays: unit.expected_stays().cloned().collect(),
        facts: FactReport::all_of(Kind::Unit, id, unit),
    }
}

fn status<T: FromStr>(unit: &Entity, dimension: Aspect) -> Option<T> {
    unit.value(dimension)?.unit_status()?.as_str().parse().ok()
}

//! A property's arrivals, stays, units and conflicts.

use hephkit::Closed;
use hephkit::http::{Json, Path, Query};
use hephkit::openapi::operation;
use hephkit_hos::TimeZone;
use hephkit_hos::arrival::{Readiness, StayReport, StayStatus};
use hephkit_hos::data::{CommercialStatus, Date, HousekeepingStatus, Id, MaintenanceStatus, OccupancyStatus};
use hephkit_hos::report::{
    self, ArrivalFilter, ConflictCursor, ConflictReport, Paging, StayFilter, StayTimeline, UnitFilter, UnitReport,
    today,
};
use hephkit_hos::state::Kind;

use super::access::{Caller, PropertyPath};
use super::error::ReadError;

/// The most items in the page.
#[derive(Clone, Copy, Closed)]
pub struct Limit(#[closed(range = 1..=1000)] pub usize);

impl Default for Limit {
    fn default() -> Self {
        Self(500)
    }
}

/// A part of a list. With a filter it may be short or empty, and still have a next.
#[derive(Closed)]
pub struct Page<T> {
    /// What it holds.
    pub items: Vec<T>,
    /// The `after` of the next page, or null at the end of the list.
    #[closed(nullable, required)]
    pub next: Option<String>,
}

impl<T, Cursor: ToString> From<report::Page<T, Cursor>> for Page<T> {
    fn from(page: report::Page<T, Cursor>) -> Self {
        Self { items: page.items, next: page.next.map(|cursor| cursor.to_string()) }
    }
}

#[derive(Closed)]
pub struct ArrivalsQuery {
    /// The day, by the property's own calendar. The default is today.
    date: Option<Date>,
    /// Only stays that have got this far.
    status: Option<StayStatus>,
    /// Only those whose unit is so.
    readiness: Option<Readiness>,
    /// Only those that are at risk, or only those that are not.
    at_risk: Option<bool>,
    /// The `next` of the page before.
    after: Option<Id>,
    #[closed(default)]
    limit: Limit,
}

/// A page of one day's arrivals.
#[derive(Closed)]
pub struct Arrivals {
    /// The day.
    date: Date,
    /// The property's IANA time zone, which is unknown until its first event.
    #[closed(nullable, required)]
    time_zone: Option<TimeZone>,
    /// The stays, in order of id.
    items: Vec<StayReport>,
    /// The `after` of the next page, or null at the end of the list.
    #[closed(nullable, required)]
    next: Option<String>,
}

/// List the stays that are planned to arrive on one local day.
#[operation(get, path = "/v1/tenants/{tenant}/properties/{property}/arrivals")]
pub async fn list_arrivals(
    caller: Caller,
    Path(path): Path<PropertyPath>,
    Query(query): Query<ArrivalsQuery>,
) -> Result<Json<Arrivals>, ReadError> {
    let ArrivalsQuery { date, status, readiness, at_risk, after, limit } = query;
    let reports = caller.reports(path)?;
    let time_zone = reports.time_zone().await?;
    let date = date.unwrap_or_else(|| today(time_zone));
    let filter = ArrivalFilter { status, readiness, at_risk };
    let Page { items, next } = reports.arrivals(&date, &filter, Paging { after, limit: limit.0 }).await?.into();
    Ok(Json(Arrivals { date, time_zone, items, next }))
}

#[derive(Closed)]
pub struct StaysQuery {
    /// Only stays that have got this far.
    status: Option<StayStatus>,
    /// Only those that hold this unit.
    unit_id: Option<Id>,
    /// Only those of this reservation.
    reservation_id: Option<Id>,
    /// The `next` of the page before.
    after: Option<Id>,
    #[closed(default)]
    limit: Limit,
}

/// List the stays of any day, in order of id.
#[operation(get, path = "/v1/tenants/{tenant}/properties/{property}/stays")]
pub async fn list_stays(
    caller: Caller,
    Path(path): Path<PropertyPath>,
    Query(query): Query<StaysQuery>,
) -> Result<Json<Page<StayReport>>, ReadError> {
    let StaysQuery { status, unit_id, reservation_id, after, limit } = query;
    let filter = StayFilter { status, unit_id, reservation_id };
    Ok(Json(caller.reports(path)?.stays(&filter, Paging { after, limit: limit.0 }).await?.into()))
}

/// Show one stay, and the facts about it in order of time.
#[operation(get, path = "/v1/tenants/{tenant}/properties/{property}/stays/{stay}")]
pub async fn show_stay(
    caller: Caller,
    Path((tenant, property, stay)): Path<(Id, Id, Id)>,
) -> Result<Json<StayTimeline>, ReadError> {
    caller.reports(PropertyPath { tenant, property })?.stay(&stay).await?.map(Json).ok_or(ReadError::NotFound)
}

#[derive(Closed)]
pub struct UnitsQuery {
    /// Only units with this occupancy.
    occupancy: Option<OccupancyStatus>,
    /// Only those with this housekeeping status.
    housekeeping: Option<HousekeepingStatus>,
    /// Only those with this maintenance status.
    maintenance: Option<MaintenanceStatus>,
    /// Only those with this commercial status.
    commercial: Option<CommercialStatus>,
    /// The `next` of the page before.
    after: Option<Id>,
    #[closed(default)]
    limit: Limit,
}

/// List the units, in order of id.
#[operation(get, path = "/v1/tenants/{tenant}/properties/{property}/units")]
pub async fn list_units(
    caller: Caller,
    Path(path): Path<PropertyPath>,
    Query(query): Query<UnitsQuery>,
) -> Result<Json<Page<UnitReport>>, ReadError> {
    let UnitsQuery { occupancy, housekeeping, maintenance, commercial, after, limit } = query;
    let filter = UnitFilter { occupancy, housekeeping, maintenance, commercial };
    Ok(Json(caller.reports(path)?.units(&filter, Paging { after, limit: limit.0 }).await?.into()))
}

#[derive(Closed)]
pub struct ConflictsQuery {
    /// Only those over this sort of entity.
    kind: Option<Kind>,
    /// The `next` of the page before.
    #[closed(from_str)]
    after: Option<ConflictCursor>,
    #[closed(default)]
    limit: Limit,
}

/// List where another source contradicts the authority.
///
/// The conflicts over one entity stay together, and count once towards the limit.
#[operation(get, path = "/v1/tenants/{tenant}/properties/{property}/conflicts")]
pub async fn list_conflicts(
    caller: Caller,
    Path(path): Path<PropertyPath>,
    Query(ConflictsQuery { kind, after, limit }): Query<ConflictsQuery>,
) -> Result<Json<Page<ConflictReport>>, ReadError> {
    Ok(Json(caller.reports(path)?.conflicts(kind, Paging { after, limit: limit.0 }).await?.into()))
}

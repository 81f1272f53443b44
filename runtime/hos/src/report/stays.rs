//! A day's arrivals, all stays, and one stay with its facts.

use hephkit::Closed;

use super::paging::passes;
use super::{Page, Paging, Reports};
use crate::Rank;
use crate::arrival::{ArrivalReadiness, Readiness, StayReport, StayStatus};
use crate::data::{Date, Id};
use crate::state::{FactReport, Kind, Property};
use crate::store::{Search, StoreError};

/// Narrows a day's arrivals. The default takes in all, whether the guest is awaited, here, gone or not coming.
#[derive(Clone, Debug, Default)]
pub struct ArrivalFilter {
    /// Only stays that have got this far.
    pub status: Option<StayStatus>,
    /// Only those whose unit is so.
    pub readiness: Option<Readiness>,
    /// Only those that are at risk, or only those that are not.
    pub at_risk: Option<bool>,
}

/// Narrows the stays. The default takes in all that have a plan.
#[derive(Clone, Debug, Default)]
pub struct StayFilter {
    /// Only stays that have got this far.
    pub status: Option<StayStatus>,
    /// Only those that hold this unit.
    pub unit_id: Option<Id>,
    /// Only those of this reservation.
    pub reservation_id: Option<Id>,
}

/// A stay, and all that is known of it.
#[derive(Clone, Debug, PartialEq, Closed)]
#[non_exhaustive]
pub struct StayTimeline {
    /// Where it stands.
    pub stay: StayReport,
    /// Each source's latest word on the stay, its reservation and its unit, and whatever else its reasons rest on.
    /// The earliest is first.
    pub timeline: Vec<FactReport>,
}

impl Reports {
    /// The stays whose plan has them arrive on `day`, by the calendar of the property's time zone.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn arrivals(
        &self,
        day: &Date,
        filter: &ArrivalFilter,
        paging: Paging,
    ) -> Result<Page<StayReport>, StoreError> {
        let is_wanted = |stay: &StayReport| {
            passes(filter.status.as_ref(), Some(&stay.status))
                && passes(filter.readiness.as_ref(), Some(&stay.readiness))
                && passes(filter.at_risk.as_ref(), Some(&stay.at_risk))
        };
        self.stays_among(Search::Arriving(day), paging, is_wanted).await
    }

    /// The stays of any day.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn stays(&self, filter: &StayFilter, paging: Paging) -> Result<Page<StayReport>, StoreError> {
        let is_wanted = |stay: &StayReport| {
            passes(filter.status.as_ref(), Some(&stay.status))
                && passes(filter.unit_id.as_ref(), stay.unit_id.as_ref())
                && passes(filter.reservation_id.as_ref(), Some(&stay.reservation_id))
        };
        self.stays_among(Search::All(Kind::Stay), paging, is_wanted).await
    }

    async fn stays_among(
        &self,
        search: Search<'_>,
        paging: Paging,
        is_wanted: impl Fn(&StayReport) -> bool,
    ) -> Result<Page<StayReport>, StoreError> {
        let readiness = ArrivalReadiness::load(&self.store).await?;
        let describe = |property: &Property, ids: &[&Id]| {
            let wanted = readiness.reports(property, ids).into_iter().filter(&is_wanted);
            wanted.map(|stay| (stay.stay_id.clone(), stay)).collect()
        };
        self.page(search, paging, describe).await
    }

    /// One stay, if it has a plan.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn stay(&self, id: &Id) -> Result<Option<StayTimeline>, StoreError> {
        let readiness = ArrivalReadiness::load(&self.store).await?;
        let describe = |property: &Property| {
            let stay = readiness.reports(property, &[id]).pop()?;
            let facts_of = |kind, id| FactReport::all_of(kind, id, property.get(kind, id));
            let mut timeline = facts_of(Kind::Reservation, &stay.reservation_id);
            timeline.extend(facts_of(Kind::Stay, id));
            timeline.extend(stay.unit_id.iter().flat_map(|unit| facts_of(Kind::Unit, unit)));
            for fact in stay.reasons.iter().flat_map(|reason| &reason.evidence) {
                if !timeline.contains(fact) {
                    timeline.push(fact.clone());
                }
            }
            timeline.sort_by(|first, second| rank(first).cmp(&rank(second)));
            Some(StayTimeline { stay, timeline })
        };
        self.store.read(&self.place, describe).await
    }
}

fn rank(fact: &FactReport) -> Rank<'_> {
    Rank::new(&fact.time, &fact.source, &fact.event_id)
}

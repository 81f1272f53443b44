//! A property has one time zone (HOS Core, on time): that of its first event in the log.

use foldhash::HashMap;

use super::Delivery;
use crate::state::{Place, Property};
use crate::store::{ALL_TIME, Scope, Selection, StoreError, Transaction};
use crate::{Store, TimeZone};

/// What to do about a new event in another zone than its property's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OtherZones {
    /// The standard's dispositions take no notice of it.
    Accept,
    Refuse,
}

/// What the log says of the properties that had no recorded zone.
#[derive(Default)]
pub(super) struct LoggedZones(HashMap<Place, Option<TimeZone>>);

/// What one run over a batch found.
#[derive(Default)]
pub(super) struct TimeZoneFindings {
    /// The index of each delivery in another zone, and its property's zone.
    pub mismatches: Vec<(usize, TimeZone)>,
    /// The properties that took their zone from a delivery, before anyone had looked in the log.
    guessed: Vec<(Place, TimeZone)>,
}

impl LoggedZones {
    /// Compares a new event with its property's zone, and records one if there is none.
    pub fn check(&self, property: &mut Property, delivery: &Delivery, index: usize, findings: &mut TimeZoneFindings) {
        let own = delivery.event().envelope().timezone;
        let zone = property.time_zone().unwrap_or_else(|| {
            let logged = self.0.get(property.place());
            findings.guessed.extend(logged.is_none().then(|| (property.place().clone(), own)));
            let zone = logged.copied().flatten().unwrap_or(own);
            property.set_time_zone(Some(zone));
            zone
        });
        findings.mismatches.extend((zone != own).then_some((index, zone)));
    }

    /// Release 0.1.0 recorded no zone, so its properties have theirs only in the log. This looks them up, and tells
    /// whether every guess was right.
    pub async fn confirm(
        &mut self,
        findings: &TimeZoneFindings,
        transaction: &mut Transaction<'_>,
        store: &Store,
    ) -> Result<bool, StoreError> {
        let mut is_confirmed = true;
        for (place, guess) in &findings.guessed {
            if transaction.may_be_inherited(place) {
                let page = store.log(&Selection::Occurred(&Scope::of(place), ALL_TIME), 0).await?;
                let first = page.iter().find_map(|logged| Delivery::from_json(&logged.json).ok());
                let zone = first.map(|first| first.event().envelope().timezone);
                is_confirmed &= zone.is_none_or(|zone| zone == *guess);
                self.0.insert(place.clone(), zone);
            }
        }
        Ok(is_confirmed)
    }
}

//! Arrival readiness: the reference projection of HOS Events 0.1, which is not normative.
//!
//! It tells whether each stay's unit is ready. It raises `arrival.room_readiness_at_risk` when an expected guest is
//! heading for a unit that will not be, and `arrival.room_readiness_resolved` when that ends. It reads no clock, and
//! uses only the public [`Projection`] hook.

mod assessment;
mod report;
mod situations;
mod windows;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub use assessment::{Readiness, StayStatus};
pub use report::{Reason, ReasonKind, StayReport};

use crate::Store;
use crate::consumer::{Projection, ProjectionError, Step};
use crate::data::{Data, HousekeepingStatus, Id, UnitStatus};
use crate::state::{Aspect, Entity, Kind, Plan, Property};
use crate::store::StoreError;
use assessment::Assessment;
use windows::WindowFinder;

const NAME: &str = "arrival-readiness";

/// The projection and its one setting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrivalReadiness {
    /// The housekeeping statuses in which a unit is ready: by default `clean` and `inspected`.
    pub ready_housekeeping_statuses: Vec<HousekeepingStatus>,
}

impl Default for ArrivalReadiness {
    fn default() -> Self {
        Self { ready_housekeeping_statuses: vec![HousekeepingStatus::Clean, HousekeepingStatus::Inspected] }
    }
}

/// Where a stay that has a plan stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Arrival {
    /// Whether the guest is awaited, here or gone.
    pub stay_status: StayStatus,
    /// The assigned unit.
    pub unit_id: Option<Id>,
    /// Whether the unit can take the guest.
    pub readiness: Readiness,
    /// The last situation raised for the stay.
    pub situation: SituationState,
}

/// The last situation raised for a stay. Whether a past risk was ever noticed depends on the order of delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SituationState {
    /// There has been none.
    None,
    /// The arrival is at risk.
    AtRisk,
    /// It was at risk, and no longer is.
    Resolved,
}

display_as_serialized!(SituationState);

/// What is noted on a stay once it has been at risk.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Memo {
    /// How many situations the stay has had, which numbers the next.
    raised: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    risk: Option<Risk>,
}

/// The last assessment of a stay at risk, from which a resolution takes its reason.
#[derive(PartialEq, Serialize, Deserialize)]
struct Risk {
    unit: Option<Id>,
    window: bool,
    overlap: bool,
    occupant: Option<Id>,
}

impl ArrivalReadiness {
    /// The setting that was last [saved](Self::save) in the store, or else the default.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn load(store: &Store) -> Result<Self, StoreError> {
        Ok(store.setting(NAME).await?.unwrap_or_default())
    }

    /// Saves the setting, so that readers of the store judge readiness as its consumer does.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn save(&self, store: &Store) -> Result<(), StoreError> {
        store.set_setting(NAME, self).await
    }

    /// Where the stay stands, if it has a plan.
    pub fn arrival(&self, property: &Property, stay: &Id) -> Option<Arrival> {
        self.arrival_with(property, stay, &mut WindowFinder::default())
    }

    fn arrival_with<'a>(
        &self,
        property: &'a Property,
        stay: &'a Id,
        windows: &mut WindowFinder<'a>,
    ) -> Option<Arrival> {
        let now = Assessment::of(self, property, stay, windows)?;
        let situation = match now.stay.note::<Memo>(NAME) {
            Ok(Some(Memo { risk: Some(_), .. })) => SituationState::AtRisk,
            Ok(Some(_)) => SituationState::Resolved,
            Ok(None) | Err(_) => SituationState::None,
        };
        Some(Arrival { stay_status: now.status, unit_id: now.unit_id.cloned(), readiness: now.readiness, situation })
    }

    /// Every stay that has a plan, in order of id.
    pub fn arrivals(&self, property: &Property) -> Vec<(Id, Arrival)> {
        let stays = property.all(Kind::Stay).into_iter();
        let mut windows = WindowFinder::default();
        stays.filter_map(|(id, _)| Some((id.clone(), self.arrival_with(property, id, &mut windows)?))).collect()
    }

    fn is_ready(&self, status: UnitStatus) -> bool {
        self.ready_housekeeping_statuses.iter().any(|&ready| UnitStatus::from(ready) == status)
    }

    fn reassess<'a>(
        &self,
        step: &mut Step<'a>,
        stay: &'a Id,
        windows: &mut WindowFinder<'a>,
    ) -> Result<(), ProjectionError> {
        let property = step.property();
        if let Some(now) = Assessment::of(self, property, stay, windows) {
            return raise_if_turned(step, &now);
        }
        // The stay's only plan has just been retracted, which ends any risk.
        if let Data::StayExpected(data) = step.event().data()
            && data.stay_id == *stay
        {
            let plan = Plan::of(data, step.event().envelope());
            raise_if_turned(step, &Assessment::under_plan(self, property, stay, &plan, &mut WindowFinder::default()))?;
        }
        Ok(())
    }
}

/// Raises a situation if the stay has come into risk or out of it, and notes the assessment for next time.
fn raise_if_turned(step: &mut Step<'_>, now: &Assessment<'_>) -> Result<(), ProjectionError> {
    let before = now.stay.note::<Memo>(NAME)?.unwrap_or_default();
    let risk = now.is_at_risk().then(|| Risk {
        unit: now.unit_id.cloned(),
        window: now.window.is_some(),
        overlap: now.overlap,
        occupant: now.occupant.map(|(id, _)| id.clone()),
    });
    let has_turned = risk.is_some() != before.risk.is_some();
    let memo = Memo { raised: before.raised + u64::from(has_turned), risk };
    if has_turned {
        step.raise(&situations::describe(now, before.risk.as_ref(), memo.raised, step.event())?)?;
    }
    if memo != before {
        step.remember(Kind::Stay, now.stay_id, &memo)?;
    }
    Ok(())
}

impl Projection for ArrivalReadiness {
    fn name(&self) -> &str {
        NAME
    }

    fn react(&self, step: &mut Step<'_>) -> Result<(), ProjectionError> {
        let property = step.property();
        let mut stays = Vec::new();
        for change in step.changes() {
            // Only a stay that is still expected can be at risk.
            let expected = || property.get(Kind::Unit, &change.id).expected_stays();
            let stay = |id| property.get(Kind::Stay, id);
            match (change.kind, change.aspect) {
                (Kind::Stay, _) => stays.push(&change.id),
                (Kind::Unit, Aspect::Presence) => stays.extend(expected()),
                (Kind::Unit, Aspect::Housekeeping) => stays.extend(expected().filter(|id| may_be_early(stay(id)))),
                (Kind::Unit, Aspect::Schedule) => {
                    let changed = step.changes().iter().filter(|change| change.kind == Kind::Window);
                    let changed = Vec::from_iter(changed.filter_map(|window| windows::scheduled(property, &window.id)));
                    stays.extend(expected().filter(|id| may_meet_a_window(stay(id), &changed)));
                }
                _ => {}
            }
        }
        stays.sort_unstable();
        stays.dedup();
        let mut windows = WindowFinder::default();
        stays.into_iter().try_for_each(|stay| self.reassess(step, stay, &mut windows))
    }
}

/// Housekeeping puts only an early guest at risk.
fn may_be_early(stay: &Entity) -> bool {
    stay.fact(Aspect::Signal).is_some()
}

/// Whether one of the `changed` windows can cover the stay's arrival, or can have covered it until now.
fn may_meet_a_window(stay: &Entity, changed: &[windows::Scheduled<'_>]) -> bool {
    let is_covered = |plan: &Plan| changed.iter().any(|(_, window, _)| windows::covers(window, plan.arrival.instant()));
    let has_been_at_risk = !matches!(stay.note::<IgnoredAny>(NAME), Ok(None));
    has_been_at_risk || stay.fact(Aspect::Signal).is_some() || stay.plan().is_some_and(is_covered)
}

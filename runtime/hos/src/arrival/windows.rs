//! Finds the maintenance window that covers an arrival.

use foldhash::HashMap;

use crate::data::{Id, Instant};
use crate::state::{Aspect, Fact, Kind, Property, Value, Window};

pub(super) type Scheduled<'a> = (&'a Id, &'a Window, &'a Fact);

/// Looks through a unit's windows for its first stay, and sorts them for its second. A unit keeps its past windows, so
/// going through all of them for each of its stays would take time for every pair.
#[derive(Default)]
pub(super) struct WindowFinder<'a> {
    /// By start, each with the latest end up to there. `None` after one search.
    by_unit: HashMap<&'a Id, Option<Vec<(Scheduled<'a>, Instant<'a>)>>>,
}

impl<'a> WindowFinder<'a> {
    /// The latest-ranked window of the unit that covers `arrival`.
    pub fn covering(&mut self, property: &'a Property, unit: &'a Id, arrival: Instant<'_>) -> Option<Scheduled<'a>> {
        let mut ids = property.get(Kind::Unit, unit).windows().peekable();
        ids.peek()?;
        let windows = ids.filter_map(|id| scheduled(property, id));
        let is_covering = |(_, window, _): &Scheduled<'a>| covers(window, arrival);
        let Some(slot) = self.by_unit.get_mut(unit) else {
            self.by_unit.insert(unit, None);
            return windows.filter(is_covering).max_by_key(|(.., fact)| fact.rank());
        };
        let sorted = slot.get_or_insert_with(|| sort(windows.collect()));
        let begun = &sorted[..sorted.partition_point(|((_, window, _), _)| window.starts_at.instant() <= arrival)];
        let candidates = begun.iter().rev().take_while(|(_, latest_end)| arrival < *latest_end);
        candidates.map(|(scheduled, _)| *scheduled).filter(is_covering).max_by_key(|(.., fact)| fact.rank())
    }
}

pub(super) fn scheduled<'a>(property: &'a Property, id: &'a Id) -> Option<Scheduled<'a>> {
    let fact = property.get(Kind::Window, id).fact(Aspect::Schedule)?;
    let Value::Scheduled(window) = fact.value() else { return None };
    Some((id, window, fact))
}

pub(super) fn covers(window: &Window, arrival: Instant<'_>) -> bool {
    window.starts_at.instant() <= arrival && arrival < window.ends_at.instant()
}

fn sort(mut windows: Vec<Scheduled<'_>>) -> Vec<(Scheduled<'_>, Instant<'_>)> {
    windows.sort_unstable_by_key(|(_, window, _)| window.starts_at.instant());
    let mut latest_end = None;
    let with_latest_end = windows.into_iter().map(|scheduled| {
        let end = scheduled.1.ends_at.instant();
        (scheduled, *latest_end.insert(latest_end.map_or(end, |latest| end.max(latest))))
    });
    with_latest_end.collect()
}

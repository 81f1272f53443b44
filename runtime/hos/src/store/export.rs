//! Replays the log as JSON Lines (delivery rule 5).

use super::{Logged, Scope, Selection, Store, StoreError, Tally};
use crate::Event;
use crate::data::Timestamp;
use crate::delivery::Parts;

/// A span of events' `time`. The default has no bounds.
#[derive(Clone, Debug, Default)]
pub struct Period {
    /// The first moment in it.
    pub from: Option<Timestamp>,
    /// The first moment past it.
    pub until: Option<Timestamp>,
}

/// A replay in progress, from [`Store::export`].
#[derive(Debug)]
pub struct Export {
    pub(super) store: Store,
    pub(super) scope: Scope,
    pub(super) period: Period,
    after: i64,
    /// The events that have been given so far.
    pub(super) tally: Tally,
    /// The undeclared parts of those that have any, each with its number among the events, from 0.
    pub(super) undeclared: Vec<(u64, Parts)>,
}

impl Store {
    /// Replays the events in `scope` that occurred in `period`, in the order and the text of their first delivery.
    /// Undeclared events are among them, and retracted ones are not.
    pub fn export(&self, scope: Scope, period: Period) -> Export {
        Export { store: self.clone(), scope, period, after: 0, tally: Tally::default(), undeclared: Vec::new() }
    }
}

impl Export {
    /// Some more whole lines, or `None` at the end.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn next_lines(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        let second =
            |bound: &Option<Timestamp>, open| bound.as_ref().map_or(open, |time| time.instant().unix_seconds());
        let seconds = [second(&self.period.from, i64::MIN), second(&self.period.until, i64::MAX)];
        let page = self.store.log(&Selection::Occurred(&self.scope, seconds), self.after).await?;
        let Some(last) = page.last() else { return Ok(None) };
        self.after = last.seq;

        let mut lines = Vec::new();
        // The log knows times to the second, so only in a bound's own second does the fraction have to be read.
        for logged in page.iter().filter(|logged| !seconds.contains(&logged.occurred) || self.period.contains(logged)) {
            lines.extend_from_slice(&logged.json);
            lines.push(b'\n');
            self.undeclared.extend((logged.undeclared != 0).then_some((self.tally.events(), logged.undeclared)));
            self.tally.add_second(logged.occurred);
        }
        Ok(Some(lines))
    }
}

impl Period {
    fn contains(&self, logged: &Logged) -> bool {
        let Ok(event) = Event::from_json(&logged.json) else { return true };
        let time = event.envelope().time.instant();
        self.from.as_ref().is_none_or(|from| from.instant() <= time)
            && self.until.as_ref().is_none_or(|until| time < until.instant())
    }
}

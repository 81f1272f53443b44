//! How long a store keeps things, and by which clock. The consumer decides which old events may go.

use std::time::Duration;

use serde::Serialize;

use super::{Backend, Selection, Store, StoreError, on_backend};
use crate::clock_history::ClockHistory;

const SETTING: &str = "retention_seconds";
pub(super) const CLOCK_SETTING: &str = "clock history";

/// What a purge did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Purged {
    /// Events removed from the log, whose ids are no longer known.
    pub events: u64,
    /// Events as old as those, which stay because the state rests on them.
    pub kept: u64,
    /// Situations removed.
    pub situations: u64,
    /// The days that the clock has jumped, if not counting them has spared any event. Otherwise 0.
    pub doubted_days: u64,
}

impl Store {
    /// Thirty days, the replay window that HOS Events 0.1 asks of a certified producer.
    pub const DEFAULT_RETENTION: Duration = Duration::from_secs(30 * 24 * 60 * 60);

    /// How long after its receipt an event is sure to stay.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn retention(&self) -> Result<Duration, StoreError> {
        Ok(self.setting(SETTING).await?.map_or(Self::DEFAULT_RETENTION, Duration::from_secs))
    }

    /// Sets the retention, in whole seconds, for every user of the store, so that no [purge](Self::purge) removes what
    /// another user means to keep.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn set_retention(&self, retention: Duration) -> Result<(), StoreError> {
        self.set_setting(SETTING, &retention.as_secs()).await
    }

    /// Declares that the clock is right, so that the next [purge](Self::purge) counts the jumps that it has made.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn trust_clock(&self) -> Result<(), StoreError> {
        self.set_setting(CLOCK_SETTING, &ClockHistory::starting_at(self.clock().await?)).await
    }

    /// Reads the clock, and adds that to the history of its readings.
    pub(crate) async fn note_the_time(&self) -> Result<ClockHistory, StoreError> {
        let now = self.clock().await?;
        let mut history = match self.setting(CLOCK_SETTING).await? {
            Some(history) => history,
            // The newest entries may have been stamped by the very clock that is in doubt.
            None => {
                let oldest = self.log(&Selection::KeptBefore(now), 0).await?.iter().map(|it| it.kept_since).min();
                ClockHistory::starting_at(oldest.unwrap_or(now))
            }
        };
        history.note(now);
        self.set_setting(CLOCK_SETTING, &history).await?;
        Ok(history)
    }

    /// Removes the refused messages and the situations from before a moment, and gives the number of situations.
    pub(crate) async fn finish_purge(&self, before: i64) -> Result<u64, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.finish_purge(before).await)
    }
}

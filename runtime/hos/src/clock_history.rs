//! Keeps a clock that has jumped from deciding what is old.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A longer step between two purges may be a wrong clock. Nothing tells it from a store that lay unused.
const LONGEST_STEP: i64 = 2 * 24 * 60 * 60 * 1_000_000;
/// Enough for half a year of purges that are each a jump apart.
const MOST_JUMPS: usize = 100;

/// What earlier purges read on the clock, in microseconds since the epoch. Its serde form is stored.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ClockHistory {
    last_reading: i64,
    /// Where each began and ended, oldest first.
    jumps: Vec<(i64, i64)>,
}

impl ClockHistory {
    pub fn starting_at(reading: i64) -> Self {
        Self { last_reading: reading, jumps: Vec::new() }
    }

    pub fn note(&mut self, now: i64) {
        // A clock that has been set back takes back as much of each jump.
        self.jumps.retain_mut(|(start, end)| {
            *end = now.min(*end);
            start < end
        });
        if now.saturating_sub(self.last_reading) > LONGEST_STEP {
            self.jumps.push((self.last_reading, now));
        }
        self.jumps.drain(..self.jumps.len().saturating_sub(MOST_JUMPS));
        self.last_reading = now;
    }

    /// The time that jumps within the last `period` have skipped. It does not count towards anything's age.
    pub fn skipped_within(&self, period: Duration) -> Duration {
        let period_start = self.ago(period);
        let recent = self.jumps.iter().filter(|(_, end)| *end > period_start);
        recent.map(|(start, end)| Duration::from_micros(end.abs_diff(*start))).sum()
    }

    /// What was stamped before this moment is older than `period`, whichever side of a jump had the right time.
    pub fn cutoff(&self, period: Duration) -> i64 {
        self.ago(period.saturating_add(self.skipped_within(period)))
    }

    /// The moment `span` before the last reading, taking the clock at its word.
    pub fn ago(&self, span: Duration) -> i64 {
        self.last_reading.saturating_sub(i64::try_from(span.as_micros()).unwrap_or(i64::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: i64 = LONGEST_STEP / 2;

    fn cutoff_day_after(days: impl IntoIterator<Item = i64>) -> i64 {
        let mut history = ClockHistory::starting_at(0);
        days.into_iter().for_each(|day| history.note(day * DAY));
        history.cutoff(Duration::from_hours(30 * 24)) / DAY
    }

    #[test]
    fn a_steady_clock_is_believed() {
        assert_eq!(cutoff_day_after(1..=40), 10);
    }

    #[test]
    fn a_jump_ages_nothing() {
        for days in [&[40][..], &[40, 40, 40], &[40, 45], &[40, 35], &[40, 0, 40], &[40, 0], &[36_500]] {
            assert_eq!(cutoff_day_after(days.iter().copied()), -30, "{days:?}");
        }
        assert_eq!(cutoff_day_after([-40, 0]), -70, "what a slow clock stamped has its full time too");
    }

    #[test]
    fn a_jump_is_forgotten_one_period_later() {
        assert_eq!(cutoff_day_after(40..=69), -1);
        assert_eq!(cutoff_day_after(40..=70), 40);
    }

    #[test]
    fn rare_purges_still_bound_the_log() {
        assert_eq!(cutoff_day_after((1..=100).map(|week| week * 7)), 700 - 65);
        assert_eq!(cutoff_day_after((1..=10).map(|month| month * 31)), 310 - 61);
    }
}

//! Removes the events that no consumer can ask for any more.

use std::time::Duration;

use hephkit::database::{Queryable, values};

use super::{Journal, JournalError, PAGE};
use crate::clock_history::ClockHistory;
use crate::{Manifest, dialect};

impl Journal {
    /// Removes the events that are past both the replay window and the retention that `manifest` declares, and gives
    /// their number. An event stays for as long as any destination has not acknowledged it.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn purge(&self, manifest: &Manifest) -> Result<u64, JournalError> {
        let days = manifest.replay.window_days.unwrap_or(0).max(manifest.retention.event_days);
        self.purge_older_than(Duration::from_secs(days.saturating_mul(24 * 60 * 60))).await
    }

    /// A [purge](Self::purge) of what was published more than `age` ago. A jump of the clock does not count as time.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn purge_older_than(&self, age: Duration) -> Result<u64, JournalError> {
        let cutoff = self.note_the_time().await?.cutoff(age);
        let page =
            format!("SELECT ordinal, published_at FROM hos_journal WHERE ordinal > ? ORDER BY ordinal LIMIT {PAGE}");
        let remove = "DELETE FROM hos_journal WHERE ordinal > $1 AND ordinal <= $2 AND published_at < $3
                      AND ordinal NOT IN (SELECT ordinal FROM hos_journal_queue
                                          WHERE destination IN (SELECT id FROM hos_journal_destinations)
                                          AND ordinal > $1 AND ordinal <= $2)";
        let mut removed = 0;
        let mut after = 0;
        loop {
            let rows = self.database.read::<(i64, i64)>(&page, values![after]).await?;
            let Some(&(last, _)) = rows.iter().rfind(|(_, published_at)| *published_at < cutoff) else {
                return Ok(removed);
            };
            // The lock keeps a new destination from queueing these meanwhile.
            let (mut transaction, _) = self.lock_head().await?;
            removed += transaction.change(remove, values![after, last, cutoff]).await?;
            transaction.commit().await?;
            after = last;
        }
    }

    async fn note_the_time(&self) -> sqlx::Result<ClockHistory> {
        let now = dialect::clock(&self.database).await?;
        let (mut transaction, _) = self.lock_head().await?;
        let sql =
            "SELECT clock_history, (SELECT published_at FROM hos_journal WHERE ordinal > 0 ORDER BY ordinal LIMIT 1)
                   FROM hos_journal_head";
        let row = transaction.query::<(Option<String>, Option<i64>)>(sql, []).await?.pop();
        let (stored, oldest) = row.ok_or(sqlx::Error::RowNotFound)?;
        let mut history = match stored {
            Some(json) => serde_json::from_str(&json).map_err(|error| sqlx::Error::Decode(error.into()))?,
            None => ClockHistory::starting_at(oldest.unwrap_or(now)),
        };
        history.note(now);
        let json = serde_json::to_string(&history).expect("it holds only numbers");
        transaction.change("UPDATE hos_journal_head SET clock_history = ?", values![json]).await?;
        transaction.commit().await?;
        Ok(history)
    }
}

//! One destination's rows in the database.

use std::time::Duration;

use foldhash::HashMap;
use hephkit::database::{Queryable, values};

use super::destination::LONGEST_RETRY_AFTER;
use crate::dialect;
use crate::journal::{FailedDelivery, Journal, JournalError, count_fitting};

/// The most events in a round. After a crash, as many may be delivered a second time.
const ROUND_EVENTS: usize = 512;
/// How long other senders leave the destination alone. An overlap only repeats deliveries, and cannot break their order.
const TURN: Duration = Duration::from_secs(5);
const NOBODY: i64 = 0;

#[derive(Debug)]
pub(super) struct Queue {
    journal: Journal,
    destination: i64,
    /// Stands for this sender among those of the destination.
    holder: i64,
}

/// An event that the destination has yet to acknowledge.
pub(super) struct Queued {
    pub ordinal: i64,
    pub attempts: i64,
    pub due: i64,
    pub tenant: String,
    pub subjects: String,
}

/// What is needed to send one.
pub(super) struct Message {
    pub digest: Vec<u8>,
    pub json: Vec<u8>,
}

/// What a round changes in the queue.
#[derive(Default)]
pub(super) struct Progress {
    pub finished: Vec<i64>,
    /// Each with the time of its next attempt.
    pub failed: Vec<(FailedDelivery, i64)>,
    /// No sender may send before this time.
    pub paused_until: Option<i64>,
}

pub(super) fn later_by(moment: i64, span: Duration) -> i64 {
    moment.saturating_add(i64::try_from(span.as_micros()).unwrap_or(i64::MAX))
}

impl Queue {
    /// A new destination's queue starts with every event that the journal holds.
    pub async fn open(journal: Journal, name: &str) -> sqlx::Result<Self> {
        let (mut transaction, _) = journal.lock_head().await?;
        let sql = "INSERT INTO hos_journal_destinations (name) VALUES (?) ON CONFLICT (name) DO NOTHING";
        let is_new = transaction.change(sql, values![name]).await? > 0;
        let sql = "SELECT id FROM hos_journal_destinations WHERE name = ?";
        let (destination,) = transaction.query(sql, values![name]).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        if is_new {
            let sql = "INSERT INTO hos_journal_queue (destination, ordinal)
                       SELECT ?, ordinal FROM hos_journal WHERE ordinal > 0";
            transaction.change(sql, values![destination]).await?;
        }
        transaction.commit().await?;
        let holder = getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?.cast_signed() | 1;
        Ok(Self { journal, destination, holder })
    }

    pub async fn check_known(&self) -> Result<(), JournalError> {
        let sql = "SELECT id FROM hos_journal_destinations WHERE id = ?";
        let rows = (&self.journal.database).query::<(i64,)>(sql, values![self.destination]).await?;
        if rows.is_empty() { Err(JournalError::Forgotten) } else { Ok(()) }
    }

    pub async fn clock(&self) -> sqlx::Result<i64> {
        dialect::clock(&self.journal.database).await
    }

    /// The next events after `after` that are not set aside, and whether they are the last for now.
    pub async fn page(&self, after: i64) -> sqlx::Result<(Vec<Queued>, bool)> {
        let has_published = self.journal.publish_some().await?;
        let sql = format!(
            "SELECT queue.ordinal, attempts, due, tenant, subjects, CAST(length(body) AS BIGINT)
             FROM hos_journal_queue AS queue JOIN hos_journal AS journal ON journal.ordinal = queue.ordinal
             WHERE destination = $1 AND queue.ordinal > $2 AND journal.ordinal > $2 AND set_aside = 0
             ORDER BY queue.ordinal LIMIT {ROUND_EVENTS}"
        );
        let mut transaction = dialect::begin_page(&self.journal.database).await?;
        let rows: Vec<(i64, i64, i64, String, String, i64)> =
            transaction.query(&sql, values![self.destination, after]).await?;
        transaction.commit().await?;

        let count = count_fitting(rows.iter().map(|&(.., size)| size));
        let is_last = count >= rows.len() && rows.len() < ROUND_EVENTS && !(has_published && rows.is_empty());
        let queued = rows.into_iter().take(count).map(|(ordinal, attempts, due, tenant, subjects, _)| Queued {
            ordinal,
            attempts,
            due,
            tenant,
            subjects,
        });
        Ok((queued.collect(), is_last))
    }

    pub async fn is_empty(&self) -> sqlx::Result<bool> {
        // One statement, so that no event can move from the first table to the second unseen.
        let sql = "SELECT (SELECT min(seq) FROM hos_journal WHERE ordinal IS NULL),
                          (SELECT min(ordinal) FROM hos_journal_queue WHERE destination = ? AND set_aside = 0)";
        let rows = self.journal.database.read::<(Option<i64>, Option<i64>)>(sql, values![self.destination]).await?;
        Ok(rows == [(None, None)])
    }

    /// The messages of these events, unless the destination is paused, or another sender has the turn or has sent some
    /// of them since they were read.
    pub async fn take_turn(&self, events: &[Queued], now: i64) -> sqlx::Result<Option<HashMap<i64, Message>>> {
        // A time beyond the longest pause was written by a clock that was ahead.
        let sql = "UPDATE hos_journal_destinations SET holder = $1, held_until = $2
                   WHERE id = $3 AND (holder = $1 OR held_until <= $4 OR held_until > $5)";
        let too_late = later_by(now, LONGEST_RETRY_AFTER + TURN);
        let values = values![self.holder, later_by(now, TURN), self.destination, now, too_late];
        let mut database = &self.journal.database;
        if database.change(sql, values).await? == 0 {
            return Ok(None);
        }
        let ordinals: Vec<_> = events.iter().map(|event| values![event.ordinal]).collect();
        let sql = format!(
            "SELECT ordinal, attempts FROM hos_journal_queue WHERE destination = {} AND ordinal IN ({{}})",
            self.destination
        );
        let attempts: HashMap<i64, i64> =
            database.query_rows(&sql, ordinals.clone().into_iter()).await?.into_iter().collect();
        if events.iter().any(|event| attempts.get(&event.ordinal) != Some(&event.attempts)) {
            return Ok(None);
        }
        let sql = "SELECT ordinal, digest, body FROM hos_journal WHERE ordinal IN ({})";
        let rows = database.query_rows::<(i64, Vec<u8>, Vec<u8>), 1>(sql, ordinals.into_iter()).await?;
        Ok(Some(rows.into_iter().map(|(ordinal, digest, json)| (ordinal, Message { digest, json })).collect()))
    }

    /// Records a round, and ends this sender's turn.
    pub async fn record(&self, progress: &Progress) -> sqlx::Result<()> {
        let mut transaction = self.journal.database.begin_write().await?;
        // The destination's row goes first, so that two senders whose turns overlap wait here and not for each other.
        let sql = "UPDATE hos_journal_destinations SET holder = $1, held_until = $2
                   WHERE id = $3 AND (holder = $4 OR held_until < $2)";
        let values = values![NOBODY, progress.paused_until.unwrap_or(0), self.destination, self.holder];
        transaction.change(sql, values).await?;

        let sql =
            format!("DELETE FROM hos_journal_queue WHERE destination = {} AND ordinal IN ({{}})", self.destination);
        let finished: Vec<_> = progress.finished.iter().map(|&ordinal| values![ordinal]).collect();
        transaction.change_rows(&sql, finished.into_iter()).await?;
        for (failure, due) in &progress.failed {
            let sql = "UPDATE hos_journal_queue SET attempts = attempts + 1, due = ?, set_aside = ?, failure = ?
                       WHERE destination = ? AND ordinal = ?";
            let set_aside = i64::from(failure.set_aside);
            let values = values![*due, set_aside, &*failure.reason, self.destination, failure.number.cast_signed()];
            transaction.change(sql, values).await?;
        }
        transaction.commit().await
    }
}

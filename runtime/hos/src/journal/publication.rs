//! Gives committed events their place in the replay and in every destination's queue.
//!
//! The number that a row gets when it is inserted cannot serve as a cursor: a transaction may commit after one with a
//! higher number has been read. So an event is numbered again once it is visible, by whoever next reads the journal.
//! That happens under one lock, so no ordinal ever appears behind one that a reader has seen.

use hephkit::database::{Queryable, Transaction, values};

use super::Journal;
use crate::dialect;

/// The most events in one transaction. On SQLite, the application's writes wait for it.
const MOST_PUBLISHED: i64 = 4096;

impl Journal {
    /// Publishes the next events that have been committed, and tells whether there were any.
    pub(super) async fn publish_some(&self) -> sqlx::Result<bool> {
        let sql = "SELECT min(seq) FROM hos_journal WHERE ordinal IS NULL";
        if (&self.database).query::<(Option<i64>,)>(sql, []).await? == [(None,)] {
            return Ok(false);
        }

        let now = dialect::clock(&self.database).await?;
        let (mut transaction, head) = self.lock_head().await?;
        // One statement sees one moment, so it cannot take an event and miss one that committed before it.
        let sql = "WITH oldest AS MATERIALIZED (SELECT min(seq) AS seq FROM hos_journal WHERE ordinal IS NULL)
                   UPDATE hos_journal SET ordinal = ? + seq - (SELECT seq FROM oldest), published_at = ?
                   WHERE ordinal IS NULL AND seq >= (SELECT seq FROM oldest) AND seq < (SELECT seq FROM oldest) + ?
                   RETURNING ordinal";
        let ordinals = transaction.query::<(i64,)>(sql, values![head + 1, now, MOST_PUBLISHED]).await?;
        if let Some((last,)) = ordinals.into_iter().max() {
            let sql = "INSERT INTO hos_journal_queue (destination, ordinal)
                       SELECT id, ordinal FROM hos_journal_destinations, hos_journal WHERE ordinal > ? AND ordinal <= ?";
            transaction.change(sql, values![head, last]).await?;
            transaction.change("UPDATE hos_journal_head SET ordinal = ?", values![last]).await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Begins a transaction during which nothing else is published, and gives the last ordinal so far.
    pub(super) async fn lock_head(&self) -> sqlx::Result<(Transaction, i64)> {
        let mut transaction = self.database.begin_write().await?;
        let sql = "UPDATE hos_journal_head SET ordinal = ordinal RETURNING ordinal";
        let (head,) = transaction.query(sql, []).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        Ok((transaction, head))
    }
}

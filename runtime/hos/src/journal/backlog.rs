//! What each destination has yet to acknowledge, for an operator to see and act on.

use hephkit::database::{Queryable, values};
use serde::{Deserialize, Serialize};

use super::{Journal, JournalError};
use crate::dialect;

/// Few enough to hold in memory, if each is as large as an event can be.
const FAILURES_PAGE: usize = 50;

/// How far behind a destination is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Backlog {
    /// The destination's name.
    pub destination: String,
    /// Events that are still to be delivered.
    pub waiting: u64,
    /// Events that it refused for good, which are not sent until someone asks.
    pub set_aside: u64,
}

/// An event whose last delivery failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FailedDelivery {
    /// Its number in the journal.
    pub number: u64,
    /// The event's `id`.
    pub id: String,
    /// How often it has been sent.
    pub attempts: u64,
    /// Whether it is set aside. If not, it will be tried again.
    pub set_aside: bool,
    /// The consumer's answer, or why there was none.
    pub reason: String,
}

/// The `id` of an event that was valid when it was appended.
pub(super) fn id_of(json: &[u8]) -> String {
    #[derive(Deserialize)]
    struct Named {
        id: String,
    }
    serde_json::from_slice::<Named>(json).map(|named| named.id).unwrap_or_default()
}

impl Journal {
    /// The backlog of every destination that a sender has been started for, in order of name.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn backlogs(&self) -> Result<Vec<Backlog>, JournalError> {
        let sql = "SELECT name,
                       (SELECT count(*) FROM hos_journal_queue WHERE destination = id AND set_aside = 0)
                           + (SELECT count(*) FROM hos_journal WHERE ordinal IS NULL),
                       (SELECT count(*) FROM hos_journal_queue WHERE destination = id AND set_aside = 1)
                   FROM hos_journal_destinations ORDER BY name";
        let rows = self.database.read::<(String, i64, i64)>(sql, []).await?;
        let backlogs = rows.into_iter().map(|(destination, waiting, set_aside)| Backlog {
            destination,
            waiting: waiting.unsigned_abs(),
            set_aside: set_aside.unsigned_abs(),
        });
        Ok(backlogs.collect())
    }

    /// Some of a destination's failed deliveries with a number above `after`. Start from 0.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn failures(&self, destination: &str, after: u64) -> Result<Vec<FailedDelivery>, JournalError> {
        let sql = format!(
            "SELECT ordinal, attempts, set_aside, failure, (SELECT body FROM hos_journal WHERE ordinal = queue.ordinal)
             FROM hos_journal_queue AS queue
             WHERE destination = {NAMED} AND ordinal > ? AND failure IS NOT NULL ORDER BY ordinal LIMIT {FAILURES_PAGE}"
        );
        let after = i64::try_from(after).unwrap_or(i64::MAX);
        let mut transaction = dialect::begin_page(&self.database).await?;
        let rows = transaction.query::<(i64, i64, i64, String, Vec<u8>)>(&sql, values![destination, after]).await?;
        transaction.commit().await?;
        let failures = rows.into_iter().map(|(ordinal, attempts, set_aside, reason, json)| FailedDelivery {
            number: ordinal.unsigned_abs(),
            id: id_of(&json),
            attempts: attempts.unsigned_abs(),
            set_aside: set_aside != 0,
            reason,
        });
        Ok(failures.collect())
    }

    /// Puts the failed delivery with this number, or all of a destination's, back in its queue as if it were new. Gives
    /// how many that were.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn resend(&self, destination: &str, number: Option<u64>) -> Result<u64, JournalError> {
        let sql = format!(
            "UPDATE hos_journal_queue SET set_aside = 0, attempts = 0, due = 0, failure = NULL
             WHERE destination = {NAMED} AND ordinal BETWEEN ? AND ? AND failure IS NOT NULL"
        );
        let number = number.map(|number| i64::try_from(number).unwrap_or(i64::MAX));
        let values = values![destination, number.unwrap_or(0), number.unwrap_or(i64::MAX)];
        Ok((&self.database).change(&sql, values).await?)
    }

    /// Stops keeping events for a destination that is gone, and tells whether there was one of this name. A sender that
    /// starts under the name later delivers the whole journal again.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn forget(&self, destination: &str) -> Result<bool, JournalError> {
        let (mut transaction, _) = self.lock_head().await?;
        let sql = format!("DELETE FROM hos_journal_queue WHERE destination = {NAMED}");
        transaction.change(&sql, values![destination]).await?;
        let sql = "DELETE FROM hos_journal_destinations WHERE name = ?";
        let was_known = transaction.change(sql, values![destination]).await? > 0;
        transaction.commit().await?;
        Ok(was_known)
    }
}

/// The id of the destination whose name is the next value.
const NAMED: &str = "(SELECT id FROM hos_journal_destinations WHERE name = ?)";

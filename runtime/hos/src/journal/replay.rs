//! Reading the journal by cursor (delivery rule 5).

use std::fmt;
use std::str::FromStr;

use hephkit::database::{Queryable, values};

use super::{Journal, JournalError, PAGE, Tenants, count_fitting};
use crate::dialect;

/// A place in the replay. Its text is safe in a URL.
///
/// It names the last event read together with the moment of its publication. A journal that was restored from a backup
/// gives the same ordinals to other events, and must not let an old cursor skip those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    ordinal: i64,
    published_at: i64,
}

impl Cursor {
    /// Before the oldest event that is kept.
    pub const START: Self = Self { ordinal: 0, published_at: 0 };
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.ordinal, self.published_at)
    }
}

impl FromStr for Cursor {
    type Err = JournalError;

    fn from_str(text: &str) -> Result<Self, JournalError> {
        let parse = |(ordinal, published_at): (&str, &str)| {
            Some(Self { ordinal: ordinal.parse().ok()?, published_at: published_at.parse().ok()? })
        };
        text.split_once('-').and_then(parse).ok_or(JournalError::UnknownCursor)
    }
}

/// Some events of the replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayPage {
    /// JSON Lines: at most 1,000 events and 4 MiB. It is empty if there is nothing more for now.
    pub lines: Vec<u8>,
    /// Where to go on from.
    pub next: Cursor,
}

impl Journal {
    /// The next events of `tenants` after a cursor. A reader that goes on from each page's cursor misses none, however
    /// late a transaction commits.
    ///
    /// # Errors
    ///
    /// If the database fails, or with [`JournalError::UnknownCursor`], after which the reader should start over.
    pub async fn replay(&self, after: Cursor, tenants: &Tenants) -> Result<ReplayPage, JournalError> {
        let mut page = ReplayPage { lines: Vec::new(), next: after };
        while page.lines.is_empty() {
            let has_published = self.publish_some().await?;
            if !self.read_on(&mut page, tenants).await? && !has_published {
                break;
            }
        }
        Ok(page)
    }

    /// Adds the next events to `page`, and tells whether its cursor has moved.
    async fn read_on(&self, page: &mut ReplayPage, tenants: &Tenants) -> Result<bool, JournalError> {
        let after = page.next;
        let mut transaction = dialect::begin_page(&self.database).await?;
        let sql = format!(
            "SELECT ordinal, published_at, CAST(length(body) AS BIGINT) FROM hos_journal
             WHERE ordinal >= ? ORDER BY ordinal LIMIT {PAGE}"
        );
        let rows = transaction.query::<(i64, i64, i64)>(&sql, values![after.ordinal]).await?;
        let cursor_of = |&(ordinal, published_at, _): &(i64, i64, i64)| Cursor { ordinal, published_at };
        let unread = match rows.split_first() {
            _ if after == Cursor::START => &rows[..],
            Some((last_read, unread)) if cursor_of(last_read) == after => unread,
            _ => return Err(JournalError::UnknownCursor),
        };

        if let Some(last) = unread.get(count_fitting(unread.iter().map(|&(.., size)| size + 1)) - 1) {
            page.next = cursor_of(last);
            let sql = "SELECT tenant, body FROM hos_journal WHERE ordinal > ? AND ordinal <= ? ORDER BY ordinal";
            let events = transaction.query::<(String, Vec<u8>)>(sql, values![after.ordinal, page.next.ordinal]).await?;
            for (_, json) in events.into_iter().filter(|(tenant, _)| tenants.includes(tenant)) {
                page.lines.extend(json);
                page.lines.push(b'\n');
            }
        }
        transaction.commit().await?;
        Ok(page.next != after)
    }
}

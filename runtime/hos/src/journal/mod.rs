//! A producer's journal: at-least-once delivery and replay (HOS Events 0.1, delivery rules 1, 2 and 5).
//!
//! The application [appends](Journal::append) each event in the transaction that makes it true. With the feature
//! `webhooks` a `Sender` delivers the journal to a consumer, and with `axum` a `ReplayEndpoint` serves it.
//!
//! ```
//! use hephkit_hos::journal::{Cursor, Journal, Tenants};
//! use hephkit_hos::{Origin, data::StayCheckedIn};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # if cfg!(not(feature = "sqlite")) { return Ok(()) }
//! # let folder = tempfile::tempdir()?;
//! # let url = format!("sqlite:{}", folder.path().join("pms.db").display());
//! let origin = Origin {
//!     source: "urn:example:pms".parse()?,
//!     tenant: "harbour".parse()?,
//!     property: "quay".parse()?,
//!     timezone: "Europe/Oslo".parse()?,
//! };
//! let data = StayCheckedIn { stay_id: "s_9".parse()?, unit_id: "u_4".parse()?, extensions: Default::default() };
//! let event = origin.event("s_9.in".parse()?, "2026-03-05T14:05:00Z".parse()?, data).build()?;
//!
//! let journal = Journal::open(&url).await?;
//! journal.append_all(&[(&event).into()]).await?;
//!
//! let page = journal.replay(Cursor::START, &Tenants::All).await?;
//! assert_eq!(page.lines.trim_ascii_end(), event.to_json());
//! assert!(journal.replay(page.next, &Tenants::All).await?.lines.is_empty());
//! # Ok(())
//! # }
//! ```

mod append;
mod backlog;
#[cfg(feature = "axum")]
mod endpoint;
mod publication;
mod replay;
mod retention;
mod schema;
#[cfg(feature = "webhooks")]
mod sender;

use std::collections::BTreeSet;
use std::fmt;

use hephkit::database::{Access, Database, OpenError};

pub use append::{Appended, Entry};
pub use backlog::{Backlog, FailedDelivery};
#[cfg(feature = "axum")]
pub use endpoint::{ReplayEndpoint, WeakToken};
pub use replay::{Cursor, ReplayPage};
#[cfg(feature = "webhooks")]
pub use sender::{Destination, DestinationError, Round, Sender};

use crate::data::Id;

/// The most events that one statement reads or removes.
const PAGE: usize = 1000;
/// The most JSON that is read at once. It is more than the largest event.
const PAGE_BYTES: i64 = 4 << 20;
const CONNECTIONS: u32 = 4;

/// A handle on the journal's tables. Clones share it.
#[derive(Clone)]
pub struct Journal {
    database: Database,
}

/// Whose events a consumer gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tenants {
    /// Every tenant's.
    All,
    /// Only those of these tenants.
    Only(BTreeSet<Id>),
}

impl Tenants {
    fn includes(&self, tenant: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(tenants) => tenant.parse().is_ok_and(|tenant: Id| tenants.contains(&tenant)),
        }
    }
}

/// Why the journal could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The database failed.
    #[error("the journal failed: {0}")]
    Database(#[from] sqlx::Error),
    /// The journal holds another event with the same `source` and `id`.
    #[error("the journal holds another event with this source and id; to correct an event, publish a new one")]
    Clash,
    /// The cursor's event was purged, or the cursor is from another journal or from before a restore.
    #[error("the cursor does not belong to this journal as it is now; read the replay from its start")]
    UnknownCursor,
    /// Someone had the journal [forget](Journal::forget) the destination while its sender was running.
    #[error("the journal has been told to forget this destination; a new sender would deliver everything again")]
    Forgotten,
}

impl Journal {
    /// Opens `sqlite:PATH` or `postgres://...`, and creates or upgrades the tables, whose names begin with `hos_journal`.
    ///
    /// # Errors
    ///
    /// If the URL is invalid or its cargo feature is off, the database cannot be reached, or a later release wrote it.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        Self::open_for(Access::Create, url).await
    }

    /// Like [`open`](Self::open), but creates nothing, so that a mistyped URL does not pass for an empty journal.
    ///
    /// # Errors
    ///
    /// As for `open`, and [`OpenError::Missing`] if there is no journal.
    pub async fn open_existing(url: &str) -> Result<Self, OpenError> {
        Self::open_for(Access::Write, url).await
    }

    async fn open_for(access: Access, url: &str) -> Result<Self, OpenError> {
        let database = Database::open(&url.parse()?, &schema::SCHEMA, access, CONNECTIONS).await?;
        Ok(Self { database })
    }

    /// Closes the database's connections. SQLite then folds its write-ahead log into the file.
    pub async fn close(&self) {
        self.database.close().await;
    }
}

impl fmt::Debug for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal").finish_non_exhaustive()
    }
}

/// How many of the first events, whose sizes these are, fit in [`PAGE_BYTES`].
fn count_fitting(sizes: impl Iterator<Item = i64>) -> usize {
    let totals = sizes.scan(0, |total, size| {
        *total += size;
        Some(*total)
    });
    totals.take_while(|&total| total <= PAGE_BYTES).count().max(1)
}

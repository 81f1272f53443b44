//! Where a consumer keeps its log, its state and its situations: in memory, in SQLite or in PostgreSQL.
//!
//! A store knows none of the rules. It locks properties, loads entities, and commits what it is handed.

mod export;
mod memory;
mod refused;
mod retention;
mod retraction;
mod search;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod sql;
mod transaction;
mod transfer;
mod undeclared;

use std::fmt;
use std::sync::Arc;

pub use hephkit::database::OpenError;
use hephkit::database::{Access, StoreUrl};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;

pub use export::{Export, Period};
pub use refused::Refused;
pub use retention::Purged;
pub use retraction::Retraction;
pub(crate) use search::Search;
pub(crate) use transaction::Transaction;
pub(crate) use transaction::{ALL_LOCK_WAITS, Bookkeeping, LOCK_WAIT, Writes};
pub use transfer::{Import, Tally, TransferError};
pub(crate) use undeclared::Group;

use crate::data::Id;
use crate::delivery::Parts;
use crate::state::{Ledger, Place, Property};
use memory::{Loading, Memory};

/// The most rows that one read of the log or of the situations gives.
pub(crate) const PAGE: usize = 1000;
/// The most JSON in one page of the log, but for a first event that is larger on its own.
const PAGE_BYTES: usize = 16 << 20;

/// Given the size of each entry of the log in turn, tells whether it is still within the page.
fn page_room() -> impl FnMut(usize) -> bool {
    let mut bytes = 0;
    move |size| {
        bytes += size;
        bytes == size || bytes <= PAGE_BYTES
    }
}

/// Runs `$body` on whichever backend `$backend` is. The two have the same methods.
macro_rules! on_backend {
    ($kind:ident, $backend:expr, $name:ident => $body:expr) => {
        match $backend {
            $kind::Memory($name) => $body,
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            $kind::Sql($name) => $body,
        }
    };
}
use on_backend;

/// A handle on a store. Clones share it.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    /// The whole state of a memory store, or a cache of a database's. Its lock is held for each transaction, and is
    /// granted in order of asking, so that no task starves under load.
    ledger: Mutex<Ledger>,
    backend: Backend,
}

enum Backend {
    Memory(Memory),
    #[cfg(any(feature = "postgres", feature = "sqlite"))]
    Sql(sql::Sql),
}

/// Why a store could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoreError(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[cfg(any(feature = "postgres", feature = "sqlite"))]
    #[error("the store failed: {0}")]
    Database(sqlx::Error),
    #[error("the store's record of {name} is unusable: {cause}")]
    Record { name: String, cause: String },
}

impl StoreError {
    pub(crate) fn record(name: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self(Cause::Record { name: name.to_string(), cause: cause.to_string() })
    }

    /// Whether another transaction logged one of the same ids first, so that a second try will see it.
    pub(crate) fn is_lost_race(&self) -> bool {
        match &self.0 {
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            Cause::Database(error) => hephkit::database::is_lost_race(error),
            Cause::Record { .. } => false,
        }
    }

    /// Whether the transaction gave up waiting for something that another one has locked.
    pub(crate) fn is_locked(&self) -> bool {
        match &self.0 {
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            Cause::Database(error) => hephkit::database::is_lock_timeout(error),
            Cause::Record { .. } => false,
        }
    }

    /// Whether the fault is in one stored record, and not in the database.
    pub(crate) fn is_of_a_record(&self) -> bool {
        matches!(self.0, Cause::Record { .. })
    }
}

/// Narrows a read to a tenant, a property, or both. The default takes in everything.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Only this tenant.
    pub tenant: Option<Id>,
    /// Only properties with this id.
    pub property: Option<Id>,
}

impl Scope {
    /// Only this property of this tenant.
    pub fn of(place: &Place) -> Self {
        Self { tenant: Some(place.tenant.clone()), property: Some(place.property.clone()) }
    }

    fn contains(&self, place: &Place) -> bool {
        self.tenant.as_ref().is_none_or(|tenant| *tenant == place.tenant)
            && self.property.as_ref().is_none_or(|property| *property == place.property)
    }
}

/// A situation that a projection raised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Raised {
    /// Its position. Cursors rise in the order of commit, so a reader that goes on from its last one misses nothing.
    pub cursor: u64,
    /// The tenant and property of the delivery that raised it.
    pub place: Place,
    /// The situation. [`Situation::from_json`](crate::Situation::from_json) reads those of arrival readiness.
    pub json: String,
}

/// An entry of the log.
#[derive(Clone)]
pub(crate) struct Logged {
    pub seq: i64,
    pub json: Arc<[u8]>,
    pub undeclared: Parts,
    /// The event's `time`, in whole seconds since the epoch.
    pub occurred: i64,
    /// When it was logged or last found to be needed, in microseconds since the epoch, or else [`RETRACTED`].
    pub kept_since: i64,
}

/// The `kept_since` of a retracted event. No release's purge reaches it, so its id stays known for good.
pub(crate) const RETRACTED: i64 = i64::MAX;

/// The bounds of [`Selection::Occurred`] that leave nothing out.
pub(crate) const ALL_TIME: [i64; 2] = [i64::MIN, i64::MAX];

/// Which entries of the log to read.
pub(crate) enum Selection<'a> {
    /// Those in a scope that occurred from the first second to the last, unless they are retracted.
    Occurred(&'a Scope, [i64; 2]),
    /// Those with these numbers, which are in order and at most a [`PAGE`].
    Among(&'a [i64]),
    /// Those logged, or last found to be needed, before this microsecond.
    KeptBefore(i64),
    /// The one with this `source` and `id`.
    Named(&'a str, &'a str),
}

impl Store {
    /// An empty store that lasts as long as its handles.
    ///
    /// It runs projections and [readers](Self::read) several times, as a database store does when it has nothing
    /// loaded. So a test on it finds the same faults.
    pub fn memory() -> Self {
        Self::new(Backend::Memory(Memory::new(Loading::OnDemand)))
    }

    /// A [memory](Self::memory) store that runs projections and readers only once. It is faster, but a poorer test.
    pub fn memory_without_reruns() -> Self {
        Self::new(Backend::Memory(Memory::new(Loading::AllAtHand)))
    }

    /// Opens `memory:`, `sqlite:PATH` or `postgres://...`, and creates or upgrades its tables.
    ///
    /// # Errors
    ///
    /// If the URL is invalid or its cargo feature is off, the database cannot be reached, or a later release wrote it.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        Self::open_for(Access::Create, url).await
    }

    /// Like [`open`](Self::open), but creates nothing, so that a mistyped URL does not pass for an empty store.
    ///
    /// # Errors
    ///
    /// As for `open`, and [`OpenError::Missing`] if there is no store.
    pub async fn open_existing(url: &str) -> Result<Self, OpenError> {
        Self::open_for(Access::Write, url).await
    }

    /// Like [`open_existing`](Self::open_existing), for a caller that will only read. Tables of an earlier release are
    /// left as they are if they can be read, so this also works on a standby, or for a role that may not write.
    ///
    /// # Errors
    ///
    /// As for `open_existing`.
    pub async fn open_to_read(url: &str) -> Result<Self, OpenError> {
        Self::open_for(Access::Read, url).await
    }

    #[cfg_attr(not(any(feature = "postgres", feature = "sqlite")), expect(unused_variables))]
    async fn open_for(access: Access, url: &str) -> Result<Self, OpenError> {
        match url.parse()? {
            StoreUrl::Memory => Ok(Self::memory()),
            #[cfg(not(feature = "sqlite"))]
            StoreUrl::Sqlite(_) => Err(OpenError::Feature("sqlite")),
            #[cfg(not(feature = "postgres"))]
            StoreUrl::Postgres(_) => Err(OpenError::Feature("postgres")),
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            url => Ok(Self::new(Backend::Sql(sql::Sql::open(&url, access).await?))),
        }
    }

    fn new(backend: Backend) -> Self {
        Self(Arc::new(Shared { ledger: Mutex::default(), backend }))
    }

    /// Closes the database's connections. SQLite then folds its write-ahead log into the file.
    pub async fn close(&self) {
        #[cfg(any(feature = "postgres", feature = "sqlite"))]
        if let Backend::Sql(sql) = &self.0.backend {
            sql.close().await;
        }
    }

    /// The places in `scope` that events were delivered for, in order.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn places(&self, scope: &Scope) -> Result<Vec<Place>, StoreError> {
        let mut places = on_backend!(Backend, &self.0.backend, backend => backend.places(&self.0.ledger).await?);
        places.retain(|place| scope.contains(place));
        places.sort_unstable();
        Ok(places)
    }

    /// Gives what `read` makes of a property's state as of one moment.
    ///
    /// A database store loads only the entities that `read` asks for, and may call it several times to find them. In the
    /// calls whose result is dropped, an entity that is yet to be loaded reads as empty: `read` must not panic at that.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn read<T>(&self, place: &Place, read: impl FnMut(&Property) -> T) -> Result<T, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.read(&self.0.ledger, place, read).await)
    }

    /// The next situations in `scope` after the cursor `after`, up to a thousand. Start from 0.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn situations(&self, scope: &Scope, after: u64) -> Result<Vec<Raised>, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.situations(scope, after).await)
    }

    /// The cursor of the latest situation in any scope, or 0 if none has ever been raised.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn last_situation(&self) -> Result<u64, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.last_situation().await)
    }

    /// A setting that all users of the store have to agree on, such as a projection's.
    ///
    /// # Errors
    ///
    /// If the database fails, or the setting is not a `T`.
    pub async fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, StoreError> {
        let json = on_backend!(Backend, &self.0.backend, backend => backend.setting(name).await?);
        json.map(|json| serde_json::from_str(&json)).transpose().map_err(|cause| StoreError::record(name, cause))
    }

    /// Stores a [setting](Self::setting) as JSON.
    ///
    /// # Errors
    ///
    /// If the database fails, or the value has no JSON form.
    pub async fn set_setting(&self, name: &str, value: &(impl Serialize + Sync)) -> Result<(), StoreError> {
        let json = serde_json::to_string(value).map_err(|cause| StoreError::record(name, cause))?;
        on_backend!(Backend, &self.0.backend, backend => backend.set_setting(name, json).await)
    }

    /// The text of a setting, which becomes `default` if it has none. Callers that race all get the same.
    #[cfg(feature = "nats")]
    pub(crate) async fn setting_or_insert(&self, name: &str, default: String) -> Result<String, StoreError> {
        let json = serde_json::Value::from(default.as_str()).to_string();
        on_backend!(Backend, &self.0.backend, backend => backend.add_setting(name, json).await?);
        Ok(self.setting(name).await?.unwrap_or(default))
    }

    /// The name and the JSON of every setting, in order.
    async fn settings(&self) -> Result<Vec<(String, String)>, StoreError> {
        let mut settings = on_backend!(Backend, &self.0.backend, backend => backend.settings().await?);
        settings.sort_unstable();
        Ok(settings)
    }

    /// The time by the database's clock where it has one, in microseconds since the epoch.
    pub(crate) async fn clock(&self) -> Result<i64, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.clock().await)
    }

    /// The next page of the log after the entry `after`.
    pub(crate) async fn log(&self, selection: &Selection<'_>, after: i64) -> Result<Vec<Logged>, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.log(selection, after).await)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}

/// This machine's time, in microseconds since the epoch.
fn now() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}

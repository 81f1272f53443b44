//! What a store must do, for authors of other stores.
//!
//! A store keeps records and reads the clock. It decides nothing: whether a request runs, is replayed or is refused is
//! settled in one place, from the [`Record`] that the store reports. Run [`suite::run`] against yours.

pub(super) mod any;
pub(super) mod memory;
#[cfg(feature = "postgres")]
pub(super) mod postgres;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod schema;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
pub(super) mod sql;
#[cfg(feature = "sqlite")]
pub(super) mod sqlite;
pub mod suite;
mod transaction;

use std::pin::Pin;
use std::time::Duration;

use bytes::Bytes;

pub use self::transaction::StoreTransaction;
use super::{Fingerprint, Key};

/// Why a store could not do what was asked. It is logged, and the caller is told `HEPH-DB-503`.
pub type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// What a store's methods return: write `Box::pin(async move { .. })`.
pub type StoreFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T, StoreError>> + Send + 'a>>;

/// Records that are unique on scope and key (heph-spec 2.3).
///
/// Each method is atomic, and its future may be dropped at any point. One clock, shared by all the store's clients,
/// both sets and judges every expiry, and a duration of zero has expired at once.
///
/// A claim *holds* a record that is in flight and carries the claim's token, whether or not its lease has expired.
pub trait Store: Send + Sync + 'static {
    /// Creates the claim's record, or reports the one that is there without changing it.
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion>;

    /// Gives the record the claim's token and lease, if it is in flight under `previous` and its lease has expired.
    /// Its fingerprint and retention stay.
    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool>;

    /// Restarts the lease, if the claim holds the record.
    fn renew<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool>;

    /// Stores the outcome and ends the lease, if the claim holds the record.
    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool>;

    /// Removes the record, if the claim holds it.
    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool>;

    /// Removes the record with the claim's scope and key, if it is past retention and has no live lease.
    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool>;

    /// Removes up to `limit` records that are past retention and have no live lease, and counts them.
    fn purge(&self, limit: u32) -> StoreFuture<'_, u64>;
}

impl<S: Store> From<S> for Box<dyn Store> {
    fn from(store: S) -> Self {
        Box::new(store)
    }
}

/// One attempt's bid for a key.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The tenant, or the empty string.
    pub scope: String,
    /// The caller's key.
    pub key: Key,
    /// What the caller asked for.
    pub fingerprint: Fingerprint,
    /// What tells this attempt from every other.
    pub token: Token,
    /// How long from now the attempt may go without renewing.
    pub lease: Duration,
    /// How long from now a new record is kept.
    pub retention: Duration,
}

/// The mark of one attempt. No two attempts have the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token(pub [u8; 16]);

/// What [`Store::insert`] found.
#[derive(Debug)]
pub enum Insertion {
    /// Nothing, so the claim now holds a new record.
    Created,
    /// A record.
    Exists(Record),
    /// A record was in the way, but was gone or not yet visible when read. The insert will be tried again.
    Raced,
}

/// A record as it stands now, by the store's clock.
#[derive(Debug, Clone)]
pub struct Record {
    /// The fingerprint that the record was created with.
    pub fingerprint: Fingerprint,
    /// The token of the latest attempt.
    pub token: Token,
    /// How far that attempt has come.
    pub state: State,
    /// Whether the record's retention has run out.
    pub past_retention: bool,
}

/// How far a record's latest attempt has come.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum State {
    /// In flight, with a live lease.
    Leased,
    /// In flight, with an expired lease.
    Abandoned,
    /// Finished.
    Completed(Outcome),
}

/// What an operation produced. A store gives back exactly these bytes, which need not be text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// The HTTP status, or 200 for work that is not HTTP.
    pub status: u16,
    /// The headers to replay, as lines of `name:value`. Any trailers follow an empty line.
    pub headers: Bytes,
    /// The body, or `None` if it could not be kept. An empty body is `Some`.
    pub body: Option<Bytes>,
}

impl Outcome {
    /// An outcome that keeps its content if there is any and it fits in `limit` bytes, and otherwise only its status.
    pub(super) fn within(limit: usize, status: u16, headers: Bytes, body: Option<Bytes>) -> Self {
        let whole = Self { status, headers, body };
        if whole.body.is_some() && whole.size() <= limit {
            whole
        } else {
            Self { status, headers: Bytes::new(), body: None }
        }
    }

    fn size(&self) -> usize {
        self.headers.len() + self.body.as_ref().map_or(0, Bytes::len)
    }
}

//! The handle that every operation goes through.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::runtime::Handle;
use tokio::time::timeout;
use tracing::Instrument;

use super::active_leases::ActiveLeases;
use super::builder::Settings;
use super::decision::{Admission, admit};
use super::lease::Lease;
use super::store::{Claim, Store, StoreError, StoreFuture, Token};
use super::{Builder, Error, Fingerprint, Key};

/// Runs each operation once for its key, and gives every retry the first result (heph-spec section 2).
///
/// HTTP services hand it to `IdempotencyLayer`; other code calls [`run`](Self::run). Clones share everything. While one
/// exists, a background task renews the leases of running operations and purges expired records.
///
/// ```
/// use std::time::Duration;
/// use hephkit::idempotency::{Idempotency, MemoryStore};
///
/// let builder = || Idempotency::builder(MemoryStore::new());
///
/// assert!(builder().retention(Duration::from_hours(72)).build().is_ok());
/// assert!(builder().retention(Duration::from_hours(1)).build().is_err());
/// ```
#[derive(Clone)]
pub struct Idempotency {
    pub(super) engine: Arc<Engine>,
}

impl Idempotency {
    /// Starts from the default settings. `store` is any [`Store`], or an [`AnyStore`](super::AnyStore).
    pub fn builder(store: impl Into<Box<dyn Store>>) -> Builder {
        Builder::new(store.into())
    }

    pub(super) fn start(store: Box<dyn Store>, settings: Settings, token_seed: u64) -> Self {
        let active_leases = ActiveLeases::default();
        let engine = Arc::new(Engine { store, settings, active_leases, token_seed, tokens_issued: AtomicU64::new(0) });
        // Outside a runtime, the first operation starts it.
        if Handle::try_current().is_ok() {
            engine.active_leases.ensure_upkeep(&engine);
        }
        Self { engine }
    }

    /// Waits until no operation is under way and every result has reached the store.
    ///
    /// Call it once the server has stopped: operations whose clients hung up are unknown to the server's own graceful
    /// shutdown. It waits as long as it takes, so give it a timeout.
    pub async fn drain(&self) {
        self.engine.active_leases.emptied().await;
    }

    /// Claims the key. The caller must see the future through, as [`Detached`](super::detached::Detached) does.
    pub(super) async fn begin(&self, scope: String, key: Key, of: Fingerprint) -> Result<Admission<Lease>, Error> {
        let engine = &self.engine;
        let Settings { lease, retention, store_timeout, .. } = engine.settings;
        let lease = Lease::new(engine, Claim { scope, key, fingerprint: of, token: engine.token(), lease, retention });

        let is_alive = |token| engine.active_leases.get(token).is_some_and(|lease_state| lease_state.is_alive());
        let admission = timeout(store_timeout, admit(&*engine.store, lease.claim(), is_alive)).await;
        match admission.unwrap_or_else(|_| Err(Error::Store(engine.silence()))) {
            Ok(Admission::Run(())) => Ok(Admission::Run(lease)),
            Ok(Admission::Replay(outcome)) => Ok(Admission::Replay(outcome)),
            Err(error @ Error::Store(_)) => {
                tokio::spawn(lease.withdraw().in_current_span());
                Err(error)
            }
            Err(refusal) => Err(refusal),
        }
    }
}

impl fmt::Debug for Idempotency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Idempotency").field("settings", &self.engine.settings).finish_non_exhaustive()
    }
}

pub(super) struct Engine {
    pub store: Box<dyn Store>,
    pub settings: Settings,
    pub active_leases: ActiveLeases,
    token_seed: u64,
    tokens_issued: AtomicU64,
}

impl Engine {
    /// Waits for a call to the store, but no longer than the store timeout.
    pub async fn timed<T>(&self, call: StoreFuture<'_, T>) -> Result<T, StoreError> {
        timeout(self.settings.store_timeout, call).await.unwrap_or_else(|_| Err(self.silence()))
    }

    /// How many claims there have been. Each has created one record at most.
    pub fn claims_made(&self) -> u64 {
        self.tokens_issued.load(Ordering::Relaxed)
    }

    fn silence(&self) -> StoreError {
        format!("no answer within {:?}", self.settings.store_timeout).into()
    }

    fn token(&self) -> Token {
        let serial = self.tokens_issued.fetch_add(1, Ordering::Relaxed);
        Token((u128::from(self.token_seed) << 64 | u128::from(serial)).to_be_bytes())
    }
}

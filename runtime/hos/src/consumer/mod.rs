//! A consumer of HOS events whose final state does not depend on the order of delivery.
//!
//! ```
//! use hephkit_hos::arrival::ArrivalReadiness;
//! use hephkit_hos::consumer::{Consumer, Delivery, Disposition};
//! use hephkit_hos::{Manifests, Store};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let consumer = Consumer::builder(Store::memory())
//!     .projection(ArrivalReadiness::default())
//!     .start(Manifests::default())
//!     .await?;
//! let delivery = Delivery::from_json(br#"{
//!     "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
//!     "source": "urn:example:pms", "id": "1", "type": "reservation.cancelled",
//!     "time": "2026-03-01T09:00:00Z", "hosrecordedat": "2026-03-01T09:00:01Z",
//!     "hostenant": "harbour", "hosproperty": "quay", "hospropertytimezone": "Europe/Oslo",
//!     "hossubjects": "reservation:r1", "data": { "reservation_id": "r1" }
//! }"#)?;
//!
//! // No manifest declares the event, so it is kept for when one does.
//! assert_eq!(consumer.deliver(&delivery).await?.disposition, Disposition::UndeclaredCapability);
//! assert_eq!(consumer.deliver(&delivery).await?.disposition, Disposition::Duplicate);
//! # Ok(())
//! # }
//! ```

mod admission;
mod batch;
mod claims;
mod links;
mod projection;
mod receipt;
mod retention;
mod retraction;
mod rules;
mod time_zones;
mod undeclared;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, slice};

pub use crate::delivery::Delivery;
pub use projection::{Change, Projection, ProjectionError, Step};
pub use receipt::{Disposition, Receipt};
pub use retraction::{Retracted, Reverted};

pub(crate) use batch::Outcome;
pub(crate) use time_zones::OtherZones;

use crate::manifest::Clash;
use crate::store::{ALL_LOCK_WAITS, Bookkeeping, LOCK_WAIT, StoreError};
use crate::{Manifests, Store, TrustedManifest};
use undeclared::StillUndeclared;

/// How often a transaction is tried when it loses a race for an id with one on another property.
const ATTEMPTS: usize = 5;

/// Applies the delivery rules of HOS Events 0.1 to a [`Store`]. Share it between tasks in an `Arc`.
pub struct Consumer {
    store: Store,
    trusted: Mutex<Trusted>,
    projections: Vec<Box<dyn Projection>>,
    still_undeclared: tokio::sync::Mutex<StillUndeclared>,
}

/// Sets up a [`Consumer`].
#[must_use]
pub struct Builder(pub(crate) Consumer);

/// Why a consumer did not start, or a delivery was not committed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two producers claim authority over one value.
    #[error("{}", .0.iter().map(Clash::to_string).collect::<Vec<_>>().join("\n"))]
    TwoAuthorities(Vec<Clash>),
    /// A manifest claims an authority that the store records as another producer's, which is each clash's `first`.
    #[error("{}", .0.iter().map(held_by_another).collect::<Vec<_>>().join("\n"))]
    HeldByAnother(Vec<Clash>),
    /// A projection failed.
    #[error("the projection {name} failed: {cause}")]
    Projection {
        /// The projection's name.
        name: String,
        /// What it reported.
        cause: ProjectionError,
    },
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

fn held_by_another(clash: &Clash) -> String {
    format!("{clash}, and the store has recorded {} as the one", clash.first)
}

impl Builder {
    /// Adds a projection. Projections react in the order in which they were added.
    pub fn projection(mut self, projection: impl Projection) -> Self {
        self.0.projections.push(Box::new(projection));
        self
    }

    /// Starts the consumer under these manifests.
    ///
    /// # Errors
    ///
    /// As [`Consumer::set_manifests`].
    pub async fn start(self, manifests: Manifests) -> Result<Consumer, Error> {
        self.0.set_manifests(manifests).await?;
        Ok(self.0)
    }
}

impl Consumer {
    /// Begins to set up a consumer on `store`.
    pub fn builder(store: Store) -> Builder {
        Builder(Self {
            store,
            trusted: Mutex::default(),
            projections: Vec::new(),
            still_undeclared: Default::default(),
        })
    }

    /// The store, for reading.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Processes one event. When this returns, the event, its effects and its situations are committed.
    ///
    /// # Errors
    ///
    /// If the store or a projection fails. Deliver the event again: it has been committed whole or not at all.
    pub async fn deliver(&self, delivery: &Delivery) -> Result<Receipt, Error> {
        Ok(self.deliver_all(slice::from_ref(delivery)).await?.remove(0))
    }

    /// Processes events in order, in one transaction, and gives a receipt for each. The result is that of delivering
    /// them one by one, which on a database is far slower.
    ///
    /// # Errors
    ///
    /// As [`deliver`](Self::deliver), for all of them together.
    pub async fn deliver_all(&self, deliveries: &[Delivery]) -> Result<Vec<Receipt>, Error> {
        if deliveries.is_empty() {
            return Ok(Vec::new());
        }
        let start = Instant::now();
        loop {
            match self.try_deliver_all(deliveries, &Bookkeeping::default(), LOCK_WAIT, OtherZones::Accept).await {
                Err(Error::Store(error)) if error.is_locked() && start.elapsed() < ALL_LOCK_WAITS => {}
                Err(error) => return Err(error),
                Ok(Outcome::Committed(receipts)) => return Ok(receipts),
                Ok(Outcome::InOtherZones(_)) => unreachable!("other zones are accepted"),
            }
        }
    }

    /// [`deliver_all`](Self::deliver_all), which gives up on a lock after `lock_wait`.
    pub(crate) async fn try_deliver_all(
        &self,
        deliveries: &[Delivery],
        bookkeeping: &Bookkeeping<'_>,
        lock_wait: Duration,
        other_zones: OtherZones,
    ) -> Result<Outcome, Error> {
        let mut attempt = 1;
        loop {
            match batch::deliver(self, deliveries, bookkeeping.clone(), lock_wait, other_zones).await {
                Err(Error::Store(error)) if error.is_lost_race() && attempt < ATTEMPTS => attempt += 1,
                result => return result,
            }
        }
    }

    /// The manifests in force: those last set, without any whose signature has expired since.
    pub fn manifests(&self) -> Arc<Manifests> {
        let mut trusted = self.trusted();
        if trusted.first_to_expire.as_ref().is_some_and(|manifest| !manifest.is_live()) {
            *trusted = Trusted::new(trusted.manifests.iter().filter(|manifest| manifest.is_live()).cloned().collect());
        }
        Arc::clone(&trusted.manifests)
    }

    /// Replaces the manifests, then processes each stored event that was undeclared and no longer is. Gives the number
    /// of those. Facts that are already in the state keep the standing that they were given.
    ///
    /// # Errors
    ///
    /// With two authorities for one value, the old manifests stay. After any other error the new ones are in force, and
    /// another call goes on with the stored events.
    pub async fn set_manifests(&self, manifests: Manifests) -> Result<usize, Error> {
        self.replace_manifests(manifests)?;
        // A delivery that the old ones judged may be about to log its event as undeclared.
        self.store.wait_for_writer().await;
        self.apply_newly_declared().await
    }

    pub(crate) fn replace_manifests(&self, manifests: Manifests) -> Result<(), Error> {
        let clashes = manifests.clashes();
        if !clashes.is_empty() {
            return Err(Error::TwoAuthorities(clashes));
        }
        *self.trusted() = Trusted::new(manifests);
        Ok(())
    }

    fn trusted(&self) -> MutexGuard<'_, Trusted> {
        self.trusted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Consumer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let projections: Vec<_> = self.projections.iter().map(|projection| projection.name()).collect();
        f.debug_struct("Consumer").field("projections", &projections).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Trusted {
    manifests: Arc<Manifests>,
    first_to_expire: Option<TrustedManifest>,
}

impl Trusted {
    fn new(manifests: Manifests) -> Self {
        Self {
            first_to_expire: manifests.iter().min_by_key(|manifest| manifest.expires_at().unwrap_or(i64::MAX)).cloned(),
            manifests: Arc::new(manifests),
        }
    }
}

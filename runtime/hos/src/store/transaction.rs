//! A write to a store, with its properties locked.

use std::time::{Duration, Instant};

use tokio::sync::MutexGuard;

use super::memory::Memory;
use super::{Backend, Logged, Refused, Store, StoreError, on_backend};
use crate::delivery::{Delivery, Parts};
use crate::state::{Ledger, Place, Property};

/// How long one try waits for a locked property. The handle's other writers wait as long, so it is short.
pub(crate) const LOCK_WAIT: Duration = Duration::from_millis(300);
/// How long all tries together wait. The holder may be a server that has frozen, which loses its locks after 30 seconds.
pub(crate) const ALL_LOCK_WAITS: Duration = Duration::from_mins(2);

/// What an intake commits together with events.
#[derive(Clone, Default)]
pub(crate) struct Bookkeeping<'a> {
    pub refused: Vec<&'a Refused>,
    /// Each with its name and its JSON.
    pub settings: Vec<(&'a str, &'a str)>,
}

/// What a transaction writes besides the entities that it edited.
#[derive(Default)]
pub(crate) struct Writes<'a> {
    /// New entries of the log, each with its undeclared parts.
    pub events: Vec<(&'a Delivery, Parts)>,
    /// Entries that were judged again, each with the parts that are still undeclared.
    pub declared: Vec<(i64, Parts)>,
    pub situations: Vec<(Place, &'a str)>,
    /// Entries to remove.
    pub forgotten: Vec<(i64, &'a Delivery)>,
    /// Entries to keep for another period of retention.
    pub renewed: Vec<i64>,
    /// Entries to mark as retracted. From then on none is renewed, forgotten or judged again.
    pub retracted: Vec<i64>,
    pub bookkeeping: Bookkeeping<'a>,
}

/// Takes back all of its edits unless it is committed: after an error, a panic or a dropped future alike.
pub(crate) struct Transaction<'a> {
    ledger: OpenLedger<'a>,
    session: Session<'a>,
}

enum Session<'a> {
    Memory(&'a Memory),
    #[cfg(any(feature = "postgres", feature = "sqlite"))]
    Sql(super::sql::Writer),
}

struct OpenLedger<'a>(MutexGuard<'a, Ledger>);

impl Drop for OpenLedger<'_> {
    fn drop(&mut self) {
        self.0.roll_back();
    }
}

impl Store {
    /// Locks the property at each place, and gives its index among those that [`Transaction::settle`] shows.
    pub(crate) async fn begin(&self, places: &[Place]) -> Result<(Transaction<'_>, Vec<usize>), StoreError> {
        let start = Instant::now();
        loop {
            match self.try_begin(places.iter().cloned(), LOCK_WAIT).await {
                Err(error) if error.is_locked() && start.elapsed() < ALL_LOCK_WAITS => {}
                result => return result,
            }
        }
    }

    /// One try at [`begin`](Self::begin). No statement of the transaction waits longer than `lock_wait` for a lock.
    #[cfg_attr(not(any(feature = "postgres", feature = "sqlite")), expect(unused_variables))]
    pub(crate) async fn try_begin(
        &self,
        places: impl Iterator<Item = Place>,
        lock_wait: Duration,
    ) -> Result<(Transaction<'_>, Vec<usize>), StoreError> {
        let mut ledger = OpenLedger(self.0.ledger.lock().await);
        let indices = ledger.0.open(places);
        let session = match &self.0.backend {
            Backend::Memory(memory) => {
                memory.begin(&mut ledger.0);
                Session::Memory(memory)
            }
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            Backend::Sql(sql) => Session::Sql(sql.lock(&mut ledger.0, lock_wait).await?),
        };
        Ok((Transaction { ledger, session }, indices))
    }

    /// Returns once the transaction that is open on this handle, if any, has ended.
    pub(crate) async fn wait_for_writer(&self) {
        drop(self.0.ledger.lock().await);
    }
}

impl Transaction<'_> {
    /// The log's entry for the `source` and `id` of each delivery.
    pub async fn logged(&mut self, deliveries: &[Delivery]) -> Result<Vec<Option<Logged>>, StoreError> {
        on_backend!(Session, &mut self.session, session => session.logged(deliveries).await)
    }

    /// Runs `work` until a run has seen every stored entity that it asked for. Only that run's edits remain.
    pub async fn settle<T>(&mut self, mut work: impl FnMut(&mut [Property]) -> T) -> Result<T, StoreError> {
        let ledger = &mut *self.ledger.0;
        loop {
            let result = work(&mut ledger.properties);
            let is_stale = on_backend!(Session, &mut self.session, session => session.load_missed(ledger).await?);
            if !is_stale {
                return Ok(result);
            }
        }
    }

    /// Takes back what [`settle`](Self::settle) has edited, and keeps the locks.
    pub fn undo_edits(&mut self) {
        self.ledger.0.undo_edits();
    }

    /// Whether an earlier release may have written to the property.
    #[cfg_attr(not(any(feature = "postgres", feature = "sqlite")), expect(unused_variables))]
    pub fn may_be_inherited(&self, place: &Place) -> bool {
        match &self.session {
            Session::Memory(_) => false,
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            Session::Sql(writer) => !writer.created.contains(place),
        }
    }

    pub async fn commit(mut self, writes: Writes<'_>) -> Result<(), StoreError> {
        let ledger = &mut *self.ledger.0;
        on_backend!(Session, self.session, session => session.commit(ledger, writes).await)
    }
}

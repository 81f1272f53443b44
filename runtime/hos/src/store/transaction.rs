//! A write to a store, with its properties locked.

use tokio::sync::MutexGuard;

use super::memory::Memory;
use super::{Backend, Logged, Store, StoreError, on_backend};
use crate::consumer::{Delivery, Parts};
use crate::state::{Ledger, Place, Property};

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
    /// Locks the property of each delivery, and gives its index among those that [`Transaction::settle`] shows.
    pub(crate) async fn begin(&self, deliveries: &[Delivery]) -> Result<(Transaction<'_>, Vec<usize>), StoreError> {
        let mut ledger = OpenLedger(self.0.ledger.lock().await);
        let indices = ledger.0.open(deliveries.iter().map(Delivery::place));
        let session = match &self.0.backend {
            Backend::Memory(memory) => Session::Memory(memory),
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            Backend::Sql(sql) => Session::Sql(sql.lock(&mut ledger.0).await?),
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
            let is_stale = match &mut self.session {
                Session::Memory(_) => false,
                #[cfg(any(feature = "postgres", feature = "sqlite"))]
                Session::Sql(writer) => writer.load_missed(ledger).await?,
            };
            if !is_stale {
                return Ok(result);
            }
        }
    }

    pub async fn commit(mut self, writes: Writes<'_>) -> Result<(), StoreError> {
        let ledger = &mut *self.ledger.0;
        on_backend!(Session, self.session, session => session.commit(ledger, writes).await)
    }
}

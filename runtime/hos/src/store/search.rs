//! Finds a property's entities without loading all of them.

use super::{Backend, Store, StoreError, on_backend};
use crate::data::{Date, Id};
use crate::state::{Entity, Kind, Place, Plan};

/// Which entities to find.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Search<'a> {
    All(Kind),
    /// The stays whose plan has them arrive on this local day.
    Arriving(&'a Date),
    InConflict(Kind),
}

impl Search<'_> {
    pub fn kind(self) -> Kind {
        match self {
            Self::All(kind) | Self::InConflict(kind) => kind,
            Self::Arriving(_) => Kind::Stay,
        }
    }

    pub fn matches(self, entity: &Entity) -> bool {
        match self {
            Self::All(_) => !entity.held_facts().is_empty(),
            Self::Arriving(day) => entity.plan().and_then(Plan::arrival_day).as_ref() == Some(day),
            Self::InConflict(_) => entity.conflicts().next().is_some(),
        }
    }
}

impl Store {
    /// The first ids past `after` that may [match](Search::matches), in order. No match is left out.
    pub(crate) async fn search(
        &self,
        place: &Place,
        search: Search<'_>,
        after: Option<&Id>,
        limit: usize,
    ) -> Result<Vec<Id>, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.search(&self.0.ledger, place, search, after, limit).await)
    }

    /// Indexes the entities that release 0.1.0 wrote, and gives their number. [Reports](crate::report) are right
    /// without this, but have to read each of those.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn index_inherited(&self) -> Result<u64, StoreError> {
        match &self.0.backend {
            Backend::Memory(_) => Ok(0),
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            Backend::Sql(sql) => sql.file_inherited().await,
        }
    }
}

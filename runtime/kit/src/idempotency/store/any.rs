//! The store that a URL names.

use super::Store;
use super::memory::MemoryStore;
#[cfg(feature = "postgres")]
use super::postgres::PostgresStore;
#[cfg(feature = "sqlite")]
use super::sqlite::SqliteStore;
use crate::database::{OpenError, StoreUrl};

/// One of the kit's stores, chosen at run time.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// use hephkit::idempotency::{AnyStore, Idempotency};
///
/// let idempotency = Idempotency::builder(AnyStore::open("memory:").await?).build()?;
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum AnyStore {
    /// `memory:`
    Memory(MemoryStore),
    /// `sqlite:PATH`
    #[cfg(feature = "sqlite")]
    Sqlite(SqliteStore),
    /// `postgres://...`
    #[cfg(feature = "postgres")]
    Postgres(PostgresStore),
}

impl AnyStore {
    /// Opens `memory:`, `sqlite:PATH` or `postgres://...`, and creates or upgrades the store's table.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        match url.parse()? {
            StoreUrl::Memory => Ok(Self::Memory(MemoryStore::new())),
            #[cfg(feature = "sqlite")]
            StoreUrl::Sqlite(path) => SqliteStore::open(path).await.map(Self::Sqlite),
            #[cfg(not(feature = "sqlite"))]
            StoreUrl::Sqlite(_) => Err(OpenError::Feature("sqlite")),
            #[cfg(feature = "postgres")]
            StoreUrl::Postgres(url) => PostgresStore::open(url.expose()).await.map(Self::Postgres),
            #[cfg(not(feature = "postgres"))]
            StoreUrl::Postgres(_) => Err(OpenError::Feature("postgres")),
        }
    }
}

impl From<AnyStore> for Box<dyn Store> {
    fn from(store: AnyStore) -> Self {
        match store {
            AnyStore::Memory(store) => Box::new(store),
            #[cfg(feature = "sqlite")]
            AnyStore::Sqlite(store) => Box::new(store),
            #[cfg(feature = "postgres")]
            AnyStore::Postgres(store) => Box::new(store),
        }
    }
}

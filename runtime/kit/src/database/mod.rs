//! What every hephkit store needs from a database: its URL, a pool, and tables that are created and upgraded safely.
//!
//! Shared with `hephkit-hos`. It is not part of the public API.

#[cfg(feature = "postgres")]
pub mod postgres;
#[cfg(feature = "sqlite")]
pub mod sqlite;
mod url;

pub use url::{PostgresUrl, StoreUrl};

/// A set of tables that is versioned as one, apart from the application's own migrations.
///
/// Versions are kept in the table `hephkit_schema`, one row for each set.
#[derive(Debug, Clone, Copy)]
pub struct Schema {
    /// The set's name, such as `idempotency`. It goes into SQL as it is.
    pub name: &'static str,
    /// SQL scripts, of which the one at index `n` leads from version `n` to `n + 1`. A released one never changes.
    pub migrations: &'static [&'static str],
}

#[cfg(any(feature = "postgres", feature = "sqlite"))]
impl Schema {
    const CREATE_VERSIONS: &str =
        "CREATE TABLE IF NOT EXISTS hephkit_schema (name TEXT PRIMARY KEY, version BIGINT NOT NULL)";
    const READ_VERSION: &str = "SELECT version FROM hephkit_schema WHERE name = $1";

    /// The script that takes a database from version `found` to the latest and notes that, if it is not there yet.
    fn upgrade(&self, found: Option<i64>) -> Result<Option<sqlx::AssertSqlSafe<String>>, OpenError> {
        let (name, found, known) = (self.name, found.unwrap_or(0), self.migrations.len());
        let pending = usize::try_from(found).ok().and_then(|done| self.migrations.get(done..));
        let pending = pending.ok_or(OpenError::Newer { name, found, known })?;
        Ok((!pending.is_empty()).then(|| {
            sqlx::AssertSqlSafe(format!(
                "{}\n;
                INSERT INTO hephkit_schema VALUES ('{name}', {known}) ON CONFLICT (name) DO UPDATE SET version = {known}",
                pending.join("\n;")
            ))
        }))
    }
}

/// Why a store could not be opened. The message is complete, and never holds a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The text is not a store URL.
    #[error("invalid store URL: {0}")]
    Url(&'static str),
    /// The URL names a database whose cargo feature is off.
    #[error("this store needs the cargo feature `{0}`")]
    Feature(&'static str),
    /// The tables were written by a later release.
    #[error("the {name} tables are at version {found}, and this release knows versions up to {known}; upgrade it")]
    Newer {
        /// The set of tables.
        name: &'static str,
        /// The version in the database.
        found: i64,
        /// The latest version that this release can read.
        known: usize,
    },
    /// The database could not be reached.
    #[error("cannot open {store}: {cause}")]
    Connect {
        /// The store's URL, without credentials or parameters.
        store: String,
        /// What the driver reported.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The tables could not be read, created or upgraded.
    #[error("cannot set up the store's tables: {0}")]
    Tables(Box<dyn std::error::Error + Send + Sync>),
}

#[cfg(any(feature = "postgres", feature = "sqlite"))]
impl OpenError {
    fn tables(cause: sqlx::Error) -> Self {
        Self::Tables(cause.into())
    }
}

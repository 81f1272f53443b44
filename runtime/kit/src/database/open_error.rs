/// Why a store could not be opened. The message is complete, and never holds a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The text is not a store URL.
    #[error("invalid store URL: {0}")]
    Url(&'static str),
    /// A parameter of a PostgreSQL URL, or a `PG*` environment variable, cannot be honoured.
    #[error("cannot honour `{name}` for a PostgreSQL store: {reason}")]
    Parameter {
        /// The parameter or variable. Its value is left out, since it may be a secret.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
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
    /// The store had to be there already, and is not.
    #[error("there is no store at {store}")]
    Missing {
        /// The path of the file, or the URL without credentials or parameters.
        store: String,
    },
    /// The tables are not in the first schema of PostgreSQL's `search_path`, and a later one has them.
    #[error(
        "the {name} tables are in the schema {found_in}, but the search_path starts with {first}: \
         set `search_path={found_in}` to keep that store, or `search_path={first}` to start a new one"
    )]
    LaterSchema {
        /// The set of tables.
        name: &'static str,
        /// The first schema.
        first: String,
        /// The schema that has the tables.
        found_in: String,
    },
    /// The database could not be reached.
    #[error("cannot open {store}: {cause}")]
    Connect {
        /// The store's URL, without credentials or parameters.
        store: String,
        /// What the driver reported.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A connection pooler in front of PostgreSQL would run statements on connections that have not prepared them.
    #[error(
        "the server is behind a pooler in transaction or statement mode that loses prepared statements: use PgBouncer \
         with `pool_mode = session`, or 1.21 or later with `pool_mode = transaction` and `max_prepared_statements` above 0"
    )]
    Pooler,
    /// The tables could not be read, created or upgraded.
    #[error("cannot set up the store's tables: {0}")]
    Tables(Box<dyn std::error::Error + Send + Sync>),
}

#[cfg(any(feature = "postgres", feature = "sqlite"))]
impl OpenError {
    pub(super) fn tables(cause: sqlx::Error) -> Self {
        Self::Tables(cause.into())
    }
}

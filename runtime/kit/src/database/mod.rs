//! The one way from a hephkit store to SQLite or PostgreSQL.
//!
//! A store brings its tables, as a `Schema`, and its statements. This module does the rest: it reads the URL, creates
//! and upgrades the tables, binds values, sets deadlines, and gets rid of connections that can no longer be used.
//!
//! It is shared with `hephkit-hos`, and is not part of the public API.

#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod handle;
mod open_error;
#[cfg(feature = "postgres")]
pub mod postgres;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod schema;
#[cfg(feature = "sqlite")]
pub mod sqlite;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod statement;
mod url;

#[cfg(any(feature = "postgres", feature = "sqlite"))]
pub use self::{
    handle::{Database, Transaction},
    schema::{Migration, Schema},
    statement::{Answer, Queryable, Row, Value, WRITE_DEADLINE, is_lock_timeout, is_lost_race, values, within},
};
pub use self::{
    open_error::OpenError,
    url::{PostgresUrl, StoreUrl},
};

/// What a store is opened for, which decides what opening it may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// The file and the tables are created if they are missing, and upgraded if they are old.
    Create,
    /// The tables have to be there, and are upgraded if they are old.
    Write,
    /// The tables have to be there, and are upgraded only if they cannot be read as they are.
    Read,
}

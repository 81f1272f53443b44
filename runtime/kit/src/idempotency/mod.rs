//! Operations that are safe to retry (heph-spec section 2).
//!
//! [`Key`] and [`Fingerprint`] are always here. The rest runs on tokio, so it is behind cargo features:
//!
//! | Feature | Adds |
//! |---|---|
//! | `idempotency`, which each of the others turns on | `Idempotency`, `IdempotencyLayer`, `MemoryStore`, and the modules `http` and `store` |
//! | `axum` | `Attempt` as an extractor, and its `commit` |
//! | `sqlite`, `postgres` | `SqliteStore`, `PostgresStore`, and completion in the handler's own transaction |

mod fingerprint;
mod key;

pub use self::fingerprint::Fingerprint;
#[cfg(all(feature = "idempotency", feature = "utoipa"))]
pub(crate) use self::key::MAX_LENGTH as MAX_KEY_LENGTH;
pub use self::key::{Key, KeyError, KeyPolicy};

#[cfg(feature = "idempotency")]
mod active_leases;
#[cfg(feature = "idempotency")]
mod builder;
#[cfg(feature = "idempotency")]
mod decision;
#[cfg(feature = "idempotency")]
mod detached;
#[cfg(feature = "idempotency")]
mod engine;
#[cfg(feature = "idempotency")]
mod error;
#[cfg(feature = "idempotency")]
pub mod http;
#[cfg(feature = "idempotency")]
mod layer;
#[cfg(feature = "idempotency")]
mod lease;
#[cfg(feature = "idempotency")]
mod run;
#[cfg(feature = "idempotency")]
mod scope;
#[cfg(feature = "idempotency")]
pub mod store;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod transaction;
#[cfg(feature = "idempotency")]
mod upkeep;

#[cfg(feature = "postgres")]
pub use self::store::postgres::PostgresStore;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
pub use self::store::sql::SqlStore;
#[cfg(feature = "sqlite")]
pub use self::store::sqlite::SqliteStore;
#[cfg(feature = "idempotency")]
pub use self::{
    builder::{BuildError, Builder},
    engine::Idempotency,
    error::Error,
    http::Attempt,
    layer::{BufferedBody, IdempotencyLayer, IdempotencyService},
    run::{Done, Run},
    store::{any::AnyStore, memory::MemoryStore},
};
#[cfg(feature = "idempotency")]
pub use crate::database::OpenError;

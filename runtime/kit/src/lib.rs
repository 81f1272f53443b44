//! heph-spec 0.3.0 for Rust, on the types that `hephgen` generates from its registries.
//!
//! ```
//! use hephkit::{Currency, ErrorCode, Money, Problem};
//!
//! let mismatch = Money::new(1999, Currency::Usd).checked_add(Money::new(500, Currency::Eur)).unwrap_err();
//! assert!(Problem::from(mismatch).is(ErrorCode::Money409));
//! ```
//!
//! | Section | Here |
//! |---|---|
//! | 1, errors | [`Problem`](struct@Problem) and [its derive](derive@Problem), [`Closed`](derive@Closed), [`http`] |
//! | 2, idempotency | [`idempotency`] |
//! | 3, money | [`money`] |
//! | 4, canonical JSON | [`canonical`] |
//! | 5, webhooks | [`webhook`] |
//! | 6, telemetry | `telemetry` |
//! | 7, provenance | [`provenance`] |
//!
//! No feature is on by default, and without one there is no async runtime or database.
//!
//! | Feature | Adds |
//! |---|---|
//! | `axum` | problems as axum responses, and the extractors; implies `idempotency` |
//! | `idempotency` | idempotent operations, their tower layer and their memory store, on tokio |
//! | `sqlite`, `postgres` | those idempotency stores, on sqlx |
//! | `telemetry` | JSON logs and OpenTelemetry |
//! | `env-filter` | directives about spans in `RUST_LOG`; implies `telemetry` |
//! | `uuid`, `chrono`, `time`, `jiff`, `url`, `rust_decimal` | that crate's types as members of closed objects |
//! | `schemars`, `utoipa` | that crate's traits for closed types and problems; `utoipa` also gives the module `openapi` |
//! | `utoipa-axum` | layers that add themselves to the OpenAPI document; implies `axum` and `utoipa` |
//! | `sqlx` | the generated enums and [`Pii`] as columns, and amounts from rows |
//! | `events` | what the types generated from an event registry need |

mod body;
pub mod canonical;
#[doc(hidden)]
pub mod database;
mod detail;
pub mod http;
#[cfg(feature = "http-client")]
#[doc(hidden)]
pub mod http_client;
pub mod idempotency;
mod media_type;
pub mod money;
#[cfg(feature = "utoipa")]
pub mod openapi;
pub mod provenance;
#[cfg(feature = "telemetry")]
pub mod telemetry;
mod trace;
pub mod webhook;

pub use hephkit_core::{
    AttributeKey, CallerSafe, Closed, Code, Entry, Member, MemberType, Pii, Problem, TraceId, closed, problem,
};
#[doc(hidden)]
pub use hephkit_generated::__private;
pub use hephkit_generated::{Attribute, Currency, ErrorCode, WithdrawnCurrency};
pub use hephkit_macros::{Closed, Problem};
pub use money::Money;

//! heph-spec 0.3.0 for Rust.

mod body;
pub mod canonical;
#[doc(hidden)]
pub mod database;
mod detail;
pub mod http;
pub mod idempotency;
mod media_type;
pub mod money;
pub mod provenance;
#[cfg(feature = "telemetry")]
pub mod telemetry;
pub mod webhook;

pub use hephkit_core::{AttributeKey, CallerSafe, Code, Entry, Problem, TraceId, problem};
pub use hephkit_core::{Closed, closed};
#[doc(hidden)]
pub use hephkit_generated::__private;
pub use hephkit_generated::{Attribute, Currency, ErrorCode, WithdrawnCurrency};
pub use hephkit_macros::Closed;
pub use hephkit_macros::Problem;
pub use money::Money;

//! heph-spec 0.3.0 for Rust.

#[doc(hidden)]
pub mod database;

pub use hephkit_core::{AttributeKey, CallerSafe, Code, Entry, Problem, TraceId, problem};
pub use hephkit_core::{Closed, closed};
#[doc(hidden)]
pub use hephkit_generated::__private;
pub use hephkit_generated::{Attribute, Currency, ErrorCode, WithdrawnCurrency};
pub use hephkit_macros::Closed;
pub use hephkit_macros::Problem;

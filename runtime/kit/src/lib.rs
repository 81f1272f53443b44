//! heph-spec 0.3.0 for Rust.

#[doc(hidden)]
pub mod database;

pub use hephkit_core::{AttributeKey, CallerSafe, Code, Entry, Problem, TraceId, problem};
pub use hephkit_core::{Closed, closed};
pub use hephkit_macros::Closed;
pub use hephkit_macros::Problem;

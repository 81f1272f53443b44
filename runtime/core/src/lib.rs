//! Problem responses and closed JSON objects for any generated catalogue. This crate knows no registry.

#[doc(hidden)]
pub mod any_json;
pub mod closed;
#[cfg(feature = "events")]
pub mod events;
mod generated;
mod interop;
#[doc(hidden)]
pub mod json;
#[cfg(feature = "utoipa")]
pub mod openapi;
mod pii;
pub mod problem;
mod registry;
mod rfc3339;
mod text_forms;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use closed::Closed;
pub use pii::Pii;
pub use problem::{CallerSafe, Problem, TraceId};
pub use registry::{AttributeKey, Code, Entry, Member, MemberType};

//! Problem responses and closed JSON objects for any generated catalogue. This crate knows no registry.

#[doc(hidden)]
pub mod json;
mod registry;

pub use registry::{AttributeKey, Code, Entry};

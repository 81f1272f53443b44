//! Problem responses and closed JSON objects for any generated catalogue. This crate knows no registry.

mod registry;

pub use registry::{AttributeKey, Code, Entry};

//! heph-spec 0.3.0 for Rust.

#[doc(hidden)]
pub mod database;

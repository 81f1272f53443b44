//! Servers and data that the tests and benchmarks of several packages share.
#![allow(missing_docs, reason = "only this workspace's tests use it")]

#[cfg(all(feature = "postgres", unix))]
pub mod address;
#[cfg(all(feature = "postgres", unix))]
pub mod cluster;
#[cfg(feature = "hotels")]
pub mod hotels;
#[cfg(feature = "postgres")]
pub mod relay;
#[cfg(feature = "postgres")]
pub mod scratch;
#[cfg(feature = "tls")]
pub mod tls;

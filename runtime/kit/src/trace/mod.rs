//! The trace that a request or a problem belongs to. Both `http` and `telemetry` build on this.

#[cfg(feature = "telemetry")]
pub mod context;
pub mod traceparent;

/// The target of a request's span and of the line that reports its outcome.
pub const REQUEST_TARGET: &str = "hephkit::http";

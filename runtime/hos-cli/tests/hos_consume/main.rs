//! The commands of the consumer, run as a user runs them.
#![cfg(unix)]

mod conformance;
#[path = "../../../kit/tests/database/scratch.rs"]
mod scratch;
mod stores;
mod support;

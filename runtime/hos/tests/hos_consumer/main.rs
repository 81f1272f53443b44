//! The consumer, its projection hook and its three stores.

mod databases;
mod fixtures;
mod model;
mod order;
mod random;
#[path = "../../../kit/tests/database/scratch.rs"]
mod scratch;
mod suite;

//! The consumer, its projection hook and its three stores.

#[macro_use]
mod homes;

mod databases;
mod fixtures;
mod model;
mod order;
mod projections;
mod races;
mod random;
#[path = "../../../kit/tests/database/relay.rs"]
mod relay;
#[path = "../../../kit/tests/database/scratch.rs"]
mod scratch;
mod suite;

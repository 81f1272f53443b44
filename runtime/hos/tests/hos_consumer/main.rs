//! The consumer, its projection hook and its three stores.

#[macro_use]
mod homes;

mod databases;
mod fixtures;
mod intake;
mod model;
mod order;
mod projections;
mod races;
mod random;
mod retraction;
mod suite;

use test_support::{relay, scratch};

//! The commands of the consumer, run as a user runs them.
#![cfg(unix)]

mod batches;
mod board;
#[cfg(feature = "nats")]
mod broker;
mod conformance;
mod databases;
mod deploys;
mod end_to_end;
mod following;
mod full_disk;
mod kill;
mod limits;
#[cfg(feature = "nats")]
mod nats;
mod operations;
mod polled;
mod postgres_urls;
mod reading;
mod repairs;
mod retrieved;
mod send;
mod serve;
mod server;
mod stores;
mod support;
mod two_hotels;

use test_support::{address, cluster, hotels, scratch, tls};

//! The commands of the consumer, run as a user runs them.
#![cfg(unix)]

#[path = "../../../kit/tests/database/address.rs"]
mod address;
#[path = "../../../kit/tests/database/cluster.rs"]
mod cluster;
mod conformance;
mod databases;
mod full_disk;
#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../../../bench/src/bin/events/hotels.rs"]
mod hotels;
mod kill;
mod limits;
mod postgres_urls;
mod retrieved;
#[path = "../../../kit/tests/database/scratch.rs"]
mod scratch;
mod send;
mod serve;
mod server;
mod stores;
mod support;
#[path = "../../../hos/tests/hos_signing/tls.rs"]
mod tls;

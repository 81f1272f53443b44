//! The commands of the consumer, run as a user runs them.
#![cfg(unix)]

mod conformance;
mod databases;
mod full_disk;
mod kill;
mod limits;
mod postgres_urls;
mod retrieved;
mod send;
mod serve;
mod server;
mod stores;
mod support;

use test_support::{address, cluster, hotels, scratch, tls};

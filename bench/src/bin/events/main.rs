//! HOS events and their consumer, beside `jsonschema` and the bare databases.

mod bare_handler;
mod bulk;
mod consumer;
mod crowded;
mod ingest;
mod journal;
mod large_hotel;
mod nats;
mod readers;
mod reports;
mod serve;
mod signing;
mod validation;
mod workplace;

use test_support::{hotels, scratch};
use tokio::runtime::Runtime;

fn main() {
    hephkit_bench::run_parts(&[
        ("validation", validation::rows),
        ("signing", signing::rows),
        ("memory", consumer::in_memory),
        ("sqlite", ingest::into_sqlite),
        ("postgres", ingest::into_postgres),
        ("reports", reports::rows),
        ("serve", serve::rows),
        ("bulk", bulk::rows),
        ("bulk-memory", bulk::memory),
        ("crowded", crowded::rows),
        ("journal", journal::rows),
        ("arrivals-sqlite", readers::arrivals_from_sqlite),
        ("arrivals-postgres", readers::arrivals_from_postgres),
        ("streams", readers::streams),
    ]);
}

fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime")
}

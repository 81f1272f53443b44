//! Idempotency beside the database's own speed. The PostgreSQL rows need a URL in `HEPHKIT_TEST_POSTGRES`.

mod growth;
mod layer;
mod statements;
mod workload;

use hephkit_bench::{has_postgres, run_parts};
use test_support::scratch;
use tokio::runtime::Runtime;

fn main() {
    run_parts(&[
        ("memory", || layer::footprint(&runtime())),
        ("layer", || layer::measure(&runtime())),
        ("statements", || {
            statements::sqlite(&runtime());
            if has_postgres() {
                statements::postgres(&runtime());
            }
        }),
        ("growth", || {
            runtime().block_on(growth::memory());
            runtime().block_on(growth::sqlite());
            if has_postgres() {
                runtime().block_on(growth::postgres());
            }
        }),
    ]);
}

/// One thread, so that background work shows in the figures and the database has a core of its own.
fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

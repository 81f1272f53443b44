//! Idempotency beside the database's own speed. The PostgreSQL rows need a URL in `HEPHKIT_TEST_POSTGRES`.
//!
//! An argument of `layer`, `statements` or `growth` runs that part alone.

mod growth;
mod layer;
#[path = "../../../../runtime/kit/tests/database/scratch.rs"]
mod scratch;
mod statements;
mod workload;

use tokio::runtime::Runtime;

fn main() {
    let part = std::env::args().nth(1);
    let wants = |name| part.as_ref().is_none_or(|part| part == name);
    let has_postgres = std::env::var_os("HEPHKIT_TEST_POSTGRES").is_some();
    if !has_postgres {
        eprintln!("HEPHKIT_TEST_POSTGRES is not set, so the PostgreSQL rows are left out.");
    }

    if wants("layer") {
        layer::measure(&runtime());
    }
    if wants("statements") {
        statements::sqlite(&runtime());
        if has_postgres {
            statements::postgres(&runtime());
        }
    }
    if wants("growth") {
        runtime().block_on(growth::memory());
        runtime().block_on(growth::sqlite());
        if has_postgres {
            runtime().block_on(growth::postgres());
        }
    }
}

/// One thread, so that background work shows in the figures and the database has a core of its own.
fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

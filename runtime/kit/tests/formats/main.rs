//! heph-spec 2.1, 2.2, 3, 4, 5 and 7 through the public API. Boundaries that any language can test are vectors, under
//! conformance/; what is here needs Rust, a peer or many random cases.

mod canonical;
mod fingerprint;
mod key;
mod money;
mod pii;
mod provenance;
mod webhook;
mod webhook_layer;

use hephkit::Problem;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(8785), failure_persistence: None, ..Config::default() }
}

/// The body that a caller gets for `error`.
fn problem_body(error: impl Into<Problem>) -> serde_json::Value {
    serde_json::from_slice(&error.into().to_json()).unwrap()
}

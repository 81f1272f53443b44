//! `cargo xtask ci`: the checks that need only a Rust toolchain. `.ci/run` adds the rest.

use crate::shell::{Failure, cargo};

/// The quickest to fail come first.
const STEPS: [&str; 5] = [
    "fmt --all --check",
    "xtask check",
    "clippy --locked --workspace --all-targets --all-features -- --deny warnings",
    "doc --locked --workspace --no-deps --all-features --lib",
    "test --workspace",
];

pub fn run() -> Result<(), Failure> {
    STEPS.into_iter().try_for_each(|step| {
        eprintln!("$ cargo {step}");
        cargo(step)
    })
}

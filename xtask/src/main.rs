//! `cargo xtask`: hephgen's commands on this repository, and the repository's chores.

mod bench;
mod ci;
mod shell;

use std::process::ExitCode;

use clap::Parser;

/// hephgen's commands on this repository, and its chores
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check formatting, lints, docs, generated files and the tests that need only Rust
    Ci,
    /// Time hephkit beside its peers and print one table
    Bench {
        /// The areas to time [default: all]
        areas: Vec<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Ci => ci::run(),
        Task::Bench { areas } => bench::run(&areas),
    };
    outcome.map_or_else(shell::Failure::report, |()| ExitCode::SUCCESS)
}

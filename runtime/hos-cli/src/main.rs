//! The `hos` command.

mod input;
mod outcome;
mod output;
mod producer;
mod report;
mod validate;

use std::process::ExitCode;

use clap::{ArgAction, Parser, Subcommand};

/// Validate, sign, ingest and serve HOS Events 0.1
#[derive(Parser)]
#[command(name = "hos", version = concat!(env!("CARGO_PKG_VERSION"), " (HOS 0.1.0-draft.2)"))]
#[command(disable_version_flag = true, after_help = EXIT_CODES)]
struct Cli {
    /// Print version
    #[arg(short = 'v', short_alias = 'V', long, action = ArgAction::Version)]
    version: (),
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str =
    "Exits with 0 on success, 1 if something is invalid or fails, 2 on wrong usage or unreadable input.";

#[derive(Subcommand)]
enum Command {
    /// Validate events, situations, manifests and streams
    Validate(validate::Args),
    /// Test an implementation against the standard
    #[command(subcommand)]
    Conformance(Conformance),
}

#[derive(Subcommand)]
enum Conformance {
    /// Check a producer's manifest and a recording of its events
    Producer(producer::Args),
}

fn main() -> ExitCode {
    outcome::exit_code(match Cli::parse().command {
        Command::Validate(args) => validate::run(args),
        Command::Conformance(Conformance::Producer(args)) => producer::run(args),
    })
}

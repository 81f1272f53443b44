//! The `hos` command.

mod arrivals;
mod config;
mod conformance;
mod draft;
mod event_files;
mod export;
mod files;
mod import;
mod ingest;
mod input;
mod journal;
mod listing;
mod manifest;
mod outcome;
mod output;
mod producer;
mod purge;
mod refused;
mod replay;
mod report;
mod retract;
mod send;
mod serve;
mod situations;
mod state;
mod store;
mod validate;

use std::process::ExitCode;

use clap::{ArgAction, Parser, Subcommand};

/// Ingesting makes many small allocations, and is markedly slower on the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    /// Show what a consumer makes of each event of a stream
    Replay(replay::Args),
    /// Load events into a store
    Ingest(ingest::Args),
    /// Receive events into a store, and serve its read API and arrivals board
    Serve(serve::Args),
    /// Show a store's current values, and each stay's readiness
    State(state::Args),
    /// Show a day's arrivals, those at risk first
    Arrivals(arrivals::Args),
    /// Show where other sources contradict the authority
    Conflicts(state::Args),
    /// Show the situations that were raised
    Situations(situations::Args),
    /// Show the messages that a server refused and set aside
    Refused(refused::Args),
    /// Print a store's log as JSON Lines
    Export(export::Args),
    /// Fill an empty store from an export and its state file
    Import(import::Args),
    /// Take a stored event out of the state for good
    Retract(retract::Args),
    /// Show the events that were retracted, and why
    Retractions(retract::ListArgs),
    /// Remove events and situations that are past retention
    Purge(purge::Args),
    /// Journal a producer's events, deliver them by webhook, and serve their replay
    Send(send::Args),
    /// See and resend what `hos send` has not delivered
    #[command(subcommand)]
    Journal(journal::Command),
    /// Answer a conformance run with this consumer
    #[command(hide = true)]
    ReferenceImpl(conformance::reference::Args),
    /// Make keys, and sign and verify manifests
    #[command(subcommand)]
    Manifest(manifest::Command),
    /// Test an implementation against the standard
    #[command(subcommand)]
    Conformance(Conformance),
}

#[derive(Subcommand)]
enum Conformance {
    /// List the scenarios for consumers
    List(conformance::ListArgs),
    /// Run scenarios against a consumer
    Run(conformance::RunArgs),
    /// Check a producer's manifest and a recording of its events
    Producer(producer::Args),
}

fn main() -> ExitCode {
    outcome::exit_code(match Cli::parse().command {
        Command::Validate(args) => validate::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Ingest(args) => ingest::run(args),
        Command::Serve(args) => serve::run(args),
        Command::State(args) => state::state(args),
        Command::Arrivals(args) => arrivals::run(args),
        Command::Conflicts(args) => state::conflicts(args),
        Command::Situations(args) => situations::run(args),
        Command::Refused(args) => refused::run(args),
        Command::Export(args) => export::run(args),
        Command::Import(args) => import::run(args),
        Command::Retract(args) => retract::run(args),
        Command::Retractions(args) => retract::list(args),
        Command::Purge(args) => purge::run(args),
        Command::Send(args) => send::run(args),
        Command::Journal(command) => journal::run(command),
        Command::ReferenceImpl(args) => conformance::reference::run(args),
        Command::Conformance(Conformance::List(args)) => conformance::list(args),
        Command::Conformance(Conformance::Run(args)) => conformance::run(args),
        Command::Manifest(command) => manifest::run(command),
        Command::Conformance(Conformance::Producer(args)) => producer::run(args),
    })
}

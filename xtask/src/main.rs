//! `cargo xtask`: hephgen's commands on this repository, and the tasks that only it has.

mod bench;
mod ci;
mod forward;
mod shell;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use hephkit_codegen::cli::{Command, Options};
use hephkit_codegen::{BuiltIn, Project};

/// hephgen's commands on this repository, and the tasks that only it has
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = "Any other command of hephgen works too, and builds it first.")]
struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    Hephgen(Command),
    /// Check formatting, lints, docs, generated files and the tests that need only Rust
    Ci,
    /// Time hephkit beside its peers and print one table
    Bench {
        /// The areas to time [default: all]
        areas: Vec<String>,
    },
    /// The rest of hephgen's commands, whose dependencies would double the time of a first `cargo xtask generate`.
    #[command(external_subcommand)]
    Forwarded(#[expect(dead_code, reason = "the whole command line is passed on")] Vec<OsString>),
}

fn main() -> ExitCode {
    let Arguments { options, task } = Arguments::parse();
    let outcome = match task {
        Task::Hephgen(command) => {
            let repository = Project::new(shell::root()).with_heph(BuiltIn::At(shell::root().to_owned()));
            return command.run(options, repository, Arguments::command);
        }
        Task::Forwarded(_) => return forward::run(&options).unwrap_or_else(shell::Failure::report),
        Task::Ci => ci::run(),
        Task::Bench { areas } => bench::run(&areas),
    };
    outcome.map_or_else(shell::Failure::report, |()| ExitCode::SUCCESS)
}

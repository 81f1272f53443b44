//! The `hephgen` command.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use hephkit_codegen::cli::{Command, Options};
use hephkit_codegen::{BuiltIn, Project};

/// Syntax trees and templates make many small allocations, on which the system's allocator spends a quarter of a run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const HEPH: BuiltIn = BuiltIn::Embedded {
    settings: include_str!("../../spec/hephgen.yaml"),
    errors: include_str!("../../spec/errors.yaml"),
};

/// Typed code, docs and conformance tests from YAML registries
#[derive(Parser)]
#[command(name = "hephgen", version)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let Arguments { options, command } = Arguments::parse();
    command.run(options, Project::new(".").with_heph(HEPH), Arguments::command)
}

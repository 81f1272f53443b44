//! The commands, for `hephgen` and for any wrapper that flattens them beside its own.

mod audit;
mod console;
mod currencies;
mod explain;
mod generate;
mod init;
mod release;
mod site;

use std::path::PathBuf;
use std::process::ExitCode;

pub(crate) use console::Console;

use crate::Project;
use crate::diagnostic::{Failure, Format};

/// The options that every command takes.
#[derive(clap::Args, Debug)]
pub struct Options {
    /// Run on the project in DIR, the folder that holds spec/
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

/// What to do.
#[derive(clap::Subcommand, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Start a catalogue: settings, a registry and the generated crate's manifest
    Init(init::Init),
    /// Validate the registries, write what changed, and remove what is no longer generated
    Generate(generate::Generate),
    /// Fail if a generated file is stale, missing or orphaned; write nothing
    Check(generate::Check),
    /// Record the registries in spec/released.lock, which makes their entries permanent
    Release(release::Release),
    /// Print the changes since the last release as Markdown, each marked compatible or breaking
    Diff(release::Diff),
    /// Check that List One hashes to the pin, and that the currency registry is exactly what it derives to
    VerifySource(currencies::VerifySource),
    /// Rewrite the currency registry and its pin from an edition of List One
    Transcribe(currencies::Transcribe),
    /// Build the static site, with a page at every `type` URL
    Site(site::Site),
    /// Serve the site on this machine, and rebuild it on every save
    Serve(site::Serve),
    /// Print a code's entry and guidance
    Explain(explain::Explain),
    /// Check recorded HTTP responses against the catalogue
    Audit(audit::Audit),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Runs on `project`, or on the one that `-C` names, and reports. `grammar` describes the whole program.
    pub fn run(self, options: Options, project: Project, grammar: fn() -> clap::Command) -> ExitCode {
        let project = match options.directory {
            Some(directory) => project.at(directory),
            None => project,
        };
        let console = Console { format: options.format };
        let outcome = match self {
            Self::Init(command) => command.run(&project, console),
            Self::Generate(command) => command.run(&project, console),
            Self::Check(command) => command.run(&project, console),
            Self::Release(command) => command.run(&project, console),
            Self::Diff(command) => command.run(&project, console),
            Self::VerifySource(command) => command.run(&project, console),
            Self::Transcribe(command) => command.run(&project, console),
            Self::Site(command) => command.run(&project, console),
            Self::Serve(command) => command.run(&project, console),
            Self::Explain(command) => command.run(&project, console),
            Self::Audit(command) => return command.run(&project, console).unwrap_or_else(|it| console.fail(&it)),
            Self::Completions { shell } => completions(shell, grammar(), console),
        };
        outcome.map_or_else(|failure| console.fail(&failure), |()| ExitCode::SUCCESS)
    }
}

fn completions(shell: clap_complete::Shell, mut grammar: clap::Command, console: Console) -> Result<(), Failure> {
    let (name, mut script) = (grammar.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut grammar, name, &mut script);
    console.print(&String::from_utf8_lossy(&script))
}

//! The commands, for `hephgen` and for any wrapper that flattens them beside its own.

mod against;
#[cfg(feature = "full")]
mod audit;
#[cfg(feature = "full")]
mod changelog;
#[cfg(feature = "full")]
mod conflict;
mod console;
#[cfg(feature = "full")]
mod currencies;
#[cfg(feature = "full")]
mod diff;
#[cfg(feature = "full")]
mod explain;
mod generate;
#[cfg(feature = "full")]
mod import;
#[cfg(feature = "full")]
mod init;
#[cfg(feature = "full")]
mod join_lock;
mod locate;
mod release;
#[cfg(feature = "full")]
mod scan;
#[cfg(feature = "full")]
mod site;

use std::path::PathBuf;
use std::process::ExitCode;

use console::Console;

use crate::Project;
use crate::diagnostic::{Failure, Format};

/// The options that every command takes.
#[derive(clap::Args, Debug)]
pub struct Options {
    /// Run on the project in DIR, the folder that holds spec/ [default: the nearest, from here up]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

/// What to do.
#[derive(clap::Subcommand, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Start a catalogue: settings, a registry and the generated crate's manifest
    #[cfg(feature = "full")]
    Init(init::Init),
    /// Add the codes of a CSV, JSON, YAML or OpenAPI file, or OpenTelemetry's attributes, unchanged
    #[cfg(feature = "full")]
    Import(import::Import),
    /// Validate the registries, write what changed, and remove what is no longer generated
    Generate(generate::Generate),
    /// Fail if a generated file is stale, missing or orphaned; write nothing
    Check(generate::Check),
    /// Record the registries in spec/released.lock, which makes their entries permanent
    Release(release::Release),
    /// Print the changes since the last release as Markdown, each marked compatible or breaking
    #[cfg(feature = "full")]
    Diff(diff::Diff),
    /// Print what each release changed for callers, as Markdown
    #[cfg(feature = "full")]
    Changelog,
    /// Resolve a merge conflict in spec/released.lock, so that what either side released stays permanent
    #[cfg(feature = "full")]
    JoinLock(join_lock::JoinLock),
    /// Check that List One hashes to the pin, and that the currency registry is exactly what it derives to
    #[cfg(feature = "full")]
    VerifySource(currencies::VerifySource),
    /// Rewrite the currency registry and its pin from an edition of List One
    #[cfg(feature = "full")]
    Transcribe(currencies::Transcribe),
    /// Build the static site, with a page at every `type` URL
    #[cfg(feature = "full")]
    Site(site::Site),
    /// Serve the site on this machine, and rebuild it on every save
    #[cfg(feature = "full")]
    Serve(site::Serve),
    /// Print a code's entry and guidance
    #[cfg(feature = "full")]
    Explain(explain::Explain),
    /// Check recorded HTTP responses against the catalogue
    #[cfg(feature = "full")]
    Audit(audit::Audit),
    /// Find unknown, retired and unused codes in source files of any language
    #[cfg(feature = "full")]
    Scan(scan::Scan),
    /// Print a completion script for a shell
    #[cfg(feature = "full")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Runs on `project`, or on the one that `-C` names, and reports. `grammar` describes the whole program.
    #[cfg_attr(not(feature = "full"), expect(unused_variables, reason = "only `completions` needs the grammar"))]
    pub fn run(self, options: Options, project: Project, grammar: fn() -> clap::Command) -> ExitCode {
        let console = Console { format: options.format };
        let located = match self {
            #[cfg(feature = "full")]
            Self::Init(_) => locate::new_project(project, options.directory),
            #[cfg(feature = "full")]
            Self::Completions { .. } => Ok(project),
            _ => locate::existing_project(project, options.directory),
        };
        let project = match located {
            Ok(project) => project,
            Err(failure) => return console.fail(&failure),
        };
        let outcome = match self {
            #[cfg(feature = "full")]
            Self::Init(command) => return command.run(&project, console).unwrap_or_else(|it| console.fail(&it)),
            #[cfg(feature = "full")]
            Self::Import(command) => return command.run(&project, console).unwrap_or_else(|it| console.fail(&it)),
            Self::Generate(command) => command.run(&project, console),
            Self::Check(command) => command.run(&project, console),
            Self::Release(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Diff(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Changelog => changelog::run(&project, console),
            #[cfg(feature = "full")]
            Self::JoinLock(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::VerifySource(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Transcribe(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Site(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Serve(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Explain(command) => command.run(&project, console),
            #[cfg(feature = "full")]
            Self::Scan(command) => return command.run(&project, console).unwrap_or_else(|it| console.fail(&it)),
            #[cfg(feature = "full")]
            Self::Audit(command) => return command.run(&project, console).unwrap_or_else(|it| console.fail(&it)),
            #[cfg(feature = "full")]
            Self::Completions { shell } => completions(shell, grammar(), console),
        };
        outcome.map_or_else(|failure| console.fail(&failure), |()| ExitCode::SUCCESS)
    }
}

#[cfg(feature = "full")]
fn completions(shell: clap_complete::Shell, mut grammar: clap::Command, console: Console) -> Result<(), Failure> {
    let name = grammar.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, name, &mut script);
    console.print(&String::from_utf8_lossy(&script))
}

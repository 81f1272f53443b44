//! Runs `hephgen`'s commands in this process, where the fuzzer sees what they cover.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use hephkit_codegen::cli::{Command, Options};
use hephkit_codegen::{Project, emit};
use tempfile::TempDir;

const SETTINGS: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\n";

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Command,
}

/// A project in a temporary folder.
pub struct ScratchProject(TempDir);

impl ScratchProject {
    /// `settings` are added to the required ones.
    pub fn new(settings: &str, errors: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir(project.path("spec")).unwrap();
        project.write("spec/hephgen.yaml", format!("{SETTINGS}{settings}"));
        project.write("spec/errors.yaml", errors);
        project
    }

    /// The whole path of a file of the project.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(path), contents).unwrap();
    }

    /// Whether the command succeeded.
    pub fn run(&self, arguments: &[&str]) -> bool {
        let root = self.0.path().to_str().unwrap();
        let Arguments { options, command } = Arguments::parse_from([&["hephgen", "-C", root], arguments].concat());
        command.run(options, Project::new(root), Arguments::command) == ExitCode::SUCCESS
    }

    /// Whether the registries load. If they do, every target must be able to write them.
    pub fn loads_and_generates(&self) -> bool {
        let project = Project::new(self.0.path());
        let Ok(catalogue) = project.load() else { return false };
        let templates = emit::Templates::load(&project, &catalogue.settings).unwrap();
        let targets = ["rust", "tests", "docs", "vectors", "schemas", "openapi", "typescript", "python", "go", "java"];
        if let Err(failure) = emit::run(&catalogue, &templates, &targets) {
            panic!("a catalogue that loads cannot be generated: {failure}");
        }
        true
    }
}

/// An input's first line says what kind of file the rest is.
pub fn split_first_line(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|byte| *byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

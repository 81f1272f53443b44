//! A project in a temporary folder, and the real `hephgen` run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use manual::Session;
use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(path, contents);
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        write(self.0.path(), path, contents);
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Replaces the first `from`.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert_has(&text, &[from]);
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn command(&self, arguments: &str) -> Command {
        hephgen(self.0.path(), arguments)
    }

    #[track_caller]
    pub fn follow(&self, session: Session) -> String {
        session.follow(&self.0, env!("CARGO_BIN_EXE_hephgen"))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, exit_code: i32) -> String {
        expect(&mut self.command(arguments), exit_code)
    }
}

pub fn write(folder: &Path, path: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), contents).unwrap();
}

pub fn hephgen(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hephgen"));
    command.current_dir(folder).args(arguments.split_whitespace()).env("NO_COLOR", "1");
    command
}

/// The exit code, and standard output followed by standard error.
#[track_caller]
pub fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Runs `command`, expecting `exit_code`, and returns all that it printed.
#[track_caller]
pub fn expect(command: &mut Command, exit_code: i32) -> String {
    let (code, printed) = outcome(command);
    assert_eq!(code, exit_code, "{command:?} printed:\n{printed}");
    printed
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

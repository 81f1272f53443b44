//! A team's folder, and the real `hephgen` run in it.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub const INIT: &str = "init --prefix ACME --type-base https://acme.example/errors/";

pub struct Team(TempDir);

impl Team {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Runs `hephgen` with the words of `arguments`, expects `exit_code`, and returns all that it printed.
    #[track_caller]
    pub fn run(&self, arguments: &str, exit_code: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hephgen"));
        let output = command.args(arguments.split(' ')).current_dir(self.path()).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(exit_code), "hephgen {arguments}\n{printed}");
        printed
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no `{from}`:\n{text}");
        self.write(path, text.replace(from, to));
    }

    pub fn has(&self, path: &str) -> bool {
        self.path().join(path).exists()
    }
}

#[track_caller]
pub fn assert_says(printed: &str, parts: &[&str]) {
    for part in parts {
        assert!(printed.contains(part), "no `{part}` in:\n{printed}");
    }
}

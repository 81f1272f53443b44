use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const SETTINGS: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\n";

/// A valid entry of six lines.
pub fn entry(code: &str) -> String {
    let area = code.split('-').nth(1).unwrap();
    format!(
        "- code: {code}\n  status: 402\n  title: Declined\n  area: {area}\n  detail_hint: Pay.\n  guidance: Ask the bank.\n"
    )
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn hephgen(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hephgen"));
    command.current_dir(folder).args(arguments.split_whitespace()).env("NO_COLOR", "1");
    command
}

/// Runs `command`, expecting `exit_code`, and returns all that it printed.
#[track_caller]
pub fn expect(command: &mut Command, exit_code: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{command:?} printed:\n{text}");
    text
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

pub struct Project(TempDir);

impl Project {
    /// A project with the code ACME-PAY-402.
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("spec/hephgen.yaml", SETTINGS);
        project.write("spec/errors.yaml", entry("ACME-PAY-402"));
        project
    }

    pub fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(path, contents);
        self
    }

    pub fn with_settings(self, more: &str) -> Self {
        self.with("spec/hephgen.yaml", format!("{SETTINGS}{more}\n"))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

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
    pub fn run(&self, arguments: &str, exit_code: i32) -> String {
        expect(&mut self.command(arguments), exit_code)
    }

    /// What `generate` finds wrong, each as `file:line:column message | help`. It must have written nothing.
    #[track_caller]
    pub fn faults(&self) -> Vec<String> {
        let before = self.files("");
        let report: Value = serde_json::from_str(&self.run("generate --format json", 1)).unwrap();
        assert_eq!(self.files(""), before);
        let describe = |fault: &Value| {
            let text = |key: &str| fault[key].as_str().unwrap();
            format!("{}:{}:{} {} | {}", text("file"), fault["line"], fault["column"], text("message"), text("help"))
        };
        report["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }

    /// Every file below `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    drop(files.insert(path.strip_prefix(self.path(folder)).unwrap().into(), fs::read(&path).unwrap()))
                }
            }
        }
        files
    }
}

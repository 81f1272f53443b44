//! A folder with copies of the built-in scenarios, and a shell in which `hos` is the binary under test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use manual::Session;
use serde_json::Value;
use tempfile::TempDir;

pub const HOS: &str = env!("CARGO_BIN_EXE_hos");
/// Every built-in producer, as arguments.
pub const ALL: &str = "-m producers/desk.json -m producers/floors.json -m producers/inbox.json -m producers/works.json";

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        self.stdout.parse().unwrap_or_else(|_| panic!("{self:?}"))
    }
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.ok(&format!("cp -R '{}'/scenarios/* .", env!("CARGO_MANIFEST_DIR")));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn events(&self, scenario: &str) -> Vec<String> {
        self.read(&format!("{scenario}/events.jsonl")).lines().map(String::from).collect()
    }

    pub fn shell(&self, script: &str) -> Command {
        let path = format!("{}:{}", Path::new(HOS).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command
            .args(["-ec", script])
            .current_dir(&self.0)
            .env("PATH", path)
            .env_remove("HOS_STORE")
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, script: &str) -> Run {
        let output = self.shell(script).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn ok(&self, script: &str) -> Run {
        let run = self.run(script);
        assert_eq!(run.code, 0, "{script}: {run:?}");
        run
    }

    #[track_caller]
    pub fn follow(&self, session: Session) -> String {
        session.follow(&self.0, HOS)
    }

    /// All that can be read from a store.
    pub fn contents(&self, store: &str) -> String {
        self.ok(&format!("for what in state conflicts situations export; do hos $what --store '{store}'; done")).stdout
    }
}

pub fn postgres(name: &str) -> String {
    tokio::runtime::Runtime::new().unwrap().block_on(crate::scratch::postgres(&format!("hos_cli_{name}")))
}

#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..600 {
        if let Some(result) = attempt() {
            return result;
        }
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    panic!("not within a minute");
}

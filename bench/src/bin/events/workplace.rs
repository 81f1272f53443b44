//! A folder with the hotels' manifests and streams, in which `hos` runs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use hephkit_bench::release_binary;
use tempfile::TempDir;

use crate::hotels;

pub struct Workplace(TempDir);

impl Workplace {
    /// It holds `0.json` to `3.json`, and for each of `sizes` that many events as `SIZE.jsonl`.
    pub fn with_streams(sizes: &[usize]) -> Self {
        let workplace = Self(TempDir::new().expect("a temporary folder"));
        for (index, manifest) in hotels::manifests().iter().enumerate() {
            workplace.write(&format!("{index}.json"), manifest);
        }
        for size in sizes {
            workplace.write(&format!("{size}.jsonl"), hotels::STREAM[..*size].concat());
        }
        workplace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).expect("room on the disk");
    }

    /// The URL of a SQLite store that does not exist yet.
    pub fn fresh_sqlite(&self, name: &str) -> String {
        for suffix in ["", "-wal", "-shm"] {
            let _ = fs::remove_file(self.path(&format!("{name}{suffix}")));
        }
        format!("sqlite:{}", self.path(name).display())
    }

    pub fn hos(&self, arguments: &str) -> Command {
        static BINARY: LazyLock<PathBuf> = LazyLock::new(|| release_binary("hephkit-hos-cli"));
        let mut command = Command::new(&*BINARY);
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// `verb` is `ingest` or `replay`.
    pub fn consume(&self, verb: &str, size: usize) -> Command {
        self.hos(&format!("{verb} {size}.jsonl -m 0.json -m 1.json -m 2.json -m 3.json"))
    }
}

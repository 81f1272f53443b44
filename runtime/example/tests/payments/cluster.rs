//! A PostgreSQL server of a test's own, on a Unix socket, which the test may restart.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Cluster {
    home: TempDir,
    /// PostgreSQL refuses to run as root, so root runs it as `postgres`.
    is_root: bool,
}

impl Cluster {
    pub fn create() -> Self {
        let home = tempfile::tempdir().unwrap();
        let is_root = home.path().metadata().unwrap().uid() == 0;
        if is_root {
            succeed(Command::new("chown").arg("postgres").arg(home.path()));
        }
        let cluster = Self { home, is_root };
        succeed(cluster.tool("initdb").args([
            "-D",
            "data",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]));
        cluster.start();
        cluster
    }

    pub fn url(&self) -> String {
        format!("postgres:///postgres?user=postgres&port=5432&host={}", self.home.path().display())
    }

    pub fn start(&self) {
        let options = format!("-h '' -p 5432 -k {}", self.home.path().display());
        succeed(self.tool("pg_ctl").args(["start", "-D", "data", "-l", "log", "-o", &options]));
    }

    /// `mode` is `fast`, or `immediate` for a crash.
    pub fn stop(&self, mode: &str) {
        succeed(self.tool("pg_ctl").args(["stop", "-D", "data", "-m", mode]));
    }

    /// Debian keeps the server's programs off the `PATH`.
    fn tool(&self, name: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let program = versions.map(|version| version.path().join("bin").join(name)).filter(|path| path.exists()).max();
        let program = program.unwrap_or_else(|| PathBuf::from(name));
        let mut command = Command::new(if self.is_root { "runuser".as_ref() } else { program.as_path() });
        if self.is_root {
            command.args(["-u", "postgres", "--"]).arg(program);
        }
        command.current_dir(self.home.path());
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.tool("pg_ctl").args(["stop", "-D", "data", "-m", "immediate"]).output();
    }
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

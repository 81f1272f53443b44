//! A PostgreSQL server of a test's own, which the test may restart, copy to a standby, or put behind PgBouncer.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// It listens on a Unix socket in its own folder.
pub struct Cluster {
    home: TempDir,
    pub port: u16,
}

impl Cluster {
    pub fn create() -> Self {
        let cluster = Self::initialised(5432);
        cluster.start();
        cluster
    }

    /// A server that also listens on 127.0.0.1, with TLS.
    pub fn with_tls(certificate: &str, key: &str) -> Self {
        let cluster = Self::initialised(TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
        cluster.configure("listen_addresses = '127.0.0.1'\nssl = on");
        cluster.set_certificate(certificate, key);
        cluster.start();
        cluster
    }

    /// A hot standby that streams from this server.
    pub fn standby(&self) -> Self {
        let standby = Self::empty(self.port);
        succeed(standby.tool("pg_basebackup").args(["-D", "data", "-R", "-N", "-c", "fast", "-d", &self.url()]));
        standby.start();
        standby
    }

    fn empty(port: u16) -> Self {
        let home = tempfile::tempdir().unwrap();
        // PostgreSQL and PgBouncer refuse to run as root. They run as the owner of this folder.
        if home.path().metadata().unwrap().uid() == 0 {
            succeed(Command::new("chown").arg("postgres:").arg(home.path()));
        }
        Self { home, port }
    }

    fn initialised(port: u16) -> Self {
        let cluster = Self::empty(port);
        succeed(cluster.tool("initdb").args(["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N"]));
        cluster.configure("listen_addresses = ''");
        cluster
    }

    pub fn url(&self) -> String {
        self.url_at(self.port)
    }

    fn url_at(&self, port: u16) -> String {
        format!("postgres:///postgres?user=postgres&port={port}&host={}", self.home.path().display())
    }

    pub fn socket(&self) -> PathBuf {
        self.home.path().join(format!(".s.PGSQL.{}", self.port))
    }

    /// It takes effect at the next start.
    pub fn configure(&self, lines: &str) {
        let mut file = OpenOptions::new().append(true).open(self.home.path().join("data/postgresql.conf")).unwrap();
        writeln!(file, "{lines}").unwrap();
    }

    /// It takes effect at the next start.
    pub fn set_certificate(&self, certificate: &str, key: &str) {
        self.write("data/server.crt", certificate);
        self.write("data/server.key", key);
    }

    pub fn start(&self) {
        let options = format!("-p {} -k {}", self.port, self.home.path().display());
        succeed(self.tool("pg_ctl").args(["start", "-D", "data", "-l", "log", "-o", &options]));
    }

    /// `mode` is `fast`, or `immediate` for a crash.
    pub fn stop(&self, mode: &str) {
        succeed(self.tool("pg_ctl").args(["stop", "-D", "data", "-m", mode]));
    }

    /// Runs a script in psql, and gives what it printed.
    pub fn sql(&self, script: &str) -> String {
        self.write("script.sql", script);
        succeed(self.tool("psql").args(["-XAtq", "-v", "ON_ERROR_STOP=1", "-f", "script.sql", &self.url()]))
    }

    /// Starts PgBouncer with its stock settings, but for `settings`.
    pub fn bouncer(&self, settings: &str) -> Bouncer {
        const PORT: u16 = 6432;
        let home = self.home.path().display();
        self.write("users", "\"postgres\" \"\"\n");
        let databases = format!("[databases]\n* = host={home} port={}", self.port);
        let own = format!("[pgbouncer]\nlisten_port = {PORT}\nunix_socket_dir = {home}\nauth_type = trust");
        self.write("bouncer.ini", &format!("{databases}\n{own}\nauth_file = users\n{settings}\n"));
        let process = self.command("/usr/sbin/pgbouncer".as_ref()).arg("bouncer.ini").stderr(Stdio::null()).spawn();
        let bouncer = Bouncer { process: process.expect("Debian's package pgbouncer"), url: self.url_at(PORT) };

        let start = Instant::now();
        while !self.tool("pg_isready").args(["-q", "-d", &bouncer.url]).status().unwrap().success() {
            assert!(start.elapsed() < Duration::from_secs(30), "PgBouncer did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        bouncer
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.home.path().join(name);
        let owner = self.home.path().metadata().unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        chown(&path, Some(owner.uid()), None).unwrap();
    }

    /// Debian keeps the server's programs off the `PATH`.
    fn tool(&self, name: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let program = versions.map(|version| version.path().join("bin").join(name)).filter(|path| path.exists()).max();
        self.command(&program.unwrap_or_else(|| name.into()))
    }

    fn command(&self, program: &Path) -> Command {
        let owner = self.home.path().metadata().unwrap();
        let mut command = Command::new(program);
        command.uid(owner.uid()).gid(owner.gid()).current_dir(&self.home).env("HOME", self.home.path());
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.tool("pg_ctl").args(["stop", "-D", "data", "-m", "immediate"]).output();
    }
}

pub struct Bouncer {
    process: Child,
    pub url: String,
}

impl Drop for Bouncer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

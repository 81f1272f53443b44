//! Runs cargo at the root of the repository.

use std::path::Path;
use std::process::{Command, ExitCode};

/// Why a chore stopped.
pub enum Failure {
    /// A step ran and failed.
    Check(String),
    /// A step was asked for wrongly or could not start.
    Usage(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (Self::Check(message) | Self::Usage(message)) = &self;
        eprintln!("error: {message}");
        ExitCode::from(if matches!(self, Self::Check(_)) { 1 } else { 2 })
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Runs cargo with the words of `arguments`.
pub fn cargo(arguments: &str) -> Result<(), Failure> {
    let mut cargo = Command::new(env!("CARGO"));
    // `cargo run` sets these for xtask. ring's build script watches them, so ring and all above it would be built again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            cargo.env_remove(name);
        }
    }
    let status = cargo
        .args(arguments.split(' '))
        .current_dir(root())
        .env("RUSTDOCFLAGS", "--deny warnings")
        .status()
        .map_err(|error| Failure::Usage(format!("cannot start cargo: {error}")))?;
    status.success().then_some(()).ok_or_else(|| Failure::Check(format!("`cargo {arguments}` failed")))
}

//! Builds and runs the commands under test. Any failure ends the benchmark, since its figures would mean nothing.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The root of this checkout.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the bench package is inside the workspace")
}

/// Builds the binary of `package` in release mode with all of its features, and returns its path.
pub fn release_binary(package: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    // `cargo run` sets these for this program. ring's build script watches them, and would be run again each time.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            cargo.env_remove(name);
        }
    }
    let messages = run(cargo.current_dir(workspace_root()).args([
        "build",
        "--release",
        "--all-features",
        "--quiet",
        "--message-format=json-render-diagnostics",
        "--package",
        package,
    ]));
    serde_json::Deserializer::from_slice(&messages)
        .into_iter::<serde_json::Value>()
        .find_map(|message| message.ok()?["executable"].as_str().map(PathBuf::from))
        .unwrap_or_else(|| panic!("{package} has no binary"))
}

/// Runs `command` to a successful end and returns its standard output.
pub fn run(command: &mut Command) -> Vec<u8> {
    let output = command.stdin(Stdio::null()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Runs each of an area's parts, or only those that this process's arguments name.
pub fn run_parts(parts: &[(&str, fn())]) {
    let wanted = Vec::from_iter(std::env::args().skip(1));
    let names = Vec::from_iter(parts.iter().map(|(name, _)| *name));
    assert!(wanted.iter().all(|name| names.contains(&name.as_str())), "the parts are {}", names.join(", "));
    for (_, part) in parts.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        part();
    }
}

/// Whether there is a server to time. If not, it says so.
pub fn has_postgres() -> bool {
    let is_set = std::env::var_os("HEPHKIT_TEST_POSTGRES").is_some();
    if !is_set {
        eprintln!("HEPHKIT_TEST_POSTGRES is not set, so PostgreSQL is not timed.");
    }
    is_set
}

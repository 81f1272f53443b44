//! The vectors, and the runner as a user meets it.

mod clauses;
mod runner;

use std::path::{Path, PathBuf};
use std::process::Command;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn command(paths: &[&Path]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hephkit-conformance"));
    command.args(paths);
    command
}

/// The exit code and the output.
fn run(paths: &[&Path]) -> (i32, String) {
    let output = command(paths).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn assert_passes(path: &str) {
    let (code, output) = run(&[&repository().join(path)]);
    assert_eq!(code, 0, "{output}");
}

#[test]
fn our_vectors_pass() {
    assert_passes("conformance/vectors");
}

#[test]
fn the_generated_vectors_pass() {
    assert_passes("generated/vectors");
}

/// CI also runs this package with serde_json's `arbitrary_precision` and `preserve_order`, which change what a `Value`
/// hands to a serialiser.
#[test]
fn a_serde_json_value_has_one_canonical_form_under_any_features() {
    let value: serde_json::Value =
        serde_json::from_str(r#"{"b": [1.50, 1E20, -0.0, 7], "a": {"d": 0, "c": 0}}"#).unwrap();
    let canonical = hephkit::canonical::to_vec(&value).unwrap();
    assert_eq!(canonical, br#"{"a":{"c":0,"d":0},"b":[1.5,100000000000000000000,0,7]}"#);
}

#[test]
#[ignore = "needs the published data, in HEPHKIT_REFERENCE"]
fn reference_vectors_pass() {
    let reference = PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").unwrap());
    assert_eq!(run(&[&reference.join("heph")]), (0, "261 passed, 0 failed\n".to_owned()));
    assert_eq!(run(&[&reference.join("rfc8785")]), (0, "6 passed, 0 failed\n".to_owned()));
}

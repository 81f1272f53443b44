//! The Python binding beside the packages that do the same jobs. `races.py` does the timing, from Python.

use std::process::Command;

use hephkit_bench::{Figure, Row, run, workspace_root};
use serde::Deserialize;

/// A line that the script prints. Times are in seconds.
#[derive(Deserialize)]
struct Race {
    job: String,
    ours: f64,
    peer: String,
    theirs: f64,
    target: f64,
}

fn main() {
    let environment = tempfile::tempdir().expect("a temporary folder");
    run(Command::new("python3").args(["-m", "venv"]).arg(environment.path()));
    let python = || {
        let mut command = Command::new(environment.path().join("bin/python"));
        command.current_dir(workspace_root());
        command
    };
    // pip builds the wheel in release mode.
    run(python().args(["-m", "pip", "install", "./runtime/python", "--requirement", "bench/src/bin/python/peers.txt"]));

    let lines = run(python().arg("bench/src/bin/python/races.py").args(std::env::args().skip(1)));
    for race in serde_json::Deserializer::from_slice(&lines).into_iter() {
        let Race { job, ours, peer, theirs, target } = race.expect("a race as JSON");
        let row = Row::new(format!("Python: {job}"), Figure::Seconds(ours));
        row.against(peer, Figure::Seconds(theirs)).target(target).print();
    }
}

//! The generated TypeScript and Python packages and their adapters, at 2,000 codes.
//!
//! The scripts in packages/ do the timing, and print a line of JSON for each row.

use std::fs;
use std::process::Command;

use hephkit_bench::{Figure, Row, run, workspace_root};
use serde_json::Value;
use tempfile::TempDir;

use crate::hephgen;
use crate::registries::{error, project};

const SETTINGS: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\ninclude: [heph]\n\
    targets: [typescript, python]\npackages: { typescript: acme, python: acme }\n";

pub fn rows() {
    let tools = workspace_root().join("target/tools");
    if !tools.join("web").exists() {
        return eprintln!("The packages are not timed: they need what .ci/setup/ installs.");
    }
    let [usual, large] = [2_000, 10_000].map(generated);
    let python = tools.join("web/python/bin/python");
    for script in ["imports.py", "fastapi_adapter.py", "compiling.mjs", "node_adapters.mjs"] {
        let mut command = if script.ends_with(".py") { Command::new(&python) } else { Command::new("node") };
        command.arg(workspace_root().join("bench/src/bin/generator/packages").join(script));
        command.env("TOOLS", &tools).env("LARGE", large.path()).env("PYTHONPATH", "generated/python");
        let printed = run(command.current_dir(&usual));
        serde_json::Deserializer::from_slice(&printed).into_iter().for_each(|line| row(&line.unwrap()).print());
    }
}

fn generated(count: usize) -> TempDir {
    let project = project("errors", (0..count).map(error));
    fs::write(project.path().join("spec/hephgen.yaml"), SETTINGS).unwrap();
    run(&mut hephgen(&project, "generate"));
    project
}

/// `line` has a `job` and `ours`, and may have `against`, `theirs` and a `target`. Figures are seconds, or `bytes`.
fn row(line: &Value) -> Row {
    let unit = if line["bytes"] == true { Figure::Bytes } else { Figure::Seconds };
    let figure = |name: &str| unit(line[name].as_f64().unwrap());
    let mut row = Row::new(line["job"].as_str().unwrap(), figure("ours"));
    if let Some(other) = line["against"].as_str() {
        row = row.against(other, figure("theirs"));
    }
    if let Some(target) = line["target"].as_f64() {
        row = row.target(target);
    }
    row
}

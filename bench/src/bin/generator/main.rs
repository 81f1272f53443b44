//! The generator as its users run it: each command as a whole process.

mod commands;
mod generate;
mod publishing;
mod registries;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use hephkit_bench::{Figure, Row, best_of, grouped, release_binary, run_parts};
use tempfile::TempDir;

fn main() {
    run_parts(&[
        ("publishing", publishing::rows),
        ("attributes", generate::attributes),
        ("codes", generate::codes),
        ("events", generate::events),
        ("catalogue", commands::on_a_catalogue),
        ("imports", commands::imports),
        ("audit", commands::audit),
    ]);
}

fn hephgen(project: &TempDir, arguments: &str) -> Command {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| release_binary("hephkit-codegen"));
    let mut command = Command::new(&*BINARY);
    command.current_dir(project).args(arguments.split(' '));
    command
}

/// Removes the output folders.
fn clear(project: &TempDir) {
    for folder in ["generated", "site"] {
        let _ = fs::remove_dir_all(project.path().join(folder));
    }
}

/// Reports a job on ten times the `usual` number of items. `measure` gives its time and peak at size 0, then 1.
fn tenfold(job: &str, usual: usize, mut measure: impl FnMut(usize) -> [Figure; 2]) {
    let [small, large, peak] = best_of(3, || {
        let ([small, _], [large, peak]) = (measure(0), measure(1));
        [small, large, peak]
    });
    Row::new(format!("{} {job}", grouped(usual * 10)), large)
        .peak(peak)
        .linear_from(format!("ten times {}", grouped(usual)), Figure::Seconds(small.value() * 10.0))
        .print();
}

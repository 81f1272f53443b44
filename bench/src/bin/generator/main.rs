//! The generator as its users run it: each command as a whole process.

mod commands;
mod generate;
mod go_and_java;
mod publishing;
mod real_files;
mod registries;
mod typescript_and_python;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use hephkit_bench::{Figure, Row, best_of, grouped, release_binary, run, run_parts, time_once};
use tempfile::TempDir;

const MOST_MEMORY: Figure = Figure::Bytes(100.0 * 1048576.0);

fn main() {
    run_parts(&[
        ("publishing", publishing::rows),
        ("attributes", generate::attributes),
        ("codes", generate::codes),
        ("events", generate::events),
        ("catalogue", commands::on_a_catalogue),
        ("imports", commands::imports),
        ("audit", commands::audit),
        ("twilio", real_files::twilio),
        ("semconv", real_files::semantic_conventions),
        ("scan", real_files::scan),
        ("packages", typescript_and_python::rows),
        ("go-and-java", go_and_java::rows),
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

/// The floor for a command that writes `folders`: what `cp -r` takes to make them again on the same file system.
fn time_to_copy(project: &TempDir, folders: &[&str]) -> Figure {
    let copy = TempDir::new().unwrap();
    time_once(|| run(Command::new("cp").current_dir(project).arg("-r").args(folders).arg(copy.path())))
}

/// Reports a job on ten times the `usual` number of items. `measure` gives its time and peak at size 0, then 1.
fn tenfold(job: &str, usual: usize, mut measure: impl FnMut(usize) -> [Figure; 2]) {
    let [small, large, peak] = best_of(3, || {
        let [small, _] = measure(0);
        let [large, peak] = measure(1);
        [small, large, peak]
    });
    Row::new(format!("{} {job}", grouped(usual * 10)), large)
        .peak(peak)
        .linear_from(format!("ten times {}", grouped(usual)), Figure::Seconds(small.value() * 10.0))
        .print();
}

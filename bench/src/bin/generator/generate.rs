//! `generate`, from registries on disk to files on disk.

use std::cell::Cell;
use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use hephkit_bench::{Contender, Figure, Row, best_of, grouped, race, run, time_and_peak_of, workspace_root};
use tempfile::TempDir;

use crate::registries::{attribute, error, event, project};
use crate::{MOST_MEMORY, clear, hephgen, time_to_copy};

/// Attributes, milliseconds and MiB for weaver 0.25.1's Rust templates. These are stated figures, from a build of its
/// source on a two-core AMD EPYC, and are not measured in this run.
const WEAVER: [(usize, u64, f64); 2] = [(2_000, 145, 56.0), (20_000, 1_900, 332.0)];

pub fn attributes() {
    const TO_RUST: &str = "generate --only=rust";
    for (count, milliseconds, mebibytes) in WEAVER {
        let project = project("attributes", (0..count).map(attribute));
        let [time, memory] = from_scratch(&project, TO_RUST, 200_000 / count);
        let job = format!("{} attributes to Rust", grouped(count));
        let weaver = "weaver (stated)";
        Row::new(&job, time).against(weaver, Duration::from_millis(milliseconds).into()).target(4.0).print();
        Row::new(job + ", memory", memory).against(weaver, Figure::Bytes(mebibytes * 1048576.0)).target(2.0).print();
    }
    tenfold("attributes to Rust", "attributes", attribute, 20_000, TO_RUST);
}

pub fn codes() {
    let project = project("errors", (0..10_000).map(error));
    let [written, written_peak, unchanged, unchanged_peak, checked, checked_peak, copied] = best_of(5, || {
        let [written, written_peak] = from_scratch(&project, "generate", 1);
        let [unchanged, unchanged_peak] = time_and_peak_of(&hephgen(&project, "generate"));
        let [checked, checked_peak] = time_and_peak_of(&hephgen(&project, "check"));
        [
            written,
            written_peak,
            unchanged,
            unchanged_peak,
            checked,
            checked_peak,
            time_to_copy(&project, &["generated"]),
        ]
    });
    for (job, time, peak) in [
        ("10,000 codes to every target", written, written_peak),
        ("The same, with nothing to write", unchanged, unchanged_peak),
        ("`check` of the same", checked, checked_peak),
    ] {
        Row::new(job, time).against("`cp -r` of the output", copied).target(0.5).print();
        Row::new(format!("{job}, memory"), peak).budget(MOST_MEMORY).print();
    }
    tenfold("codes to every target", "errors", error, 1_000, "generate");
    tenfold("codes to every target", "errors", error, 10_000, "generate");
    Row::new("`cargo xtask generate` after a one-line edit", edit_loop()).budget(Duration::from_millis(500)).print();
}

pub fn events() {
    tenfold("event types to every target", "events", event, 100, "generate");
}

fn tenfold(job: &str, registry: &str, entry: fn(usize) -> String, usual: usize, arguments: &str) {
    let projects = [usual, usual * 10].map(|count| project(registry, (0..count).map(entry)));
    crate::tenfold(job, usual, |size| from_scratch(&projects[size], arguments, 1));
}

fn from_scratch(project: &TempDir, arguments: &str, rounds: usize) -> [Figure; 2] {
    best_of(rounds, || {
        clear(project);
        time_and_peak_of(&hephgen(project, arguments))
    })
}

/// Edits a copy of our registries. The real one is only touched, so that a rebuild which it set off would be timed.
fn edit_loop() -> Figure {
    let copy = TempDir::new().unwrap();
    fs::create_dir(copy.path().join("spec")).unwrap();
    for entry in workspace_root().join("spec").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join("spec").join(entry.file_name())).unwrap();
    }
    let real = workspace_root().join("spec/errors.yaml");
    let text = fs::read_to_string(&real).unwrap();
    let edits = Cell::new(0);
    let edit = || {
        let hint = format!("detail_hint: Edit {}. ", edits.replace(edits.get() + 1));
        fs::write(copy.path().join("spec/errors.yaml"), text.replacen("detail_hint: ", &hint, 1)).unwrap();
        fs::File::options().append(true).open(&real).unwrap().set_modified(SystemTime::now()).unwrap();
    };
    let xtask = |()| {
        run(Command::new(env!("CARGO"))
            .current_dir(workspace_root())
            .args(["xtask", "generate", "-C"])
            .arg(copy.path()))
    };
    xtask(());
    let [time] = race([Contender::with_setup(edit, xtask)]);
    time
}

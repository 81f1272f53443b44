//! The generator as its users run it: a whole process, from registries on disk to files on disk.

mod publishing;

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use hephkit_bench::{Contender, Figure, Row, peak_memory_of, race, release_binary, run, workspace_root};
use tempfile::TempDir;

/// Attributes, milliseconds and MiB for weaver 0.25.1's Rust templates. These are stated figures, from a build of its
/// source on a two-core AMD EPYC, and are not measured in this run.
const WEAVER: [(usize, u64, f64); 2] = [(2_000, 145, 56.0), (20_000, 1_900, 332.0)];

fn main() {
    let hephgen = release_binary("hephkit-codegen");
    publishing::rows(&hephgen);
    for (count, milliseconds, mebibytes) in WEAVER {
        let project = project("attributes", (0..count).map(attribute));
        let [time] = race([from_scratch(&hephgen, &project, "--only=rust")]);
        clear(&project);
        let memory = peak_memory_of(&generate(&hephgen, &project, "--only=rust"));
        let (job, weaver) = (format!("{count} attributes to Rust"), "weaver (stated)");
        Row::new(&job, time).against(weaver, Duration::from_millis(milliseconds).into()).target(4.0).print();
        Row::new(job + ", memory", memory).against(weaver, Figure::Bytes(mebibytes * 1048576.0)).target(2.0).print();
    }

    let [small, large] = [1_000, 10_000].map(|count| project("errors", (0..count).map(error)));
    let [small_time, large_time] =
        race([&small, &large].map(|project| from_scratch(&hephgen, project, "--format=json")));
    Row::new("10,000 codes to every target", large_time).budget(Duration::from_secs(1)).print();
    Row::new("The same, for each code", large_time.per(10_000))
        .against("at 1,000 codes", small_time.per(1_000))
        .target(0.8)
        .print();
    let [unchanged] = race([Contender::new(|| run(&mut generate(&hephgen, &large, "--format=json")))]);
    Row::new("The same, with nothing to write", unchanged).budget(Duration::from_secs(1)).print();

    Row::new("`cargo xtask generate` after a one-line edit", edit_loop()).budget(Duration::from_millis(500)).print();
}

fn from_scratch<'a>(hephgen: &'a Path, project: &'a TempDir, option: &'a str) -> Contender<'a> {
    Contender::with_setup(move || clear(project), move |()| run(&mut generate(hephgen, project, option)))
}

fn generate(hephgen: &Path, project: &TempDir, option: &str) -> Command {
    let mut command = Command::new(hephgen);
    command.current_dir(project).args(["generate", option]);
    command
}

fn clear(project: &TempDir) {
    let _ = fs::remove_dir_all(project.path().join("generated"));
}

/// Edits a copy of our registries. The real one is only touched, so that a rebuild which it set off would be timed.
fn edit_loop() -> Figure {
    let copy = TempDir::new().unwrap();
    fs::create_dir(copy.path().join("spec")).unwrap();
    for entry in workspace_root().join("spec").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join("spec").join(entry.file_name())).unwrap();
    }
    let real = workspace_root().join("spec/errors.yaml");
    let (text, edits) = (fs::read_to_string(&real).unwrap(), Cell::new(0));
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

fn project(registry: &str, entries: impl Iterator<Item = String>) -> TempDir {
    let project = TempDir::new().unwrap();
    let spec = project.path().join("spec");
    fs::create_dir(&spec).unwrap();
    let settings = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\nkit: true\n";
    fs::write(spec.join("hephgen.yaml"), settings).unwrap();
    fs::write(spec.join(format!("{registry}.yaml")), entries.collect::<String>()).unwrap();
    project
}

fn attribute(index: usize) -> String {
    let (group, kind, pii) = (index / 20, ["string", "int", "boolean", "double"][index % 4], index.is_multiple_of(9));
    format!(
        "- name: group{group}.order.field_n{index}\n  type: {kind}\n  pii: {pii}\n  \
         description: What the `order` service records as field {index}, for the dashboards of group {group}.\n"
    )
}

fn error(index: usize) -> String {
    let letter = |digit: usize| char::from(b'A' + (digit % 26) as u8);
    let (area, status) = (format!("AR{}{}", letter(index / 2600), letter(index / 100)), 400 + index % 100);
    let members = if index.is_multiple_of(10) {
        "  members:\n    - {name: balance, type: integer, required: true, description: What is left to spend.}\n"
    } else {
        ""
    };
    format!(
        "- code: ACME-{area}-{status}\n  status: {status}\n  title: Order step {index} failed\n  area: {area}\n  \
         detail_hint: The order could not pass step {index}. Check it and try again.\n  guidance: |\n    \
         Step {index} refused the order, usually because `line_count` is over the *tenant's* limit.\n\n    \
         Look the order up by its trace id, raise the limit if that is right, and tell the caller to retry.\n{members}"
    )
}

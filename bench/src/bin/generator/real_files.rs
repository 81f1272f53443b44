//! The generator on files that other people wrote, from the folder in `HEPHKIT_REFERENCE` and from Cargo's cache.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use hephkit_bench::{Contender, Figure, Row, best_of, race, run, time_and_peak_of, time_once};
use serde_json::Value;
use tempfile::TempDir;

use crate::registries::{area_and_status, error, project};
use crate::{MOST_MEMORY, clear, hephgen, time_to_copy};

const TWILIO: &str = "catalogues/twilio.json";

/// weaver 0.25.1 with its own Rust templates on the same 942 attributes. It is stated, and not measured in this run.
const WEAVER: Duration = Duration::from_millis(207);

pub fn twilio() {
    let Some(source) = reference(TWILIO) else { return };
    let [ours, copied] = best_of(10, || {
        let project = TempDir::new().unwrap();
        let ours = time_once(|| {
            import(&project, &source);
            ["generate", "site"].map(|command| run(&mut hephgen(&project, command)))
        });
        [ours, time_to_copy(&project, &["spec", "generated", "site"])]
    });
    let job = "Twilio's 1,953 codes: import, every target and the site";
    Row::new(job, ours).against("`cp -r` of the result", copied).target(0.5).print();
}

pub fn semantic_conventions() {
    const TO_RUST: &str = "generate --only=rust";
    let Some(source) = reference("semconv/model") else { return };
    let imported = TempDir::new().unwrap();
    import(&imported, &source);
    let generate = |()| run(&mut hephgen(&imported, TO_RUST));
    let both = |project: TempDir| {
        import(&project, &source);
        run(&mut hephgen(&project, TO_RUST));
        project
    };
    let [alone, with_import] = race([
        Contender::with_setup(|| clear(&imported), generate),
        Contender::with_setup(|| TempDir::new().unwrap(), both),
    ]);
    for (job, time, target) in
        [("OpenTelemetry's 942 attributes to Rust", alone, 8.0), ("The same, with the import", with_import, 4.0)]
    {
        Row::new(job, time).against("weaver (stated)", WEAVER.into()).target(target).print();
    }
}

pub fn scan() {
    let code = |index| {
        let (area, status) = area_and_status(index);
        format!("ACME-{area}-{status}")
    };
    scan_beside_ripgrep("2,000 codes", &project("errors", (0..2_000).map(error)), (0..2_000).map(code).collect());

    let Some(source) = reference(TWILIO) else { return };
    let project = TempDir::new().unwrap();
    import(&project, &source);
    let nothing = TempDir::new().unwrap();
    let report = run(hephgen(&project, "scan --format=json").arg(nothing.path()));
    let report: Value = serde_json::from_slice(&report).unwrap();
    scan_beside_ripgrep(
        "Twilio's codes",
        &project,
        report["unused"].as_array().unwrap().iter().map(Value::to_string).collect(),
    );
}

fn scan_beside_ripgrep(name: &str, project: &TempDir, codes: Vec<String>) {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    // The largest, since `cargo package` leaves our own crates, which do name unknown codes, in a registry of their own.
    let registries = fs::read_dir(home.expect("a home folder").join("registry/src")).expect("Cargo's cache");
    let tree = registries.map(|it| it.unwrap().path()).max_by_key(|it| fs::read_dir(it).unwrap().count()).unwrap();
    fs::write(project.path().join("codes.txt"), codes.join("\n")).unwrap();
    let mut ripgrep = Command::new("rg");
    ripgrep.current_dir(project).args(["-F", "-f", "codes.txt"]).arg(&tree).stdin(Stdio::null());
    let [ours, peak, theirs] = best_of(5, || {
        // This also fails if the scan is not quiet, since none of those crates uses these codes.
        let [ours, peak] = time_and_peak_of(hephgen(project, "scan").arg(&tree));
        // Into a pipe: with its output thrown away, ripgrep stops at the first match.
        let theirs: Figure = time_once(|| ripgrep.output().expect("ripgrep"));
        [ours, peak, theirs]
    });
    let job = format!("`scan` of Cargo's cache for {name}");
    Row::new(&job, ours).against("`rg -F -f`", theirs).target(1.0).print();
    Row::new(job + ", memory", peak).budget(MOST_MEMORY).print();
}

/// Starts a catalogue from `source`. A row that the source itself has wrong is left out, which is exit code 1.
fn import(project: &TempDir, source: &Path) {
    let mut init = hephgen(project, "init --prefix REAL --type-base https://real.example/errors/ --from");
    let output = init.arg(source).output().unwrap();
    assert!(project.path().join("spec").exists(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The file at `path` among the published test data. If there is none, it says so.
fn reference(path: &str) -> Option<PathBuf> {
    let found = env::var_os("HEPHKIT_REFERENCE").and_then(|folder| Path::new(&folder).join(path).canonicalize().ok());
    if found.is_none() {
        eprintln!("{path} is not timed: HEPHKIT_REFERENCE does not name a folder that holds it.");
    }
    found
}

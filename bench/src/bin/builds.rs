//! What it costs to depend on hephkit: the crates that come with it, and a first `cargo build`.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use hephkit_bench::{Figure, Row, run, time_and_peak_of, time_once, workspace_root};

const SERDE: &str = "serde = { version = '1', features = ['derive'] }\nserde_json = '1'\n";
const AXUM: &str = "axum = '0.8'\ntokio = { version = '1', features = ['macros', 'rt-multi-thread'] }\n";

fn main() {
    let serde = ("serde and serde_json", cost(SERDE));
    let axum = ("axum, tokio and serde", cost(&[SERDE, AXUM].concat()));
    for (package, folder, features, floor) in [
        ("hephkit", "kit", &[][..], Some(serde)),
        ("hephkit", "kit", &["axum"], Some(axum)),
        ("hephkit", "kit", &["axum", "postgres", "telemetry"], None),
        ("hephkit-hos", "hos", &[], None),
    ] {
        let path = workspace_root().join("runtime").join(folder);
        let ours = cost(&format!("{package} = {{ path = {path:?}, features = {features:?} }}"));
        let name = if features.is_empty() { package.into() } else { format!("{package} with {}", features.join(", ")) };
        let mut crates = Row::new(format!("Crates in a build of {name}"), ours.crates);
        let mut time = Row::new(format!("Cold debug build of {name}"), ours.time).peak(ours.peak);
        if let Some((name, floor)) = floor {
            (crates, time) = (crates.against(name, floor.crates), time.against(name, floor.time));
        }
        crates.print();
        time.print();
    }

    let root = workspace_root();
    let library = cost(&format!("hephkit-codegen = {{ path = {root:?}, default-features = false }}"));
    Row::new("Crates in a build script's hephkit-codegen", library.crates).budget(Figure::Count(50.0)).print();
    Row::new("Cold debug build of that", library.time).peak(library.peak).print();
    let [xtask, whole] = ["xtask", "hephkit-codegen"].map(cold_build_in_this_checkout);
    Row::new("Cold build for `cargo xtask generate`", xtask).against("the whole `hephgen`", whole).target(2.0).print();
}

fn cold_build_in_this_checkout(package: &str) -> Figure {
    let target = tempfile::tempdir().expect("a temporary folder");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace_root()).args(["build", "--quiet", "--package", package, "--target-dir"]);
    time_once(|| run(cargo.arg(target.path())))
}

#[derive(Clone, Copy)]
struct Cost {
    crates: Figure,
    time: Figure,
    /// That of the largest process.
    peak: Figure,
}

/// Builds an empty library with these dependencies, at the versions in our lock, once they are downloaded.
fn cost(dependencies: &str) -> Cost {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let manifest =
        format!("[package]\nname = 'user'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[dependencies]\n{dependencies}");
    fs::write(folder.path().join("Cargo.toml"), manifest).expect("a manifest");
    fs::write(folder.path().join("lib.rs"), "").expect("a library");
    fs::copy(workspace_root().join("Cargo.lock"), folder.path().join("Cargo.lock")).expect("our lock");
    let cargo = |arguments: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&folder).args(arguments.split(' '));
        cargo
    };

    let tree = String::from_utf8(run(&mut cargo("tree --prefix=none --edges=normal,build"))).expect("UTF-8");
    let crates = BTreeSet::from_iter(tree.lines().skip(1).map(|line| Vec::from_iter(line.split(' ').take(2))));
    let [time, peak] = time_and_peak_of(&cargo("build --quiet --target-dir=target"));
    Cost { crates: Figure::Count(crates.len() as f64), time, peak }
}

//! The time to compile 200 derived types, in a crate whose dependencies are built, with cargo's default profile.

use std::fs;
use std::path::Path;
use std::process::Command;

use hephkit_bench::{Contender, Row, race, run, workspace_root};

const TYPES: usize = 200;

/// One type and a function that uses it, so that generic code is compiled too. `NAME` is numbered.
const SOURCES: [(&str, &str); 4] = [
    (
        "closed",
        "#[derive(hephkit::Closed)]
        pub struct NAME { id: u64, name: String, note: Option<String>, tags: Vec<String>, active: bool, score: f64 }
        impl NAME {
            pub fn echo(json: &[u8]) -> Option<Vec<u8>> {
                serde_json::to_vec(&<Self as hephkit::Closed>::from_json(json).ok()?).ok()
            }
        }",
    ),
    (
        "closed_peer",
        r#"#[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct NAME { id: u64, name: String, note: Option<String>, tags: Vec<String>, active: bool, score: f64 }
        impl NAME {
            pub fn echo(json: &[u8]) -> Option<Vec<u8>> {
                serde_json::to_vec(&serde_json::from_slice::<Self>(json).ok()?).ok()
            }
        }"#,
    ),
    (
        "problem",
        r#"#[derive(Debug, hephkit::Problem)]
        pub enum NAME {
            #[problem(code = hephkit::ErrorCode::Nf404, detail = "Invoice {number} does not exist.")]
            NoInvoice { number: u64 },
            #[problem(code = hephkit::ErrorCode::Rate429, detail = "Only {limit} a minute.")]
            TooMany { limit: u32 },
            #[problem(code = hephkit::ErrorCode::Auth403)]
            Denied,
        }
        impl NAME {
            pub fn body(self) -> Vec<u8> { hephkit::Problem::from(self).to_json() }
        }"#,
    ),
    (
        "problem_peer",
        "#[derive(Debug, serde::Serialize, serde::Deserialize)]
        pub enum NAME { NoInvoice { number: u64 }, TooMany { limit: u32 }, Denied }
        impl NAME {
            pub fn body(self) -> Vec<u8> { serde_json::to_vec(&self).unwrap_or_default() }
        }",
    ),
];

pub fn report() {
    let folder = workspace_root().join("target/bench-derives");
    create_package(&folder).expect("the package can be written");
    for (derive, ours, peer) in [("Closed", "closed", "closed_peer"), ("Problem", "problem", "problem_peer")] {
        for command in ["check", "build"] {
            // The first call, which the race does not count, builds the dependencies.
            let [ours, peer] = race([ours, peer].map(|name| {
                let folder = &folder;
                Contender::new(move || compile(folder, command, name))
            }));
            let job = format!("`cargo {command}` of {TYPES} types that derive {derive}");
            Row::new(job, ours).against("serde", peer).target(1.0).print();
        }
    }
}

fn create_package(folder: &Path) -> std::io::Result<()> {
    let kit = workspace_root().join("runtime/kit");
    let mut manifest = format!(
        "[workspace]\n[package]\nname = 'derives'\nedition = '2024'\n[dependencies]\nhephkit.path = {kit:?}\n\
         serde = {{ version = '1', features = ['derive'] }}\nserde_json = '1'\n"
    );
    for (name, _) in SOURCES {
        // As libraries, so that linking is not timed.
        manifest += &format!("[[example]]\nname = '{name}'\npath = '{name}.rs'\ncrate-type = ['lib']\n");
    }
    fs::create_dir_all(folder)?;
    fs::copy(workspace_root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    SOURCES.iter().try_for_each(|(name, source)| {
        let types: String = (0..TYPES).map(|number| source.replace("NAME", &format!("Type{number}"))).collect();
        fs::write(folder.join(format!("{name}.rs")), types)
    })
}

fn compile(folder: &Path, command: &str, name: &str) {
    let source = fs::File::options().append(true).open(folder.join(format!("{name}.rs")));
    source.and_then(|source| source.set_modified(std::time::SystemTime::now())).expect("the source can be touched");
    run(Command::new(env!("CARGO")).current_dir(folder).env("CARGO_INCREMENTAL", "0").args([
        command,
        "--quiet",
        "--target-dir",
        "target",
        "--example",
        name,
    ]));
}

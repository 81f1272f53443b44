use std::fs;
use std::path::Path;
use std::process::Command;

use crate::event_registry::{SETTINGS, documented_registry};
use crate::project::{expect, hephgen, write};

const DRIVER: &str = r#"
fn main() {
    for path in std::env::args().skip(1) {
        let json = std::fs::read_to_string(path).unwrap();
        println!("{}", hephkit_hos::Event::from_json(json.as_bytes()).unwrap().event_type());
        let opened = json.replace("\"data\": {", "\"data\": {\"name\": 1,");
        println!("{}", hephkit_hos::Event::from_json(opened.as_bytes()).unwrap_err().faults()[0].rule.unwrap());
    }
}
"#;

/// In a copy of this repository, edits only the registry. Beside it is another team's catalogue, built on the kit.
#[test]
#[ignore = "needs cargo, clippy and a minute"]
fn a_type_added_to_the_registry_compiles_cleanly_and_validates() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("event-registry");
    let root = scratch.join("repository");
    let _ = fs::remove_dir_all(&root);
    for name in [
        "Cargo.toml",
        "Cargo.lock",
        "bench",
        "codegen",
        "conformance",
        "generated",
        "macros",
        "manual",
        "runtime",
        "spec",
        "test-support",
        "xtask",
    ] {
        copy(&source.join(name), &root.join(name));
    }
    let registry = fs::read_to_string(root.join("spec/events.yaml")).unwrap() + include_str!("awkward.yaml");
    write(&root, "spec/events.yaml", registry);
    expect(&mut hephgen(&root, "generate"), 0);

    let package = |name: &str, rest: &str| format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}");
    write(&root, "runtime/driver/Cargo.toml", package("driver", "[dependencies]\nhephkit-hos.workspace = true\n"));
    write(&root, "runtime/driver/src/main.rs", DRIVER);
    let team = root.join("runtime/team");
    write(&team, "spec/hephgen.yaml", format!("{SETTINGS}output: .\n"));
    write(&team, "spec/events.yaml", documented_registry());
    let dependencies = "[dependencies]\nhephkit.workspace = true\nserde.workspace = true\n";
    write(
        &team,
        "Cargo.toml",
        package("acme-generated", &format!("[features]\nevents = [\"hephkit/events\"]\n{dependencies}")),
    );
    expect(&mut hephgen(&team, "generate"), 0);

    let cargo = |arguments: &str| {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments.split(' ')).current_dir(&root).env("RUSTDOCFLAGS", "-Dwarnings");
        let output = command
            .env("CARGO_TARGET_DIR", scratch.join("target"))
            .env("CARGO_BUILD_BUILD_DIR", scratch.join("target"))
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "cargo {arguments}\n{stdout}\n{stderr}");
        stdout
    };
    let generated = "--offline -p hephkit-generated -p acme-generated --all-features";
    cargo(&format!("clippy {generated} --lib --test events -- -Dwarnings"));
    cargo(&format!("doc {generated} --no-deps"));
    let tests = cargo(&format!("test {generated} --test events"));
    for test in ["type_match_used", "type_match_used_snapshot", "unit_minibar_restocked"] {
        assert!(tests.contains(&format!("{test}_conforms ... ok")), "{tests}");
    }
    assert_eq!(
        cargo(
            "run --offline -p driver generated/examples/events/type.match.used.json generated/examples/events/type.match.used.snapshot.json"
        ),
        "type.match.used\nevents/minimal-data\n".repeat(2)
    );
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
        return;
    }
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "target") {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

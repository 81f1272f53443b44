//! The generated crate, under the real compiler.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{Project, expect};
use crate::publishing::awkward_names;

/// Compiles the crate with no dependency and no feature, and documents it.
fn compile_alone(project: &Project, edition: &str) {
    for (tool, more) in [("rustc", "--emit=metadata"), ("rustdoc", "--document-private-items")] {
        let mut command = Command::new(tool);
        command.args(["--crate-type=lib", "-Dwarnings", "-Dmissing_docs", "--edition", edition, more]);
        expect(command.arg(project.path("generated/src/lib.rs")).arg("--out-dir").arg(project.path("out")), 0);
    }
}

#[test]
#[ignore = "needs rustc and half a minute"]
fn any_name_that_the_loader_accepts_compiles() {
    let projects = awkward_names::projects(2, "targets: [rust]\n");
    for (project, edition) in projects.iter().zip(["2021", "2024"]) {
        project.run("generate", 0);
        compile_alone(project, edition);
    }
}

#[test]
#[ignore = "needs cargo, clippy and a minute"]
fn any_name_that_the_loader_accepts_passes_its_tests_with_the_optional_kit() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let project = awkward_names::projects(1, "targets: [rust, tests, events]\nkit: optional\n").remove(0);
    project.write("spec/events.yaml", awkward_names::event_registry(&project));
    project.run("generate", 0);
    let core = repository.join("runtime/core");
    let kit = repository.join("runtime/kit");
    let manifest = format!(
        r#"
        [package]
        name = "odd-generated"
        edition = "2024"

        [features]
        kit = ["dep:hephkit-core"]
        events = ["dep:hephkit", "hephkit/events"]

        [dependencies]
        hephkit-core = {{ path = {core:?}, optional = true }}
        hephkit = {{ path = {kit:?}, optional = true }}
        "#
    );
    project.write("generated/Cargo.toml", manifest);
    project.write("generated/Cargo.lock", std::fs::read(repository.join("Cargo.lock")).unwrap());

    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("optional-kit");
    let cargo = |arguments: &str| {
        let mut command = Command::new(env!("CARGO"));
        command.arg("--offline").args(arguments.split(' ')).current_dir(project.path("generated"));
        expect(command.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target), 0)
    };
    cargo("clippy --offline --all-targets -- -Dwarnings");
    cargo("clippy --offline --all-features -- -Dwarnings");
    cargo("test --all-features --tests");

    let crates = |features: &str| {
        let tree = cargo(&format!("tree --quiet --edges no-dev --prefix none{features}"));
        std::collections::BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)"))).len()
    };
    assert_eq!(crates(""), 1);
    assert!(crates(" --features kit") <= 20, "the tie needs {} crates", crates(" --features kit"));
}

#[test]
#[ignore = "needs rustc and HEPHKIT_REFERENCE"]
fn reference_catalogues_compile_without_warnings() {
    let reference = PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").expect("HEPHKIT_REFERENCE"));
    for source in ["catalogues/twilio.json", "catalogues/belgif.csv", "catalogues/CAMARA_common.yaml", "semconv"] {
        let project = Project::empty();
        let mut init = project.command("init --prefix REAL --type-base https://real.example/ --from");
        expect(init.arg(reference.join(source)), 0);
        project.run("generate --only rust", 0);
        compile_alone(&project, "2024");
    }
}

#[test]
#[ignore = "needs rustc"]
fn a_body_of_its_own_and_codes_without_one_status_reach_rust() {
    let settings = "prefix: PAY\ntype_base: 'urn:pay:'\nversion: 1.0.0\ncode_pattern: '[a-z]+'\ntargets: [rust]\n\
                    body: { media_type: application/json, code: /error/code, detail: /error/message }\n";
    let errors = "- { code: any, title: Any }\n- { code: two, title: Two, status: [402, 409] }\n";
    let project = Project::empty().with("spec/hephgen.yaml", settings).with("spec/errors.yaml", errors);
    project.run("generate", 0);
    let checks = r#"
        const _: () = assert!(ErrorCode::Any.status().is_none() && ErrorCode::Any.statuses().is_empty());
        const _: () = assert!(matches!(ErrorCode::Two.status(), Some(402)));
        const _: () = assert!(matches!(ErrorCode::Two.statuses(), [402, 409]));
        const _: () = assert!(matches!(body::CODE.as_bytes(), b"/error/code"));
        const _: () = assert!(matches!(body::MEDIA_TYPE.as_bytes(), b"application/json"));
    "#;
    project.append("generated/src/lib.rs", checks);
    compile_alone(&project, "2024");
}

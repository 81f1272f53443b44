//! The committed output is what the generator makes today. Each golden crate is also a member of the workspace.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::pipeline::support::{Project, assert_has, entry, expect, hephgen, repository};

const FIXTURES: &str = "codegen/tests/fixtures";

#[test]
fn the_golden_output_is_up_to_date() {
    for arguments in [
        "check".to_owned(),
        "check -C macros/tests/acme".to_owned(),
        format!("check -C {FIXTURES}/shop"),
        format!("check -C {FIXTURES}/live"),
        format!("check -C {FIXTURES}/awkward --only rust,tests,docs,vectors"),
    ] {
        let output = hephgen(repository(), &arguments).output().unwrap();
        let mend = arguments.replace("check", "cargo xtask generate");
        assert!(
            output.status.success(),
            "{}\nIf that is intended, run `{mend}`",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_causes_no_drift() {
    let project = Project::new().with_settings("kit: true");
    project.run("generate", 0);
    let files = ["src/lib.rs", "src/error_code.rs", "tests/error_responses.rs"];
    expect(
        Command::new("rustfmt").current_dir(project.path("generated")).args(["--config=max_width=40"]).args(files),
        0,
    );
    project.run("check", 0);
}

#[test]
fn each_page_shows_the_response_that_the_vectors_hold_the_runtime_to() {
    let read = |path: &str| fs::read_to_string(repository().join("generated").join(path)).unwrap();
    let vectors: Value = serde_json::from_str(&read("vectors/errors.json")).unwrap();
    let cases = vectors["cases"].as_array().unwrap().iter();
    let documented = Vec::from_iter(cases.filter(|case| case["name"].as_str().unwrap().ends_with("as-documented")));
    assert_eq!(documented.len(), repository().join("generated/docs/errors").read_dir().unwrap().count());
    for case in documented {
        let page = read(&format!("docs/errors/{}.md", case["input"]["code"].as_str().unwrap()));
        let response = page.split_once("```http\n").unwrap().1.split_once("\n```").unwrap().0;
        let (head, body) = response.split_once("\n\n").unwrap();
        assert_has(head, &[&format!("HTTP/1.1 {} ", case["expect"]["status"]), "application/problem+json"]);
        assert_eq!(serde_json::from_str::<Value>(body).unwrap(), case["expect"]["body"]);
    }
}

#[test]
fn the_editors_schemas_accept_our_registries_and_refuse_a_slip() {
    let read = |path: String| fs::read_to_string(repository().join(path)).unwrap();
    for name in ["hephgen", "errors", "attributes", "currencies", "currencies.source", "currencies.withdrawn"] {
        let schema = serde_json::from_str(&read(format!("generated/schemas/{name}.schema.json"))).unwrap();
        let mut registry: Value = serde_yaml::from_str(&read(format!("spec/{name}.yaml"))).unwrap();
        jsonschema::validate(&schema, &registry).unwrap();
        let map = if registry.is_array() { &mut registry[0] } else { &mut registry };
        map["colour"] = "red".into();
        assert!(!jsonschema::is_valid(&schema, &registry), "{name}");
    }
}

#[test]
fn without_the_kit_the_crate_names_no_other_unless_serde_is_asked_for() {
    let project = Project::new();
    project.run("generate", 0);
    assert_eq!(project.files("generated/src").len(), 4);
    let project = project.with_settings("serde: true");
    project.run("generate", 0);
    assert!(!project.read("generated/src/serde_impls.rs").contains("hephkit"));
}

#[test]
fn a_generated_test_does_not_take_what_every_response_holds_for_guidance() {
    let guidance = "|\n    ACME-PAY-402\n    application/problem+json\n    Ask the bank.";
    let errors = entry("ACME-PAY-402").replace("Ask the bank.", guidance);
    let project = Project::new().with_settings("kit: true").with("spec/errors.yaml", errors);
    project.run("generate --only tests", 0);
    assert_has(&project.read("generated/tests/error_responses.rs"), &["guidance: \"Ask the bank.\""]);
}

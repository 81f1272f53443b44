//! Exit codes, options, and the manual's examples.

use std::fs;

use manual::Session;
use serde_json::Value;

use crate::pipeline::support::{Project, assert_has, expect, hephgen, repository};

#[test]
fn wrong_usage_and_unreadable_input_are_exit_2() {
    let project = Project::new().with_settings("targets: [rust]\nregistries: {attributes: absent.yaml}");
    assert_has(&Project::new().run("generate --only cobol", 2), &["no target `cobol`", "`rust`"]);
    assert_has(&project.run("-C elsewhere check", 2), &["cannot read elsewhere/spec/hephgen.yaml", "init"]);
    assert_has(&project.run("generate", 2), &["cannot read absent.yaml"]);
    assert_has(&project.with_settings("targets: [rust]").run("generate --only docs", 2), &["not turned on"]);
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let project = Project::new();
    fs::File::create(project.path("spec/errors.yaml")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_has(&project.run("check", 2), &["larger than 64 MiB"]);
}

#[test]
fn the_output_does_not_depend_on_where_the_command_runs() {
    let [here, there] = [Project::new(), Project::new()];
    here.run("generate", 0);
    expect(hephgen(repository(), "generate -C").arg(there.path("")), 0);
    assert!(here.files("") == there.files(""));
}

#[test]
fn success_is_json_too() {
    let report: Value = serde_json::from_str(&Project::new().run("generate --format json", 0)).unwrap();
    assert_eq!(report["ok"], true);
    assert!(report["changes"].as_array().unwrap().contains(&"wrote generated/src/lib.rs".into()));
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let project = Project::new();
    for (arguments, exit_code) in [("check", 1), ("check --format json", 1), ("generate", 0), ("completions zsh", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = project.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(exit_code), "{arguments}");
    }
}

#[test]
fn another_version_of_the_generator_is_reported_in_place_of_drift() {
    for version in ["0.0.1", "999.0.0"] {
        let report = Project::new().with_settings(&format!("generator: {version}")).run("check", 1);
        assert_has(&report, &[&format!("is generated with hephgen {version}"), "spec/hephgen.yaml:4:12"]);
        assert!(!report.contains("is missing"));
    }
}

#[test]
fn completions_know_the_commands_and_targets() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Project::new().run(&format!("completions {shell}"), 0), &["verify-source", "vectors"]);
    }
}

#[test]
fn the_manuals_commands_run_on_the_manuals_registries() {
    let project = Project::empty();
    let row = "<CcyNtry><CcyNm>Euro</CcyNm><Ccy>EUR</Ccy><CcyNbr>978</CcyNbr><CcyMnrUnts>2</CcyMnrUnts></CcyNtry>";
    project.write("list-one.xml", format!("<ISO_4217 Pblshd=\"2026-01-01\">{row}</ISO_4217>"));
    project.follow(Session::of("docs/catalogue/registries.md"));
    project.follow(Session::of("docs/catalogue/commands.md"));
    project.follow(Session::of("docs/catalogue/currency-source.md"));

    project.edit("spec/errors.yaml", "retryable", "retriable");
    assert_eq!(project.run("check", 1), manual::block("docs/catalogue/commands.md", "text"));
}

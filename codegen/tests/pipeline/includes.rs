//! Catalogues that include others.

use crate::pipeline::support::{Project, SETTINGS, assert_has, entry};

/// Adds the catalogue `name`, with the one code NAME-PAY-402.
fn with_catalogue(project: Project, name: &str, includes: &str) -> Project {
    let prefix = name.to_uppercase();
    let settings = SETTINGS.replace("ACME", &prefix).replace("acme", name) + &format!("include: [{includes}]\n");
    let errors = entry(&format!("{prefix}-PAY-402"));
    project.with(&format!("{name}/spec/hephgen.yaml"), settings).with(&format!("{name}/spec/errors.yaml"), errors)
}

#[test]
fn the_built_in_codes_reach_the_code_but_get_no_page() {
    let project = Project::new().with_settings("include: [heph]");
    project.run("generate", 0);
    let url = "https://hephkit.dev/errors/HEPH-IDEMP-409";
    assert_has(&project.read("generated/src/error_code.rs"), &["HephIdemp409,", url, "Pay402,"]);
    assert_has(&project.read("generated/docs/README.md"), &[url]);
    assert_eq!(project.files("generated/docs/errors").len(), 1);
}

#[test]
fn a_catalogue_reached_twice_or_in_a_cycle_counts_once() {
    let project = Project::new().with_settings("include: [left, right/spec/hephgen.yaml, heph]");
    let project = with_catalogue(with_catalogue(project, "left", "../right, heph"), "right", "..");
    project.run("generate", 0);
    let code = project.read("generated/src/error_code.rs");
    for variant in ["Pay402", "LeftPay402", "RightPay402", "HephNf404"] {
        assert_eq!(code.matches(&format!("    {variant},\n")).count(), 1, "{variant}");
    }
    assert_has(&code, &["https://right.example/errors/RIGHT-PAY-402"]);
}

#[test]
fn a_code_in_both_catalogues_is_a_fault() {
    let project = with_catalogue(Project::new().with_settings("include: [acme]"), "acme", "");
    assert_has(&project.run("generate", 1), &["also in an included catalogue", "acme/spec/errors.yaml:1:9"]);
}

#[test]
fn faults_of_an_include_are_shown_in_its_own_files() {
    let project = with_catalogue(Project::new().with_settings("include: [left, nowhere]"), "left", "");
    project.edit("left/spec/errors.yaml", "status: 402", "status: 302");
    let faults = project.faults().join("\n");
    assert_has(&faults, &["left/spec/errors.yaml:2:11", "spec/hephgen.yaml:4:17 there is no catalogue at `nowhere`"]);
}

use crate::adoption::INIT;
use crate::project::{Project, assert_has};

#[test]
fn a_new_catalogue_generates_at_once() {
    let team = Project::empty();
    team.run(INIT, 0);
    team.run("generate", 0);
    team.run("check", 0);
    assert_has(&team.read("generated/src/error_code.rs"), &["https://acme.example/errors/ACME-PAY-402"]);
    assert!(team.read("generated/Cargo.toml").ends_with("[dependencies]\n"));
}

#[test]
fn the_schemas_that_the_starter_files_name_are_generated() {
    let team = Project::empty();
    team.run(INIT, 0);
    team.run("generate", 0);
    for file in ["spec/hephgen.yaml", "spec/errors.yaml"] {
        let text = team.read(file);
        let (_, schema) = text.lines().next().unwrap().split_once("$schema=").unwrap();
        assert!(team.has(&format!("spec/{schema}")), "{schema}");
    }
}

#[test]
fn git_is_told_to_ignore_the_site_unless_the_team_has_its_own_list() {
    let team = Project::empty();
    team.write("old/.gitignore", "mine");
    team.run(&format!("-C old {INIT}"), 0);
    team.run(&format!("-C new {INIT}"), 0);
    assert_eq!(team.read("old/.gitignore"), "mine");
    assert_has(&team.read("new/.gitignore"), &["/site/\n"]);
}

#[test]
fn one_file_in_the_way_means_that_nothing_is_written() {
    let team = Project::empty();
    team.write("generated/Cargo.toml", "mine");
    assert_has(&team.run(INIT, 1), &["never overwrites", "generated/Cargo.toml"]);
    assert_eq!(team.read("generated/Cargo.toml"), "mine");
    assert!(!team.has("spec"));
}

#[test]
fn a_write_that_fails_leaves_no_half_catalogue() {
    let team = Project::empty();
    team.write("generated", "a file where the folder belongs");
    team.run(INIT, 2);
    assert!(!team.has("spec/hephgen.yaml") && !team.has("spec/errors.yaml"));
}

#[test]
fn bad_flags_are_wrong_usage() {
    let team = Project::empty();
    let report = team.run("init --prefix acme --type-base https://acme.example/", 2);
    assert_has(&report, &["`acme` is not a prefix", "capital letters"]);
    assert!(!report.contains("-->"), "it shows a file that the user never wrote:\n{report}");
    assert_has(&team.run("init --prefix ACME --type-base acme.example", 2), &["not a web address"]);
    assert_has(&team.run(&format!("{INIT} --kit nowhere"), 2), &["not a checkout of hephkit"]);
    assert_has(&team.run(&format!("{INIT} --from absent.csv"), 2), &["cannot read absent.csv"]);
    assert!(!team.has("spec"));
}

#[test]
fn the_kit_is_a_git_url_or_a_path_from_the_manifest() {
    let team = Project::empty();
    team.run(&format!("-C by-git {INIT} --kit file:///srv/git/hephkit"), 0);
    assert_has(&team.read("by-git/generated/Cargo.toml"), &[r#"hephkit = { git = "file:///srv/git/hephkit" }"#]);
    assert_has(&team.read("by-git/generated/Cargo.toml"), &["\nevents = [\"hephkit/events\"]\n"]);

    team.write("vendor/hephkit/runtime/kit/Cargo.toml", "");
    team.run(&format!("-C by-path {INIT} --kit vendor/hephkit"), 0);
    assert_has(&team.read("by-path/generated/Cargo.toml"), &[r#"{ path = "../../vendor/hephkit/runtime/kit" }"#]);

    team.run("-C by-path generate", 0);
    assert_has(&team.read("by-path/generated/src/error_code.rs"), &["ACME-PAY-402", "ACME-IDEMP-409"]);
}

#[test]
fn a_new_catalogue_has_generic_codes_of_its_own_and_no_foreign_one() {
    let team = Project::empty();
    team.run(&format!("-C plain {INIT}"), 0);
    team.run(&format!("-C kit {INIT} --kit file:///srv/git/hephkit"), 0);
    for folder in ["plain", "kit"] {
        team.run(&format!("-C {folder} generate"), 0);
        assert_has(
            &team.read(&format!("{folder}/spec/errors.yaml")),
            &["code: ACME-NF-404\n  replaces: HEPH-NF-404\n"],
        );
        let openapi = team.read(&format!("{folder}/generated/openapi/components.yaml"));
        assert!(openapi.contains("ACME-VAL-422") && !openapi.contains("HEPH-") && !openapi.contains("hephkit.dev"));
    }
    assert_eq!(team.read("kit/spec/errors.yaml").matches("replaces: HEPH-").count(), 46);

    team.write("seen.txt", "HTTP/2 404\ncontent-type: application/problem+json\n\n{\"code\": \"HEPH-NF-404\"}");
    assert_has(&team.run("-C kit audit seen.txt", 1), &["send `ACME-NF-404`, which replaces it"]);
}

#[test]
fn targets_and_packages_are_written_out_so_that_a_later_default_changes_nothing() {
    let team = Project::empty();
    team.run(INIT, 0);
    assert_has(&team.read("spec/hephgen.yaml"), &["\ntargets: [", "typescript", "\npackages:\n"]);
    team.run("generate", 0);
    assert!(team.has("generated/go/go.mod") && team.has("generated/typescript/package.json"));
}

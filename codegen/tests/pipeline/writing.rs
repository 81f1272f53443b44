//! What `generate` may do to the output folder, and what `check` notices.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::pipeline::support::{Project, assert_has, entry};

const PAGE: &str = "generated/docs/errors/ACME-PAY-402.md";

fn generated() -> Project {
    let project = Project::new();
    project.run("generate", 0);
    project
}

fn many_codes(area: &str) -> String {
    (0..150).map(|number| entry(&format!("ACME-{area}-{number:03}"))).collect()
}

#[test]
fn an_unchanged_file_keeps_its_time() {
    let project = generated();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let files = ["generated/src/lib.rs", "generated/.hephgen-files", PAGE];
    for path in files {
        fs::File::options().append(true).open(project.path(path)).unwrap().set_modified(long_ago).unwrap();
    }
    project.edit("spec/errors.yaml", "the bank", "the issuer");
    project.run("generate", 0);
    let kept = files.map(|path| project.path(path).metadata().unwrap().modified().unwrap() == long_ago);
    assert_eq!(kept, [true, true, false]);
}

#[test]
fn check_reports_each_kind_of_drift_and_writes_nothing() {
    let project = Project::new().with("spec/errors.yaml", entry("ACME-PAY-402") + &entry("ACME-OLD-402"));
    project.run("generate", 0);
    project.run("check", 0);
    project.write("spec/errors.yaml", entry("ACME-PAY-402").replace("the bank", "the issuer") + &entry("ACME-NEW-402"));
    let before = project.files("");
    let expected = [
        "ACME-PAY-402.md is stale",
        "-Ask the bank.",
        "+Ask the issuer.",
        "ACME-NEW-402.md is missing",
        "ACME-OLD-402.md is orphaned",
        "run `hephgen generate`",
    ];
    assert_has(&project.run("check", 1), &expected);
    assert!(project.files("") == before);
    project.run("generate", 0);
    project.run("check", 0);
}

#[test]
fn check_names_every_stale_file_and_shows_three_diffs() {
    let project = generated();
    project.edit("spec/errors.yaml", "Declined", "Refused");
    let report = project.run("check", 1);
    assert_has(&report, &["+# ACME-PAY-402: Refused", "src/error_code.rs is stale", "vectors/errors.json is stale"]);
    assert_eq!(report.matches("+++ generated").count(), 3);
}

#[test]
fn a_checkout_with_crlf_is_up_to_date() {
    let project = generated();
    for path in project.files("").keys().map(|path| path.to_str().unwrap()) {
        project.write(path, project.read(path).replace('\n', "\r\n"));
    }
    project.run("check", 0);

    let page = project.read(PAGE);
    for changed in [page.clone() + "\r", page.trim_end().to_owned(), page.replacen(' ', "\r ", 1)] {
        project.write(PAGE, changed);
        assert_has(&project.run("check", 1), &["is stale"]);
    }
}

#[test]
fn orphans_go_and_the_users_files_stay() {
    let project = generated();
    let copy = project.read(PAGE);
    project.write("generated/docs/errors/ACME-MINE-400.md", &copy);
    project.write("generated/Cargo.toml", "mine");
    let project = project.with_settings("targets: [rust]");
    assert_has(&project.run("generate", 0), &[&format!("removed {PAGE}")]);
    assert!(!project.path(PAGE).exists() && !project.path("generated/vectors").exists());
    assert_eq!(project.read("generated/docs/errors/ACME-MINE-400.md"), copy);
    assert_eq!(project.read("generated/Cargo.toml"), "mine");
    project.run("check", 0);
}

#[test]
fn only_leaves_the_other_targets_alone() {
    let project = generated();
    project.write("spec/errors.yaml", entry("ACME-NEW-402"));
    project.run("generate --only rust", 0);
    assert_has(&project.read("generated/src/error_code.rs"), &["New402"]);
    assert!(project.path(PAGE).exists());
    project.run("check --only rust", 0);
    project.run("generate --only docs", 0);
    assert!(!project.path(PAGE).exists());
}

#[test]
fn a_file_of_the_users_is_never_overwritten() {
    let project = Project::new().with("generated/src/lib.rs", "// mine\n");
    assert_has(&project.faults()[0], &["generated/src/lib.rs", "the generator did not write this file"]);
}

#[test]
fn broken_or_deleted_output_is_mended() {
    let project = generated();
    let good = project.files("");
    project.write(PAGE, b"\xff\0");
    fs::remove_dir_all(project.path("generated/src")).unwrap();
    project.run("generate", 0);
    assert!(project.files("") == good);

    fs::remove_file(project.path("generated/.hephgen-files")).unwrap();
    project.edit(PAGE, "the bank", "somebody");
    project.run("generate", 0);
    assert!(project.files("") == good);
}

#[test]
fn the_list_of_files_cannot_name_one_outside_the_folder() {
    let project = generated();
    let outside = format!("docs\t../spec/errors.yaml\ndocs\t{}\n", project.path("spec/hephgen.yaml").display());
    project.write("generated/.hephgen-files", project.read("generated/.hephgen-files") + &outside);
    project.run("generate", 0);
    assert_eq!(project.files("spec").len(), 2);
}

#[test]
fn a_list_of_files_from_a_newer_generator_is_refused() {
    let project = generated();
    project.edit("generated/.hephgen-files", "hephgen-files 2", "hephgen-files 3");
    assert_has(&project.faults()[0], &["a newer hephgen"]);
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_out_of_the_folder() {
    for link in ["generated/docs", PAGE, "generated/.hephgen-staging"] {
        let project = generated();
        project.write("outside/kept.txt", "kept");
        let _ = fs::remove_dir_all(project.path(link)).or_else(|_| fs::remove_file(project.path(link)));
        std::os::unix::fs::symlink(project.path("outside"), project.path(link)).unwrap();
        project.edit("spec/errors.yaml", "the bank", "the issuer");
        project.run("generate", if link.ends_with("staging") { 0 } else { 1 });
        assert_eq!(Vec::from_iter(project.files("outside").into_values()), [b"kept"]);
    }
}

#[test]
fn a_run_killed_while_writing_is_mended_by_the_next() {
    let project = generated();
    let good = project.files("");
    project.write("spec/errors.yaml", many_codes("TEMP"));
    let mut run = project.command("generate").stdout(Stdio::null()).spawn().unwrap();
    while !project.path("generated/docs/errors/ACME-TEMP-001.md").exists() && run.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();

    project.write("spec/errors.yaml", entry("ACME-PAY-402"));
    project.run("generate", 0);
    assert!(project.files("") == good);
}

#[cfg(unix)]
#[test]
fn runs_at_the_same_time_all_succeed() {
    let project = Project::new().with("spec/errors.yaml", many_codes("PAY"));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| project.run("generate", 0));
        }
    });
    project.run("check", 0);
}

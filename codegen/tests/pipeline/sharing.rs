//! Runs that meet: in one output folder, in one project, or on files that are linked from elsewhere.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::pipeline::support::{Project, SETTINGS, assert_has, entry, expect, hephgen, repository};

/// Adds a catalogue in `folder`, with the one code `{prefix}-{area}-402`.
fn add(repo: &Project, folder: &str, prefix: &str, area: &str, output: &str) {
    let settings = SETTINGS.replace("ACME", prefix);
    repo.write(&format!("{folder}/spec/hephgen.yaml"), format!("{settings}output: {output}\n"));
    repo.write(&format!("{folder}/spec/errors.yaml"), entry(&format!("{prefix}-{area}-402")));
}

/// Copies what hephgen 0.1.0 wrote, at `path` in that fixture, to `to`.
fn copy_released(repo: &Project, path: &str, to: &str) {
    let from = repository().join("codegen/tests/pipeline/written-by-0.1.0").join(path);
    for (name, bytes) in repo.files(from.to_str().unwrap()) {
        repo.write(&format!("{to}/{}", name.display()), bytes);
    }
}

fn without_list(mut files: BTreeMap<PathBuf, Vec<u8>>) -> BTreeMap<PathBuf, Vec<u8>> {
    files.retain(|path, _| !path.ends_with(".hephgen-files"));
    files
}

#[test]
fn a_second_catalogue_is_refused_whether_or_not_it_shares_the_prefix() {
    for (prefix, command) in [("SHIP", "generate"), ("PAY", "generate"), ("SHIP", "site --out ../gen")] {
        let repo = Project::empty();
        add(&repo, "pay", "PAY", "CARD", "../gen");
        add(&repo, "ship", prefix, "BOX", "../gen");
        repo.run(&format!("-C pay {command}"), 0);
        let before = repo.files("");
        for second in [command, "generate --only rust", "check", "release 1.0.0"] {
            assert_has(&repo.run(&format!("-C ship {second}"), 1), &["belongs to the catalogue PAY"]);
        }
        assert!(repo.files("") == before);
    }
}

#[test]
fn a_folder_follows_its_catalogue_and_can_be_handed_over() {
    let repo = Project::empty();
    add(&repo, "pay", "PAY", "CARD", "../gen");
    repo.run("-C pay generate", 0);
    fs::rename(repo.path("pay"), repo.path("payments")).unwrap();
    repo.run("-C payments check", 0);
    repo.run("-C payments generate", 0);

    // Another repository, checked out where the first was.
    add(&repo, "payments", "SHIP", "BOX", "../gen");
    let line = "catalogue SHIP https://acme.example/errors/ in ../payments";
    assert_has(&repo.run("-C payments generate", 1), &[line]);
    repo.edit("gen/.hephgen-files", "catalogue PAY", "catalogue SHIP");
    assert_has(&repo.run("-C payments generate", 0), &["removed ../gen/docs/errors/PAY-CARD-402.md"]);

    add(&repo, "own", "OLD", "CARD", "generated");
    repo.run("-C own generate", 0);
    add(&repo, "own", "NEW", "CARD", "generated");
    repo.run("-C own generate", 0);
}

#[test]
fn generate_and_site_keep_each_others_files() {
    let project = Project::new();
    project.run("site --out generated", 0);
    project.run("generate", 0);
    let both = project.files("generated");
    for command in ["check", "generate", "site --out generated"] {
        project.run(command, 0);
    }
    assert!(project.has("generated/errors/ACME-PAY-402/index.html") && project.files("generated") == both);
}

#[test]
fn nested_folders_cannot_take_each_others_files() {
    let outer = "-C pay site --out ../public";
    let inner = "-C ship site --out ../public/errors";
    for [first, second] in [[outer, inner], [inner, outer]] {
        let repo = Project::empty();
        add(&repo, "pay", "PAY", "CARD", "generated");
        add(&repo, "ship", "SHIP", "BOX", "generated");
        repo.run(first, 0);
        let before = repo.files("");
        assert_has(&repo.run(second, 1), &["public/errors/index.html", "another output folder's"]);
        assert!(repo.files("") == before);
    }

    let repo = Project::empty();
    add(&repo, "pay", "PAY", "CARD", "../gen");
    add(&repo, "ship", "SHIP", "BOX", "../gen/ship");
    for command in ["-C ship generate", "-C pay generate", "-C ship check", "-C pay check"] {
        repo.run(command, 0);
    }
}

#[test]
fn every_removal_is_printed() {
    let codes: String = (0..250).map(|number| entry(&format!("ACME-OLD-{number:03}"))).collect();
    let project = Project::new().with_settings("targets: [docs]").with("spec/errors.yaml", codes);
    project.run("generate", 0);
    project.run("site", 0);
    project.write("spec/errors.yaml", entry("ACME-PAY-402"));
    assert_eq!(project.run("generate", 0).matches("removed generated/docs/errors/ACME-OLD-").count(), 250);
    assert_eq!(project.run("site", 0).matches("removed site/errors/ACME-OLD-").count(), 250);
}

#[test]
fn what_the_first_release_wrote_regenerates() {
    let fresh = Project::empty();
    copy_released(&fresh, "spec", "spec");
    fresh.edit("spec/hephgen.yaml", "0.1.0", env!("CARGO_PKG_VERSION"));
    fresh.run("generate", 0);

    for output in ["generated", "../gen"] {
        let repo = Project::empty();
        copy_released(&repo, "spec", "acme/spec");
        copy_released(&repo, "generated", &format!("acme/{output}"));
        repo.write("acme/spec/hephgen.yaml", format!("{}output: {output}\n", fresh.read("spec/hephgen.yaml")));
        add(&repo, "ship", "SHIP", "BOX", &format!("../acme/{output}"));
        assert_has(&repo.run("-C ship generate", 1), &["belongs to another catalogue"]);

        repo.run("-C acme generate", 0);
        repo.run("-C acme check", 0);
        assert!(
            without_list(repo.files(&format!("acme/{output}")))
                .keys()
                .eq(without_list(fresh.files("generated")).keys())
        );
    }
}

#[test]
fn a_list_with_a_merge_conflict_fails_the_check_until_it_is_regenerated() {
    let project = Project::new();
    project.run("generate", 0);
    let good = project.read("generated/.hephgen-files");
    project.append("generated/.hephgen-files", "<<<<<<< HEAD\n=======\n>>>>>>> topic\n");
    assert_has(&project.run("check", 1), &["merge conflict"]);
    project.run("generate", 0);
    assert_eq!(project.read("generated/.hephgen-files"), good);
}

#[test]
fn commands_find_the_project_above_and_init_does_not_nest_one() {
    const INIT: &str = "init --prefix SUB --type-base https://sub.example/";
    let project = Project::new().with("services/orders/main.go", "");
    project.run("generate", 0);
    for folder in ["spec", "generated/go", "services/orders"] {
        expect(&mut hephgen(&project.path(folder), "check"), 0);
        assert_has(&expect(&mut hephgen(&project.path(folder), INIT), 2), &["inside the project"]);
        assert_has(&project.run(&format!("-C {folder} check"), 2), &["for the project above it"]);
    }
    project.run(&format!("-C spec {INIT}"), 2);
    project.edit("spec/errors.yaml", "402\n  title", "200\n  title");
    assert_has(&expect(&mut hephgen(&project.path("generated/go"), "check"), 1), &["../../spec/errors.yaml:2"]);
    expect(&mut hephgen(&project.path("services/orders"), &format!("-C . {INIT}")), 0);
    expect(&mut hephgen(&project.path("services/orders"), "generate"), 0);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Stdio;

    use super::*;

    #[test]
    fn links_and_modes_outlast_a_release() {
        let project = Project::new();
        project.run("release 1.0.0", 0);
        fs::create_dir(project.path("shared")).unwrap();
        for name in ["hephgen.yaml", "released.lock"] {
            fs::rename(project.path(&format!("spec/{name}")), project.path(&format!("shared/{name}"))).unwrap();
            symlink(format!("../shared/{name}"), project.path(&format!("spec/{name}"))).unwrap();
        }
        let files = ["shared/hephgen.yaml", "shared/released.lock", "generated/src/lib.rs"];
        for path in files {
            fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o660)).unwrap();
        }
        project.run("release 1.1.0", 0);
        for path in files {
            assert_has(&project.read(path), &["1.1.0"]);
            assert_eq!(project.path(path).metadata().unwrap().permissions().mode() & 0o777, 0o660, "{path}");
        }
        assert!(project.path("spec/hephgen.yaml").is_symlink() && project.path("spec/released.lock").is_symlink());

        fs::remove_file(project.path("shared/released.lock")).unwrap();
        assert_has(&project.run("check", 2), &["cannot read spec/released.lock"]);
    }

    #[test]
    fn the_drafts_of_a_killed_run_go_with_the_next() {
        let project = Project::new().with("shared/errors.yaml", entry("ACME-PAY-402"));
        fs::remove_file(project.path("spec/errors.yaml")).unwrap();
        symlink("../shared/errors.yaml", project.path("spec/errors.yaml")).unwrap();
        project.run("generate", 0);
        let good = project.files("");
        for draft in [
            "spec/.released.lock.hephgen-draft",
            "shared/.errors.yaml.hephgen-draft",
            "generated/.hephgen-staging/0/file",
        ] {
            project.write(draft, "half");
        }
        project.run("generate", 0);
        assert!(project.files("") == good);
    }

    #[test]
    fn a_run_reads_the_project_only_when_its_turn_has_come() {
        let project = Project::new();
        let other_run = fs::File::open(project.path("spec")).unwrap();
        other_run.lock().unwrap();
        let mut waiting = project.command("generate").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        project.write("spec/errors.yaml", entry("ACME-NEW-402"));
        other_run.unlock().unwrap();
        assert!(waiting.wait().unwrap().success());
        project.run("check", 0);
    }

    #[test]
    fn releases_at_once_leave_the_highest_in_the_settings_the_lock_and_the_output() {
        let project = Project::new();
        let start = |minor| {
            project.command(&format!("release 1.{minor}.0")).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        };
        for run in Vec::from_iter((1..=5).rev().map(start)) {
            run.unwrap().wait().unwrap();
        }
        for path in ["spec/hephgen.yaml", "spec/released.lock"] {
            assert_has(&project.read(path), &["\nversion: 1.5.0"]);
        }
        project.run("check", 0);
    }

    #[test]
    fn of_two_catalogues_that_start_on_one_folder_together_one_wins() {
        let repo = Project::empty();
        add(&repo, "pay", "PAY", "CARD", "../gen");
        add(&repo, "ship", "SHIP", "BOX", "../gen");
        let start =
            |name| repo.command(&format!("-C {name} generate")).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let succeeded = ["pay", "ship"].map(start).map(|run| run.unwrap().wait().unwrap().success());
        assert_ne!(succeeded[0], succeeded[1]);
        assert_eq!(["PAY-CARD", "SHIP-BOX"].map(|code| repo.has(&format!("gen/docs/errors/{code}-402.md"))), succeeded);
    }
}

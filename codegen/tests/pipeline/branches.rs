//! A catalogue in git: `--against`, merges and `join-lock`.

use std::process::Command;

use crate::pipeline::support::{Project, SETTINGS, assert_has, entry, expect, hephgen};
use crate::project::outcome;

const ERRORS: &str = "spec/errors.yaml";
const LOCK: &str = "spec/released.lock";

impl Project {
    fn try_git(&self, arguments: &str) -> (i32, String) {
        let mut git = Command::new("git");
        git.current_dir(self.path("")).env("GIT_CONFIG_GLOBAL", "").env("GIT_CONFIG_NOSYSTEM", "1");
        outcome(git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' ')))
    }

    #[track_caller]
    fn git(&self, arguments: &str) -> String {
        let (code, printed) = self.try_git(arguments);
        assert_eq!(code, 0, "git {arguments}: {printed}");
        printed
    }

    /// Runs a command of hephgen's, and commits everything.
    #[track_caller]
    fn commit(&self, command: &str) {
        self.run(command, 0);
        self.git("add --all");
        self.git("commit --message change");
    }

    fn in_git(self) -> Self {
        self.git("init --initial-branch main");
        self
    }
}

/// Two codes, released as 1.0.0 on `main`.
fn released() -> Project {
    let project = Project::new().with(ERRORS, entry("ACME-PAY-402") + &entry("ACME-OLD-402")).in_git();
    project.commit("release 1.0.0");
    project
}

#[test]
fn diff_against_a_branch_shows_only_this_branchs_changes() {
    let project = released();
    project.append(ERRORS, &(entry("ACME-EARLY-402") + &entry("ACME-DRAFT-402")));
    project.commit("generate");
    project.git("branch topic");
    project.append(ERRORS, &entry("ACME-LATER-402"));
    project.commit("release 1.1.0");
    project.git("switch topic");
    project.edit(ERRORS, &entry("ACME-DRAFT-402"), &entry("ACME-MINE-402"));
    project.commit("generate");
    project.run("check --against main", 0);

    project.edit(ERRORS, &entry("ACME-OLD-402"), "");
    let expected = "## Changes since `main`\n\n\
        - **Breaking**: the code `ACME-DRAFT-402` was removed.\n\
        - **Breaking**: the code `ACME-OLD-402` was removed. `check` refuses this.\n\
        - Compatible: the code `ACME-MINE-402` was added.\n";
    assert_eq!(project.run("diff --against main", 0), expected);
    assert_eq!(project.git("status --short"), " M spec/errors.yaml\n");
}

#[test]
fn a_catalogue_in_a_subfolder_is_compared_with_its_includes_as_they_were() {
    let repo = Project::empty();
    for (folder, prefix) in [("work/api", "ACME"), ("work/base", "BASE"), ("elsewhere", "FAR")] {
        repo.write(&format!("{folder}/spec/hephgen.yaml"), SETTINGS.replace("ACME", prefix));
        repo.write(&format!("{folder}/spec/errors.yaml"), entry(&format!("{prefix}-PAY-402")));
    }
    repo.append("work/api/spec/hephgen.yaml", "include: [../base, ../../elsewhere]\n");
    repo.git("init --initial-branch main work");
    repo.git("-C work commit --allow-empty --message empty");
    let diff = || expect(&mut hephgen(&repo.path("work/api/spec"), "diff --against main"), 0);
    assert_has(&diff(), &["`ACME-PAY-402` was added"]);

    repo.git("-C work add --all");
    repo.git("-C work commit --message catalogue");
    repo.append("work/base/spec/errors.yaml", &entry("BASE-NEW-402"));
    assert_eq!(diff(), "## Changes since `main`\n\n- Compatible: the code `BASE-NEW-402` was added.\n");
}

#[test]
fn check_against_a_branch_needs_no_copy_of_its_lock() {
    let project = released();
    project.git("switch --create topic");
    project.git(&format!("rm {LOCK}"));
    project.edit(ERRORS, &entry("ACME-OLD-402"), "");
    project.commit("release 1.0.0");
    project.run("check", 0);
    assert_has(&project.run("check --against main", 1), &["`ACME-OLD-402` was removed", "main:spec/released.lock"]);
    assert_has(&project.run("check --against mian", 2), &["neither a file nor a git revision"]);

    // As CI clones it.
    project.git(&format!("clone --depth 1 --no-single-branch file://{} shallow", project.path("").display()));
    assert_has(&project.run("-C shallow check --against origin/main", 1), &["`ACME-OLD-402` was removed"]);
    assert_has(&project.run("-C shallow diff --against origin/main", 2), &["--unshallow"]);

    let unreleased = Project::new().in_git();
    unreleased.commit("generate");
    assert_has(&unreleased.run("check --against main", 0), &["`main` had no spec/released.lock"]);
}

#[test]
fn a_lock_that_is_made_again_has_lost_its_history() {
    for (remade, forgotten) in [(&["1.2.0"][..], "1.0.0"), (&["1.0.0", "1.2.0"], "1.1.0")] {
        let project = released();
        project.append(ERRORS, &entry("ACME-NEW-402"));
        project.commit("release 1.1.0");
        project.git("switch --create topic");
        project.git(&format!("rm {LOCK}"));
        for version in remade {
            project.commit(&format!("release {version}"));
        }
        assert_has(&project.run("check --against main", 1), &[&format!("lost the history of the release {forgotten}")]);

        project.run("join-lock main", 0);
        project.run("check --against main", 0);
        assert_has(&project.run("changelog", 0), &["1.1.0", "ACME-NEW-402"]);
    }
}

/// `main` has released 1.1.0 and `fix` 1.0.1, each after an `edit` of its own, and merging them has stopped.
fn two_releases(style: &str, edits: [&dyn Fn(&Project); 2]) -> Project {
    let project = released();
    project.git("switch --create fix");
    edits[1](&project);
    project.commit("release 1.0.1");
    project.git("switch main");
    edits[0](&project);
    project.commit("release 1.1.0");
    assert_has(&project.try_git(&format!("-c merge.conflictStyle={style} merge fix")).1, &[LOCK]);
    project
}

#[test]
fn what_either_side_released_stays_permanent() {
    const RETIRED: &str = "  retired: 1.0.1\n";
    let add = |project: &Project| project.write(ERRORS, entry("ACME-MAIN-402") + &project.read(ERRORS));
    let retire_and_add = |project: &Project| project.append(ERRORS, &(RETIRED.to_owned() + &entry("ACME-FIX-402")));
    // What the user did before asking for help, and so where the other side is found.
    let histories: [(&str, &[&str], &str); 5] = [
        ("merge", &[], "join-lock"),
        ("merge", &["add --all", "commit --no-edit"], "join-lock"),
        ("diff3", &["add --all", "commit --no-edit"], "join-lock"),
        ("merge", &["checkout --ours spec/released.lock", "add --all"], "join-lock"),
        ("merge", &["checkout --ours spec/released.lock", "add --all", "commit --no-edit"], "join-lock fix"),
    ];
    for (style, steps, command) in histories {
        let project = two_releases(style, [&add, &retire_and_add]);
        steps.iter().for_each(|step| drop(project.git(step)));
        assert_has(&project.run(command, 0), &["joined the releases 1.1.0 and 1.0.1"]);
        assert_has(&project.read("spec/hephgen.yaml"), &["version: 1.1.0"]);
        project.run("generate", 0);
        project.run("check", 0);

        let merged = project.read(ERRORS);
        for released in [&entry("ACME-MAIN-402"), &entry("ACME-FIX-402"), RETIRED] {
            project.write(ERRORS, merged.replace(released, ""));
            assert_has(&project.run("generate", 1), &["released in 1.1.0"]);
        }
    }
}

#[test]
fn one_code_released_with_two_statuses_takes_a_choice() {
    let with_status = |status: &'static str| {
        move |project: &Project| project.append(ERRORS, &entry("ACME-NEW-402").replace("status: 402", status))
    };
    let project = two_releases("merge", [&with_status("status: 402"), &with_status("status: 409")]);
    let before = project.files("spec");
    assert_has(&project.run("join-lock", 1), &["`ACME-NEW-402` with a different `status`", "--prefer"]);
    assert!(project.files("spec") == before);

    assert_has(&project.run("join-lock --prefer theirs", 0), &["breaking:", "from `402` to `409`"]);
    project.git(&format!("checkout --theirs {ERRORS}"));
    project.run("generate", 0);
    assert_has(&released().run("join-lock", 2), &["no merge conflict"]);
}

#[test]
fn pull_requests_to_different_registry_files_merge_and_need_at_most_a_generate() {
    let project = Project::empty().with("spec/hephgen.yaml", SETTINGS).in_git();
    for (team, code) in [("billing", "ACME-PAY-402"), ("shipping", "ACME-PAY-404")] {
        project.write(&format!("spec/errors/{team}.yaml"), entry(code));
    }
    project.commit("release 1.0.0");
    // Their codes are neighbours in every generated list.
    for (team, code) in [("billing", "ACME-PAY-403"), ("shipping", "ACME-PAY-405")] {
        project.git(&format!("switch --create {team} main"));
        project.append(&format!("spec/errors/{team}.yaml"), &entry(code));
        project.write(
            &format!("spec/attributes/{team}.yaml"),
            format!("- {{name: {team}.id, type: string, pii: false, description: D}}\n"),
        );
        project.commit("generate");
    }
    project.git("switch main");
    project.git("merge billing");
    project.try_git("merge shipping --no-commit");
    let conflicts = project.git("diff --name-only --diff-filter=U");
    assert!(!conflicts.is_empty() && conflicts.lines().all(|path| path.starts_with("generated/")), "{conflicts}");

    project.commit("generate");
    project.run("check --against billing", 0);
    assert_eq!(project.try_git("grep -e ^<<<<<<<").1, "");
    assert_has(&project.read("generated/src/error_code.rs"), &["Pay403", "Pay405"]);
}

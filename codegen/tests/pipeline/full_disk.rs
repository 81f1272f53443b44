//! Commands that run out of room. A limit on the size of files stands in for the disk.

use std::process::Command;

use crate::pipeline::support::{Project, assert_has, entry, expect};

/// Runs a command in which no file can grow past `blocks` of 512 bytes, and expects it to fail for that reason.
#[track_caller]
fn run_short_of_room(project: &Project, blocks: u32, arguments: &str) -> String {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    let printed = expect(shell.args(["-c", &script, env!("CARGO_BIN_EXE_hephgen")]).current_dir(project.path("")), 2);
    assert_has(&printed, &["cannot write", "File too large"]);
    assert!(!printed.contains(".tmp"), "{printed}");
    printed
}

#[test]
fn each_file_stays_whole_and_the_next_run_finishes() {
    for command in ["generate", "site"] {
        let [project, undisturbed] = [Project::new(), Project::new()];
        project.run(command, 0);
        let before = project.files("");
        [&project, &undisturbed].iter().for_each(|it| it.append("spec/errors.yaml", &entry("ACME-PAY-403")));
        undisturbed.run(command, 0);
        let after = undisturbed.files("");

        run_short_of_room(&project, 4, command);
        for (path, bytes) in project.files("") {
            assert!([before.get(&path), after.get(&path)].contains(&Some(&bytes)), "{}", path.display());
        }
        project.run(command, 0);
        assert!(project.files("") == after);
    }
}

#[test]
fn a_release_changes_nothing_or_says_how_to_finish_it() {
    let project = Project::new();
    let before = project.files("");
    run_short_of_room(&project, 0, "release 2.0.0");
    assert!(project.files("") == before);

    assert_has(&run_short_of_room(&project, 2, "release 2.0.0"), &["the release is recorded", "hephgen generate"]);
    project.run("generate", 0);
    assert_has(&project.read("spec/released.lock"), &["version: 2.0.0"]);
}

#[test]
fn init_leaves_no_file_in_the_way_of_the_next_try() {
    let project = Project::empty();
    let init = "init --prefix ACME --type-base https://acme.example/ --from codes.csv";
    project.write("codes.csv", format!("code,status,title\nPAY-402,402,{}\n", "Declined ".repeat(500)));
    run_short_of_room(&project, 4, init);
    assert_eq!(project.files("").len(), 1);
    project.run(init, 0);
}

#[test]
fn a_transcription_that_stops_halfway_forgets_no_withdrawn_currency() {
    let edition = |codes: &str| {
        let name = "Name ".repeat(60);
        let row = |letter| {
            format!(
                "<CcyNtry><CcyNm>{name}</CcyNm><Ccy>AA{letter}</Ccy><CcyNbr>001</CcyNbr><CcyMnrUnts>2</CcyMnrUnts></CcyNtry>"
            )
        };
        format!("<ISO_4217 Pblshd=\"2026-01-01\">{}</ISO_4217>", codes.chars().map(row).collect::<String>())
    };
    let [project, undisturbed] = [(); 2].map(|()| {
        let project = Project::new().with("old.xml", edition("ABCDEFGH")).with("new.xml", edition("BCDEFGHI"));
        project.run("transcribe old.xml", 0);
        project
    });
    run_short_of_room(&project, 2, "transcribe new.xml");
    [&project, &undisturbed].iter().for_each(|it| drop(it.run("transcribe new.xml", 0)));
    assert!(project.files("") == undisturbed.files(""));
    assert_has(&project.read("spec/currencies.withdrawn.yaml"), &["AAA"]);
}

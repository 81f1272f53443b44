use std::fs;

use crate::project::{Project, assert_has};

const SETTINGS: &str = "spec/hephgen.yaml";
const ERRORS: &str = "spec/errors.yaml";
const ATTRIBUTES: &str = "spec/attributes.yaml";
const LOCK: &str = "spec/released.lock";

const MEMBERS: &str = "  members:\n    - { name: limit, type: integer, required: true, description: The limit. }\n";
const RETIRED: &str = "- { code: ACME-OLD-410, status: 410, title: Gone, area: OLD, detail_hint: Gone., guidance: Stop., retired: 1.0.0 }\n";
const USER_ID: &str = "- { name: user.id, type: string, description: Who., pii: true }\n";

/// What `release 1.0.0` wrote for this catalogue in format 1. Every later version must read it.
const FORMAT_1: &str = include_str!("format-1.lock");

fn list_one(entries: &[(&str, u8)]) -> String {
    let row = |(code, units): &(&str, u8)| {
        format!(
            "<CcyNtry><CcyNm>{code}</CcyNm><Ccy>{code}</Ccy><CcyNbr>840</CcyNbr><CcyMnrUnts>{units}</CcyMnrUnts></CcyNtry>"
        )
    };
    format!(
        "<ISO_4217 Pblshd=\"2026-01-01\"><CcyTbl>{}</CcyTbl></ISO_4217>",
        entries.iter().map(row).collect::<String>()
    )
}

fn transcribe(team: &Project, entries: &[(&str, u8)]) {
    team.write("list.xml", list_one(entries));
    team.run("transcribe list.xml", 0);
}

fn released() -> Project {
    let team = Project::empty();
    team.write(
        SETTINGS,
        "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0 # ours\ntargets: [rust]\n",
    );
    let live = "- code: ACME-PAY-402\n  status: 402\n  title: Declined\n  area: PAY\n  detail_hint: Try again.\n  guidance: Ask.\n";
    team.write(ERRORS, [live, MEMBERS, RETIRED].concat());
    team.write(ATTRIBUTES, USER_ID);
    transcribe(&team, &[("BGN", 2), ("USD", 2)]);
    team.write(LOCK, FORMAT_1);
    team.run("generate", 0);
    team
}

fn waive(team: &Project, name: &str, change: &str, release: &str) {
    team.append(
        SETTINGS,
        &format!("waivers:\n- {{ name: {name}, change: {change}, release: {release}, reason: A slip. }}\n"),
    );
}

#[test]
fn releasing_writes_the_documented_format() {
    let team = released();
    fs::remove_file(team.path(LOCK)).unwrap();
    for time in ["2027-01-31T09:00:00Z", "2027-02-01T09:00:00Z"] {
        team.run(&format!("release 1.0.0 --at {time}"), 0);
        assert_eq!(team.read(LOCK), include_str!("format-2.lock"));
    }
}

#[test]
fn what_breaks_a_release_is_refused_with_the_right_move() {
    let cases = [
        (ERRORS, RETIRED, "", "the code `ACME-OLD-410` was removed", "retire it"),
        (ERRORS, "status: 402", "status: 400", "from `402` to `400`", "retire it and add a new code"),
        (ERRORS, "Declined", "Refused", "from `Declined` to `Refused`", "change: title, release: 1.0.0"),
        (ERRORS, ", retired: 1.0.0", "", "is live again", "add a new code"),
        (ERRORS, MEMBERS, "", "the member `ACME-PAY-402/limit` was removed", "new name"),
        (ERRORS, "integer", "string", "from `integer` to `string`", "new name"),
        (ERRORS, "required: true", "required: false", "`required` of the member", "clients read it"),
        (SETTINGS, "acme.example", "acme.test", "the setting `type_base` changed", "put it back"),
        (ATTRIBUTES, "user.id", "user.ref", "the attribute `user.id` was removed", "change: removal"),
        (ATTRIBUTES, "string", "integer", "`type` of the attribute", "change: type"),
        (ATTRIBUTES, "pii: true", "pii: false", "`pii` of the attribute", "reach the logs"),
    ];
    for (file, from, to, message, help) in cases {
        let team = released();
        let generated = team.read("generated/src/error_code.rs");
        team.edit(file, from, to);
        for command in ["generate", "check", "site", "release 2.0.0"] {
            assert_has(&team.run(command, 1), &[message, help, "released in 1.0.0"]);
        }
        assert_eq!((team.read("generated/src/error_code.rs"), team.read(LOCK)), (generated, FORMAT_1.to_owned()));
    }
}

#[test]
fn a_new_prefix_is_one_fault_and_not_one_for_each_code() {
    let team = released();
    team.edit(SETTINGS, "ACME", "APEX");
    team.write(ERRORS, team.read(ERRORS).replace("ACME", "APEX"));
    let printed = team.run("check", 1);
    assert_has(&printed, &["the setting `prefix` changed from `ACME` to `APEX`"]);
    assert_eq!(printed.matches("error:").count(), 1, "{printed}");
}

#[test]
fn currencies_change_only_with_a_higher_version() {
    for list in [&[("USD", 2)][..], &[("BGN", 2), ("USD", 3)], &[("BGN", 2), ("USD", 2), ("XCG", 2)]] {
        let team = released();
        transcribe(&team, list);
        assert_has(&team.run("generate", 1), &["the currency", "set `version` above 1.0.0"]);
        team.edit(SETTINGS, "1.0.0", "1.1.0");
        team.run("generate", 0);
    }
}

#[test]
fn a_title_or_an_attribute_can_be_waived() {
    let cases = [
        (ERRORS, "Declined", "Refused", "ACME-PAY-402", "title"),
        (ATTRIBUTES, "user.id", "user.ref", "user.id", "removal"),
        (ATTRIBUTES, "string", "integer", "user.id", "type"),
        (ATTRIBUTES, "true", "false", "user.id", "pii"),
    ];
    for (file, from, to, name, change) in cases {
        let team = released();
        team.edit(file, from, to);
        waive(&team, name, change, "1.0.0");
        team.run("generate", 0);
        assert_has(&team.run("diff", 0), &["**Breaking**", "Waived: A slip."]);
    }
}

#[test]
fn a_status_or_a_removed_code_cannot_be_waived() {
    let team = released();
    team.edit(ERRORS, RETIRED, "");
    waive(&team, "ACME-OLD-410", "removal", "1.0.0");
    assert_has(&team.run("generate", 1), &["was removed"]);
    team.edit(SETTINGS, "change: removal", "change: status");
    assert_has(&team.run("generate", 1), &["`change` cannot be `status`"]);
}

#[test]
fn a_waiver_needs_a_reason_and_lapses_with_the_next_release() {
    let team = released();
    team.write("base.lock", FORMAT_1);
    team.edit(ERRORS, "Declined", "Refused");
    waive(&team, "ACME-PAY-402", "title", "1.0.0");
    team.run("release 1.1.0", 0);
    team.run("check --against base.lock", 0);

    team.edit(ERRORS, "Refused", "Something else");
    assert_has(&team.run("generate", 1), &["release: 1.1.0"]);
    team.edit(SETTINGS, "A slip.", "\"...\"");
    assert_has(&team.run("generate", 1), &["this is no reason"]);
}

#[test]
fn deleting_or_remaking_the_lock_is_no_way_round() {
    let team = released();
    fs::rename(team.path(LOCK), team.path("base.lock")).unwrap();
    assert_has(&team.run("check --against base.lock", 1), &["spec/released.lock is missing"]);

    team.edit(ERRORS, RETIRED, "");
    assert_has(&team.run("check --against base.lock", 1), &["`ACME-OLD-410` was removed"]);
    team.run("release 1.0.0", 0);
    team.run("check", 0);
    assert_has(&team.run("check --against base.lock", 1), &["`ACME-OLD-410` was removed"]);
    team.run("check --against absent.lock", 2);
}

#[test]
fn a_search_and_replace_across_the_project_is_no_way_round() {
    for (from, to) in [("ACME-PAY-402", "ACME-PAY-403"), ("Declined", "Refused")] {
        let team = released();
        for file in [ERRORS, LOCK] {
            team.write(file, team.read(file).replace(from, to));
        }
        assert_has(&team.run("generate", 1), &["the lock was changed", "restore this file"]);
    }
}

#[test]
fn a_code_may_move_to_an_included_folder_and_is_as_permanent_there() {
    let team = released();
    team.write("old/spec/hephgen.yaml", team.read(SETTINGS));
    team.write("old/spec/errors.yaml", RETIRED);
    team.edit(ERRORS, RETIRED, "");
    team.append(SETTINGS, "include: [old]\n");
    team.run("release 1.1.0", 0);
    team.edit("old/spec/errors.yaml", "status: 410", "status: 404");
    assert_has(&team.run("generate", 1), &["from `410` to `404`"]);
}

#[test]
fn dropping_an_included_catalogue_is_allowed_and_breaking() {
    let team = released();
    team.append(SETTINGS, "include: [heph]\n");
    team.run("release 1.1.0", 0);
    team.edit(SETTINGS, "include: [heph]\n", "");
    team.run("generate", 0);
    assert_has(&team.run("diff", 0), &["- **Breaking**: the included code `HEPH-NF-404` was removed.\n"]);
}

#[test]
fn a_damaged_or_newer_lock_is_refused_and_a_converted_one_is_read() {
    let team = released();
    let without_a_code: String = FORMAT_1.split_inclusive('\n').filter(|line| !line.contains("OLD-410")).collect();
    let newer = FORMAT_1.replace("format: 1", "format: 3\nsignature: x");
    let cut_short = FORMAT_1.split("  currency:").next().unwrap();
    for (text, cause) in
        [(&*without_a_code, "was changed"), (&newer, "newer than format 2"), (cut_short, "checksum"), ("", "")]
    {
        team.write(LOCK, text);
        assert_has(&team.run("check", 1), &[cause, "restore this file"]);
    }
    team.write(LOCK, format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n")));
    team.run("check", 0);
}

#[test]
fn a_release_that_cannot_regenerate_records_nothing() {
    let team = released();
    team.append(SETTINGS, "output: mine\n");
    team.write("mine/src/lib.rs", "// Written by hand.");
    let settings = team.read(SETTINGS);
    assert_has(&team.run("release 1.1.0", 1), &["refusing to overwrite"]);
    assert_eq!((team.read(SETTINGS), team.read(LOCK)), (settings, FORMAT_1.to_owned()));
}

#[test]
fn versions_only_go_up() {
    let team = released();
    team.run("release 1.0.0", 0);
    team.edit(ERRORS, "Try again.", "Try later.");
    assert_has(&team.run("release 1.0.0", 1), &["cannot release 1.0.0 after 1.0.0"]);
    team.run("release 1.10", 0);
    assert_has(&team.read(SETTINGS), &["version: 1.10.0 # ours\n"]);
    team.run("check", 0);

    team.run("release 1.9.0", 1);
    team.edit(SETTINGS, "1.10.0", "1.9.0");
    assert_has(&team.run("check", 1), &["below the released 1.10.0"]);
}

#[test]
fn the_diff_marks_each_change_and_keeps_text_as_text() {
    let team = released();
    assert_eq!(team.run("diff", 0), "## Changes since 1.0.0\n\nNone.\n");
    team.edit(ERRORS, "Try again.", "Ask <b>@all</b> or `x`");
    team.edit(ERRORS, "guidance: Ask.", "guidance: Ask again.\n  retired: 1.1.0");
    team.edit(ERRORS, "status: 410", "status: 404");
    team.append(
        ERRORS,
        "- code: ACME-PAY-403\n  status: 403\n  title: T\n  area: PAY\n  detail_hint: H\n  guidance: G\n",
    );
    team.append(ERRORS, MEMBERS);
    assert_eq!(
        team.run("diff", 0),
        "## Changes since 1.0.0

- **Breaking**: `status` of the code `ACME-OLD-410` changed from `410` to `404`. `check` refuses this.
- Compatible: `detail_hint` of the code `ACME-PAY-402` changed from `Try again.` to `` Ask <b>@all</b> or `x` ``.
- Compatible: `guidance` of the code `ACME-PAY-402` was reworded.
- Compatible: the code `ACME-PAY-402` was retired in 1.1.0.
- Compatible: the code `ACME-PAY-403` was added.
"
    );
    let json: serde_json::Value = serde_json::from_str(&team.run("--format json diff", 0)).unwrap();
    assert_eq!((&json["changes"][0]["refused"], &json["changes"][4]["breaking"]), (&true.into(), &false.into()));
}

#[test]
fn a_release_changes_only_the_version_in_settings_saved_with_crlf() {
    let team = released();
    let settings = team.read(SETTINGS).replace('\n', "\r\n");
    team.write(SETTINGS, &settings);
    team.run("release 1.1.0", 0);
    assert_eq!(team.read(SETTINGS), settings.replace("1.0.0", "1.1.0"));
}

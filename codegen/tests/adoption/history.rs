//! What the lock remembers of each release, and which versions may break callers.

use crate::project::{Project, assert_has};

const ERRORS: &str = "spec/errors.yaml";
const LOCK: &str = "spec/released.lock";

const REGISTRY: &str = "\
- code: card_declined
  status: 402
  title: Declined
  guidance: Ask the bank.
  members:
    - { name: reason, values: [lost, stolen], description: Why. }
    - name: limits
      description: The limits.
      list:
        members:
          - { name: until, type: date, required: true, description: Until when. }
          - { name: amount, type: money, description: How much. }
- code: 21211
  detail_hint: Not a phone number.
  type: urn:acme:phone
  aliases: [bad phone, 21210]
  headers: [Retry-After]
";

fn released(version: &str) -> Project {
    let settings = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 0.0.1\ntargets: [schemas]\n\
                    code_pattern: '[a-z_0-9]+'\nbody: { code: /error/code, detail: /error/message }\n";
    let team = Project::empty().with("spec/hephgen.yaml", settings).with(ERRORS, REGISTRY);
    team.run(&format!("release {version} --at 2027-01-01T09:00:00Z"), 0);
    team
}

#[test]
fn what_is_on_the_wire_is_permanent() {
    let settings = "spec/hephgen.yaml";
    let cases = [
        (ERRORS, "urn:acme:phone", "urn:acme:number", "`type` of the code `21211` changed"),
        (ERRORS, "  type: urn:acme:phone\n", "", "`type` of the code `21211` was removed"),
        (ERRORS, "  status: 402\n", "  status: 402\n  type: urn:acme:card\n", "`type` of the code `card_declined`"),
        (ERRORS, "bad phone, ", "", "keep every released alias"),
        (ERRORS, "bad phone", "bad, phone", "keep every released alias"),
        (ERRORS, "21210", "'21210'", "keep every released alias"),
        (ERRORS, "code: 21211", "code: '21211'", "was a number, and is now text"),
        (ERRORS, "code: card_declined", "code: declined\n  aliases: [card_declined]", "`card_declined` was removed"),
        (ERRORS, "  status: 402\n", "", "`status` of the code `card_declined` was removed"),
        (ERRORS, "status: 402", "status: [400, 403]", "put the status back"),
        (ERRORS, "lost, stolen", "lost", "keep every released value"),
        (ERRORS, "values: [lost, stolen]", "type: string", "keep every released value"),
        (ERRORS, "type: date", "type: timestamp", "`card_declined/limits.until` changed from `date` to `timestamp`"),
        (ERRORS, "name: amount", "name: sum", "the member `card_declined/limits.amount` was removed"),
        (settings, "/error/message", "/error/text", "put `body` back"),
        (settings, "body:", "# body:", "the setting `body` was removed"),
    ];
    let team = released("1.0.0");
    for (file, from, to, expected) in cases {
        let before = team.read(file);
        team.edit(file, from, to);
        let report = team.run("release 2.0.0 --allow-breaking", 1);
        assert_has(&report, &[expected]);
        assert!(!report.contains("faults"), "{report}");
        team.write(file, before);
    }
}

#[test]
fn saying_more_about_a_code_is_compatible() {
    let team = released("1.0.0");
    team.edit(ERRORS, "Not a phone number.", "That is no phone number.\n  status: 400\n  annotations: { owner: sms }");
    team.edit(ERRORS, "21210]", "21210, 21209]");
    team.edit(ERRORS, "Retry-After", "Link, Retry-After");
    team.edit(ERRORS, "title: Declined", "title: Declined\n  type: https://acme.example/errors/card_declined");
    team.edit(ERRORS, "lost, stolen", "stolen, { value: lost, deprecated: Use stolen. }");
    team.run("release 1.0.1", 0);
}

#[test]
fn a_breaking_change_needs_a_version_that_says_so() {
    let breaks = [
        ("lost, stolen", "lost, stolen, expired"),
        ("  headers: [Retry-After]\n", ""),
        ("status: 402", "status: [402, 403]"),
        ("- code: 21211", "- { code: missing, title: T, replaces: HEPH-NF-404 }\n- code: 21211"),
        ("title: Declined", "title: Declined\n  name: Refused"),
        ("type: money", "type: money, required: true"),
    ];
    let versions = [["1.4.0", "1.5.0", "2.0.0"], ["0.3.0", "0.3.9", "0.4.0"]];
    for ((from, to), [last, compatible, breaking]) in breaks.into_iter().zip(versions.into_iter().cycle()) {
        let team = released(last);
        let lock = team.read(LOCK);
        team.edit(ERRORS, from, to);
        team.run("generate", 0);
        let report = team.run(&format!("release {compatible}"), 1);
        assert_has(&report, &["errors.yaml:", &format!("release {breaking}, or add `--allow-breaking`")]);
        assert_eq!(team.read(LOCK), lock);
        team.run(&format!("release {breaking}"), 0);

        team.write(LOCK, lock);
        team.run(&format!("release {compatible} --allow-breaking"), 0);
    }
}

#[test]
fn the_changelog_tells_callers_what_each_release_did() {
    let team = released("1.0.0");
    team.append(ERRORS, "- { code: card_refused, status: 402, title: Refused by the bank }\n");
    team.edit(ERRORS, "title: Declined", "title: Declined\n  retired: 1.1.0\n  replaced_by: card_refused");
    team.run("release 1.1.0 --at 2027-02-01T09:00:00Z", 0);
    team.edit(ERRORS, "Ask the bank.", "Ring the bank.");
    team.write("spec/attributes.yaml", "- { name: a.b, type: string, description: B., pii: false }");
    team.run("release 1.1.1 --at 2027-03-01T09:00:00Z", 0);
    team.edit(ERRORS, "lost, stolen", "lost, stolen, expired");
    team.run("release 2.0.0 --at 2027-04-01T09:00:00Z", 0);
    team.append(ERRORS, "- { code: not_released, title: Not yet }\n");

    let expected = "\
# Changelog

## 2.0.0 (2027-04-01)

- **Breaking**: `values` of the member `card_declined/reason` changed from `lost stolen` to `expired lost stolen`.

## 1.1.1 (2027-03-01)

Nothing changed for callers.

## 1.1.0 (2027-02-01)

- Compatible: the code `card_declined` is replaced by `card_refused`.
- Compatible: the code `card_declined` was retired in 1.1.0.
- Compatible: the code `card_refused` was added: `Refused by the bank`.

## 1.0.0 (2027-01-01)

The first release, with 2 codes.
";
    assert_eq!(team.run("changelog", 0), expected);
    let json: serde_json::Value = serde_json::from_str(&team.run("changelog --format json", 0)).unwrap();
    assert_eq!(json["releases"][2]["changes"][2]["name"], "card_refused");

    team.edit(LOCK, "release: 1.1.1", "release: 1.1.0");
    assert_has(&team.run("changelog", 1), &["the lock was changed"]);
}

#[test]
fn joining_two_locks_keeps_both_histories() {
    let ours = released("1.0.0");
    ours.append(ERRORS, "- { code: ours, title: Ours }\n");
    ours.run("release 1.1.0 --at 2027-02-01T09:00:00Z", 0);
    let theirs = released("1.0.0");
    theirs.append(ERRORS, "- { code: theirs, title: Theirs }\n");
    theirs.run("release 1.0.1 --at 2027-02-02T09:00:00Z", 0);
    let unrelated = Project::empty()
        .with("spec/hephgen.yaml", ours.read("spec/hephgen.yaml"))
        .with(ERRORS, "- { code: apart, title: Apart }\n");
    unrelated.run("release 1.2.0 --at 2027-02-03T09:00:00Z", 0);

    for other in [theirs, unrelated] {
        ours.write("other.lock", other.read(LOCK));
        ours.run("join-lock other.lock", 0);
    }
    let added = |release, code| format!("## {release}\n\n- Compatible: the code `{code}` was added");
    let expected = [
        added("1.2.0 (2027-02-03)", "apart"),
        added("1.1.0 (2027-02-01)", "ours"),
        added("1.0.1 (2027-02-02)", "theirs"),
        "with 2 codes".into(),
    ];
    assert_has(&ours.run("changelog", 0), &expected.each_ref().map(String::as_str));
}

#[test]
fn a_lock_that_0_1_0_wrote_still_holds_and_gains_a_history() {
    let team = Project::empty();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/codegen/tests/adoption/released-by-0.1.0/spec");
    for file in std::fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        team.write(&format!("spec/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
    }
    assert_has(&team.run("diff", 0), &["None."]);

    team.edit(ERRORS, "retryable: true", "retryable: false");
    team.run("release 1.1.0 --at 2027-02-01T09:00:00Z", 0);
    assert_has(&team.read(LOCK), &["format: 2\n", "history_after: 1.0.0\n"]);
    assert_has(
        &team.run("changelog", 0),
        &["## 1.1.0 (2027-02-01)\n\n- Compatible: `retryable`", "## 1.0.0\n\nThe lock has no history"],
    );
    team.edit("spec/events.yaml", "open, shut", "open");
    assert_has(&team.run("check", 1), &["keep every released value"]);
}

#[test]
fn the_lock_holds_only_what_the_registry_says_of_a_heph_code() {
    let team = Project::empty()
        .with("spec/hephgen.yaml", "prefix: HEPH\ntype_base: https://heph.example/\nversion: 1\ntargets: [docs]")
        .with(ERRORS, "- { code: HEPH-VAL-422, status: 422, title: T, area: VAL, detail_hint: H, guidance: G }");
    team.run("release 1.0.0", 0);
    assert_has(&team.read("generated/docs/errors/HEPH-VAL-422.md"), &["`errors`"]);
    let lock = team.read(LOCK);
    assert!(!lock.contains("/errors") && !lock.contains("replaces"), "{lock}");
}

#[test]
fn a_conflict_is_named_in_each_kind_of_file_with_its_way_out() {
    let conflict = "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> theirs\n";
    let cases = [
        (LOCK, "join-lock"),
        ("spec/hephgen.yaml", "join-lock"),
        ("spec/errors/cards.yaml", "each side"),
        ("spec/events.yaml", "each side"),
        ("spec/targets/sql/target.yaml", "each side"),
        ("spec/targets/sql/seed.jinja", "each side"),
    ];
    for (path, way_out) in cases {
        let team = released("1.0.0");
        team.write("spec/targets/sql/target.yaml", "files: [{ template: seed.jinja, path: seed.sql }]");
        team.write("spec/targets/sql/seed.jinja", "");
        team.write(path, format!("# a comment\r\n{conflict}"));
        assert_has(&team.run("generate", 1), &["unresolved merge conflict", &format!("{path}:2:1"), way_out]);
    }
}

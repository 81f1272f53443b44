//! `hos conformance list`, `hos conformance run` and `hos reference-impl`.

use std::collections::BTreeSet;

use manual::Session;
use serde_json::{Value, json};

use crate::support::{Folder, postgres};

/// Runs each scenario on an empty store, and gives their number.
fn passes_on(scenarios: &str, empty_store: impl Fn(usize) -> String) -> usize {
    let folder = Folder::new();
    let list = folder.ok(&format!("hos conformance list {scenarios}")).stdout;
    let names: Vec<_> = list.lines().skip(1).map(|line| line.split(' ').next().unwrap()).collect();
    for (index, name) in names.iter().enumerate() {
        let implementation = format!("hos reference-impl --store '{}'", empty_store(index));
        let run = folder.ok(&format!("hos conformance run {name} {scenarios} --impl \"{implementation}\""));
        assert!(run.stdout.contains("· reference "), "{run:?}");
    }
    names.len()
}

#[test]
fn the_built_in_scenarios_pass_in_memory_and_on_sqlite() {
    assert_eq!(passes_on("", |_| "memory:".into()), 5);
    assert_eq!(passes_on("--scenario-dir .", |index| format!("sqlite:{index}.db")), 5);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_built_in_scenarios_pass_on_postgres() {
    assert_eq!(passes_on("", |_| postgres("built_in")), 5);
}

#[test]
#[ignore = "needs the published scenarios and PostgreSQL"]
fn reference_scenarios_pass_on_every_store() {
    let scenarios = format!("--scenario-dir '{}/hos/scenarios'", std::env::var("HEPHKIT_REFERENCE").unwrap());
    assert_eq!(passes_on(&scenarios, |_| "memory:".into()), 2);
    assert_eq!(passes_on(&scenarios, |index| format!("sqlite:{index}.db")), 2);
    assert_eq!(passes_on(&scenarios, |_| postgres("published")), 2);
}

#[test]
fn the_built_in_scenarios_cover_every_type_disposition_and_reason() {
    let folder = Folder::new();
    let distinct = |files: &str, member: &str| {
        let text = folder.ok(&format!("cat */{files}")).stdout;
        BTreeSet::from_iter(text.split(member).skip(1).map(|rest| rest.split('"').nth(1).unwrap().to_owned())).len()
    };
    assert_eq!(distinct("events.jsonl", "\"type\":"), hephkit_hos::data::EventType::ALL.len());
    assert_eq!(distinct("expected.json", "\"disposition\":"), 5);
    assert_eq!(distinct("expected.json", "\"reason\":"), 8);
}

#[test]
fn the_commands_in_the_manual_work() {
    let folder = Folder::new();
    let printed = folder.follow(Session::of("docs/hos/scenarios.md"));
    assert!(printed.contains("✓ works-called-off  normative 14/14 · reference 14/14 · situations 6/6"), "{printed}");
    assert_eq!(folder.read("report.xml").matches("<testcase ").count(), 75);
}

/// The report on `occupied-room` for our own answers, piped through `filter`.
fn report(folder: &Folder, filter: &str, options: &str) -> (i32, Value) {
    folder.write("impl.sh", format!("hos reference-impl | {filter}"));
    let run =
        folder.run(&format!("hos conformance run occupied-room --impl 'sh impl.sh' --json --junit out.xml {options}"));
    (run.code, run.json()["scenarios"][0].take())
}

#[test]
fn each_differing_leaf_is_reported() {
    let folder = Folder::new();
    let filter = r#"sed '2s/"applied"/"<b>"/; 3s/"readiness"/"extra":null,"readiness"/; 13s/unit_vacated/unit_ready/'"#;
    let (code, report) = report(&folder, filter, "");
    let differences = json!([
        { "delivery": 2, "path": "disposition", "expected": "applied", "actual": "<b>" },
        { "delivery": 3, "path": "stays.new.extra", "actual": null },
        { "delivery": 13, "path": "situations[0].data.reason", "expected": "unit_vacated", "actual": "unit_ready" },
    ]);
    assert_eq!((code, &report["differences"]), (1, &differences));
    let score = |passed, total| json!({ "passed": passed, "total": total });
    assert_eq!(
        report["scores"],
        json!({ "normative": score(15, 16), "reference": score(13, 16), "situations": score(7, 8) })
    );
    let junit = folder.read("out.xml");
    assert!(
        junit.contains(r#"tests="16" failures="3" errors="0""#) && junit.contains("&quot;&lt;b&gt;&quot;"),
        "{junit}"
    );
}

#[test]
fn answers_may_come_in_any_order_with_crlf_and_extra_members() {
    assert_eq!(
        report(&Folder::new(), r#"sort -r | awk '{ sub(/^[{]/, "{\"extra\":1,"); printf "%s\r\n\n", $0 }'"#, "").0,
        0
    );
}

#[test]
fn dispositions_alone_pass_only_the_normative_level() {
    let folder = Folder::new();
    let filter = r#"sed 's/,"stays".*/}/'"#;
    assert_eq!(report(&folder, filter, "--level normative").0, 0);
    let (code, report) = report(&folder, filter, "");
    assert!(code == 1 && report["hint"].as_str().unwrap().contains("--level normative"));
}

#[test]
fn a_run_that_breaks_the_protocol_fails_with_the_cause() {
    let folder = Folder::new();
    for (filter, problem) in [
        ("cat; echo oops >&2; exit 3", "it ended with exit status: 3"),
        ("cat; echo hello", "line 17 of its output is not JSON"),
        (r#"cat; echo '{"delivery":"1"}'"#, "line 17 of its output has no numeric `delivery`"),
        (r#"cat; echo '{"delivery":0}'"#, "it answered delivery 0, but they run from 1 to 16"),
        ("sed 4p", "it answered delivery 4 twice"),
        ("sed d", "it gave no answers"),
    ] {
        let (code, report) = report(&folder, filter, "");
        assert_eq!((code, &report["problem"]), (1, &json!(problem)));
        assert_eq!(report["stderr"].as_str(), filter.contains("oops").then_some("oops"));
        assert!(folder.read("out.xml").contains(r#"name="run"><error "#));
    }
}

#[test]
fn a_timeout_kills_the_whole_process_group() {
    // The sleeper inherits descriptor 3, so `cat` ends only once it is dead.
    let script =
        "hos conformance run occupied-room --timeout 0.5 --impl '(sleep 20; echo survived >&3) & wait' 3>&1 | cat";
    let run = Folder::new().ok(script);
    assert!(run.stdout.contains("did not finish within 0.5 seconds") && !run.stdout.contains("survived"), "{run:?}");
}

#[test]
fn unknown_scenarios_and_protocols_are_usage_errors() {
    let folder = Folder::new();
    folder.write("occupied-room/expected.json", r#"{"deliveries":[]}"#);
    for (script, message) in [
        ("hos conformance run nope --impl true", "there is no scenario nope; there are changed-plans, "),
        ("hos conformance list --scenario-dir producers", "has a scenario.json"),
        ("hos conformance list --scenario-dir occupied-room", "must list deliveries 1 to 16"),
        (
            r#"echo '{"kind":"scenario","protocol":"hos-conformance/2"}' | hos reference-impl"#,
            "line 1: the only known protocol",
        ),
    ] {
        let run = folder.run(script);
        assert!(run.code == 2 && run.stderr.contains(message), "{run:?}");
    }
}

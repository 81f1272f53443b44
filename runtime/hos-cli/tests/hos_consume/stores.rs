//! `hos ingest`, the commands that read a store, and `hos replay`.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use manual::Session;
use serde_json::json;

use crate::support::{ALL, Folder};

#[test]
fn the_commands_in_the_manual_work() {
    let folder = Folder::new();
    let printed = folder.follow(Session::of("docs/hos/stores.md"));
    assert!(printed.contains("expected, ready, situation resolved"), "{printed}");
    assert_eq!(folder.read("morning.jsonl").lines().count(), 7);
}

#[test]
fn a_bad_line_is_reported_and_the_others_are_processed() {
    let folder = Folder::new();
    let events = folder.events("occupied-room");
    let invalid = events[1].replace("\"u2\"", "2");
    let clash = events[0].replace("10:00", "11:00");
    folder.write(
        "in.jsonl",
        format!("\u{feff}{}\r\n\r\n{invalid}\n{}\n{clash}\n{:.50}", events[0], events[1], events[2]),
    );

    let run = folder.run(&format!("hos ingest in.jsonl {ALL} --json"));
    let totals = run.json();
    assert_eq!((run.code, json!([totals["applied"], totals["invalid"], totals["clashes"]])), (1, json!([2, 2, 1])));
    for message in ["in.jsonl:3: /data/unit_id: ", "in.jsonl:5: urn:example:desk sent the id", "in.jsonl:6: "] {
        assert!(run.stderr.contains(message), "{run:?}");
    }
    assert_eq!(folder.ok("hos export").stdout, format!("{}\n{}\n", events[0], events[1]));

    let replay = folder.run(&format!("hos replay - {ALL} --json < in.jsonl"));
    let lines = |list: &str| {
        Vec::from_iter(replay.json()[list].as_array().unwrap().iter().map(|item| item["line"].as_u64().unwrap()))
    };
    assert_eq!((replay.code, lines("deliveries"), lines("skipped")), (1, vec![1, 4, 5], vec![3, 6]));
}

#[test]
fn ingesting_again_changes_nothing() {
    let folder = Folder::new();
    folder.ok(&format!("hos ingest */events.jsonl {ALL}"));
    let contents = folder.contents("sqlite:hos.db");
    assert_eq!(folder.ok(&format!("cat */events.jsonl | hos ingest - {ALL} --json")).json()["duplicate"], 75);
    assert_eq!(folder.contents("sqlite:hos.db"), contents);
}

#[test]
fn a_later_ingest_applies_what_its_manifests_now_declare() {
    let folder = Folder::new();
    folder.ok("hos ingest works-called-off/events.jsonl -m producers/desk.json");
    assert_eq!(folder.ok("hos state --kind window --id m2 --json").json(), json!([]));
    folder.ok(&format!("hos ingest - {ALL}"));
    assert_eq!(
        folder.ok("hos state --kind window --id m2 --json").json()[0]["facts"][0]["time"],
        "2026-03-05T08:00:00Z"
    );
}

#[test]
fn an_event_from_a_slow_pipe_is_committed_before_the_next_arrives() {
    let folder = Folder::new();
    let mut child =
        folder.shell(&format!("hos ingest - {ALL}")).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{}", folder.events("occupied-room")[0]).unwrap();
    let is_there = |_| {
        std::thread::sleep(Duration::from_millis(50));
        !folder.run("hos export").stdout.is_empty()
    };
    assert!((0..600).any(is_there));
    assert!(child.wait().unwrap().success());
}

#[test]
fn export_and_import_give_the_same_state_also_after_a_purge() {
    let folder = Folder::new();
    folder.ok(&format!("hos ingest */events.jsonl {ALL}"));
    // Whether a risk that has passed was ever seen is history, not state.
    let state = |store: &str| {
        let json = folder.ok(&format!("hos state --json --store {store}; hos conflicts --json --store {store}")).stdout;
        json.replace("\"resolved\"", "\"none\"")
    };
    let expected = state("sqlite:hos.db");
    folder.ok(&format!("hos export | hos ingest - {ALL} --store sqlite:whole.db"));
    assert_eq!(state("sqlite:whole.db"), expected);

    assert_eq!(folder.ok("hos purge --json").json()["events"], 0);
    assert!(folder.ok("hos purge --retention-days 0 --json").json()["events"].as_u64() > Some(20));
    folder.ok(&format!("hos export | hos ingest - {ALL} --store sqlite:purged.db"));
    assert_eq!([state("sqlite:hos.db"), state("sqlite:purged.db")], [expected.clone(), expected]);
}

#[test]
fn a_short_retention_holds_for_one_command_only() {
    let folder = Folder::new();
    folder.ok(&format!("hos ingest - {ALL} --retention-days 0; hos purge --retention-days 0"));
    let ingest = format!("hos ingest */events.jsonl {ALL} --json");
    folder.ok(&ingest);
    assert_eq!(folder.ok(&ingest).json()["duplicate"], 75);
    folder.ok(&format!("{ingest} --retention-days 0"));
    assert!(folder.ok(&ingest).json()["duplicate"].as_u64() < Some(75));

    folder.ok("hos purge --retention-days 90; hos purge --retention-days 29");
    let url = format!("sqlite:{}", folder.path("hos.db").display());
    let remembered = async { hephkit_hos::Store::open(&url).await.unwrap().retention().await.unwrap() };
    assert_eq!(tokio::runtime::Runtime::new().unwrap().block_on(remembered), Duration::from_hours(90 * 24));
}

#[test]
fn an_indented_event_is_one_fault() {
    let folder = Folder::new();
    let events = folder.events("occupied-room");
    let indented = format!("{:#}", events[0].parse::<serde_json::Value>().unwrap());
    folder.write("in.json", format!("{indented}\n {{}}\n{}\n", events[1]));
    let run = folder.run(&format!("hos ingest in.json {ALL} --json"));
    assert_eq!((run.code, json!([run.json()["applied"], run.json()["invalid"]])), (1, json!([1, 2])));
    let first = run.stderr.lines().next().unwrap();
    assert!(first.contains("in.json:1: ") && first.contains("one whole event on each line"), "{run:?}");
    assert_eq!(run.stderr.matches("is not JSON").count(), 1, "{run:?}");
}

#[test]
fn conflicts_are_shown_beside_the_authoritative_value() {
    let folder = Folder::new();
    folder.ok(&format!("head -n 12 occupied-room/events.jsonl | hos ingest - {ALL}"));
    let fact = |value, source, id, time| json!({ "aspect": "presence", "value": value, "source": source, "event_id": id, "time": time });
    let conflict = json!({
        "tenant": "harbour", "property": "quay", "kind": "stay", "id": "old",
        "authority": fact(json!({ "checked_in": "u2" }), "urn:example:desk", "desk-102", "2026-03-03T15:00:00Z"),
        "observed": fact(json!({ "checked_out": "u3" }), "urn:example:floors", "floors-101", "2026-03-05T09:20:00Z"),
    });
    assert_eq!(folder.ok("hos conflicts --json").json(), json!([conflict]));
    assert!(
        folder.ok("hos conflicts").stdout.contains("presence  checked in to u2  urn:example:desk  checked out of u3")
    );
    assert_eq!(folder.ok("hos conflicts --tenant rival --json").json(), json!([]));

    let situations = folder.ok("hos situations --after 3 --json").json();
    assert_eq!(json!([situations[0]["cursor"], situations[1]["cursor"], situations[2]]), json!([4, 5, null]));
    assert_eq!(situations[0]["situation"]["data"]["reason"], "departure_before_arrival");
}

#[test]
fn readers_judge_readiness_as_the_consumer_did() {
    let folder = Folder::new();
    folder.ok(&format!("head -n 13 changed-plans/events.jsonl | hos ingest - {ALL} --ready inspected"));
    folder.ok(&format!("head -n 14 changed-plans/events.jsonl | hos ingest - {ALL}"));
    let arrival =
        json!({ "stay_status": "expected", "unit_id": "u1", "readiness": "not_ready", "situation": "at_risk" });
    assert_eq!(folder.ok("hos state --kind stay --json").json()[0]["arrival"], arrival);
}

#[test]
fn replay_has_the_shape_of_the_reference_command() {
    let folder = Folder::new();
    let events = folder.events("changed-plans");
    let rival = events[1].replace("harbour", "rival").replace("desk-2", "rival-2");
    folder.write("in.jsonl", format!("{}\n{rival}", events[1]));
    let stay = json!({ "stay_status": "expected", "unit_id": null, "readiness": "unknown", "situation": "none" });
    let delivered = json!({
        "line": 2, "source": "urn:example:desk", "id": "rival-2", "type": "stay.expected", "disposition": "applied",
        "stays": { "a": stay, "rival/quay/a": stay }, "situations": [],
    });
    assert_eq!(folder.ok(&format!("hos replay in.jsonl {ALL} --json")).json()["deliveries"][1], delivered);

    let run = folder.ok("hos replay in.jsonl");
    assert!(run.stderr.contains("no manifest") && run.stdout.contains("undeclared_capability"), "{run:?}");
    assert_eq!(folder.ok("hos replay - --json").json(), json!({ "deliveries": [], "skipped": [] }));
}

#[test]
fn replay_goes_by_what_an_invalid_manifest_declares() {
    let folder = Folder::new();
    let replay = format!("hos replay second-opinions/events.jsonl {ALL} --json");
    let expected = folder.ok(&replay).stdout;
    for name in ["desk", "floors"].map(|name| format!("producers/{name}.json")) {
        let valid: serde_json::Value = folder.read(&name).parse().unwrap();
        let mut draft =
            json!({ "producer": valid["producer"], "property_ids": ["", "quay"], "events": valid["events"] });
        draft["events"].as_array_mut().unwrap().insert(0, json!({ "type": "spa.booked", "authoritative": true }));
        folder.write(&name, draft.to_string());
    }
    folder.write("empty.json", "{}");
    let run = folder.ok(&format!("{replay} -m empty.json"));
    assert!(run.stdout == expected && run.stderr.contains("desk.json is not a valid manifest"), "{run:?}");
    assert_eq!(folder.run(&format!("hos ingest - {ALL}")).code, 2);

    folder.write("empty.json", "{");
    assert_eq!(folder.run(&format!("{replay} -m empty.json")).code, 2);
}

#[test]
fn wrong_usage_is_explained() {
    let folder = Folder::new();
    folder.write("rival.json", folder.read("producers/works.json").replace("example:works", "example:rival"));
    for (script, message) in [
        ("hos state --store sqlite:typo.db", "there is no store at typo.db"),
        ("hos state --store mysql://me:hunter2@localhost/db", "invalid store URL"),
        ("hos ingest - -m producers/works.json -m rival.json", "are both authoritative for"),
        ("hos ingest gone.jsonl occupied-room/events.jsonl -m producers/desk.json", "cannot read gone.jsonl"),
        ("hos export --from yesterday", "RFC 3339"),
    ] {
        let run = folder.run(script);
        assert!(run.code == 2 && run.stderr.contains(message) && !run.stderr.contains("hunter2"), "{run:?}");
    }
    assert!(!folder.path("typo.db").exists());
    assert_eq!(folder.ok("hos export").stdout.lines().count(), 16);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    folder.ok(&format!("hos ingest */events.jsonl {ALL}"));
    for command in [
        "state",
        "conflicts --json",
        "situations",
        "export",
        "replay occupied-room/events.jsonl -m producers/desk.json",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = folder.shell(&format!("hos {command}")).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}

//! What a wrong clock, a mistyped year or a second time zone can do to a store, and how it is mended or copied.

use serde_json::json;

use crate::serve::configured;
use crate::server::{Server, occupied, status, stored_ids};
use crate::support::{ALL, Folder, postgres};

const AHEAD: &str = "FAKETIME_DONT_FAKE_MONOTONIC=1 faketime -f +40d";

/// The last of a hundred events holds the value, so a purge may take all the others.
fn hundred_events(store: &str) -> Folder {
    let folder = Folder::new();
    folder.write("events.jsonl", String::from_iter((100..200).map(|id| occupied(id) + "\n")));
    folder.ok(&format!("hos ingest events.jsonl {ALL} --store '{store}'"));
    folder
}

#[test]
#[ignore = "needs faketime"]
fn one_jump_of_the_clock_purges_nothing_until_it_is_trusted() {
    let folder = hundred_events("sqlite:hos.db");
    for command in [&format!("ingest - {ALL}"), "purge"] {
        let run = folder.ok(&format!("{AHEAD} hos {command}"));
        assert!(run.stderr.contains("the clock has jumped 40 days"), "{run:?}");
    }
    assert_eq!(stored_ids(&folder).len(), 100);
    assert_eq!(folder.ok("hos purge").stderr, "");
    assert_eq!(folder.ok(&format!("{AHEAD} hos purge --trust-clock --json")).json()["events"], 99);
}

#[test]
#[ignore = "needs PostgreSQL and faketime"]
fn postgres_goes_by_its_own_clock() {
    let store = postgres("clock");
    let folder = hundred_events(&store);
    let run = folder.ok(&format!("{AHEAD} hos purge --trust-clock --json --store '{store}'"));
    assert_eq!(run.json(), json!({ "events": 0, "kept": 0, "situations": 0, "doubted_days": 0 }));
}

#[test]
fn ingest_says_what_its_purge_removed() {
    let run = hundred_events("sqlite:hos.db").ok(&format!("hos ingest - {ALL} --retention-days 0"));
    assert!(run.stderr.contains("the purge removed 99 events and 0 situations; kept 1"), "{run:?}");
}

#[test]
fn a_retraction_takes_effect_under_a_running_server_and_says_what_is_left() {
    let (folder, [desk, _], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let post = |event: &str| server.post("desk", &desk, "", event).body["disposition"].clone();
    assert_eq!([post(&status("desk", "1", "occupancy", "vacant")), post(&occupied(3))], ["applied"; 2]);

    let run = folder.ok("hos retract urn:example:desk 3 --reason 'wrong room'");
    assert_eq!(run.stdout, "Retracted 3\n  unit u1: occupancy is now vacant, from 1\n");
    assert_eq!([post(&occupied(3)), post(&occupied(2))], ["duplicate", "applied"]);
    assert_eq!(folder.ok("hos retractions --json").json()[0]["reason"], "wrong room");
    assert_eq!(stored_ids(&folder), ["1", "2"]);

    let run = folder.ok("hos purge --retention-days 0; hos retract urn:example:desk 2");
    assert!(run.stdout.contains("is now unknown, because the event before it has been purged"), "{run:?}");
    let run = folder.run("hos retract urn:example:desk 4");
    assert!(run.code == 1 && run.stderr.contains("the log has no event 4"), "{run:?}");
}

fn in_lisbon(event: &str) -> String {
    event.replace("Europe/Oslo", "Europe/Lisbon")
}

#[test]
fn a_second_time_zone_is_refused_so_that_the_export_is_valid() {
    let (folder, [desk, _], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let batch = [occupied(1), in_lisbon(&occupied(2)), occupied(3)].join("\n");
    let results = &server.post("desk", &desk, crate::batches::LINES, &batch).body["results"];
    assert_eq!([0, 1, 2].map(|index| &results[index]["status"]), [200, 422, 200]);
    assert_eq!(results[1]["problem"]["errors"][0]["pointer"], "#/hospropertytimezone");
    assert_eq!(server.post("desk", &desk, "", &occupied(2)).body["disposition"], "superseded");

    folder.write("late.jsonl", in_lisbon(&occupied(4)));
    let run = folder.run(&format!("hos ingest late.jsonl {ALL}"));
    assert!(run.code == 1 && run.stderr.contains("must be Europe/Oslo"), "{run:?}");
    folder.ok("hos export > log.jsonl; hos validate log.jsonl");

    folder.ok("for id in 1 2 3; do hos retract urn:example:desk $id; done");
    assert_eq!(server.post("desk", &desk, "", &in_lisbon(&occupied(4))).status, 200);
}

#[test]
fn a_store_of_the_first_release_has_its_time_zones_and_events_to_fall_back_on() {
    let folder = Folder::new();
    folder.ok(&format!("cp '{}/hos.db' .", crate::databases::STORED));
    folder.write("new.jsonl", [in_lisbon(&occupied("a")), occupied("b")].join("\n"));
    let before = folder.ok("hos state").stdout;
    let run = folder.run(&format!("hos ingest new.jsonl {ALL}"));
    assert!(run.stderr.contains("new.jsonl:1: /hospropertytimezone: must be Europe/Oslo"), "{run:?}");
    assert_ne!(folder.ok("hos state").stdout, before);
    folder.ok("hos retract urn:example:desk b");
    assert_eq!(folder.ok("hos state").stdout, before);
}

fn copy_is_whole(copy: &str) {
    let folder = Folder::new();
    let some = "-m producers/desk.json -m producers/floors.json -m producers/inbox.json";
    folder.ok(&format!("hos ingest */events.jsonl {some} --ready inspected"));
    folder.ok("hos retract urn:example:desk desk-102 --reason 'wrong room'");
    folder.ok("hos export --state state.jsonl > events.jsonl");
    assert!(!folder.read("events.jsonl").contains(r#""id":"desk-102""#));
    folder.ok(&format!("hos import events.jsonl --state state.jsonl --store '{copy}'"));

    let contents =
        |store: &str| folder.contents(store) + &folder.ok(&format!("hos retractions --store '{store}'")).stdout;
    assert_eq!(contents(copy), contents("sqlite:hos.db"));
    // The copy knows every id, what was undeclared, and which statuses count as ready.
    let before = contents(copy);
    for store in [copy, "sqlite:hos.db"] {
        let run = folder.ok(&format!("hos ingest */events.jsonl {ALL} --json --store '{store}'"));
        assert_eq!(run.json()["duplicate"], 75);
    }
    assert!(contents(copy) != before && contents(copy) == contents("sqlite:hos.db"));
}

#[test]
fn an_import_into_sqlite_has_all_that_the_store_remembered() {
    copy_is_whole("sqlite:copy.db");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_import_into_postgres_has_all_that_the_store_remembered() {
    copy_is_whole(&postgres("import"));
}

#[test]
fn an_export_replaces_no_file_but_an_earlier_state() {
    let folder = hundred_events("sqlite:hos.db");
    let run = folder.run("hos export --state hos.db");
    assert!(run.code == 2 && run.stderr.contains("hos.db: exists and is no state file"), "{run:?}");
    assert_eq!(stored_ids(&folder).len(), 100);
    folder.ok("touch state; hos export --state state; hos export --state state");
}

#[test]
fn an_import_of_files_that_do_not_fit_writes_nothing() {
    let folder = hundred_events("sqlite:hos.db");
    assert!(folder.ok("hos export").stderr.contains("--state FILE"));
    assert_eq!(folder.ok("hos export --state state > events").stderr, "");
    folder.ok(r#"sed 1d events > fewer; sed '$d' state > cut; sed '1s/"format":1/"format":2/' state > later"#);
    folder.ok("sed s/2026-03-05/2026-03-06/g events > others");
    for (arguments, message) in [
        ("fewer --state state", "fewer: the state belongs with 100 events, and there are 99"),
        ("others --state state", "others: the state belongs with other events"),
        ("events --state cut", "the state file is cut short"),
        ("events --state later", "a later release"),
        ("events --state events", "was not written by an export"),
    ] {
        let run = folder.run(&format!("hos import {arguments} --store sqlite:copy.db"));
        assert!(run.code == 2 && run.stderr.contains(message), "{run:?}");
    }
    folder.ok("hos import events --state state --store sqlite:copy.db");
    let run = folder.run("hos import events --state state --store sqlite:copy.db");
    assert!(run.code == 2 && run.stderr.contains("the store is not empty"), "{run:?}");
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn an_export_straight_after_a_load_reads_each_row_about_once() {
    const EVENTS: u64 = 10_000;
    let folder = Folder::new();
    let cluster = crate::cluster::Cluster::create();
    let store = cluster.url();
    folder.ok(&format!("hos ingest - {ALL} --store '{store}'"));
    cluster.sql("ALTER TABLE hos_events SET (autovacuum_enabled = off)");
    folder.write("events.jsonl", String::from_iter((0..EVENTS).map(|id| occupied(id) + "\n")));
    folder.ok(&format!("hos ingest events.jsonl {ALL} --store '{store}'"));

    let rows_read = || -> u64 {
        // A session reports its counts as it ends.
        let others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'";
        crate::support::eventually(|| (cluster.sql(others) == "0").then_some(()));
        let read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'hos_events'";
        cluster.sql(read).parse().unwrap()
    };
    let before = rows_read();
    folder.ok(&format!("hos export --store '{store}' > /dev/null"));
    let read = rows_read() - before;
    assert!((EVENTS..2 * EVENTS).contains(&read), "{read}");
}

//! Servers that share a store, change their configuration, or have a file ingested beside them.

use std::thread;
use std::time::{Duration, Instant};

use manual::Session;
use sqlx::Executor;

use crate::batches::LINES;
use crate::serve::configured;
use crate::server::{Server, new_secret, occupied, status, stored_ids};
use crate::support::{Folder, eventually, postgres};

/// The desk's manifest as it was before it reported a unit's status.
fn write_old_config(folder: &Folder) {
    let mut manifest: serde_json::Value = folder.read("producers/desk.json").parse().unwrap();
    manifest["events"].as_array_mut().unwrap().retain(|declaration| declaration["type"] != "unit.status_changed");
    folder.write("old.json", manifest.to_string());
    folder.write("old.yaml", folder.read("serve.yaml").replace("producers/desk.json", "old.json"));
}

fn rolling_deploy(store: &str) {
    let (folder, [desk, _], _) = configured();
    write_old_config(&folder);
    let old = Server::start(&folder, &format!("old.yaml --store '{store}'"));
    let _new = Server::start(&folder, &format!("serve.yaml --store '{store}'"));
    // The second comes once the new server has dealt with the first.
    for (id, value) in [("1", "occupied"), ("2", "vacant")] {
        let answer = old.post("desk", &desk, "", &status("desk", id, "occupancy", value));
        assert_eq!(answer.body["disposition"], "undeclared_capability");
        eventually(|| folder.ok(&format!("hos state --store '{store}'")).stdout.contains(value).then_some(()));
    }
}

#[test]
fn what_the_old_server_left_undeclared_is_applied_by_the_new_on_sqlite() {
    rolling_deploy("sqlite:hos.db");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_the_old_server_left_undeclared_is_applied_by_the_new_on_postgres() {
    rolling_deploy(&postgres("rolling"));
}

#[tokio::test]
async fn a_start_reads_one_of_the_events_that_are_undeclared_alike() {
    let (folder, ..) = configured();
    write_old_config(&folder);
    folder.write("many.jsonl", String::from_iter((1000..3500).map(|id| occupied(id) + "\n")));
    folder.ok("hos ingest many.jsonl -m old.json");
    let pool = hephkit::database::sqlite::connect(&folder.path("hos.db"), 1).await.unwrap();
    let count = async |sql: &'static str| sqlx::query_scalar::<_, i64>(sql).fetch_one(&pool).await.unwrap();

    // As an earlier release leaves them. They are read once, to be put into groups.
    pool.execute("UPDATE hos_events SET capability = 0").await.unwrap();
    folder.ok("hos ingest /dev/null -m old.json");
    assert_eq!(count("SELECT count(*) FROM hos_events WHERE capability = 0").await, 0);

    // This one is now declared, and would be applied if it were read.
    let disguised = folder.events("occupied-room").remove(0).into_bytes();
    sqlx::query("UPDATE hos_events SET body = ? WHERE seq = 2").bind(disguised).execute(&pool).await.unwrap();
    folder.ok("hos ingest /dev/null -m old.json");
    assert_eq!(count("SELECT count(*) FROM hos_entities WHERE name <> 'harbour/quay/property/quay'").await, 0);

    folder.ok("hos ingest /dev/null -m producers/desk.json");
    assert_eq!(count("SELECT count(*) FROM hos_events WHERE undeclared <> 0").await, 1);
    assert!(folder.ok("hos state --kind unit --json").stdout.contains("3499"));
}

#[test]
fn sighup_takes_a_new_configuration_and_keeps_the_old_if_that_is_faulty() {
    let (folder, [old_secret, _], _) = configured();
    write_old_config(&folder);
    let server = Server::start(&folder, "old.yaml");
    assert_eq!(server.post("desk", &old_secret, "", &occupied(1)).body["disposition"], "undeclared_capability");

    let new_secret = new_secret(&folder, "desk");
    let config = folder.read("serve.yaml");
    folder.write("rival.json", folder.read("producers/desk.json").replace("example:desk", "example:works"));
    for faulty in ["producers: [".to_owned(), config.replace("producers/works.json", "rival.json")] {
        folder.write("old.yaml", faulty);
        server.reload(&folder, "the configuration stays as it was");
        assert_eq!([&old_secret, &new_secret].map(|it| server.post("desk", it, "", &occupied(1)).status), [200, 401]);
    }

    folder.write("old.yaml", config.replace("  works:", "  repairs:"));
    server.reload(&folder, "the configuration was reloaded");
    assert_eq!([&old_secret, &new_secret].map(|it| server.post("desk", it, "", &occupied(1)).status), [401, 200]);
    assert_eq!(["works", "repairs"].map(|name| server.post(name, &new_secret, "", "{}").status), [404, 401]);
    eventually(|| folder.ok("hos state").stdout.contains("occupied").then_some(()));
}

#[test]
fn a_file_cannot_override_the_authorities_and_tenants_that_a_server_has_recorded() {
    let (folder, ..) = configured();
    drop(Server::start(&folder, "serve.yaml"));
    folder.write("rival.json", folder.read("producers/desk.json").replace("example:desk", "example:rival"));
    folder.write("rival.jsonl", status("rival", "r", "occupancy", "vacant"));
    let run = folder.run("hos ingest rival.jsonl -m rival.json");
    assert!(run.code == 2 && run.stderr.contains("has recorded urn:example:desk"), "{run:?}");

    folder.write("events.jsonl", [occupied("a").replace("harbour", "upland"), occupied("b")].join("\n"));
    let run = folder.run("hos ingest events.jsonl -m producers/desk.json");
    assert!(run.code == 1 && run.stderr.contains("events.jsonl:1: /hostenant: must be harbour"), "{run:?}");

    folder.ok("rm desk.secret");
    let run = folder.run("hos ingest --config serve.yaml events.jsonl rival.jsonl");
    assert!(run.stderr.contains("events.jsonl:1: its producer has no such property"), "{run:?}");
    assert!(run.code == 1 && run.stderr.contains("rival.jsonl:1: its `source` is not"), "{run:?}");
    assert_eq!(stored_ids(&folder), ["b"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_locked_property_holds_up_no_other() {
    let (folder, [desk, _], _) = configured();
    let store = postgres("locked");
    let config = folder.read("serve.yaml").replace("quay: harbour", "quay: harbour, hill: upland, pier: upland");
    folder.write("serve.yaml", config.replace("desk.json", "desk.json, tenants: [harbour, upland]"));
    let server = Server::start(&folder, &format!("serve.yaml --store '{store}'"));
    let upland = |id, property| occupied(id).replace("harbour", "upland").replace("quay", property);
    assert_eq!(server.post("desk", &desk, "", &occupied(0)).status, 200);

    // What a frozen server holds: a property that is stored, and one that it is the first to write.
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let pool = runtime.block_on(sqlx::PgPool::connect(&store)).unwrap();
    let holding = "BEGIN; UPDATE hos_properties SET stamp = 1; INSERT INTO hos_properties VALUES ('upland/pier', 1, 0)";
    let lock = runtime.block_on(pool.begin_with(holding)).unwrap();
    thread::scope(|scope| {
        let mixed = [occupied(1), upland(2, "hill"), upland(3, "pier")].join("\n");
        let server = &server;
        let desk = &desk;
        let waiting = scope.spawn(move || server.post("desk", desk, LINES, &mixed));
        let start = Instant::now();
        for id in 10.. {
            assert_eq!(server.post("desk", desk, "", &upland(id, "hill")).status, 200);
            if start.elapsed() > Duration::from_secs(2) {
                break;
            }
        }
        assert!(folder.ok(&format!("hos export --store '{store}'")).stdout.contains(r#""id":"2""#));
        assert!(!waiting.is_finished());
        runtime.block_on(lock.rollback()).unwrap();
        let answer = waiting.join().unwrap();
        assert!((0..3).all(|index| answer.body["results"][index]["status"] == 200), "{answer:?}");
    });

    let lock = runtime.block_on(pool.begin_with("BEGIN; UPDATE hos_properties SET stamp = 1")).unwrap();
    let answer = server.post("desk", &desk, "", &occupied(4));
    assert!(answer.body["code"] == "HEPH-DB-503" && answer.head.contains("retry-after"), "{answer:?}");
    runtime.block_on(lock.rollback()).unwrap();
}

#[test]
fn the_commands_in_the_manual_work() {
    let (folder, [desk, _], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    assert_eq!(server.post("desk", &desk, "", &crate::server::hours_ahead(&occupied("early"), 48)).status, 422);
    folder.write("backlog.jsonl", occupied("old"));
    folder.follow(Session::of("docs/hos/intake.md"));
    assert_eq!(stored_ids(&folder), ["old", "early"]);
}

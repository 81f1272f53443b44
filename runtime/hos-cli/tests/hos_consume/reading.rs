//! The read API and `hos arrivals`.

use std::fs;

use manual::Session;
use serde_json::{Value, json};

use crate::databases::STORED;
use crate::server::{Server, exchange, new_secret};
use crate::support::{ALL, Folder, eventually, postgres};
use crate::two_hotels::*;

const LISTS: [&str; 7] =
    ["arrivals", "stays", "stays/a", "units", "conflicts", "situations", "situations/stream?after=0"];

/// Five guests on 5 March, of whom only `a` has a room that is ready.
fn a_day() -> Vec<String> {
    let mut events = [due_in("a", "1"), due_in("b", "2"), due_in("c", "3"), due_in("d", "4")].concat();
    events.extend([
        expected("e", "2026-03-05T14:00:00Z"),
        expected("old", "2026-03-02T14:00:00Z"),
        event("desk", "stay.checked_in", json!({ "stay_id": "old", "unit_id": "4" })),
        housekeeping("floors", "1", "clean"),
        housekeeping("floors", "2", "dirty"),
        housekeeping("floors", "4", "clean"),
        housekeeping("desk", "2", "clean"),
        repair("3"),
    ]);
    events
}

fn every_page(server: &Server, list: &str, pointer: &str) -> Vec<Value> {
    let mut page = server.read(HARBOUR, &format!("{QUAY}/{list}"));
    let mut found = column(&page, pointer);
    while let Some(next) = page["next"].as_str() {
        page = server.read(HARBOUR, &format!("{QUAY}/{list}&after={next}"));
        found.extend(column(&page, pointer));
    }
    found
}

fn check_reports(store: &str) {
    let folder = two_hotels();
    let server = Server::start(&folder, &format!("serve.yaml --store '{store}'"));
    let events = a_day();
    server.deliver(&folder, &events);
    server.deliver(&folder, &due_in("theirs", "1").map(|event| at_the_hill(&event)));

    let day = server.read(HARBOUR, &format!("{QUAY}/arrivals?date=2026-03-05"));
    assert_eq!([&day["date"], &day["time_zone"]], ["2026-03-05", "Europe/Oslo"]);
    assert_eq!(column(&day, "/stay_id"), ["a", "b", "c", "d", "e"]);
    assert_eq!(column(&day, "/readiness"), ["ready", "not_ready", "not_ready", "not_ready", "unknown"]);
    assert_eq!(column(&day, "/at_risk"), [false, false, true, true, false]);
    let reasons = json!([
        null,
        "Room 2 has not been cleaned yet. Another system says that it is clean.",
        "Room 3 is closed for maintenance until 09:30 on 6 March.",
        "The guest in room 4 is not due out until 12:00 on 9 April.",
        "No room is assigned yet.",
    ]);
    assert_eq!(json!(column(&day, "/reasons/0/message")), reasons);
    let id_of = |index: usize| events[index].parse::<Value>().unwrap()["id"].clone();
    let evidence = json!({ "items": day["items"][1]["reasons"][0]["evidence"] });
    assert_eq!(column(&evidence, "/event_id"), [3, 12, 14].map(id_of));

    let stays = |query: &str| every_page(&server, query, "/stay_id");
    assert_eq!(stays("arrivals?date=2026-03-05&limit=2"), ["a", "b", "c", "d", "e"]);
    assert_eq!(stays("arrivals?date=2026-03-05&limit=1&at_risk=true"), ["c", "d"]);
    assert_eq!(stays("arrivals?date=2026-03-05&readiness=unknown"), ["e"]);
    assert_eq!(stays("arrivals?date=2026-03-02&status=in_house"), ["old"]);
    assert_eq!(stays("stays?limit=5"), ["a", "b", "c", "d", "e", "old"]);
    assert_eq!(stays("stays?limit=1&unit_id=3"), ["c"]);
    assert_eq!(stays("stays?limit=1&reservation_id=r-old&status=in_house"), ["old"]);
    assert_eq!(every_page(&server, "units?limit=1&housekeeping=clean", "/unit_id"), ["1", "4"]);
    assert_eq!(every_page(&server, "situations?limit=1", "/situation/data/stay_id"), ["d", "c"]);
    assert_eq!(every_page(&server, "situations?stay_id=c", "/cursor"), [2]);
    assert_eq!(every_page(&server, "situations?type=arrival.room_readiness_resolved", "/cursor"), [0; 0]);

    let timeline = json!({ "items": server.read(HARBOUR, &format!("{QUAY}/stays/b"))["timeline"] });
    assert_eq!(column(&timeline, "/event_id"), [2, 3, 12, 14].map(id_of));
    assert_eq!(column(&timeline, "/authoritative"), [true, true, true, false]);

    server.deliver(&folder, &[event("floors", "stay.checked_out", json!({ "stay_id": "old", "unit_id": "4" }))]);
    assert_eq!(every_page(&server, "conflicts?limit=1", "/observed/id"), ["old", "2"]);
    let conflict = &server.read(HARBOUR, &format!("{QUAY}/conflicts?kind=unit"))["items"][0];
    assert_eq!(
        [&conflict["authority"]["value"]["status"], &conflict["observed"]["value"]["status"]],
        ["dirty", "clean"]
    );

    // The day is the hotel's, also when its clocks change, and a stay is only on the day of its latest plan.
    let moved = [("a", "2026-03-28T23:00:00Z"), ("b", "2026-03-29T21:59:59Z"), ("e", "2026-03-29T17:00:00-05:00")];
    server.deliver(&folder, &moved.map(|(stay, arrival)| expected(stay, arrival)));
    server.deliver(&folder, &[housekeeping("floors", "2", "clean")]);
    assert_eq!(stays("arrivals?date=2026-03-05"), ["c", "d"]);
    assert_eq!(stays("arrivals?date=2026-03-29"), ["a", "b"]);
    assert_eq!(stays("arrivals?date=2026-03-30"), ["e"]);
    assert_eq!(every_page(&server, "conflicts?limit=9", "/observed/id"), ["old"]);
}

#[test]
fn reports_from_memory() {
    check_reports("memory:");
}

#[test]
fn reports_from_sqlite() {
    check_reports("sqlite:hos.db");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn reports_from_postgres() {
    check_reports(&postgres("reports"));
}

#[test]
fn a_server_shows_what_another_process_wrote_over_its_own_entities() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    server.deliver(&folder, &a_day());
    folder.write("late.jsonl", housekeeping("floors", "1", "dirty"));
    folder.ok("hos ingest late.jsonl --config serve.yaml");

    let day = server.read(HARBOUR, &format!("{QUAY}/arrivals?date=2026-03-05"));
    assert_eq!(day["items"][0]["readiness"], "not_ready");

    let mut printed = folder.ok("hos arrivals --date 2026-03-05 --json").json().as_array().unwrap().clone();
    assert_eq!(column(&json!({ "items": printed }), "/stay_id"), ["c", "d", "a", "b", "e"]);
    printed.sort_by_key(|stay| stay["stay_id"].to_string());
    for stay in &mut printed {
        stay.as_object_mut().unwrap().retain(|name, _| name != "tenant" && name != "property");
    }
    assert_eq!(json!(printed), day["items"]);
}

#[test]
fn what_the_first_release_wrote_is_found_before_and_after_it_is_indexed() {
    let folder = two_hotels();
    fs::copy(format!("{STORED}/hos.db"), folder.path("hos.db")).unwrap();
    folder.ok(&format!("hos ingest '{STORED}/export.jsonl' {ALL} --store sqlite:new.db"));
    let first_plan = folder.ok("hos state --kind stay --json").json()[0]["facts"][0]["value"]["plan"].clone();
    let date = &first_plan["arrival"].as_str().unwrap()[..10];
    let arrivals = |store: &str| folder.ok(&format!("hos arrivals --date {date} --store sqlite:{store}")).stdout;
    assert!(arrivals("new.db").lines().count() > 1);
    assert_eq!(arrivals("hos.db"), arrivals("new.db"));

    let server = Server::start(&folder, "serve.yaml");
    eventually(|| folder.read("serve.log").contains("indexed what an earlier release wrote").then_some(()));
    assert_eq!(arrivals("hos.db"), arrivals("new.db"));
    let conflicts = folder.ok("hos conflicts --json").json();
    assert_eq!(every_page(&server, "conflicts?limit=1", "").len(), conflicts.as_array().unwrap().len());
}

#[test]
fn another_tenants_property_looks_like_one_that_does_not_exist() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    server.deliver(&folder, &a_day());
    let answer = |path: &str| {
        let request =
            get_request(UPLAND, path, "traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01\r\n");
        let answer = exchange(&server.address, &request).unwrap();
        let head = Vec::from_iter(answer.head.lines().filter(|line| !line.starts_with("date:")).map(String::from));
        (answer.status, head, answer.body)
    };
    for list in LISTS {
        let absent = answer(&format!("/v1/tenants/upland/properties/none/{list}"));
        assert_eq!(absent.0, 404);
        for place in [QUAY, "/v1/tenants/upland/properties/quay", "/v1/tenants/harbour/properties/hill"] {
            assert_eq!(answer(&format!("{place}/{list}")), absent, "{place}/{list}");
        }
    }
    assert_eq!(answer("/v1/tenants/harbour/producers"), answer("/v1/tenants/nowhere/producers"));
    assert_eq!(column(&server.read(UPLAND, "/v1/properties"), "/property"), ["hill"]);
    assert_eq!(column(&server.read(BOTH, "/v1/properties"), "/property"), ["quay", "hill"]);
    assert!(column(&server.read(UPLAND, &format!("{HILL}/situations")), "").is_empty());
}

#[test]
fn only_a_readers_token_in_its_header_reads_and_none_is_logged() {
    let folder = two_hotels();
    let server = Server::start_after(&folder, "export RUST_LOG=trace;", "serve.yaml");
    let secret = folder.read("desk.secret");
    let paths = LISTS.map(|list| format!("{QUAY}/{list}"));
    for path in paths.iter().map(String::as_str).chain(["/v1/properties", "/v1/tenants/harbour/producers", "/metrics"])
    {
        for token in ["", secret.trim(), &HARBOUR[1..]] {
            let answer = server.get(token, path);
            assert!(answer.status == 401 && answer.head.contains("www-authenticate: Bearer"), "{path}: {answer:?}");
        }
    }
    assert_eq!(server.get("", &format!("{QUAY}/units?access_token={HARBOUR}")).status, 401);
    assert!(server.get(HARBOUR, &format!("{QUAY}/units")).head.contains("cache-control: no-store"));
    server.reload(&folder, "reloaded");
    assert!(!folder.read("serve.log").contains(&HARBOUR[1..]));
}

#[test]
fn it_is_off_until_readers_are_configured() {
    let folder = two_hotels();
    folder.write("serve.yaml", WITHOUT_READERS);
    let server = Server::start(&folder, "serve.yaml");
    let paths = ["/v1/properties", "/metrics", "/openapi.json", "/board", "/board/main.js", "/healthz", "/readyz"];
    assert_eq!(paths.map(|path| server.get(HARBOUR, path).status), [404, 404, 404, 404, 404, 200, 200]);
    folder.write("serve.yaml", [WITHOUT_READERS, READERS].concat());
    server.reload(&folder, "reloaded");
    assert_eq!(paths.map(|path| server.get(HARBOUR, path).status), [200; 7]);
}

#[test]
fn a_wrong_reader_or_subscriber_is_named_without_its_token() {
    let folder = two_hotels();
    folder.write("short.token", "hunter2");
    let reader = |token: &str, tenants: &str| format!("  extra: {{ token: {token}, tenants: {tenants} }}");
    new_secret(&folder, "ops");
    let subscriber = |url: &str, secret: &str| {
        format!("subscribers: {{ ops: {{ url: '{url}', secret: {{ file: {secret} }}, tenants: [harbour] }} }}")
    };
    for (lines, words) in [
        (reader("{ file: short.token }", "[harbour]"), "readers.extra.token: must be at least 16"),
        (reader("hunter2", "[harbour]"), "readers.extra.token: write `{ env: NAME }`"),
        (reader("{ file: desk.secret }", "[harbour]"), "readers.extra.token: is also the secret of desk"),
        (reader("{ file: upland.token }", "[harbour]"), "readers.upland.token: is also that of extra"),
        (reader("{ file: short.token }", "[harbor]"), "readers.extra.tenants: no property is bound to harbor"),
        (reader("{ file: short.token }", "[]"), "readers.extra.tenants: must name a tenant"),
        (subscriber("http://127.0.0.1/", "desk.secret"), "subscribers.ops: `secret`: is also that of desk"),
        (subscriber("ftp://127.0.0.1/hunter2", "ops.secret"), "subscribers.ops: the URL must start with https://"),
    ] {
        folder.write("serve.yaml", [WITHOUT_READERS, READERS, &lines].concat());
        let run = folder.run("timeout 60 hos serve serve.yaml --listen 127.0.0.1:0");
        assert!(run.code == 2 && run.stderr.contains(words) && !run.stderr.contains("hunter2"), "{words}: {run:?}");
    }
}

#[test]
fn a_wrong_parameter_is_named() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    for query in
        ["arrivals?date=2026-02-30", "stays?limit=0", "units?limit=1001", "conflicts?after=x", "stays?colour=red"]
    {
        let answer = server.get(HARBOUR, &format!("{QUAY}/{query}"));
        let name = query.split(['?', '=']).nth(1).unwrap();
        assert_eq!((answer.status, &answer.body["errors"][0]["pointer"]), (422, &json!(format!("#/{name}"))));
    }
}

#[test]
fn each_answer_is_as_the_openapi_document_says() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    server.deliver(&folder, &a_day());
    let document = server.read("", "/openapi.json");
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 10);
    for (template, item) in paths.iter().filter(|(path, _)| !path.ends_with("stream") && *path != "/metrics") {
        let path = template.replace("{tenant}", "harbour").replace("{property}", "quay").replace("{stay}", "c");
        let path = path.replace("arrivals", "arrivals?date=2026-03-05");
        for answer in [HARBOUR, UPLAND, ""].map(|token| server.get(token, &path)) {
            let content = item["get"]["responses"][answer.status.to_string()]["content"].as_object().unwrap();
            let schema =
                json!({ "allOf": [content.values().next().unwrap()["schema"]], "components": document["components"] });
            jsonschema::draft202012::new(&schema).unwrap().validate(&answer.body).unwrap();
            assert!(!jsonschema::draft202012::is_valid(&schema, &json!({})), "{template}");
        }
    }
}

#[test]
fn the_manual_reads_a_days_arrivals() {
    let folder = Folder::new();
    new_secret(&folder, "desk");
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let session = Session::of("docs/hos/read-api.md").replace("8470", &port.to_string());
    folder.follow(
        session.replace(
            "hos serve serve.yaml",
            &format!("hos serve serve.yaml --listen 127.0.0.1:{port} > /dev/null 2>&1"),
        ),
    );
}

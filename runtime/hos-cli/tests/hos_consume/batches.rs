//! What `hos serve` takes as a request's body, and the rules on time.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::serve::configured;
use crate::server::{Server, hours_ahead, occupied, refused, request, stored_ids};

const ARRAY: &str = "content-type: application/cloudevents-batch+json; charset=UTF-8\r\n";
pub const LINES: &str = "content-type: application/jsonl\r\n";

#[test]
fn each_event_of_a_batch_gets_its_own_answer() {
    let events = [
        occupied("a"),
        occupied("b").replace("unit_id", "guest_name"),
        occupied("c").replace("example:desk", "example:works"),
        occupied("d").replace("harbour", "rival"),
        "7".into(),
        occupied("a").replace("occupied", "vacant"),
        occupied("e\u{2028}"),
    ];
    for (headers, body) in [(ARRAY, format!("[{}]", events.join(",\n"))), (LINES, events.join("\r\n\r\n"))] {
        let (folder, [desk, _], _) = configured();
        let answer = Server::start(&folder, "serve.yaml").post("desk", &desk, headers, &body);
        let results = answer.body["results"].as_array().unwrap_or_else(|| panic!("{answer:?}"));
        assert_eq!(
            Value::from_iter(results.iter().map(|it| it["status"].clone())),
            json!([200, 422, 403, 403, 422, 200, 200])
        );
        assert_eq!(results[5], json!({ "id": "a", "status": 200, "disposition": "duplicate", "clash": true }));
        assert_eq!(results[1]["problem"]["code"], "HEPH-VAL-422");
        assert_eq!(stored_ids(&folder), ["a", "e\u{2028}"]);
    }
}

#[test]
fn a_batch_may_be_empty_and_has_limits() {
    let (folder, [desk, works], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    assert_eq!(server.post("desk", &desk, ARRAY, "[]").body, json!({ "results": [] }));
    assert_eq!(server.post("desk", &works, ARRAY, "[]").status, 401);
    assert_eq!(server.post("desk", &desk, ARRAY, &format!("[{},", occupied(1))).status, 422);
    for (count, status) in [(10_000, 200), (10_001, 413)] {
        assert_eq!(server.post("desk", &desk, LINES, &"0\n".repeat(count)).status, status);
        assert_eq!(server.post("desk", &desk, ARRAY, &json!(vec![0; count]).to_string()).status, status);
    }
    let too_long =
        request("desk", &desk, "").replace("length: 0\r\n", &format!("length: {}\r\n{LINES}", (8 << 20) + 1));
    assert_eq!(crate::server::exchange(&server.address, &too_long).unwrap().status, 413);
    assert!(stored_ids(&folder).is_empty());

    let longest = format!("{}\n{}\n", " ".repeat(1 << 20), occupied(1)).repeat(7);
    assert_eq!(server.post("desk", &desk, LINES, &longest).body["results"][6]["disposition"], "duplicate");
}

#[tokio::test]
async fn no_batch_is_acknowledged_while_the_store_fails() {
    let (folder, [desk, _], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    crate::polled::break_store(&folder, true).await;
    assert_eq!(server.post("desk", &desk, LINES, &format!("0\n{}", occupied(1))).body["code"], "HEPH-DB-503");
}

#[test]
fn another_format_is_told_what_to_send() {
    let (folder, [desk, _], event) = configured();
    let server = Server::start(&folder, "serve.yaml");
    for (headers, body, cause) in [
        ("content-type: application/json\r\nce-specversion: 1.0\r\n", "{}", "Binary mode"),
        ("content-type: application/cloudevents+avro\r\n", "", "media type"),
        ("content-type: text/xml\r\n", "<event/>", "media type"),
        ("content-type: application/json; charset=utf-16\r\n", "", "charset"),
        ("content-encoding: gzip\r\n", "", "encoding"),
        ("content-type: application/json\r\n", " []", "is an array"),
    ] {
        let answer = server.post("desk", &desk, headers, body);
        let detail = answer.body["detail"].as_str().unwrap();
        assert!(answer.status == 415 && detail.contains(cause) && detail.contains("application/jsonl"), "{answer:?}");
    }
    let structured = "content-type: Application/CloudEvents+JSON\r\nce-specversion: 1.0\r\n";
    assert_eq!(server.post("desk", &desk, structured, &event).status, 200);
}

#[test]
fn an_event_from_the_future_is_refused_and_set_aside_with_its_id_unused() {
    let (folder, [desk, _], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let timed = |time: &str| occupied("a").replace(r#""time":"2026-03-05T09:00:00Z""#, &format!(r#""time":"{time}""#));
    let mistyped = timed("2026-03-06T09:00:00.001Z");
    for event in [&mistyped, &mistyped, &hours_ahead(&occupied("b"), 25)] {
        let answer = server.post("desk", &desk, "", event);
        assert_eq!((answer.status, &answer.body["errors"][0]["pointer"]), (422, &json!("#/time")));
    }
    let reasons = refused(&folder, "reason");
    assert!(reasons.len() == 2 && reasons[0].contains("hosrecordedat") && reasons[1].contains("clock"), "{reasons:?}");
    for event in [timed("2026-03-06T09:00:00Z"), hours_ahead(&occupied("b"), 23)] {
        assert_eq!(server.post("desk", &desk, "", &event).body["disposition"], "applied");
    }

    folder.write("serve.yaml", folder.read("serve.yaml") + "future_margin_hours: 1\n");
    server.reload(&folder, "the configuration was reloaded");
    assert_eq!(server.post("desk", &desk, "", &hours_ahead(&occupied("c"), 2)).status, 422);

    // A file is not live, so only the first rule holds for it. The standard has neither.
    folder.write("e.jsonl", [mistyped.replace(r#""a""#, r#""d""#), hours_ahead(&occupied("e"), 999)].join("\n"));
    let run = folder.run("hos ingest e.jsonl -m producers/desk.json");
    assert!(run.code == 1 && run.stderr.contains("e.jsonl:1: /time: is more than 24 hours after"), "{run:?}");
    assert_eq!(stored_ids(&folder), ["a", "b", "e"]);
    assert!(folder.ok("hos validate e.jsonl").stdout.contains("e.jsonl:1: warning: /time"));
    assert_eq!(folder.ok("hos replay e.jsonl -m producers/desk.json").stdout.matches("applied").count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn stalled_uploads_take_bounded_memory_and_keep_no_producer_out() {
    let (folder, [desk, _], _) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let head = "POST /events/desk HTTP/1.1\r\nhost: hos\r\ncontent-length: 1048576\r\n\r\n";
    let almost_all = [head.as_bytes(), &vec![b' '; 1_048_000]].concat();
    let stall = |_| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        // The server may have hung up on it already.
        let _ = stream.write_all(&almost_all);
        stream
    };
    let _stalled = Vec::from_iter((0..400).map(stall));
    let batch = format!("{}\n", occupied(1)).repeat(5000);
    // The server may still be reading the stalled ones, and then this is the oldest before it is whole.
    let attempt = || {
        crate::server::exchange(
            &server.address,
            &request("desk", &desk, &batch).replacen("\r\n", &format!("\r\n{LINES}"), 1),
        )
    };
    crate::support::eventually(|| attempt().ok().filter(|answer| answer.status == 200));

    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")).unwrap();
    assert!(peak.parse::<u32>().unwrap() < 300 << 10, "{peak} kB");
}

#[test]
#[ignore = "needs the CloudEvents SDKs, from .ci/setup/cloudevents"]
fn the_official_sdks_deliver_as_the_manual_shows() {
    let (folder, ..) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let tools = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/cloudevents");
    folder.ok(&format!("ln -s '{tools}/node_modules' ."));
    let python = format!("'{tools}/python/bin/python'");
    for (language, file, runner, [structured, binary]) in [
        ("python", "send.py", python.as_str(), ["to_structured_event", "to_binary_event"]),
        ("typescript", "send.mjs", "node", ["HTTP.structured", "HTTP.binary"]),
    ] {
        let program = manual::block("docs/hos/serve.md", language).replace("127.0.0.1:8470", &server.address);
        let script = format!("NO_PROXY=127.0.0.1 DESK_SECRET=$(cat desk.secret) {runner} {file}");
        folder.write(file, &program);
        assert!(folder.ok(&script).stdout.contains("applied"));
        folder.write(file, program.replace(structured, binary));
        let run = folder.run(&script);
        assert!(run.code != 0 && run.stderr.contains("415"), "{run:?}");
    }
    assert_eq!(stored_ids(&folder).len(), 2);
}

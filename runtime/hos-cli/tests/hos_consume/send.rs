//! `hos send` and `hos journal`, against a real `hos serve`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use manual::Session;
use serde_json::json;

use crate::server::{Server, new_secret};
use crate::support::Folder;

const SEND: &str = "hos send -m producers/desk.json --secret-file desk.secret --name hotel --json";

/// A consumer of the front desk's events, which are put in `desk.jsonl`.
fn consumer(folder: &Folder, settings: &str) -> Server {
    folder.ok(r#"grep '"source":"urn:example:desk"' occupied-room/events.jsonl > desk.jsonl"#);
    new_secret(folder, "desk");
    let desk = "{ source: 'urn:example:desk', secret: { file: desk.secret }, manifest: producers/desk.json }";
    folder.write("serve.yaml", format!("properties: {{ quay: harbour }}\nproducers: {{ desk: {desk} }}\n{settings}"));
    Server::start(folder, "serve.yaml")
}

fn to(server: &Server) -> String {
    format!("--to http://{}/events/desk", server.address)
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines
}

#[test]
fn the_manual_delivers_the_desks_events() {
    let folder = Folder::new();
    let server = consumer(&folder, "");
    folder.follow(Session::of("docs/hos/journal.md").replace("$CONSUMER", &format!("http://{}", server.address)));
    assert_eq!(sorted_lines(&folder.ok("hos export").stdout), sorted_lines(&folder.read("desk.jsonl")));
}

#[test]
fn bad_lines_are_reported_and_hold_up_no_other() {
    let folder = Folder::new();
    let server = consumer(&folder, "");
    let first = folder.read("desk.jsonl").lines().next().unwrap().replacen("desk-", "a.dotted.id.", 1);
    let lines = [
        first.clone(),
        first.clone(),
        first.replace("harbour", "other"),
        first.replace("urn:example:desk", "urn:example:rival"),
        first.replace("quay", "elsewhere"),
        "{".into(),
    ];
    folder.write("mixed.jsonl", format!("\u{feff}{}", lines.join("\r\n")));
    let run = folder.run(&format!("{SEND} {} - < mixed.jsonl", to(&server)));
    let totals = json!({ "appended": 1, "repeated": 1, "invalid": 4, "acknowledged": 1, "set_aside": 0, "waiting": 0 });
    assert_eq!((run.code, run.json()), (1, totals), "{run:?}");
    for report in [":3: the journal holds another event", ":4: its source is not", ":5: the manifest does not", ":6: "]
    {
        assert!(run.stderr.contains(report), "{run:?}");
    }
    assert_eq!(folder.ok("hos export").stdout.trim(), first);
}

#[test]
fn one_producer_cannot_send_the_journal_of_another() {
    let folder = Folder::new();
    folder.ok(r#"grep '"source":"urn:example:desk"' occupied-room/events.jsonl | hos send - -m producers/desk.json"#);
    let run = folder.run("hos send - -m producers/inbox.json < /dev/null");
    assert!(run.code == 2 && run.stderr.contains("this journal has the events of urn:example:desk"), "{run:?}");
}

#[test]
fn a_refused_event_can_be_seen_and_sent_again() {
    let folder = Folder::new();
    let strict = consumer(&folder, "");
    folder.ok("head -n 1 desk.jsonl | sed s/2026-/2099-/g > ahead.jsonl");
    let run = folder.run(&format!("{SEND} {} ahead.jsonl desk.jsonl", to(&strict)));
    assert_eq!((run.code, &run.json()["set_aside"], &run.json()["invalid"]), (1, &json!(1), &json!(1)), "{run:?}");
    let status = folder.run("hos journal status");
    assert!(status.code == 1 && status.stdout.contains("is set aside after attempt 1: 422"), "{status:?}");

    drop(strict);
    let lenient = consumer(&folder, "future_margin_hours: 1000000");
    folder.ok("hos journal resend hotel");
    assert_eq!(folder.ok(&format!("{SEND} {}", to(&lenient))).json()["acknowledged"], 1);
    assert_eq!(folder.ok("hos journal status").stdout, "✓ hotel: waiting 0 · set aside 0\n");
}

#[test]
fn what_a_killed_sender_had_journalled_is_delivered_by_the_next() {
    let folder = Folder::new();
    let server = consumer(&folder, "");
    let events = folder.read("desk.jsonl");
    let wrong_path = format!("exec {SEND} {}-typo -", to(&server));
    let mut child = folder.shell(&wrong_path).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(events.as_bytes()).unwrap();
    let mut complaint = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut complaint).unwrap();
    assert!(complaint.contains("will be sent again after attempt 1: 404"), "{complaint}");
    let start = Instant::now();
    while folder.ok("hos journal status --json").json()[0]["waiting"] != events.lines().count() {
        assert!(start.elapsed() < Duration::from_secs(30));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    folder.ok(&format!("{SEND} {}", to(&server)));
    assert_eq!(sorted_lines(&folder.ok("hos export").stdout), sorted_lines(&events));
}

#[test]
fn the_replay_is_served_to_those_with_a_token() {
    let folder = Folder::new();
    folder.ok(r#"grep '"source":"urn:example:desk"' occupied-room/events.jsonl > desk.jsonl"#);
    folder.write("tokens", "\u{feff}# readers\r\nall-tenants-0123456789\r\n\r\nhill-only-0123456789 hill\r\n");
    folder.ok("hos send desk.jsonl -m producers/desk.json");
    let listen = "exec hos send -m producers/desk.json --listen 127.0.0.1:0 --tokens tokens";
    let mut child = folder.shell(listen).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let url = line.trim().strip_prefix("hos: serving the replay at ").unwrap_or_else(|| panic!("{line}")).to_owned();
    let _stopped_on_drop = Server { child, address: String::new() };

    let get = |token| folder.run(&format!("curl -fsS -H 'Authorization: Bearer {token}' {url}"));
    assert_eq!(get("all-tenants-0123456789").stdout, folder.read("desk.jsonl"));
    assert_eq!((get("hill-only-0123456789").code, get("hill-only-0123456789").stdout), (0, String::new()));
    assert!(get("#").stderr.contains("401"));

    folder.write("tokens", "short\n");
    assert!(folder.run(listen).stderr.contains("tokens:1: a token must be at least 16"));
}

//! The rows of docs/reference/limits.md for `hos`, each on both sides of its boundary.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::serve::configured;
use crate::server::{Server, exchange, read_answer, request};
use crate::support::{ALL, Folder};

#[track_caller]
fn assert_fails(folder: &Folder, script: &str, code: i32, message: &str) {
    let run = folder.run(script);
    assert!(run.code == code && (run.stdout.contains(message) || run.stderr.contains(message)), "{script}: {run:?}");
}

/// `text`, and then spaces up to `length` bytes.
fn padded(text: &str, length: usize) -> String {
    text.to_owned() + &" ".repeat(length - text.len())
}

#[test]
fn every_command_takes_an_event_128_deep_and_knows_it_again() {
    let folder = Folder::new();
    let write = |depth: usize| {
        let lists = "[".repeat(depth - 4) + &"]".repeat(depth - 4);
        let data = format!(r#""data":{{"extensions":{{"com.acme":{{"a":{lists}}}}},"#);
        let event = folder.events("occupied-room")[0].replace(r#""data":{"#, &data);
        folder.write("event.json", &event);
        folder.write("twice.jsonl", format!("{event}\n {event}\n"));
    };
    let scripts = ["hos validate event.json", "hos validate twice.jsonl", &format!("hos ingest {ALL} twice.jsonl")];
    write(128);
    scripts.iter().for_each(|script| drop(folder.ok(script)));
    write(129);
    scripts.iter().for_each(|script| assert_fails(&folder, script, 1, "128"));
}

#[test]
fn a_long_configuration_is_read_whole_or_refused() {
    let (folder, [desk, _], event) = configured();
    let config = folder.read("serve.yaml");
    let (first_producer, last) = config.rsplit_once("  works:").unwrap();
    folder.write("serve.yaml", format!("{}\n  works:{last}", padded(first_producer, 1 << 20)));
    let server = Server::start(&folder, "serve.yaml");
    assert_eq!(exchange(&server.address, &request("works", &desk, &event)).unwrap().status, 401);

    folder.write("large.yaml", padded(&config, (16 << 20) + 1));
    assert_fails(&folder, "hos serve large.yaml", 2, "cannot read large.yaml: it is larger than 16 MiB");
    folder.write("secret.yaml", config.replace("desk.secret", "large.yaml"));
    assert_fails(&folder, "hos serve secret.yaml", 2, "desk.secret: cannot read large.yaml: it is larger than 16 MiB");
}

#[test]
fn an_alias_in_the_configuration_counts_as_all_that_it_stands_for() {
    let folder = Folder::new();
    let write = |value: &str, aliases: usize| {
        let secret = format!("[&a {value}{}]", ", *a".repeat(aliases));
        folder.write(
            "serve.yaml",
            format!("properties: {{a: b}}\nproducers: {{c: {{source: 'urn:c', secret: {secret}}}}}"),
        );
    };
    for (value, aliases) in [("x".repeat(1 << 20), 32), (format!("[{}]", "[],".repeat(2000)), 1100)] {
        write(&value, 1);
        assert_fails(&folder, "hos serve serve.yaml", 2, "producers.c.secret: write `{ env: NAME }`");
        write(&value, aliases);
        assert_fails(&folder, "hos serve serve.yaml", 2, "with any aliases written out, the file holds more than");
    }
}

#[test]
fn runaway_brackets_in_the_configuration_are_refused_unparsed() {
    let folder = Folder::new();
    folder.write("serve.yaml", format!("properties:\n  {}", "[".repeat(1 << 20)));
    assert_fails(&folder, "hos serve serve.yaml", 2, "brackets nest more than 256 deep at line 2");
}

#[test]
fn a_key_set_never_grows_past_what_a_consumer_reads() {
    let folder = Folder::new();
    let keys = format!(r#"{{"keys": [], "note": "{}"}}"#, "x".repeat((1 << 20) - 100));
    folder.write("jwks.json", &keys);
    assert_fails(&folder, "hos manifest keygen --key key --jwks jwks.json", 2, "limit of 1048576 bytes");
    assert!(folder.read("jwks.json") == keys && !folder.path("key").exists());
}

#[test]
fn keygen_makes_the_folders_that_it_needs_and_a_signature_may_be_1_mib() {
    let folder = Folder::new();
    folder.ok("hos manifest keygen --key private/key --jwks www/.well-known/hos/jwks.json");
    folder.ok("hos manifest sign producers/desk.json --key private/key");
    let verify = "hos manifest verify producers/desk.json --jwks www/.well-known/hos/jwks.json";
    folder.write("producers/desk.jws", padded(&folder.read("producers/desk.jws"), 1 << 20));
    folder.ok(verify);
    folder.write("producers/desk.jws", folder.read("producers/desk.jws") + "x");
    assert_fails(&folder, verify, 2, "desk.jws: it is larger than 1 MiB");
}

#[test]
fn a_conformance_run_bounds_what_it_reads_and_reads_it_one_way() {
    let folder = Folder::new();
    folder.write("line", "x".repeat((1 << 20) + 1));
    assert_fails(&folder, "hos reference-impl < line", 2, "line 1: is larger than the limit of 1048576 bytes");

    let run = "hos conformance run occupied-room --impl 'cat answers'";
    folder.write("answers", r#"{"delivery": 1, "disposition": "duplicate", "disposition": "applied"}"#);
    assert_fails(&folder, run, 1, "in line 1 of its output, /disposition");
    folder.write("answers", r#"{"$serde_json::private::RawValue": "{\"delivery\": 1}"}"#);
    assert_fails(&folder, run, 1, "has no numeric `delivery`");

    std::fs::File::create(folder.path("occupied-room/expected.json")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_fails(&folder, "hos conformance list --scenario-dir .", 2, "expected.json: it is larger than 64 MiB");
}

#[test]
fn the_server_takes_a_body_of_1_mib_and_a_head_of_64_kib() {
    let (folder, [desk, _], event) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let with_header = |length: usize, body: &str| {
        request("desk", &desk, body).replacen("\r\n", &format!("\r\nnote: {}\r\n", "x".repeat(length)), 1)
    };
    assert_eq!(exchange(&server.address, &with_header(63 << 10, &padded(&event, 1 << 20))).unwrap().status, 200);

    let mut stream = TcpStream::connect(&server.address).unwrap();
    let mut status = [0; 12];
    stream.write_all(&with_header(64 << 10, "").as_bytes()[..64 << 10]).unwrap();
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 431");
}

#[test]
fn a_connection_past_the_limit_waits_for_one_to_close() {
    const LIMIT: usize = 3000;
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.current.max(Some(4000)), ..files }).unwrap();
    let (folder, [desk, _], event) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let connect = || TcpStream::connect(&server.address).unwrap();
    let mut idle = Vec::new();
    while idle.len() < LIMIT - 1 {
        idle.extend((idle.len()..LIMIT - 1).take(111).map(|_| connect()));
        // An answer shows that the server has accepted them all, which keeps its backlog from overflowing.
        assert_eq!(exchange(&server.address, &request("desk", &desk, &event)).unwrap().status, 200);
    }
    idle.push(connect());

    let mut waiting = connect();
    waiting.write_all(request("desk", &desk, &event).as_bytes()).unwrap();
    waiting.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    assert!(waiting.peek(&mut [0]).is_err());
    waiting.set_read_timeout(None).unwrap();
    idle.pop();
    assert_eq!(read_answer(waiting).unwrap().status, 200);
}

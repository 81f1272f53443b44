//! Commands that run out of room. A limit on the size of files stands in for the disk.

use crate::serve::configured;
use crate::server::{Server, exchange, request};
use crate::support::{ALL, Folder};

/// After this, no file can grow past `blocks` of 512 bytes.
fn with_room_for(blocks: u32) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks};")
}

/// The same event under many ids.
fn events(event: &str) -> impl Iterator<Item = String> {
    (0..2000).map(move |number| event.replace("desk-101", &format!("e{number}")))
}

#[test]
fn ingest_says_how_far_it_came_and_the_next_run_finishes() {
    let folder = Folder::new();
    folder.write("all.jsonl", Vec::from_iter(events(&folder.events("occupied-room")[0])).join("\n"));
    let failed = folder.run(&format!("{} hos ingest {ALL} all.jsonl", with_room_for(1000)));
    let stored = folder.ok("hos export").stdout.lines().count();
    assert!(failed.code == 2 && failed.stderr.contains(&format!("before all.jsonl:{} are", stored + 1)), "{failed:?}");

    folder.ok(&format!("hos ingest {ALL} all.jsonl; hos ingest {ALL} all.jsonl --store sqlite:other.db"));
    assert_eq!(folder.contents("sqlite:hos.db"), folder.contents("sqlite:other.db"));
    let unopened = folder.run(&format!("rm -f hos.db-shm; {} hos export", with_room_for(0)));
    assert!(unopened.code == 2 && unopened.stderr.contains("have room"), "{unopened:?}");
}

#[test]
fn the_server_acknowledges_only_what_it_stored() {
    let (folder, [desk, _], event) = configured();
    let server = Server::start_after(&folder, &with_room_for(1000), "serve.yaml");
    let send = |server: &Server, event: &str| exchange(&server.address, &request("desk", &desk, event)).unwrap();
    let (acknowledged, (refused, answer)) = events(&event)
        .map(|event| (event.clone(), send(&server, &event)))
        .enumerate()
        .find(|(_, (_, answer))| answer.status != 200)
        .unwrap();
    assert!(answer.body["code"] == "HEPH-DB-503" && answer.head.contains("retry-after"), "{answer:?}");
    // The server must not take for stored what it only tried to store.
    assert_eq!(send(&server, &refused).status, 503);
    drop(server);

    assert!(folder.ok("hos export").stdout.lines().eq(events(&event).take(acknowledged)));
    assert_ne!(send(&Server::start(&folder, "serve.yaml"), &refused).body["disposition"], "duplicate");
}

#[test]
fn keys_signatures_and_reports_stay_as_they_were() {
    let folder = Folder::new();
    folder.ok("mkdir out; hos manifest keygen --key out/key --jwks out/jwks.json --kid a; echo old > out/junit.xml");
    folder.ok("hos manifest sign producers/desk.json --key out/key --out out/desk.jws");
    let contents = || folder.ok("ls -A out; cat out/*").stdout;
    let before = contents();
    for command in [
        "manifest keygen --key out/second --jwks out/jwks.json",
        "manifest retire --jwks out/jwks.json --kid a --compromised",
        "manifest sign producers/desk.json --key out/key --out out/desk.jws",
        "conformance run occupied-room --impl true --junit out/junit.xml",
    ] {
        let run = folder.run(&format!("{} hos {command}", with_room_for(0)));
        assert!(run.code == 2 && run.stderr.starts_with("hos: cannot write out/"), "{run:?}");
        assert!(!run.stderr.contains(".tmp"), "{run:?}");
        assert_eq!(contents(), before, "{command}");
    }
}

#[test]
fn a_failure_to_print_names_standard_output() {
    let run = Folder::new().run(&format!("{} hos conformance list > list", with_room_for(0)));
    assert!(run.code == 2 && run.stderr.starts_with("hos: cannot write to standard output: "), "{run:?}");
}

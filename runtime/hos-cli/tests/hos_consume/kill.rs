//! SIGKILL at random moments loses nothing, and leaves nothing half done.

use std::io::Write;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use serde_json::Value;

use crate::hotels;
use crate::server::{Server, exchange, new_secret, request};
use crate::support::{Folder, postgres};

const MANIFESTS: &str = "-m 0.json -m 1.json -m 2.json -m 3.json";

/// A folder with the manifests and two days' events of some hotels, and what an undisturbed run makes of them.
fn undisturbed(hotels: usize) -> (Folder, Vec<String>, String) {
    let folder = Folder::new();
    hotels::manifests().iter().enumerate().for_each(|(index, json)| folder.write(&format!("{index}.json"), json));
    let stream = String::from_utf8(hotels::days(hotels, 2).concat()).unwrap();
    folder.write("events.jsonl", &stream);
    let totals = folder.ok(&format!("hos ingest events.jsonl {MANIFESTS} --store sqlite:calm.db --json")).json();
    assert!(totals["situations"].as_u64() > Some(0) && totals["duplicate"].as_u64() > Some(0), "{totals}");
    let contents = folder.contents("sqlite:calm.db");
    (folder, stream.lines().map(String::from).collect(), contents)
}

fn ingest_survives(store: &str) {
    let (folder, events, expected) = undisturbed(10);
    let mut rng = Rng::with_seed(1);
    for round in 1..=10 {
        let mut command = folder.shell(&format!("exec hos ingest - {MANIFESTS} --store '{store}'"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // The input stays open, so the process is never done when the signal comes.
        writeln!(child.stdin.as_ref().unwrap(), "{}", events[..events.len() * round / 11].join("\n")).unwrap();
        thread::sleep(Duration::from_millis(rng.u64(0..150)));
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
    }
    let totals = folder.ok(&format!("hos ingest events.jsonl {MANIFESTS} --store '{store}' --json")).json();
    assert!(totals["applied"].as_u64() > Some(0));
    assert!(folder.contents(store) == expected);
}

fn serve_survives(store: &str) {
    let (folder, events, expected) = undisturbed(1);
    let source = |json: &str, member| json.parse::<Value>().unwrap()[member].as_str().unwrap().to_owned();
    let sources = Vec::from_iter(hotels::manifests().iter().map(|manifest| source(manifest, "producer")));
    let signers = Vec::from_iter((0..sources.len()).map(|index| new_secret(&folder, &index.to_string())));
    let entry =
        |(n, source)| format!("  p{n}: {{ source: '{source}', secret: {{ file: {n}.secret }}, manifest: {n}.json }}\n");
    let producers: String = sources.iter().enumerate().map(entry).collect();
    folder.write("serve.yaml", format!("properties: {{ hotel_000: brand_0 }}\nproducers:\n{producers}"));

    // An event is never sent again once it is acknowledged, so a lost one would be missing at the end.
    let mut rng = Rng::with_seed(2);
    let mut acknowledged = 0;
    let mut kills = 0;
    while acknowledged < events.len() {
        let mut server = Server::start(&folder, &format!("serve.yaml --store '{store}'"));
        let fatal = acknowledged + rng.usize(1..60);
        let delay = Duration::from_micros(rng.u64(0..4000));
        let (tell, told) = std::sync::mpsc::channel::<()>();
        thread::scope(|scope| {
            let child = &mut server.child;
            scope.spawn(move || {
                let _ = told.recv();
                thread::sleep(delay);
                child.kill().unwrap();
            });
            while let Some(event) = events.get(acknowledged) {
                if acknowledged == fatal {
                    tell.send(()).unwrap();
                }
                let index = sources.iter().position(|known| *known == source(event, "source")).unwrap();
                let Ok(answer) = exchange(&server.address, &request(&format!("p{index}"), &signers[index], event))
                else {
                    break;
                };
                assert_eq!(answer.status, 200, "{answer:?}");
                acknowledged += 1;
            }
            drop(tell);
        });
        kills += 1;
    }
    assert!(kills > 1);
    assert!(folder.contents(store) == expected);
}

#[test]
fn ingest_on_sqlite_ends_as_if_undisturbed() {
    ingest_survives("sqlite:killed.db");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn ingest_on_postgres_ends_as_if_undisturbed() {
    ingest_survives(&postgres("killed_ingest"));
}

#[test]
fn serve_on_sqlite_loses_no_acknowledged_event() {
    serve_survives("sqlite:killed.db");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn serve_on_postgres_loses_no_acknowledged_event() {
    serve_survives(&postgres("killed_serve"));
}

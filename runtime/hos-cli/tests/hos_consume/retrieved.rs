//! `hos serve` with manifests that it retrieves over TLS and keeps fresh.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use hephkit::webhook::Signer;
use hephkit_hos::signing::{Algorithm, KEYS_PATH, KeySet, MANIFEST_PATH, PrivateKey, SIGNATURE_PATH};
use manual::Session;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::server::{Answer, Server, exchange, new_secret, request};
use crate::support::{Folder, eventually};
use crate::tls;

const HOUR: Duration = Duration::from_hours(1);

/// The configuration in the manual, with both of its retrieved manifests on servers of our own.
struct World {
    folder: Folder,
    floors: Site,
    works: Site,
    _runtime: Runtime,
}

/// A producer's server.
struct Site {
    name: &'static str,
    signer: Signer,
    manifest: Value,
    files: Arc<Mutex<HashMap<String, String>>>,
    server: tls::Server,
}

impl Site {
    fn new(folder: &Folder, runtime: &Runtime, name: &'static str, authorization: Option<&'static str>) -> Self {
        let files = Arc::<Mutex<HashMap<String, String>>>::default();
        let respond = {
            let files = Arc::clone(&files);
            async move |request: Request| match request.headers().get("authorization").map(|it| it.to_str().unwrap()) {
                given if given != authorization => Err(StatusCode::UNAUTHORIZED),
                _ => files.lock().unwrap().get(request.uri().path()).cloned().ok_or(StatusCode::BAD_GATEWAY),
            }
        };
        let server = runtime.block_on(tls::Server::start(Router::new().fallback(respond)));
        let manifest = folder.read(&format!("producers/{name}.json")).parse().unwrap();
        Self { name, signer: new_secret(folder, name), manifest, files, server }
    }

    /// Publishes its manifest and `more` declarations, under a new key.
    fn publish(&self, more: &[Value], lifetime: Duration) {
        self.publish_from(self.manifest.clone(), more, lifetime);
    }

    fn publish_from(&self, mut manifest: Value, more: &[Value], lifetime: Duration) {
        manifest["events"].as_array_mut().unwrap().extend_from_slice(more);
        let key = PrivateKey::generate(Algorithm::Ed25519).unwrap();
        let mut keys = KeySet::default();
        keys.add(&key).unwrap();
        let jws = key.sign(manifest.to_string().as_bytes(), SystemTime::now(), lifetime).unwrap().jws;
        let files = [(MANIFEST_PATH, manifest.to_string()), (SIGNATURE_PATH, jws), (KEYS_PATH, keys.to_json())];
        *self.files.lock().unwrap() = files.map(|(path, text)| (path.into(), text)).into();
    }

    fn send(&self, server: &Server, event: &str) -> Answer {
        exchange(&server.address, &request(self.name, &self.signer, event)).unwrap()
    }

    /// Sends `event` until the answer has this status.
    fn send_until(&self, server: &Server, event: &str, status: u16) -> Answer {
        eventually(|| Some(self.send(server, event)).filter(|answer| answer.status == status))
    }
}

impl World {
    fn new() -> Self {
        let folder = Folder::new();
        let runtime = Runtime::new().unwrap();
        let floors = Site::new(&folder, &runtime, "floors", None);
        let works = Site::new(&folder, &runtime, "works", Some("Bearer open-sesame"));
        new_secret(&folder, "desk");
        folder.write("works.token", "Bearer open-sesame\n");
        folder.write("company-ca.pem", format!("{}{}", floors.server.ca_pem, works.server.ca_pem));
        let config = manual::block("docs/hos/serve.md", "yaml")
            .replace("https://floors.example.com", &format!("{}\n      ca: company-ca.pem", floors.server.origin))
            .replace("https://works.example.com/hos", &format!("{}/.well-known/hos", works.server.origin))
            .replace("every_seconds: 60", "")
            .replace("ca: company-ca.pem", "ca: company-ca.pem\n      every_seconds: 1")
            .replace("env: DESK_SECRET", "file: desk.secret");
        folder.write("serve.yaml", config);
        Self { folder, floors, works, _runtime: runtime }
    }

    fn event(&self, source: &str, kind: &str) -> String {
        let is_it = |event: &String| event.contains(&format!(r#""source":"urn:example:{source}","type":"{kind}""#));
        ["occupied-room", "second-opinions"].into_iter().flat_map(|name| self.folder.events(name)).find(is_it).unwrap()
    }
}

#[test]
fn a_producer_gets_503_while_its_manifest_is_absent_and_nothing_is_marked_seen() {
    let world @ World { floors, folder, .. } = &World::new();
    let server = Server::start(folder, "serve.yaml");
    let first = world.event("floors", "unit.status_changed");
    let second = world.event("floors", "housekeeping.task.created");

    let never_retrieved = floors.send(&server, &first);
    assert!(never_retrieved.body["code"] == "HEPH-HTTP-503" && never_retrieved.head.contains("retry-after"));
    floors.publish(&[], HOUR);
    assert_eq!(floors.send_until(&server, &first, 200).body["disposition"], "applied");

    floors.files.lock().unwrap().insert(KEYS_PATH.into(), KeySet::default().to_json());
    floors.send_until(&server, &first, 503);
    assert_eq!(floors.send(&server, &second).status, 503);
    assert_eq!(folder.ok("hos export").stdout.trim(), first);

    floors.publish(&[], Duration::from_secs(6));
    assert_eq!(floors.send_until(&server, &second, 200).body["disposition"], "applied");
    // With its server away, the manifest lasts until it expires.
    floors.files.lock().unwrap().clear();
    floors.send_until(&server, &second, 503);
}

#[test]
fn a_refresh_applies_what_it_newly_declares() {
    let world @ World { works, folder, .. } = &World::new();
    works.publish(&[], HOUR);
    let server = Server::start(folder, "serve.yaml");
    let event = world.event("floors", "housekeeping.task.created").replace("example:floors", "example:works");
    assert_eq!(works.send(&server, &event).body["disposition"], "undeclared_capability");
    works.publish(&[json!({ "type": "housekeeping.task.created", "authoritative": true })], HOUR);
    eventually(|| folder.ok("hos state").stdout.contains("cleaning t1 open").then_some(()));
    assert!(!folder.read("serve.log").contains("open-sesame"));
}

#[test]
fn only_the_manifest_that_brings_a_second_authority_is_refused() {
    let world @ World { floors, works, folder, .. } = &World::new();
    let claim = [json!({ "type": "guest.message.received", "authoritative": true })];
    works.publish(&claim, HOUR);
    floors.publish(&claim, HOUR);
    let refused = folder.run("hos serve serve.yaml --listen 127.0.0.1:0");
    assert!(refused.code == 2 && refused.stderr.contains("are both authoritative"), "{refused:?}");

    floors.publish(&[], HOUR);
    let server = Server::start(folder, "serve.yaml");
    let status = world.event("floors", "unit.status_changed");
    let window = world.event("works", "unit.maintenance_scheduled");
    floors.publish(&claim, HOUR);
    eventually(|| folder.read("serve.log").contains("the manifest is refused").then_some(()));
    assert_eq!([floors.send(&server, &status).status, works.send(&server, &window).status], [503, 200]);

    works.publish(&[], HOUR);
    floors.send_until(&server, &status, 200);
}

#[test]
fn an_authority_keeps_its_place_while_its_manifest_is_absent() {
    let world @ World { floors, works, folder, .. } = &World::new();
    let claim = [json!({ "type": "guest.message.received", "authoritative": true })];
    let status = world.event("floors", "unit.status_changed");
    let window = world.event("works", "unit.maintenance_scheduled");
    works.publish(&claim, HOUR);
    floors.publish(&[], HOUR);
    let server = Server::start(folder, "serve.yaml");
    floors.publish(&claim, HOUR);
    floors.send_until(&server, &status, 503);

    works.files.lock().unwrap().insert(KEYS_PATH.into(), KeySet::default().to_json());
    works.send_until(&server, &window, 503);
    assert_eq!(floors.send(&server, &status).status, 503);

    drop(server);
    let server = Server::start(folder, "serve.yaml");
    assert_eq!(floors.send(&server, &status).status, 503);
    works.publish(&claim, HOUR);
    works.send_until(&server, &window, 200);

    drop(server);
    let config = folder.read("serve.yaml");
    folder.write("serve.yaml", config.split_once("  works:").unwrap().0);
    assert_eq!(floors.send(&Server::start(folder, "serve.yaml"), &status).status, 200);
}

#[test]
fn a_manifest_counts_only_at_the_properties_of_its_producers_tenants() {
    let world @ World { floors, works, folder, .. } = &World::new();
    let listing = |site: &Site, properties| {
        let mut manifest = site.manifest.clone();
        manifest["property_ids"] = properties;
        manifest
    };
    let claim = [json!({ "type": "housekeeping.task.created", "authoritative": true })];
    floors.publish_from(listing(floors, json!(["quay", "hill", "elsewhere"])), &[], HOUR);
    works.publish_from(listing(works, json!(["hill", "elsewhere"])), &claim, HOUR);
    let server = Server::start(folder, "serve.yaml");
    let task = world.event("floors", "housekeeping.task.created");
    let uphill = task.replace("harbour", "upland").replace("quay", "hill");
    assert_eq!(floors.send(&server, &uphill).status, 403);
    assert_eq!(floors.send(&server, &task).body["disposition"], "applied");
    assert_eq!(works.send(&server, &uphill.replace("example:floors", "example:works")).body["disposition"], "applied");

    // What a producer says of itself cannot choose its tenants.
    folder.write("serve.yaml", folder.read("serve.yaml").replace("tenants: [harbour]", ""));
    let refused = folder.run("hos serve serve.yaml --listen 127.0.0.1:0");
    assert!(refused.code == 2 && refused.stderr.contains("producers.floors: needs `tenants`"), "{refused:?}");
}

#[test]
fn servers_that_saw_two_claims_in_opposite_orders_end_with_one_authority() {
    // Each server has sites of its own, which stand for the moments at which it refreshes.
    let worlds @ [first, second] = &[World::new(), World::new()];
    let servers = worlds.each_ref().map(|world| {
        world.floors.publish(&[], HOUR);
        world.works.publish(&[], HOUR);
        Server::start(&world.folder, &format!("serve.yaml --store 'sqlite:{}'", first.folder.path("hos.db").display()))
    });
    let claim = [json!({ "type": "guest.message.received", "authoritative": true })];
    for (world, site, logged) in [
        (first, &first.works, "the manifests changed"),
        (second, &second.floors, "the manifests changed"),
        (first, &first.floors, "the manifest is refused"),
        (second, &second.works, "the manifest is refused"),
    ] {
        site.publish(&claim, HOUR);
        eventually(|| world.folder.read("serve.log").contains(logged).then_some(()));
    }

    let status = first.event("floors", "unit.status_changed");
    let window = first.event("works", "unit.maintenance_scheduled");
    for (world, server) in worlds.iter().zip(&servers) {
        assert_eq!([world.floors.send(server, &status).status, world.works.send(server, &window).status], [200, 503]);
    }
}

#[test]
fn two_producers_can_swap_their_authorities() {
    let world @ World { floors, works, folder, .. } = &World::new();
    let [messages, tasks] = ["guest.message.received", "housekeeping.task.created"];
    let claim = |kind| json!({ "type": kind, "authoritative": true });
    let status = world.event("floors", "unit.status_changed");
    let window = world.event("works", "unit.maintenance_scheduled");
    works.publish(&[claim(messages)], HOUR);
    floors.publish(&[], HOUR);
    let server = Server::start(folder, "serve.yaml");
    works.publish(&[claim(tasks)], HOUR);
    works.send_until(&server, &window, 503);

    let mut swapped = floors.manifest.clone();
    swapped["events"].as_array_mut().unwrap().retain(|declaration| declaration["type"] != tasks);
    floors.publish_from(swapped, &[claim(messages)], HOUR);
    works.send_until(&server, &window, 200);
    floors.send_until(&server, &status, 200);
}

#[test]
fn a_manifest_of_a_later_version_is_named_in_the_log() {
    let world @ World { floors, folder, .. } = &World::new();
    floors.publish(&[], HOUR);
    let later = floors.manifest.to_string().replace(r#""0.1""#, r#""0.2","commands":[]"#);
    floors.files.lock().unwrap().insert(MANIFEST_PATH.into(), later);
    let server = Server::start(folder, "serve.yaml");
    assert_eq!(floors.send(&server, &world.event("floors", "unit.status_changed")).status, 503);
    let cause = r#"the manifest is of HOS version \"0.2\", and this release reads only 0.1"#;
    eventually(|| folder.read("serve.log").contains(cause).then_some(()));
}

#[test]
fn a_reload_during_a_producers_outage_keeps_its_manifest() {
    let world @ World { floors, folder, .. } = &World::new();
    floors.publish(&[], HOUR);
    let server = Server::start(folder, "serve.yaml");
    floors.files.lock().unwrap().clear();
    server.reload(folder, "the configuration was reloaded");
    assert_eq!(floors.send(&server, &world.event("floors", "unit.status_changed")).status, 200);

    // A file is held to the same manifests, and this command has never seen that one.
    folder.write("floors.jsonl", world.event("floors", "housekeeping.task.created"));
    let run = folder.run("hos ingest --config serve.yaml floors.jsonl");
    assert!(run.code == 2 && run.stderr.contains("502 Bad Gateway") && run.stderr.contains("no manifest"), "{run:?}");
}

#[test]
fn the_commands_in_the_manual_work() {
    let World { folder, .. } = &World::new();
    let mut session = Session::of("docs/hos/serve.md");
    let arguments = session.take("hos serve ");
    folder.follow(session);
    let server = Server::start(folder, &arguments);
    let signer = Signer::new(folder.read("floors.secret").trim().parse().unwrap());
    assert_eq!(exchange(&server.address, &request("floors", &signer, "{}")).unwrap().status, 422);
}

//! `hos serve` polling a producer's replay over TLS.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderName, StatusCode};
use axum::response::{AppendHeaders, IntoResponse};
use sqlx::Executor;
use tokio::runtime::Runtime;

use crate::server::{Server, hours_ahead, occupied, refused, stored_ids};
use crate::support::{Folder, eventually};
use crate::tls;

type Page = (u16, Vec<(&'static str, String)>, String);

/// A replay, and the configuration in the manual that polls it.
struct Replay {
    folder: Folder,
    pages: Arc<Mutex<HashMap<String, Page>>>,
    requested: Arc<Mutex<Vec<String>>>,
    _server: tls::Server,
    runtime: Runtime,
}

impl Replay {
    fn new() -> Self {
        let pages = Arc::<Mutex<HashMap<String, Page>>>::default();
        let requested = Arc::<Mutex<Vec<String>>>::default();
        let respond = {
            let pages = Arc::clone(&pages);
            let requested = Arc::clone(&requested);
            async move |request: Request| {
                assert_eq!(request.headers()["authorization"], "Bearer open-sesame");
                let target = request.uri().to_string();
                let page = pages.lock().unwrap().get(&target).cloned();
                requested.lock().unwrap().push(target);
                let (status, headers, body) = page.unwrap_or((200, Vec::new(), String::new()));
                let mut response = (StatusCode::from_u16(status).unwrap(), body).into_response();
                response.headers_mut().clear();
                let headers = headers.into_iter().map(|(name, value)| (HeaderName::from_static(name), value));
                (AppendHeaders(headers), response)
            }
        };
        let runtime = Runtime::new().unwrap();
        let server = runtime.block_on(tls::Server::start(Router::new().fallback(respond)));
        let folder = Folder::new();
        folder.write("desk.token", "Bearer open-sesame\n");
        folder.write("company-ca.pem", &server.ca_pem);
        let config = manual::block("docs/hos/intake.md", "yaml").replace("https://desk.example.com", &server.origin);
        folder.write("serve.yaml", config.replace("every_seconds: 10", "every_seconds: 1"));
        Self { folder, pages, requested, _server: server, runtime }
    }

    fn set(&self, target: &str, page: Page) {
        self.pages.lock().unwrap().insert(target.into(), page);
    }

    fn publish(&self, target: &str, lines: &[String], next: Option<&str>) {
        let link = next.map(|next| ("link", format!(r#"<{next}>; rel="next""#)));
        self.set(target, (200, Vec::from_iter(link), lines.join("\r\n")));
    }

    /// Waits until `target` has been asked for twice more, so that one whole poll has ended there.
    fn await_polls_of(&self, target: &str) {
        self.requested.lock().unwrap().clear();
        eventually(|| (self.requested.lock().unwrap().iter().filter(|it| *it == target).count() >= 2).then_some(()));
    }
}

pub async fn break_store(folder: &Folder, is_broken: bool) {
    let pool = hephkit::database::sqlite::connect(&folder.path("hos.db"), 1).await.unwrap();
    let create = "CREATE TRIGGER broken BEFORE INSERT ON hos_entities BEGIN SELECT RAISE(ABORT, 'full'); END";
    pool.execute(if is_broken { create } else { "DROP TRIGGER broken" }).await.unwrap();
}

#[test]
fn pages_are_followed_and_the_cursor_outlasts_a_restart() {
    let replay @ Replay { folder, .. } = &Replay::new();
    replay.set("/replay", (307, vec![("location", "/v2/replay".into())], String::new()));
    replay.publish("/v2/replay", &[occupied("a"), occupied("b")], Some("?after=2"));
    replay.publish("/v2/replay?after=2", &[occupied("c")], Some("replay?after=3"));
    let server = Server::start(folder, "serve.yaml");
    replay.await_polls_of("/v2/replay?after=3");
    drop(server);

    replay.publish("/v2/replay?after=3", &[occupied("d")], Some("?after=4"));
    let _server = Server::start(folder, "serve.yaml");
    replay.await_polls_of("/v2/replay?after=4");
    assert!(!replay.requested.lock().unwrap().contains(&"/replay".into()));
    assert_eq!(stored_ids(folder), ["a", "b", "c", "d"]);

    // A producer that was restored from a backup no longer knows the cursor.
    replay.set("/v2/replay?after=4", (410, Vec::new(), String::new()));
    replay.publish("/v2/replay", &[occupied("a"), occupied("e")], Some("?after=new"));
    replay.await_polls_of("/v2/replay?after=new");
    assert_eq!(stored_ids(folder), ["a", "b", "c", "d", "e"]);
    assert!(!folder.read("serve.log").contains("open-sesame"));
}

#[test]
fn a_replay_without_a_link_is_read_again_and_its_bad_lines_are_set_aside_once() {
    let replay @ Replay { folder, .. } = &Replay::new();
    let mut lines = vec![
        format!("\u{feff}{}", occupied("a")),
        "x".repeat(9 << 20),
        occupied("forged").replace("example:desk", "example:floors"),
        String::new(),
        hours_ahead(&occupied("early"), 25),
        r#"{"\u0000": "cut"#.into(),
        occupied("b"),
    ];
    replay.publish("/replay", &lines, None);
    let _server = Server::start(folder, "serve.yaml");
    replay.await_polls_of("/replay");
    lines.push(occupied("c"));
    replay.publish("/replay", &lines, None);
    replay.await_polls_of("/replay");

    assert_eq!(stored_ids(folder), ["a", "b", "c"]);
    let origins = refused(folder, "origin");
    assert_eq!(Vec::from_iter(origins.iter().map(|it| it.split_once('#').unwrap().1)), ["2", "3", "5", "6"]);
    assert_eq!(refused(folder, "message")[1], lines[2]);
    replay.publish("/replay", &[], None);
    eventually(|| folder.ok("hos purge --retention-days 0; hos refused --json").stdout.ends_with("[]\n").then_some(()));
}

#[test]
fn the_cursor_stays_while_the_store_fails_or_the_page_is_no_replay() {
    let replay @ Replay { folder, runtime, .. } = &Replay::new();
    let _server = Server::start(folder, "serve.yaml");
    let link = ("link", "</replay?after=1>; rel=next".to_owned());
    runtime.block_on(break_store(folder, true));
    for page in [
        (200, vec![link.clone()], format!("0\n{}", occupied("a"))),
        (503, vec![link.clone()], "{}".into()),
        (200, vec![link.clone(), ("content-type", "text/html".into())], "<p>Back soon".into()),
    ] {
        replay.set("/replay", page);
        replay.await_polls_of("/replay");
        assert!(replay.requested.lock().unwrap().iter().all(|target| target == "/replay"));
    }
    assert!(stored_ids(folder).is_empty() && refused(folder, "origin").is_empty());

    runtime.block_on(break_store(folder, false));
    let elsewhere = runtime.block_on(tls::Server::start(Router::new()));
    replay.publish("/replay", &[occupied("a")], Some(&format!("{}/replay", elsewhere.origin)));
    replay.await_polls_of("/replay");
    assert_eq!(stored_ids(folder), ["a"]);
    eventually(|| folder.read("serve.log").contains("its next link leads to another origin").then_some(()));
}

#[test]
fn a_faulty_way_in_is_refused_at_start_up() {
    let folder = Folder::new();
    for (desk, works, message) in [
        ("tenants: [harbour]", "tenants: [harbour]", "producers.desk: needs a way in"),
        ("poll: { url: 'http://127.0.0.1/' }", "secret: {}", "producers.desk.poll: the URL must start with https://"),
        ("poll: { url: a }", "poll: { url: a }", "producers.works.poll: its `url` is also that of desk"),
        ("nats: { url: a, subject: 'hos.*.x' }", "nats: { url: a, subject: 'hos.works.>' }", "overlaps that of desk"),
        ("nats: { url: 'nats://me:hunter2@127.0.0.1', subject: a }", "secret: {}", "producers.desk.nats: "),
    ] {
        let entry =
            |name, way| format!("{name}: {{ source: 'urn:example:{name}', manifest: producers/{name}.json, {way} }}");
        let producers = [entry("desk", desk), entry("works", works)].join(", ");
        folder.write("serve.yaml", format!("properties: {{ quay: harbour }}\nproducers: {{ {producers} }}"));
        let run = folder.run("hos serve serve.yaml --listen 127.0.0.1:0");
        assert!(run.code == 2 && run.stderr.contains(message) && !run.stderr.contains("hunter2"), "{run:?}");
    }
}

//! `hos serve` with installed manifests.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;
use sqlx::Executor;

use crate::server::{Server, exchange, new_secret, read_answer, request};
use crate::support::{Folder, postgres};

const CONFIG: &str = "\
properties: { quay: harbour }
producers:
  desk: { source: 'urn:example:desk', secret: { file: desk.secret }, manifest: producers/desk.json }
  works: { source: 'urn:example:works', secret: { file: works.secret }, manifest: producers/works.json }
";

pub fn configured() -> (Folder, [hephkit::webhook::Signer; 2], String) {
    let folder = Folder::new();
    folder.write("serve.yaml", CONFIG);
    let signers = ["desk", "works"].map(|name| new_secret(&folder, name));
    let event = folder.events("occupied-room").remove(0);
    (folder, signers, event)
}

#[test]
fn a_refused_delivery_is_a_problem_and_does_not_use_up_the_id() {
    let (folder, [desk, works], event) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let too_large = request("desk", &desk, "").replace("content-length: 0", "content-length: 1048577");
    for (request, status, code) in [
        (request("desk", &works, &event), 401, "HEPH-WH-401"),
        (request("works", &works, &event), 403, "HEPH-AUTH-403"),
        (request("desk", &desk, &event.replace("harbour", "rival")), 403, "HEPH-AUTH-403"),
        (request("desk", &desk, &event.replace("quay", "hill")), 403, "HEPH-AUTH-403"),
        (request("desk", &desk, &event.replace("stay_id", "guest_name")), 422, "HEPH-VAL-422"),
        (request("nobody", &desk, &event), 404, "HEPH-NF-404"),
        (request("desk", &desk, "").replace("POST", "GET"), 405, "HEPH-HTTP-405"),
        (too_large, 413, "HEPH-HTTP-413"),
    ] {
        let answer = exchange(&server.address, &request).unwrap();
        assert_eq!((answer.status, &answer.body["code"]), (status, &json!(code)), "{answer:?}");
        assert!(answer.head.contains("application/problem+json"));
    }
    assert_eq!(folder.ok("hos export").stdout, "");

    for (body, disposition, clash) in [
        (&event, "applied", false),
        (&event, "duplicate", false),
        (&event.replace("10:00", "11:00"), "duplicate", true),
    ] {
        let answer = exchange(&server.address, &request("desk", &desk, body)).unwrap();
        assert_eq!((answer.status, answer.body), (200, json!({ "disposition": disposition, "clash": clash })));
    }
    assert_eq!(folder.ok("hos export").stdout.trim(), event);
}

#[test]
fn a_producer_cannot_write_to_the_log_of_a_tenant_that_it_does_not_serve() {
    let (folder, [desk, _], event) = configured();
    let config = CONFIG.replace("quay: harbour", "quay: harbour, pier: harbour, hill: upland");
    let send = |config: &str, tenant, property| {
        folder.write("serve.yaml", config);
        let event = event.replace("harbour", tenant).replace("quay", property).replace("desk-", property);
        exchange(&Server::start(&folder, "serve.yaml").address, &request("desk", &desk, &event)).unwrap()
    };
    assert_eq!(send(&config, "upland", "hill").status, 403);
    assert_eq!(folder.ok("hos export").stdout, "");

    assert_eq!(send(&config, "harbour", "pier").body["disposition"], "undeclared_capability");
    let for_upland = config.replace("desk.json", "desk.json, tenants: [upland]");
    assert_eq!(send(&for_upland, "upland", "hill").body["disposition"], "undeclared_capability");
    assert_eq!(send(&for_upland, "harbour", "quay").status, 403);
}

#[test]
fn either_secret_works_during_a_rotation() {
    let (folder, [old, _], event) = configured();
    let new = new_secret(&folder, "new");
    folder.ok("cat new.secret >> desk.secret");
    let server = Server::start(&folder, "serve.yaml");
    for signer in [old, new] {
        assert_eq!(exchange(&server.address, &request("desk", &signer, &event)).unwrap().status, 200);
    }
}

#[tokio::test]
async fn nothing_is_acknowledged_while_the_store_fails() {
    let (folder, [desk, _], event) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let pool = hephkit::database::sqlite::connect(&folder.path("hos.db"), 1).await.unwrap();
    pool.execute("CREATE TRIGGER broken BEFORE INSERT ON hos_entities BEGIN SELECT RAISE(ABORT, 'full'); END")
        .await
        .unwrap();
    let answer = exchange(&server.address, &request("desk", &desk, &event)).unwrap();
    assert!(answer.body["code"] == "HEPH-DB-503" && answer.head.contains("retry-after"), "{answer:?}");

    pool.execute("DROP TRIGGER broken").await.unwrap();
    assert_eq!(exchange(&server.address, &request("desk", &desk, &event)).unwrap().body["disposition"], "applied");
}

#[test]
fn a_request_in_progress_is_finished_before_a_clean_exit() {
    let (folder, [desk, _], event) = configured();
    let mut server = Server::start(&folder, "serve.yaml");
    let request = request("desk", &desk, &event);
    let (head, body) = request.split_once("\r\n\r\n").unwrap();
    let mut stream = TcpStream::connect(&server.address).unwrap();
    write!(stream, "{head}\r\nexpect: 100-continue\r\n\r\n").unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    folder.ok(&format!("kill -TERM {}", server.child.id()));
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(Duration::from_millis(10));
    }
    stream.write_all(body.as_bytes()).unwrap();
    assert_eq!(read_answer(stream).unwrap().body["disposition"], "applied");
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_store_that_hangs_does_not_keep_the_server_from_stopping() {
    let (folder, [desk, _], event) = configured();
    let store = postgres("hanging");
    let mut server = Server::start(&folder, &format!("serve.yaml --store '{store}'"));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let pool = sqlx::PgPool::connect(&store).await.unwrap();
        let _lock = pool.begin_with("BEGIN; LOCK TABLE hos_properties").await.unwrap();
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(request("desk", &desk, &event).as_bytes()).unwrap();
        let waiting = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'hos_properties'::regclass";
        while pool.fetch_optional(waiting).await.unwrap().is_none() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }

        folder.ok(&format!("kill -TERM {}", server.child.id()));
        let status = (0..600).find_map(|_| {
            std::thread::sleep(Duration::from_millis(100));
            server.child.try_wait().unwrap()
        });
        assert!(status.expect("an exit within a minute").success());
        // The request gives up on the lock at about the time at which the server gives up on the request.
        assert!(read_answer(stream).ok().is_none_or(|answer| answer.status == 503));
    });
}

#[test]
#[ignore = "needs half a minute"]
fn a_connection_that_never_finishes_its_headers_is_closed() {
    let (folder, ..) = configured();
    let server = Server::start(&folder, "serve.yaml");
    let streams = ["", "POST /events/desk HTTP/1.1\r\n"].map(|start| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream
    });
    for mut stream in streams {
        stream.read_to_end(&mut Vec::new()).expect("the server hangs up");
    }
}

#[test]
fn it_listens_on_loopback_unless_told_otherwise() {
    assert!(Folder::new().ok("hos serve --help").stdout.contains("[default: 127.0.0.1:"));
}

#[test]
fn a_faulty_configuration_is_refused_with_its_place_and_without_its_secrets() {
    let (folder, ..) = configured();
    folder.write("bad.secret", "whsec_hunter2!");
    folder.write("rival.json", folder.read("producers/desk.json").replace("example:desk", "example:works"));
    for (from, to, message) in [
        ("works.secret", "desk.secret", "producers.works.secret: is also that of desk"),
        ("works.secret", "bad.secret", "producers.works.secret: "),
        ("{ file: works.secret }", "whsec_hunter2", "producers.works.secret: write `{ env: NAME }`"),
        ("file: works.secret", "env: whsec_hunter2", "environment variable is not set"),
        ("example:works", "example:desk", "producers.works.source: is also that of desk"),
        ("producers/works.json", "producers/inbox.json", "its `producer` is not urn:example:works"),
        ("producers/works.json", "rival.json", "are both authoritative"),
        (", manifest: producers/works.json", "", "needs either `manifest` or `retrieve`"),
        ("manifest: producers/works", "manifset: producers/works", "unknown field `manifset`"),
        ("works.json", "works.json, tenants: [harbor]", "producers.works.tenants: no property is bound to harbor"),
        ("works.json", "works.json, tenants: []", "producers.works: needs `tenants`"),
        ("quay: harbour", "quay: harbour, quay: rival", "duplicate entry"),
        ("  works:", "\tworks:", "line 4 starts with a tab"),
    ] {
        folder.write("serve.yaml", CONFIG.replace(from, to));
        let run = folder.run("hos serve serve.yaml --listen 127.0.0.1:0");
        assert!(run.code == 2 && run.stderr.contains(message) && !run.stderr.contains("hunter2"), "{run:?}");
    }
}

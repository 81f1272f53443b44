//! What an operator sees: health, metrics, the producers and the log.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use hephkit::webhook::{Secret, Signer};
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::server::Server;
use crate::support::{Folder, eventually};
use crate::two_hotels::*;

fn metrics(server: &Server, token: &str) -> String {
    server.read(token, "/metrics").as_str().unwrap().into()
}

/// What the desk sends: for the harbour one of each sort, for the upland one, and one that names no tenant.
fn send_a_mix(server: &Server, folder: &Folder) {
    let applied = expected("a", "2026-03-05T14:00:00Z");
    let lines = [
        applied.clone(),
        applied,
        repair_called_off("1").replace("works-", "undeclared-").replace("works", "desk"),
        event("desk", "stay.checked_in", json!({ "stay_id": "a", "unit_id": "1", "Ada": "Lovelace" }))
            .replace("desk-", "chatty-"),
        at_the_hill(&assigned("b", "2")),
        assigned("c", "3").replace("harbour", "Lovelace").replace("desk-", "stray-"),
    ];
    assert_eq!(server.post_lines(folder, "desk", &lines).status, 200);
    assert_eq!(server.post("works", &Signer::new(Secret::generate().unwrap()), "", "{}").status, 401);
}

#[test]
fn metrics_count_each_producer_and_show_only_the_tokens_tenants() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    send_a_mix(&server, &folder);

    let harbour = metrics(&server, HARBOUR);
    for line in [
        r#"hos_producer_deliveries_total{producer="desk",tenant_id="harbour",disposition="applied"} 1"#,
        r#"hos_producer_deliveries_total{producer="desk",tenant_id="harbour",disposition="duplicate"} 1"#,
        r#"hos_producer_deliveries_total{producer="desk",tenant_id="harbour",disposition="undeclared_capability"} 1"#,
        r#"hos_producer_refusals_total{producer="desk",tenant_id="harbour",rule="events/minimal-data"} 1"#,
        r#"hos_producer_refusals_total{producer="works",tenant_id="harbour",rule="signature"} 1"#,
        r#"hos_producer_manifest_in_force{producer="works",tenant_id="harbour"} 1"#,
        r#"hos_commit_duration_seconds_bucket{le="+Inf"} 1"#,
        "hos_queue_depth 0",
    ] {
        assert!(harbour.lines().any(|it| it == line), "{line}\n{harbour}");
    }
    assert!(harbour.contains(r#"last_event_age_seconds{producer="desk""#));
    assert!(!harbour.contains(r#"last_event_age_seconds{producer="works""#));

    let upland = metrics(&server, UPLAND);
    let both = metrics(&server, BOTH);
    assert!(!harbour.contains("upland") && !upland.contains("harbour") && !upland.contains("works"), "{upland}");
    let of_no_tenant = r#"hos_producer_refusals_total{producer="desk",rule="other-property"} 1"#;
    assert_eq!([&harbour, &upland, &both].map(|text| text.contains(of_no_tenant)), [false, false, true]);
    assert!(!both.contains("Lovelace"));
}

#[test]
fn a_dropped_event_is_logged_with_its_id_and_rule_and_no_value() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    send_a_mix(&server, &folder);
    let log = eventually(|| Some(folder.read("serve.log")).filter(|log| log.contains("stray-")));
    for (id, rule) in [("undeclared-", "events/declared-capability"), ("chatty-", "events/minimal-data")] {
        assert!(log.lines().any(|line| line.contains(id) && line.contains(rule)), "{log}");
    }
    assert!(!log.contains("Lovelace") && !log.contains("Ada"), "{log}");
    assert!(!log.contains("ERROR"), "{log}");
}

#[test]
fn the_producers_view_keeps_to_one_tenant_and_remembers_the_last_event_across_a_restart() {
    let folder = two_hotels();
    let mut server = Server::start(&folder, "serve.yaml");
    send_a_mix(&server, &folder);
    let upland = server.read(UPLAND, "/v1/tenants/upland/producers");
    assert_eq!(column(&upland, "/name"), ["desk", "floors"]);
    assert_eq!(column(&upland, "/deliveries/applied"), [1, 0]);
    assert_eq!(column(&upland, "/refusals"), [json!({}), json!({})]);
    assert_eq!(upland["items"][0]["manifest"]["property_ids"], json!(["hill"]));
    let for_the_office = server.read(BOTH, "/v1/tenants/upland/producers");
    assert_eq!(for_the_office["items"][0]["refusals"], json!({ "other-property": 1 }));

    let last_events = column(&upland, "/last_event_at");
    assert!(last_events[0].is_string() && last_events[1] == Value::Null);
    folder.ok(&format!("kill {}", server.child.id()));
    server.child.wait().unwrap();
    let server = Server::start(&folder, "serve.yaml");
    let read = || column(&server.read(UPLAND, "/v1/tenants/upland/producers"), "/last_event_at");
    eventually(|| (read() == last_events).then_some(()));
}

#[test]
fn the_same_metrics_go_over_otlp() {
    let folder = two_hotels();
    let collector = TcpListener::bind("127.0.0.1:0").unwrap();
    let setup =
        format!("export OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=http://{}/ no_proxy='*';", collector.local_addr().unwrap());
    let server = Server::start_after(&folder, &setup, "serve.yaml");
    send_a_mix(&server, &folder);
    let text = metrics(&server, BOTH);

    // The server exports once more as it stops.
    folder.ok(&format!("kill {}", server.child.id()));
    collector.set_nonblocking(true).unwrap();
    let (socket, _) = eventually(|| collector.accept().ok());
    socket.set_nonblocking(false).unwrap();
    let mut socket = BufReader::new(socket);
    let head = Vec::from_iter(socket.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
    let mut body = vec![0; head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap()];
    socket.read_exact(&mut body).unwrap();
    socket.get_mut().write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n").unwrap();

    // Protocol buffers hold text as it is.
    let exported = String::from_utf8_lossy(&body).replace('.', "_");
    for sample in text.lines().filter(|line| !line.starts_with('#')) {
        let name =
            sample.split(['{', ' ']).next().unwrap().split("_seconds").next().unwrap().trim_end_matches("_total");
        assert!(exported.contains(name), "{name}");
    }
    assert!(["tenant_id", "upland", "events/minimal-data"].iter().all(|label| exported.contains(label)));
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn a_server_is_ready_only_while_it_can_commit() {
    let folder = two_hotels();
    let cluster = Cluster::create();
    let server = Server::start(&folder, &format!("serve.yaml --store '{}'", cluster.url()));
    let becomes = |status| eventually(|| (server.get("", "/readyz").status == status).then_some(()));
    becomes(200);

    cluster.sql("ALTER SYSTEM SET default_transaction_read_only = on");
    cluster.sql("SELECT pg_reload_conf()");
    becomes(503);
    assert_eq!(server.get(HARBOUR, &format!("{QUAY}/units")).status, 200);

    cluster.stop("immediate");
    assert_eq!(["/healthz", "/metrics", "/readyz"].map(|path| server.get(HARBOUR, path).status), [200, 200, 503]);
    cluster.start();
    cluster.sql("ALTER SYSTEM RESET default_transaction_read_only");
    cluster.sql("SELECT pg_reload_conf()");
    becomes(200);
}

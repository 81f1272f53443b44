//! What a caller and an operator see.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use hephkit::webhook::Signer;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::replica::{Replica, charge, client, payments, sqlite};
use crate::scratch;

async fn json(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap_or_default())
}

async fn charges_are_kept_by_tenant_and_settled_by_webhook(store: &str) {
    let replica = Replica::start(store);
    let origin = &replica.origin;
    let (status, created) = json(charge(origin, "demo-a", "k", 1999)).await;
    assert_eq!((status, &created["price"]), (201, &json!({"amount": "1999", "currency": "USD"})));
    assert_eq!(json(charge(origin, "demo-a", "k", 1999)).await.1, created);
    assert_eq!(json(charge(origin, "demo-c", "k", 1999)).await.1["code"], "HEPH-AUTH-401");
    let (_, other) = json(charge(origin, "demo-b", "k", 5)).await;
    assert_eq!([replica.charges("demo-a").await, replica.charges("demo-b").await], [[created.clone()], [other]]);

    let id = created["id"].as_str().unwrap();
    let show = |token| json(client().get(format!("{origin}/v1/charges/{id}")).bearer_auth(token));
    assert_eq!(show("demo-b").await.1["detail"], format!("Charge {id} does not exist."));

    let deliver = async |secret: &str, charge: &str| {
        let body = json!({"type": "charge.settled", "charge": charge}).to_string();
        let signed = Signer::new(secret.parse().unwrap()).headers("msg_1", body.as_bytes()).unwrap();
        let request = client().post(format!("{origin}/v1/webhooks")).header("content-type", "application/json");
        json(request.headers(signed).body(body)).await.0
    };
    let secret = "whsec_ZGVtby13ZWJob29rLWtleQ==";
    assert_eq!([deliver("whsec_b3RoZXI=", id).await, deliver(secret, "0").await], [401, 404]);
    assert_eq!(show("demo-a").await.1, created);
    assert_eq!([deliver(secret, id).await, deliver(secret, id).await, deliver(secret, "0").await], [204, 204, 422]);
    assert_eq!(show("demo-a").await.1["settled"], true);
}

#[tokio::test]
async fn the_api_works_in_memory() {
    charges_are_kept_by_tenant_and_settled_by_webhook("memory:").await;
}

#[tokio::test]
async fn the_api_works_on_sqlite() {
    let (store, _folder) = sqlite();
    charges_are_kept_by_tenant_and_settled_by_webhook(&store).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn the_api_works_on_postgres() {
    charges_are_kept_by_tenant_and_settled_by_webhook(&scratch::postgres("payments_api").await).await;
}

#[tokio::test]
async fn a_replayed_problem_keeps_its_first_trace_id_and_the_log_keeps_no_token() {
    let replica = Replica::start("memory:");
    let trace = |number: u8| format!("{number:032}");
    for number in [1, 2] {
        let request = charge(&replica.origin, "demo-a", "k", 0).body(r#"{"price":{"amount":1,"currency":"USD"}}"#);
        let (_, problem) =
            json(request.header("traceparent", format!("00-{}-0000000000000001-01", trace(number)))).await;
        assert_eq!([&problem["code"], &problem["trace_id"]], ["HEPH-MONEY-422", &trace(1)]);
    }
    json(charge(&replica.origin, "demo-a", "order-7", 5)).await;

    let log = replica.stop();
    let line = log.lines().find(|line| line.contains("charged")).expect(&log);
    assert!(["order-7", "tenant-a", "USD", "trace_id"].iter().all(|part| line.contains(part)), "{line}");
    assert!(!log.contains("demo-a"), "{log}");
}

#[tokio::test]
async fn requests_are_served_while_nothing_reads_the_log() {
    let mut process =
        payments(&["--listen", "127.0.0.1:0", "--store", "memory:"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(process.stdout.take().unwrap()).lines();
    let announcement: Value = log.next().unwrap().unwrap().parse().unwrap();
    let origin = announcement["message"].as_str().unwrap().trim_start_matches("listening on ");

    // A pipe holds about 200 of these lines.
    let charges = async {
        for key in 0..500 {
            charge(origin, "demo-a", &key.to_string(), 5).send().await?.error_for_status()?;
        }
        reqwest::Result::Ok(())
    };
    let outcome = tokio::time::timeout(Duration::from_mins(1), charges).await;
    let logged = matches!(outcome, Ok(Ok(())))
        .then(|| log.map_while(Result::ok).filter(|line| line.contains("charged")).take(500).count());
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(logged, Some(500), "{outcome:?}");
}

#[test]
fn wrong_usage_exits_with_2_and_does_not_show_a_password() {
    for (args, message) in [
        (["--store", "mysql://app:hunter2@db", "--lease", "1"], "invalid store URL"),
        (["--store", "memory:", "--lease", "0"], "the lease must be from 100 ms"),
    ] {
        let output = payments(&args).args(["--listen", "127.0.0.1:0"]).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(message) && !stderr.contains("hunter2"), "{stderr}");
    }
}

#[test]
#[cfg(unix)]
fn sigterm_ends_the_service_cleanly() {
    let mut replica = Replica::start("memory:");
    let terminate = format!("kill -TERM {}", replica.process.id());
    assert!(std::process::Command::new("sh").args(["-c", &terminate]).status().unwrap().success());
    assert!(replica.process.wait().unwrap().success());
}

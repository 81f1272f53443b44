use std::collections::BTreeMap;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::extract::rejection::JsonRejection;
use axum::routing::{get, post};
use hephkit::http::{Json, ProblemLayer};
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use hephkit::{Closed, Money};
use http::Method;
use tower_http::compression::CompressionLayer;

use crate::server::{Server, assert_plain, problem};

#[derive(Closed)]
struct Guest {
    age: u8,
    note: Option<String>,
}

// There is no layer: the extractor's rejections are problems by themselves.
async fn start() -> Server {
    let app = Router::new()
        .route("/", post(|guest: Json<Guest>| async { guest }))
        .route("/grid", get(Json(BTreeMap::from([((1, 2), 3)]))));
    Server::start(app.layer(DefaultBodyLimit::max(64))).await
}

#[tokio::test]
async fn a_closed_body_is_taken_under_any_json_media_type() {
    let server = start().await;
    for media_type in ["application/json", "Application/JSON; charset=utf-8", "application/merge-patch+json"] {
        let request = server.request(Method::POST, "/").header("content-type", media_type).body(r#"{"age": 30}"#);
        let response = request.send().await.unwrap();

        assert_eq!(response.headers()["content-type"], "application/json");
        assert_eq!(response.text().await.unwrap(), r#"{"age":30}"#);
    }
}

#[tokio::test]
async fn another_media_type_or_none_is_415() {
    let server = start().await;
    let request = || server.request(Method::POST, "/").body(r#"{"age": 30}"#);
    for request in [request(), request().header("content-type", "text/plain")] {
        assert_eq!(problem(request.send().await.unwrap(), 415).await["code"], "HEPH-HTTP-415");
    }
}

#[tokio::test]
async fn each_offending_member_is_named_and_no_value_is_echoed() {
    let body = problem(start().await.post_json("/", r#"{"age":"a@example.com","note":null}"#).await, 422).await;
    let pointers: Vec<_> = body["errors"].as_array().unwrap().iter().map(|error| &error["pointer"]).collect();

    assert_eq!(body["code"], "HEPH-VAL-422");
    assert_eq!(pointers, ["#/age", "#/note"]);
    assert!(!body.to_string().contains("example.com"), "{body}");
}

#[tokio::test]
async fn a_body_that_is_not_json_is_422() {
    let server = start().await;
    for body in [&b""[..], b"{", b"\xff"] {
        assert_eq!(problem(server.post_json("/", body).await, 422).await["code"], "HEPH-VAL-422");
    }
}

#[tokio::test]
async fn a_body_over_the_limit_is_413() {
    assert_plain(start().await.post_json("/", " ".repeat(65)).await, "HEPH-HTTP-413").await;
}

#[tokio::test]
async fn a_response_that_is_not_json_is_500() {
    assert_plain(start().await.get("/grid").await, "HEPH-GEN-500").await;
}

#[tokio::test]
async fn bad_money_keeps_its_code_through_serde_and_the_json_of_axum() {
    #[derive(serde::Deserialize)]
    struct Order {
        price: Money,
        count: u8,
    }
    let idempotency = Idempotency::builder(MemoryStore::new()).build().unwrap();
    let order = async |axum::Json(order): axum::Json<Order>| format!("{} of {}", order.count, order.price);
    let dawdle = axum::middleware::map_response(async |response: axum::response::Response| {
        tokio::task::yield_now().await;
        response
    });
    let own_rejection = async |order: Result<axum::Json<Order>, JsonRejection>| {
        let rejection = order.err().unwrap();
        (rejection.status(), axum::Json(serde_json::json!({ "message": rejection.body_text() })))
    };
    let app = Router::new()
        .route("/wrapped", post(own_rejection))
        .route("/gzip", post(order).layer(CompressionLayer::new()))
        .route("/slow", post(order).layer(dawdle))
        .route("/keyed", post(order).layer(IdempotencyLayer::single_tenant(&idempotency)));
    let server = Server::start(app.layer(ProblemLayer::new())).await;

    for path in ["/wrapped", "/gzip", "/slow", "/keyed", "/keyed"] {
        for (amount, count, code) in [("1999", 1, "HEPH-MONEY-422"), (r#""1999""#, -1, "HEPH-VAL-422")] {
            let body = format!(r#"{{"price":{{"amount":{amount},"currency":"USD"}},"count":{count}}}"#);
            let request = server.request(Method::POST, path).header("content-type", "application/json");
            let request = request.header("accept-encoding", "gzip").header("idempotency-key", code);
            assert_plain(request.body(body).send().await.unwrap(), code).await;
        }
    }
}

#[tokio::test]
async fn bad_money_that_a_handler_has_dealt_with_does_not_label_its_own_422() {
    fn try_a_price() {
        serde_json::from_str::<Money>(r#"{"amount":1,"currency":"USD"}"#).unwrap_err();
    }
    let refused = http::StatusCode::UNPROCESSABLE_ENTITY;
    let with_text = move || async move {
        try_a_price();
        tokio::task::yield_now().await;
        (refused, "the room is not free on any of those nights")
    };
    let without_text = move || async move {
        try_a_price();
        refused
    };
    let idempotency = Idempotency::builder(MemoryStore::new()).build().unwrap();
    let app = Router::new()
        .route("/empty", post(without_text))
        .route("/text", post(with_text))
        .route("/gzip", post(with_text).layer(CompressionLayer::new()))
        .route("/keyed", post(with_text).layer(IdempotencyLayer::single_tenant(&idempotency)));
    let server = Server::start(app.layer(ProblemLayer::new())).await;

    for path in ["/empty", "/text", "/gzip", "/keyed", "/keyed"] {
        let request = server.request(Method::POST, path).header("accept-encoding", "gzip");
        assert_plain(request.header("idempotency-key", "k").send().await.unwrap(), "HEPH-VAL-422").await;
    }
}

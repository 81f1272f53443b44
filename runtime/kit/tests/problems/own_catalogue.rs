//! A team whose registry `replaces` the kit's codes sends only its own, from every part of the kit.

use axum::Router;
use axum::routing::{get, post};
use hephkit::http::{Json, ProblemLayer};
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use hephkit::webhook::{Secret, Verifier, VerifyLayer};
use hephkit::{Currency, Money, Problem};
use http::Method;
use live_generated::ErrorCode;
use serde_json::{Value, json};

use crate::server::{Server, problem};

async fn add_a_euro(Json(price): Json<Money>) -> Result<Json<Money>, Problem> {
    Ok(Json(price.checked_add(Money::new(100, Currency::Eur))?))
}

async fn panics() -> &'static str {
    panic!("on purpose")
}

async fn start() -> Server {
    let idempotency = Idempotency::builder(MemoryStore::new()).build().unwrap();
    let verifier = Verifier::new(Secret::generate().unwrap());
    let app = Router::new()
        .route("/add", post(add_a_euro))
        .route("/keyed", post(add_a_euro).route_layer(IdempotencyLayer::single_tenant(&idempotency)))
        .route("/hook", post("taken").route_layer(VerifyLayer::new(verifier)))
        .route("/panic", get(panics));
    Server::start(app.layer(ProblemLayer::new().with_codes(ErrorCode::code_map()))).await
}

async fn assert_own(response: reqwest::Response, code: ErrorCode) -> Value {
    let body = problem(response, code.status()).await;
    assert_eq!([&body["code"], &body["type"]], [&json!(code), &json!(code.type_url())]);
    assert!(!body.to_string().to_lowercase().contains("heph"), "{body}");
    body
}

const DOLLAR: &str = r#"{"amount":"100","currency":"USD"}"#;

#[tokio::test]
async fn the_extractor_money_webhooks_and_the_layer_send_the_teams_codes() {
    let server = start().await;
    let refused = assert_own(server.post_json("/add", r#"{"amount":"1"}"#).await, ErrorCode::E4220).await;
    assert_eq!(refused["errors"][0]["pointer"], "#/currency");
    assert_own(server.post_json("/add", "{").await, ErrorCode::E4220).await;
    assert_own(server.request(Method::POST, "/add").send().await.unwrap(), ErrorCode::BadType).await;
    assert_own(server.post_json("/add", DOLLAR).await, ErrorCode::MixedCurrencies).await;
    assert_own(server.post_json("/hook", "{}").await, ErrorCode::Unsigned).await;
    assert_own(server.get("/panic").await, ErrorCode::Unknown).await;
    assert_own(server.get("/nowhere").await, ErrorCode::NotFound).await;
}

#[tokio::test]
async fn idempotency_sends_stores_and_replays_the_teams_codes() {
    let server = start().await;
    let keyed = async |body: &'static str| {
        let request = server.request(Method::POST, "/keyed").header("content-type", "application/json");
        request.header("idempotency-key", "k").body(body).send().await.unwrap()
    };
    assert_own(server.post_json("/keyed", DOLLAR).await, ErrorCode::NoKey).await;
    assert_own(keyed(DOLLAR).await, ErrorCode::MixedCurrencies).await;
    let replay = keyed(DOLLAR).await;
    assert_eq!(replay.headers()["idempotent-replayed"], "true");
    assert_own(replay, ErrorCode::MixedCurrencies).await;
    assert_own(keyed("{}").await, ErrorCode::KeyReused).await;
}

//! What the layer promises to middleware that stores responses.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::routing::get;
use hephkit::http::{Exchange, ProblemLayer};
use http::{Method, StatusCode};

use crate::codes::acme;
use crate::server::{Server, problem};
use crate::{TRACE_ID, TRACEPARENT};

/// Answers every request after the first with what it stored of the first.
fn storing_404() -> Router {
    let stored = Arc::new(OnceLock::<bytes::Bytes>::new());
    Router::new().route("/", get(StatusCode::NOT_FOUND)).layer(from_fn(move |request: Request, next: Next| {
        let stored = stored.clone();
        async move {
            let exchange = Exchange::of(request.extensions());
            let (mut head, _) = next.run(request).await.into_parts();
            match stored.get() {
                Some(body) => exchange.replay(&mut head, body),
                None => stored.set(exchange.settle(&mut head).unwrap_or_default()).unwrap(),
            }
            Response::from_parts(head, axum::body::Body::from(stored.get().unwrap().clone()))
        }
    }))
}

#[tokio::test]
async fn what_is_stored_has_the_teams_code_and_replays_with_the_first_trace_id() {
    for app in [storing_404(), storing_404().layer(ProblemLayer::new())] {
        let server = Server::start(app.layer(acme())).await;
        let send = |traceparent: &str| server.request(Method::GET, "/").header("traceparent", traceparent).send();
        let first = problem(send(TRACEPARENT).await.unwrap(), 404).await;
        let replayed = send(&TRACEPARENT.replace("4bf9", "ffff")).await.unwrap().bytes().await.unwrap();

        assert_eq!([&first["code"], &first["trace_id"]], ["ACME-GONE-404", TRACE_ID]);
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&replayed).unwrap(), first);
    }
}

#[tokio::test]
async fn without_the_layer_nothing_is_settled() {
    let response = Server::start(storing_404()).await.get("/").await;
    assert_eq!(response.bytes().await.unwrap(), "");
}

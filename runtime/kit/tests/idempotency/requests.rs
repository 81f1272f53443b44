//! Keys, scopes and fingerprints.

use std::convert::Infallible;
use std::fmt::Write;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::routing::{get, post};
use axum::{Extension, Router};
use hephkit::canonical::ContentHash;
use hephkit::http::ProblemLayer;
use hephkit::idempotency::{Attempt, Error, IdempotencyLayer, MemoryStore};
use http::{HeaderValue, Request};
use tower::{Layer, ServiceBuilder, ServiceExt};
use tracing::field::Field;
use tracing::span::{Id, Record};
use tracing_subscriber::layer::{Context, SubscriberExt};

use crate::support::*;

fn bad_keys() -> Vec<http::request::Builder> {
    let high_byte = Request::post("/").header("idempotency-key", HeaderValue::from_bytes(b"caf\xe9").unwrap());
    let two_lines = keyed("a").header("idempotency-key", "a");
    vec![Request::post("/"), keyed(""), keyed("\"a b\""), keyed(&"k".repeat(256)), high_byte, two_lines]
}

#[tokio::test]
async fn a_missing_or_malformed_key_is_refused_where_one_is_required() {
    let (app, runs) = counting(layer());
    for request in bad_keys() {
        assert_eq!(send(&app, request, ()).await.gist(), "HEPH-IDEMP-400");
    }
    assert_eq!(runs.count(), 0);
}

#[tokio::test]
async fn a_missing_or_malformed_key_is_ignored_where_keys_are_optional() {
    let (app, _) = counting(layer().with_optional_key());
    for (earlier, request) in bad_keys().into_iter().chain(bad_keys()).enumerate() {
        assert_eq!(send(&app, request, ()).await.gist(), (earlier + 1).to_string());
    }
    assert_eq!([ask(&app).await.gist(), ask(&app).await.gist()], ["13", "13 replayed"]);
}

#[tokio::test]
async fn a_quoted_key_is_not_the_bare_key() {
    let (app, _) = counting(layer());
    assert_eq!(send(&app, keyed("abc"), ()).await.gist(), "1");
    assert_eq!(send(&app, keyed("\"abc\""), ()).await.gist(), "2");
}

#[tokio::test]
async fn safe_methods_pass_through() {
    let handler = async |attempt: Attempt| format!("{:?}", attempt.key());
    let app = Router::new().route("/", get(handler)).route_layer(layer());
    for request in [Request::get("/"), keyed("k").method("GET"), keyed("k").method("GET")] {
        assert_eq!(send(&app, request, ()).await.gist(), "None");
    }
}

#[tokio::test]
async fn json_is_compared_by_value_and_anything_else_by_its_bytes() {
    let (app, _) = counting(layer());
    let post = async |media_type: &str, body: &'static str| {
        send(&app, keyed(&media_type.replace(' ', "")).header("content-type", media_type), body).await.gist()
    };
    for media_type in ["Application/JSON; charset=utf-8", "application/merge-patch+json"] {
        assert_eq!(post(media_type, "{").await, "HEPH-VAL-422");
        let first = post(media_type, r#"{"a":1,"b":2}"#).await;
        assert_eq!(post(media_type, r#"{"a":1,"b":3}"#).await, "HEPH-IDEMP-422");
        assert_eq!(post(media_type, r#"{ "b": 2.0, "a": 1 }"#).await, format!("{first} replayed"));
    }
    for media_type in ["text/json", "application/json-seq", "multipart/form-data"] {
        post(media_type, r#"{"a":1}"#).await;
        assert_eq!(post(media_type, r#"{"a": 1}"#).await, "HEPH-IDEMP-422");
    }
}

#[tokio::test]
async fn the_fingerprint_has_the_method_and_the_target_as_received() {
    let pay = Router::new().route("/pay", post(async || "paid").put(async || "put")).route_layer(layer());
    let app = Router::new().nest("/v1", pay.clone()).nest("/v2", pay);
    assert_eq!(send(&app, keyed("k").uri("/v1/pay"), ()).await.gist(), "paid");
    for other in [keyed("k").uri("/v2/pay"), keyed("k").uri("/v1/pay?"), keyed("k").uri("/v1/pay").method("PUT")] {
        assert_eq!(send(&app, other, ()).await.gist(), "HEPH-IDEMP-422");
    }
    assert_eq!(send(&app, keyed("k").uri("https://shop.example/v1/pay"), ()).await.gist(), "paid replayed");
}

#[derive(Clone)]
struct User(&'static str);

fn per_tenant() -> IdempotencyLayer {
    IdempotencyLayer::per_tenant(&on(MemoryStore::new()), |user: &User| user.0.to_owned())
}

#[tokio::test]
async fn the_scope_comes_from_the_principal_alone() {
    let (app, _) = counting(per_tenant());
    assert_eq!(send(&app, keyed("k").extension(User("a")), ()).await.gist(), "1");
    assert_eq!(send(&app, keyed("k").extension(User("b")), ()).await.gist(), "2");
    assert_eq!(send(&app, keyed("k").extension(User("a")).header("x-tenant-id", "b"), ()).await.gist(), "1 replayed");
    assert_eq!(send(&app, keyed("c").extension(User("a:b")), ()).await.gist(), "3");
    assert_eq!(send(&app, keyed("b:c").extension(User("a")), ()).await.gist(), "4");
    assert_eq!(send(&app, keyed("k").extension(User("a\0")), ()).await.gist(), "HEPH-GEN-500");
}

#[tokio::test]
async fn a_missing_authentication_layer_does_not_mean_the_empty_scope() {
    let (app, runs) = counting(per_tenant());
    assert_eq!(send(&app, keyed("k").extension(User("")), ()).await.gist(), "1");
    assert_eq!((ask(&app).await.gist(), runs.count()), ("HEPH-GEN-500".to_owned(), 1));
}

#[tokio::test]
async fn a_scope_may_be_1024_bytes_and_a_body_2_mib() {
    let (app, _) = counting(per_tenant());
    let ask = async |scope: usize, body: usize| {
        send(&app, keyed("k").extension(User("s".repeat(scope).leak())), vec![0; body]).await.gist()
    };
    assert_eq!(ask(1025, 0).await, "HEPH-GEN-500");
    assert_eq!(ask(1024, (2 << 20) + 1).await, "HEPH-HTTP-413");
    assert_eq!(ask(1024, 2 << 20).await, "1");
}

#[tokio::test]
async fn a_chunked_body_over_the_limit_leaves_no_record() {
    let (app, _) = counting(layer().with_body_limit(8));
    let chunks = |count| Body::from_stream(futures_util::stream::iter(vec![Ok::<_, Infallible>("1234"); count]));
    assert_eq!(send(&app, keyed("k"), chunks(3)).await.gist(), "HEPH-HTTP-413");
    assert_eq!(send(&app, keyed("k"), chunks(2)).await.gist(), "1");
}

#[tokio::test]
async fn the_instance_that_was_polled_ready_is_the_one_called() {
    let (bare, _) = counting(layer().with_optional_key());
    let service = layer().layer(ServiceBuilder::new().buffer(1).concurrency_limit(1).service(bare));
    for key in ["a", "a", "b"] {
        assert_eq!(service.clone().oneshot(keyed(key).body(Body::empty()).unwrap()).await.unwrap().status(), 200);
    }
}

#[derive(Clone, Default)]
struct Recorded(Arc<Mutex<String>>);

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Recorded {
    fn on_record(&self, _: &Id, values: &Record<'_>, _: Context<'_, S>) {
        let mut text = self.0.lock().unwrap();
        values.record(&mut |field: &Field, value: &dyn std::fmt::Debug| write!(text, "{field}={value:?} ").unwrap());
    }
}

#[tokio::test]
async fn the_request_span_has_the_key_the_tenant_and_whether_it_was_a_replay() {
    let recorded = Recorded::default();
    // With two subscribers alive, tracing does not let a test on another thread switch the span off for this one.
    let _other = tracing::Dispatch::new(tracing_subscriber::registry());
    let _default = tracing::subscriber::set_default(tracing_subscriber::registry().with(recorded.clone()));
    let app = counting(per_tenant()).0.layer(Extension(User("acme"))).layer(ProblemLayer::new());
    for replayed in [false, true] {
        ask(&app).await;
        let text = std::mem::take(&mut *recorded.0.lock().unwrap());
        assert!(
            text.contains(&format!(r#"idempotency.key="k" tenant.id="acme" idempotency.replayed={replayed}"#)),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_route_that_requires_a_key_works_inside_a_router_where_keys_are_optional() {
    let required = layer();
    let app = counting(required.clone()).0.layer(required.with_optional_key());
    assert_eq!([ask(&app).await.gist(), ask(&app).await.gist()], ["1", "1 replayed"]);
    assert_eq!(send(&app, Request::post("/"), ()).await.gist(), "HEPH-IDEMP-400");
}

#[tokio::test]
async fn an_empty_body_is_the_same_request_under_any_media_type() {
    let (app, _) = counting(layer());
    assert_eq!(ask(&app).await.gist(), "1");
    for media_type in ["application/json", "text/plain"] {
        assert_eq!(send(&app, keyed("k").header("content-type", media_type), ()).await.gist(), "1 replayed");
    }
}

#[tokio::test]
async fn the_span_of_a_refused_operation_has_its_code() {
    let recorded = Recorded::default();
    let queue = on(MemoryStore::new());
    let key = "m1".parse().unwrap();
    let _other = tracing::Dispatch::new(tracing_subscriber::registry());
    let _default = tracing::subscriber::set_default(tracing_subscriber::registry().with(recorded.clone()));
    for payload in [b"a", b"b"] {
        let _ = queue.run("queue", &key, ContentHash::of_bytes(payload), async |_| Ok::<_, Error>(())).await;
    }
    assert_eq!(*recorded.0.lock().unwrap(), r#"idempotency.replayed=false heph.error.code="HEPH-IDEMP-422" "#);
}

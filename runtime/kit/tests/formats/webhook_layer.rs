use std::convert::Infallible;

use axum::body::{Body, Bytes};
use axum::routing::post;
use axum::{Extension, Router};
use hephkit::webhook::{Delivery, Secret, Signer, Verifier, VerifyLayer};
use http::{HeaderMap, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tower::{ServiceBuilder, ServiceExt};

const LIMIT: usize = 64;

fn secret() -> Secret {
    "whsec_bGF5ZXIgdGVzdHM=".parse().unwrap()
}

fn layer() -> VerifyLayer {
    VerifyLayer::new(Verifier::new(secret())).with_body_limit(LIMIT)
}

fn app() -> Router {
    let echo = async |Extension(delivery): Extension<Delivery>, body: Bytes| [delivery.id().as_bytes(), &body].concat();
    Router::new().route("/", post(echo).route_layer(layer()))
}

fn signed(body: &[u8]) -> HeaderMap {
    Signer::new(secret()).headers("msg_1", body).unwrap()
}

fn request<B>(headers: HeaderMap, body: B) -> Request<B> {
    let mut request = Request::post("/").body(body).unwrap();
    *request.headers_mut() = headers;
    request
}

async fn send(app: Router, headers: HeaderMap, body: impl Into<Body>) -> (StatusCode, Bytes) {
    let response = app.oneshot(request(headers, body.into())).await.unwrap();
    (response.status(), response.into_body().collect().await.unwrap().to_bytes())
}

fn code(body: &[u8]) -> String {
    serde_json::from_slice::<serde_json::Value>(body).unwrap()["code"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_chunked_body_is_verified_and_passed_on_byte_for_byte_over_a_socket() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut socket = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    tokio::spawn(async { axum::serve(listener, app()).await });

    let body = b"{ \"a\" :\xF0\x9F\x98\x80\xFF}\n";
    let mut message = b"POST / HTTP/1.1\r\nhost: test\r\nconnection: close\r\ntransfer-encoding: chunked\r\n".to_vec();
    for (name, value) in &signed(body) {
        message.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    for byte in body {
        message.extend([b"\r\n1\r\n".as_slice(), &[*byte]].concat());
    }
    message.extend(b"\r\n0\r\n\r\n");
    socket.write_all(&message).await.unwrap();

    let mut response = Vec::new();
    socket.read_to_end(&mut response).await.unwrap();
    assert!(response.starts_with(b"HTTP/1.1 200"), "{}", response.escape_ascii());
    assert!(response.ends_with(&[b"msg_1", &body[..]].concat()));
}

#[tokio::test]
async fn a_message_that_fails_never_reaches_the_route() {
    let (status, tampered) = send(app(), signed(b"{}"), "{ }").await;
    assert_eq!((status, &*code(&tampered)), (StatusCode::UNAUTHORIZED, "HEPH-WH-401"));
    assert_eq!(send(app(), HeaderMap::new(), "{}").await, (status, tampered));
}

#[tokio::test]
async fn the_limit_is_inclusive_and_does_not_depend_on_the_headers() {
    let fits = vec![b'x'; LIMIT];
    let over = vec![b'x'; LIMIT + 1];
    assert_eq!(send(app(), signed(&fits), fits).await.0, StatusCode::OK);

    let (status, body) = send(app(), signed(&over), over.clone()).await;
    assert_eq!((status, &*code(&body)), (StatusCode::PAYLOAD_TOO_LARGE, "HEPH-HTTP-413"));
    assert_eq!(send(app(), HeaderMap::new(), over).await, (status, body));
}

#[tokio::test]
async fn the_default_limit_is_one_mebibyte() {
    let app = Router::new().route("/", post(()).route_layer(VerifyLayer::new(Verifier::new(secret()))));
    for (length, status) in [(1 << 20, StatusCode::UNAUTHORIZED), ((1 << 20) + 1, StatusCode::PAYLOAD_TOO_LARGE)] {
        assert_eq!(send(app.clone(), HeaderMap::new(), vec![0; length]).await.0, status);
    }
}

#[tokio::test]
async fn an_endless_body_is_cut_off_at_the_limit() {
    let endless = Body::from_stream(futures_util::stream::repeat(Ok::<_, Infallible>("more")));
    assert_eq!(send(app(), signed(b""), endless).await.0, StatusCode::PAYLOAD_TOO_LARGE);
}

#[tokio::test]
async fn a_tighter_limit_further_out_is_a_413_too() {
    let app = app().layer(tower_http::limit::RequestBodyLimitLayer::new(4));
    let chunks = Body::from_stream(futures_util::stream::iter([Ok::<_, Infallible>("12345")]));
    assert_eq!(code(&send(app, signed(b"12345"), chunks).await.1), "HEPH-HTTP-413");
}

#[tokio::test]
async fn a_body_that_breaks_off_is_refused_even_if_what_came_is_signed() {
    let broken = Body::from_stream(futures_util::stream::iter([Ok("{}"), Err(std::io::Error::other("reset"))]));
    assert_eq!(code(&send(app(), signed(b"{}"), broken).await.1), "HEPH-HTTP-400");
}

#[tokio::test]
async fn the_instance_that_was_polled_ready_takes_the_request() {
    let echo = async |request: Request<Full<Bytes>>| Ok::<_, Infallible>(Response::new(request.into_body()));
    let service = ServiceBuilder::new().layer(layer()).concurrency_limit(1).service_fn(echo);
    let response = service.oneshot(request(signed(b"{}"), Full::from("{}"))).await.unwrap();
    assert_eq!(response.status(), StatusCode::OK);
}

#[tokio::test]
async fn every_refusal_has_the_same_challenge() {
    for headers in [HeaderMap::new(), signed(b"another body")] {
        let response = app().oneshot(request(headers, Body::empty())).await.unwrap();
        assert_eq!(response.headers()["www-authenticate"], "StandardWebhooks");
    }
}

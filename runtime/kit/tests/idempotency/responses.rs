//! What is stored, and how it is replayed.

use std::io;

use axum::Router;
use axum::body::Body;
use axum::middleware::{Next, from_fn};
use axum::routing::post;
use futures_util::{StreamExt, stream};
use hephkit::http::ProblemLayer;
use hephkit::idempotency::{BufferedBody, Idempotency, IdempotencyLayer, MemoryStore};
use hephkit::{ErrorCode, Problem};
use http::{HeaderMap, HeaderName, Request, Response, StatusCode, header};
use http_body::Frame;
use http_body_util::{BodyExt, Full, Limited, StreamBody};
use tower::{Layer, ServiceBuilder, ServiceExt};
use tower_http::compression::CompressionLayer;

use crate::support::*;

#[tokio::test]
async fn a_replay_has_the_headers_of_the_result_and_none_of_the_exchange() {
    let kept = [("content-type", "text/csv"), ("location", "/a:b"), ("etag", "\"1\""), ("x-total", "3")];
    let dropped = [("set-cookie", "session=1"), ("x-request-id", "r1")];
    let layer =
        layer().with_replayed_header(HeaderName::from_static("x-total")).with_replayed_header(header::SET_COOKIE);
    let (app, _) = app(layer, move |_| async move { (StatusCode::CREATED, kept, dropped, "a,b") });

    let first = ask(&app).await;
    let replay = ask(&app).await;
    assert_eq!((first.gist(), replay.gist(), replay.status), ("a,b".into(), "a,b replayed".into(), 201));
    for (name, value) in kept {
        assert_eq!(replay.headers[name], value);
    }
    for (name, _) in dropped {
        assert!(first.headers.contains_key(name) && !replay.headers.contains_key(name), "{name}");
    }
}

#[tokio::test]
async fn a_client_error_is_replayed_byte_for_byte() {
    let (app, runs) =
        app(layer(), async |run| Problem::new(ErrorCode::Nf404).with_trace_id(format!("{run:032}").parse().unwrap()));
    let app = app.layer(ProblemLayer::new());
    let first = ask(&app).await;
    let replay = ask(&app).await;
    assert_eq!((replay.gist(), runs.count()), ("HEPH-NF-404 replayed".into(), 1));
    assert_eq!(first.body, replay.body);
}

#[tokio::test]
async fn a_foreign_error_is_stored_as_the_problem_that_the_first_caller_got() {
    let app = app(layer(), async |_| (StatusCode::FORBIDDEN, "no")).0.layer(ProblemLayer::new());
    let traced = |id: u8| keyed("k").header("traceparent", format!("00-{id:032}-0000000000000001-01"));
    let first = send(&app, traced(1), ()).await;
    let replay = send(&app, traced(2), ()).await;
    assert_eq!(replay.gist(), "HEPH-AUTH-403 replayed");
    assert_eq!(first.body, replay.body);
}

#[tokio::test]
async fn a_server_error_or_a_panic_releases_the_key_before_it_is_answered() {
    let (app, _) = app(layer(), async |run| match run {
        1 => Err(Problem::new(ErrorCode::Db503)),
        2 => panic!("the handler fails"),
        _ => Ok("done"),
    });
    let app = app.layer(ProblemLayer::new());
    for expected in ["HEPH-DB-503", "HEPH-GEN-500", "done", "done replayed"] {
        assert_eq!(ask(&app).await.gist(), expected);
    }
}

#[tokio::test]
async fn compression_outside_follows_each_request_and_inside_is_replayed() {
    let plain = Router::new().route("/", post(async || "a".repeat(500)));
    let outside = plain.clone().layer(layer()).layer(CompressionLayer::new());
    let inside = plain.layer(CompressionLayer::new()).layer(layer());
    let gzip = || keyed("k").header("accept-encoding", "gzip");

    assert_eq!(send(&outside, gzip(), ()).await.headers["content-encoding"], "gzip");
    assert_eq!(ask(&outside).await.gist(), "a".repeat(500) + " replayed");

    let first = send(&inside, gzip(), ()).await;
    let replay = ask(&inside).await;
    assert_eq!((&replay.headers["content-encoding"], replay.body), (&first.headers["content-encoding"], first.body));
}

fn chunks(count: usize) -> impl futures_util::Stream<Item = io::Result<&'static [u8]>> {
    stream::repeat(&b"\xff\x00"[..]).take(count).map(Ok)
}

fn keeping(bytes: usize) -> IdempotencyLayer {
    IdempotencyLayer::single_tenant(&Idempotency::builder(MemoryStore::new()).response_limit(bytes).build().unwrap())
}

#[tokio::test]
async fn a_binary_stream_up_to_the_limit_is_replayed_whole() {
    let (app, runs) = app(keeping(100), async |_| Body::from_stream(chunks(50)));
    assert_eq!(ask(&app).await.body, b"\xff\x00".repeat(50));
    assert_eq!((ask(&app).await.body, runs.count()), (b"\xff\x00".repeat(50).into(), 1));
}

#[tokio::test]
async fn a_response_over_the_limit_reaches_its_caller_and_replays_as_a_problem() {
    for body in [(|| Body::from_stream(chunks(80))) as fn() -> Body, || b"\xff\x00".repeat(80).into()] {
        let (app, runs) = app(keeping(100), move |_| async move { body() });
        assert_eq!(ask(&app).await.body, b"\xff\x00".repeat(80));
        assert_eq!((ask(&app).await.gist(), runs.count()), ("HEPH-HTTP-410 replayed".into(), 1));
    }
}

#[tokio::test]
async fn a_response_of_1_mib_is_kept_by_default() {
    for (length, status) in [(1 << 20, 200), ((1 << 20) + 1, 410)] {
        let (app, _) = app(layer(), move |_| async move { Body::from(vec![0; length]) });
        assert_eq!(ask(&app).await.body.len(), length);
        assert_eq!(ask(&app).await.status, status);
    }
}

#[tokio::test]
async fn a_body_that_breaks_off_is_never_replayed_as_a_success() {
    for fail in [(|| Err(io::Error::other("cut"))) as fn() -> io::Result<&'static [u8]>, || panic!("cut")] {
        let body = move || Body::from_stream(chunks(2).chain(stream::repeat_with(fail)));
        let (app, runs) = app(layer(), move |_| async move { body() });
        let first = app.clone().oneshot(keyed("k").body(Body::empty()).unwrap()).await.unwrap();
        assert!(axum::body::to_bytes(first.into_body(), 100).await.is_err());
        assert_eq!((ask(&app).await.gist(), runs.count()), ("HEPH-HTTP-410 replayed".into(), 1));
    }
}

#[tokio::test]
async fn the_status_that_is_sent_decides_between_storing_and_releasing() {
    for (line, code, retry) in [
        (StatusCode::BAD_REQUEST, ErrorCode::Db503, "HEPH-DB-503"),
        (StatusCode::BAD_GATEWAY, ErrorCode::Nf404, "HEPH-NF-404 replayed"),
    ] {
        let app = app(layer(), move |_| async move { (line, Problem::new(code)) }).0.layer(ProblemLayer::new());
        assert_eq!([ask(&app).await.gist(), ask(&app).await.gist()], [code.as_str(), retry]);
    }
}

#[tokio::test]
async fn a_refusal_from_inside_the_layer_is_stored_with_its_headers() {
    for (status, header) in
        [(StatusCode::UNAUTHORIZED, "www-authenticate"), (StatusCode::TOO_MANY_REQUESTS, "retry-after")]
    {
        let (app, runs) = app(layer(), move |_| async move { (status, [(header, "7")]) });
        let _ = ask(&app).await;
        let replay = ask(&app).await;
        assert_eq!((replay.status, &replay.headers[header], runs.count()), (status.as_u16(), &7.into(), 1));
    }
}

#[tokio::test]
async fn a_grpc_status_is_replayed_where_it_was_sent() {
    let (at_once, _) = app(layer(), async |_| [("grpc-status", "5"), ("grpc-message", "no such room")]);
    let _ = ask(&at_once).await;
    let replay = ask(&at_once).await;
    assert_eq!([&replay.headers["grpc-status"], &replay.headers["grpc-message"]], ["5", "no such room"]);

    let (after_data, runs) = app(layer(), async |_| {
        let fields = [("grpc-status", "0"), ("x-request-id", "r1")];
        let trailers = fields.map(|(name, value)| (HeaderName::from_static(name), value.parse().unwrap()));
        let frames = [Frame::data(&b"reply"[..]), Frame::trailers(HeaderMap::from_iter(trailers))];
        Body::new(StreamBody::new(stream::iter(frames).map(|frame| io::Result::Ok(frame.map_data(Into::into)))))
    });
    for trailer_count in [2, 1] {
        let response = after_data.clone().oneshot(keyed("k").body(Body::empty()).unwrap()).await.unwrap();
        assert!(!response.headers().contains_key("grpc-status"));
        let body = response.into_body().collect().await.unwrap();
        assert_eq!(
            (&body.trailers().unwrap()["grpc-status"], body.trailers().unwrap().len()),
            (&0.into(), trailer_count)
        );
        assert_eq!((body.to_bytes(), runs.count()), ("reply".into(), 1));
    }
}

#[tokio::test]
async fn the_layer_takes_bodies_of_any_type() {
    let runs = Runs::default();
    let counted = runs.clone();
    let service = layer().layer(tower::service_fn(move |request: Request<BufferedBody>| {
        counted.next();
        async {
            request.into_body().collect().await.map(|body| Response::new(Full::new(io::Cursor::new(body.to_bytes()))))
        }
    }));
    for _ in 0..2 {
        let request = keyed("k").body(Limited::new(String::from("one towel"), 100)).unwrap();
        let response = service.clone().oneshot(request).await.unwrap();
        assert_eq!((response.into_body().collect().await.unwrap().to_bytes(), runs.count()), ("one towel".into(), 1));
    }
}

#[tokio::test]
async fn axums_middleware_goes_inside_and_outside() {
    let mark = |name| {
        from_fn(move |request: Request<Body>, next: Next| async move { ([(name, "1")], next.run(request).await) })
    };
    let route = || post(async || "done");
    let stack = ServiceBuilder::new()
        .layer(mark("outside"))
        .layer(layer())
        .map_request(|request: Request<_>| request.map(Body::new))
        .layer(mark("etag"));
    let one_by_one = route().route_layer(mark("etag")).route_layer(layer()).route_layer(mark("outside"));
    let app = Router::new().route("/stack", route().layer(stack)).route("/one-by-one", one_by_one);

    for path in ["/stack", "/one-by-one"] {
        for gist in ["done", "done replayed"] {
            let answer = send(&app, keyed("k").uri(path), Body::empty()).await;
            assert_eq!(answer.gist(), gist);
            assert!(answer.headers.contains_key("etag") && answer.headers.contains_key("outside"));
        }
    }
}

#[tokio::test]
async fn an_outer_limit_is_still_413_for_a_request_that_passes_through() {
    let route = post(async |_: axum::body::Bytes| ()).layer(layer().with_optional_key());
    let app = Router::new().route("/", route).layer(tower_http::limit::RequestBodyLimitLayer::new(4));
    assert_eq!(send(&app, Request::post("/"), Body::from_stream(chunks(9))).await.status, 413);
}

use std::collections::HashMap;
use std::convert::Infallible;
use std::future::{Ready, pending};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Path, Query};
use axum::routing::{get, post};
use axum::{BoxError, Extension, Router};
use hephkit::http::{ProblemLayer, Verbatim};
use hephkit::{ErrorCode, Problem};
use http::{Method, Request, Response, StatusCode};
use http_body_util::{BodyExt, Limited};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tower::{Layer, Service, ServiceBuilder, ServiceExt, service_fn};
use tower_http::compression::CompressionLayer;
use tower_http::cors::CorsLayer;
use tower_http::limit::RequestBodyLimitLayer;

use crate::server::{Server, assert_plain, problem};
use crate::{TRACE_ID, TRACEPARENT};

async fn panics() {
    panic!("the password is hunter2");
}

fn routes() -> Router {
    Router::new()
        .route("/ages", post(|_: axum::Json<HashMap<String, u8>>| async {}))
        .route("/invoices/{number}", get(|_: Path<u64>| async {}))
        .route("/search", get(|_: Query<HashMap<String, u8>>| async {}))
        .route("/status/{status}", get(|Path(status)| async move { (StatusCode::from_u16(status).unwrap(), "SELECT") }))
        .route("/panic", get(panics))
        .route("/own", get(|| async { Problem::new(ErrorCode::Nf404).with_detail("Gone fishing.") }))
        .layer(DefaultBodyLimit::max(64))
}

async fn start(app: Router) -> Server {
    Server::start(app.layer(ProblemLayer::new())).await
}

#[tokio::test]
async fn every_rejection_is_a_registered_problem_also_under_nest() {
    let server = start(routes().nest("/v1", routes())).await;
    for base in ["", "/v1"] {
        let at = |path: &str| format!("{base}{path}");
        let untyped = server.request(Method::POST, &at("/ages")).body("{}").send().await.unwrap();

        assert_plain(untyped, "HEPH-HTTP-415").await;
        assert_plain(server.post_json(&at("/ages"), "{").await, "HEPH-HTTP-400").await;
        assert_plain(server.post_json(&at("/ages"), r#"{"age":"a@example.com"}"#).await, "HEPH-VAL-422").await;
        assert_plain(server.post_json(&at("/ages"), " ".repeat(65)).await, "HEPH-HTTP-413").await;
        assert_plain(server.get(&at("/invoices/seven")).await, "HEPH-HTTP-400").await;
        assert_plain(server.get(&at("/search?age=a@example.com")).await, "HEPH-HTTP-400").await;
        assert_plain(server.get(&at("/nowhere")).await, "HEPH-NF-404").await;

        let wrong_method = server.get(&at("/ages")).await;
        assert_eq!(wrong_method.headers()["allow"], "POST");
        assert_plain(wrong_method, "HEPH-HTTP-405").await;
    }
}

#[tokio::test]
async fn no_status_that_iana_lists_is_changed() {
    let server = start(routes()).await;
    let listed = (400..=417).chain(421..=426).chain([428, 429, 431, 451]).chain(500..=508).chain([511]);
    for status in listed {
        let area = match status {
            401 | 403 => "AUTH",
            404 => "NF",
            422 => "VAL",
            429 => "RATE",
            500 => "GEN",
            _ => "HTTP",
        };
        assert_plain(server.get(&format!("/status/{status}")).await, &format!("HEPH-{area}-{status}")).await;
    }
}

#[tokio::test]
async fn an_unlisted_status_takes_the_code_of_its_class() {
    let server = start(routes()).await;
    assert_plain(server.get("/status/499").await, "HEPH-HTTP-400").await;
    assert_plain(server.get("/status/599").await, "HEPH-GEN-500").await;
    assert_plain(server.get("/status/999").await, "HEPH-GEN-500").await;
}

#[tokio::test]
async fn success_and_redirection_are_untouched() {
    let server = start(routes()).await;
    for status in [200, 201, 300] {
        let response = server.get(&format!("/status/{status}")).await;
        assert_eq!(response.status(), status);
        assert_eq!(response.headers()["content-type"], "text/plain; charset=utf-8");
        assert_eq!(response.text().await.unwrap(), "SELECT");
    }
}

#[tokio::test]
async fn a_panic_is_a_500_with_the_hint_and_the_trace_id() {
    let server = start(routes()).await;
    let response = server.request(Method::GET, "/panic").header("traceparent", TRACEPARENT).send().await.unwrap();
    let body = problem(response, 500).await;

    assert_eq!(body["detail"], ErrorCode::Gen500.detail_hint());
    assert_eq!(body["trace_id"], TRACE_ID);
    assert_plain(server.get("/panic").await, "HEPH-GEN-500").await;
}

#[tokio::test]
async fn a_handlers_problem_keeps_its_detail_and_gains_the_callers_trace() {
    let server = start(routes()).await;
    let response = server.request(Method::GET, "/own").header("traceparent", TRACEPARENT).send().await.unwrap();
    let body = problem(response, 404).await;

    assert_eq!(body["detail"], "Gone fishing.");
    assert_eq!(body["trace_id"], TRACE_ID);
}

#[tokio::test]
async fn only_a_well_formed_traceparent_is_followed() {
    let server = start(routes()).await;
    let send = |lines: Vec<String>| {
        let request = server.request(Method::GET, "/nowhere");
        lines.into_iter().fold(request, |request, line| request.header("traceparent", line)).send()
    };
    let malformed = [
        TRACEPARENT.to_uppercase(),
        TRACEPARENT.replace(TRACE_ID, &"0".repeat(32)),
        TRACEPARENT.replace("00f067aa0ba902b7", &"0".repeat(16)),
        TRACEPARENT.replacen("00", "ff", 1),
        TRACEPARENT.replace("-01", "-+1"),
        format!("{TRACEPARENT}-more"),
        "---".to_owned(),
    ];
    for lines in malformed.map(|line| vec![line]).into_iter().chain([vec![TRACEPARENT.to_owned(); 2]]) {
        assert_plain(send(lines).await.unwrap(), "HEPH-NF-404").await;
    }
    let later_version = send(vec![format!("{}-more", TRACEPARENT.replacen("00", "01", 1))]).await.unwrap();
    assert_eq!(problem(later_version, 404).await["trace_id"], TRACE_ID);
}

#[tokio::test]
async fn a_timeout_is_a_problem_whichever_layer_keeps_the_time() {
    let limit = Duration::from_millis(10);
    let stalls = || Router::new().route("/", get(pending::<()>));
    let of_tower_http = tower_http::timeout::TimeoutLayer::with_status_code(StatusCode::GATEWAY_TIMEOUT, limit);
    let apps = [
        (stalls().layer(ProblemLayer::new().with_timeout(limit)), "HEPH-HTTP-503"),
        (stalls().layer(ServiceBuilder::new().layer(ProblemLayer::new()).timeout(limit)), "HEPH-HTTP-503"),
        (stalls().layer(of_tower_http).layer(ProblemLayer::new()), "HEPH-HTTP-504"),
    ];
    for (app, code) in apps {
        let server = Server::start(app.clone().nest("/v1", app)).await;
        assert_plain(server.get("/").await, code).await;
        assert_plain(server.get("/v1").await, code).await;
    }
}

#[tokio::test]
async fn an_endless_timeout_lets_a_request_finish() {
    let app =
        Router::new().route("/", get(tokio::task::yield_now)).layer(ProblemLayer::new().with_timeout(Duration::MAX));
    assert_eq!(Server::start(app).await.get("/").await.status(), 200);
}

#[tokio::test]
async fn a_body_refused_by_a_limit_layer_is_a_problem() {
    let server = start(routes().layer(RequestBodyLimitLayer::new(8))).await;
    assert_plain(server.post_json("/ages", r#"{"age": 30}"#).await, "HEPH-HTTP-413").await;
}

#[tokio::test]
async fn a_rewritten_error_keeps_its_headers_but_not_those_of_its_old_body() {
    let headers = [("www-authenticate", "Bearer"), ("retry-after", "30"), ("etag", "\"old\"")];
    let app =
        Router::new().route("/", get(move || async move { (StatusCode::UNAUTHORIZED, headers, "no ".repeat(500)) }));
    let server = start(app.layer(CompressionLayer::new()).layer(CorsLayer::permissive())).await;
    let request =
        server.request(Method::GET, "/").header("accept-encoding", "gzip").header("origin", "https://a.example");
    let response = request.send().await.unwrap();

    assert_eq!(response.headers()["www-authenticate"], "Bearer");
    assert_eq!(response.headers()["retry-after"], "30");
    assert_eq!(response.headers()["access-control-allow-origin"], "*");
    assert!(!response.headers().contains_key("content-encoding") && !response.headers().contains_key("etag"));
    assert_plain(response, "HEPH-AUTH-401").await;
}

#[tokio::test]
async fn head_gets_the_length_of_the_problem_and_no_body() {
    let server = start(routes()).await;
    let length = server.get("/status/409").await.bytes().await.unwrap().len();
    let mut socket = tokio::net::TcpStream::connect(server.address).await.unwrap();
    socket.write_all(b"HEAD /status/409 HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n").await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();

    assert!(answer.contains("application/problem+json") && answer.ends_with("\r\n\r\n"), "{answer}");
    assert!(answer.contains(&format!("content-length: {length}\r\n")), "{answer}");

    // hyper drops such a body anyway; a layer that is called directly has to do so itself.
    let request = Request::head("/status/409").body(Body::empty()).unwrap();
    let response = ProblemLayer::new().layer(routes()).oneshot(request).await.unwrap();
    assert_eq!(response.into_body().collect().await.unwrap().to_bytes(), "");
}

#[tokio::test]
async fn a_response_cannot_pass_for_a_problem_or_change_a_problems_status() {
    let forged = (StatusCode::CONFLICT, [("content-type", "application/problem+json")], r#"{"code":"MADE-UP-409"}"#);
    let app = Router::new()
        .route("/forged", get(forged))
        .route("/changed", get((StatusCode::BAD_REQUEST, Problem::new(ErrorCode::Nf404))));
    let server = start(app).await;

    assert_plain(server.get("/forged").await, "HEPH-HTTP-409").await;
    assert_plain(server.get("/changed").await, "HEPH-NF-404").await;
}

#[tokio::test]
async fn an_error_marked_verbatim_passes() {
    let app = Router::new().route("/token", get((StatusCode::BAD_REQUEST, Extension(Verbatim), "invalid_grant")));
    assert_eq!(start(app).await.get("/token").await.text().await.unwrap(), "invalid_grant");
}

async fn code_from<S>(service: S) -> &'static str
where
    S: Service<Request<()>, Response = Response<Body>, Error: Into<BoxError>>,
{
    let Ok(response) = ProblemLayer::new().layer(service).oneshot(Request::new(())).await;
    response.extensions().get::<Problem>().unwrap().code()
}

#[tokio::test]
async fn a_plain_tower_service_that_fails_or_panics_gives_a_problem() {
    let fails = service_fn(|_| async { Err(BoxError::from("disk full")) });
    let refuses = service_fn(|_| async { Err(Problem::new(ErrorCode::Rate429)) });
    let panics_in_call = service_fn(|_| -> Ready<Result<_, Infallible>> { panic!("at once") });

    assert_eq!(code_from(fails).await, "HEPH-GEN-500");
    assert_eq!(code_from(refuses).await, "HEPH-RATE-429");
    assert_eq!(code_from(panics_in_call).await, "HEPH-GEN-500");
}

#[tokio::test]
async fn a_plain_tower_service_that_reads_past_its_limit_gives_413() {
    let reads = service_fn(|_| async {
        Limited::new(Body::from("too long"), 4).collect().await.map(|_| Response::new(Body::empty()))
    });
    assert_eq!(code_from(reads).await, "HEPH-HTTP-413");
}

#[tokio::test]
async fn a_service_that_cannot_become_ready_is_not_called() {
    struct Broken;

    impl Service<Request<()>> for Broken {
        type Response = Response<Body>;
        type Error = Problem;
        type Future = Ready<Result<Response<Body>, Problem>>;

        fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Problem>> {
            Poll::Ready(Err(Problem::new(ErrorCode::Db503)))
        }

        fn call(&mut self, _: Request<()>) -> Self::Future {
            unreachable!()
        }
    }

    assert_eq!(code_from(Broken).await, "HEPH-DB-503");
}

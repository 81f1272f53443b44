//! `init` belongs to a whole process, so each test here runs this binary again as a small service.

use axum::Router;
use axum::routing::get;
use hephkit::http::ProblemLayer;
use hephkit::telemetry::{self, InitError};
use http::{Request, StatusCode};
use opentelemetry::KeyValue;
use opentelemetry_proto::tonic::collector::metrics::v1::ExportMetricsServiceRequest;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use prost::Message;
use serde_json::Value;

use crate::collector::Collector;
use crate::names::assert_conventional;
use crate::requests::{routes, send};
use crate::{ADA, HOTEL, TRACE_ID, TRACEPARENT};

const AS_SERVICE: &str = "HEPHKIT_TEST_AS_SERVICE";
const SHOW_PANICS: &str = "HEPHKIT_PANIC_MESSAGES";

async fn service() -> Result<(), InitError> {
    let _telemetry = telemetry::init("hotel", HOTEL)?;
    assert!(matches!(telemetry::init("again", HOTEL), Err(InitError::AlreadySet)));

    let request = Request::get("/guests/7").header("traceparent", TRACEPARENT);
    assert_eq!(send(routes().layer(ProblemLayer::new()), request).await["trace_id"], TRACE_ID);
    tracing::info_span!("check_in", room.number = 101).in_scope(|| tracing::warn!(guest.email = ADA, "late"));
    let arrivals = opentelemetry::global::meter("hotel").u64_counter("arrivals").build();
    arrivals.add(1, &[KeyValue::new("guest.email", ADA), KeyValue::new("room.number", 101)]);
    Ok(())
}

/// Panics with personal data in each kind of work, and then outside any.
async fn panicking_service() -> Result<(), InitError> {
    async fn fail() {
        panic!("no guest {ADA}");
    }

    let _telemetry = telemetry::init("hotel", HOTEL)?;
    let app = Router::new().route("/", get(fail)).layer(ProblemLayer::new());
    assert_eq!(send(app, Request::get("/").header("traceparent", TRACEPARENT)).await["code"], "HEPH-GEN-500");
    tokio::spawn(fail()).await.unwrap_err();
    std::thread::spawn(|| panic!("no guest {ADA}")).join().unwrap_err();
    std::panic::catch_unwind(|| panic!("no settings file")).unwrap_err();
    Ok(())
}

pub async fn run_service(variables: &[(&str, &str)]) -> String {
    run(service(), variables).await.0
}

/// Runs the calling test as `service` and returns its output and its errors. In that second process it does not return.
pub async fn run(service: impl Future<Output = Result<(), InitError>>, variables: &[(&str, &str)]) -> (String, String) {
    let output = command(service).await.envs(variables.iter().copied()).output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The command that runs the calling test as `service`. In that second process this does not return.
pub async fn command(service: impl Future<Output = Result<(), InitError>>) -> tokio::process::Command {
    if std::env::var_os(AS_SERVICE).is_some() {
        println!();
        service.await.unwrap();
        std::process::exit(0);
    }
    let mut command = tokio::process::Command::new(std::env::current_exe().unwrap());
    command
        .args([std::thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"])
        .env(AS_SERVICE, "1");
    for (name, _) in std::env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        if upper.starts_with("OTEL_") || upper.ends_with("_PROXY") || ["RUST_LOG", SHOW_PANICS].contains(&&*upper) {
            command.env_remove(name);
        }
    }
    command.kill_on_drop(true);
    command
}

pub fn log_lines(output: &str) -> Vec<Value> {
    output.lines().filter(|line| line.starts_with('{')).map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[tokio::test]
async fn one_call_gives_json_logs_and_exports_without_personal_data() {
    let collector = Collector::start(StatusCode::OK).await;
    let output = run_service(&[
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url),
        ("OTEL_EXPORTER_OTLP_HEADERS", "x-team=front-desk"),
        ("RUST_LOG", "warn"),
    ])
    .await;

    let [task, cause, outcome, late] = log_lines(&output).try_into().expect(&output);
    assert_eq!([&task["trace_id"], &cause["trace_id"], &outcome["trace_id"]], [TRACE_ID; 3]);
    assert_eq!(cause["exception.message"], "connection refused");
    assert_eq!([&outcome["heph.error.code"], &outcome["http.route"]], ["HEPH-DB-503", "/guests/{id}"]);
    assert_eq!((&late["guest.email"], &late["room.number"]), (&"[redacted]".into(), &101.into()));

    let export = collector.export_to("/v1/traces");
    assert_eq!(export.headers["x-team"], "front-desk");
    let traces = ExportTraceServiceRequest::decode(export.body).unwrap();
    let spans = &traces.resource_spans[0].scope_spans[0].spans;
    let trace_of = |name: &str| {
        let span = spans.iter().find(|span| span.name == name).unwrap();
        hephkit::TraceId::from_bytes(span.trace_id[..].try_into().unwrap()).unwrap().to_string()
    };
    assert_eq!([trace_of("GET /guests/{id}"), trace_of("task")], [TRACE_ID; 2]);
    assert_eq!(late["trace_id"], trace_of("check_in"));

    let metrics = ExportMetricsServiceRequest::decode(collector.export_to("/v1/metrics").body).unwrap();
    for text in [format!("{traces:?}"), format!("{metrics:?}")] {
        assert!(text.contains("room.number") && !text.contains(ADA), "{text}");
    }
    assert!(format!("{:?}", traces.resource_spans[0].resource).contains("\"hotel\""));
}

#[tokio::test]
async fn only_the_signals_that_the_variables_ask_for_are_sent() {
    // As the proxy, the collector would also catch an export to any default address.
    let collector = Collector::start(StatusCode::OK).await;
    let proxy = ("HTTP_PROXY", &*collector.url);
    let endpoint = ("OTEL_EXPORTER_OTLP_ENDPOINT", &*collector.url);
    let silent: [&[_]; 4] = [
        &[proxy],
        &[proxy, ("OTEL_EXPORTER_OTLP_ENDPOINT", "")],
        &[endpoint, ("OTEL_SDK_DISABLED", "TRUE")],
        &[endpoint, ("OTEL_TRACES_EXPORTER", "none"), ("OTEL_METRICS_EXPORTER", "none")],
    ];
    for variables in silent {
        let output = run_service(variables).await;
        assert_eq!(
            log_lines(&output).iter().map(|line| line["trace_id"].is_string()).collect::<Vec<_>>(),
            [true; 4],
            "{output}"
        );
        assert_eq!(collector.paths(), [""; 0]);
    }

    let spans = format!("{}/spans", collector.url);
    run_service(&[proxy, ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", &spans), ("OTEL_SERVICE_NAME", "renamed")]).await;
    assert_eq!(collector.paths(), ["/spans"]);
    let traces = ExportTraceServiceRequest::decode(collector.export_to("/spans").body).unwrap();
    assert!(format!("{:?}", traces.resource_spans[0].resource).contains("\"renamed\""));
}

#[tokio::test]
async fn an_export_that_fails_is_reported_in_the_log() {
    let collector = Collector::start(StatusCode::UNAUTHORIZED).await;
    let output = run_service(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url)]).await;
    assert!(
        log_lines(&output).iter().any(|line| line["level"] != "INFO" && line.to_string().contains("code: 401")),
        "{output}"
    );
}

#[tokio::test]
async fn rust_log_filters_by_target_and_level_and_a_directive_that_cannot_be_used_is_named() {
    let output = run_service(&[("RUST_LOG", "off, hephkit::problem=error,,a=loud")]).await;
    let messages: Vec<_> = log_lines(&output).iter().map(|line| line["message"].as_str().unwrap().to_owned()).collect();
    // The service calls `init` twice.
    let [level, _, cause] = messages.try_into().expect(&output);

    assert!(level.starts_with(r#""a=loud" in RUST_LOG is ignored"#), "{level}");
    assert_eq!(cause, "cause of HEPH-DB-503");
}

#[tokio::test]
async fn a_target_with_an_empty_level_logs_everything() {
    assert!(run_service(&[("RUST_LOG", "telemetry=")]).await.contains(r#""message":"late""#));
}

#[cfg(not(feature = "env-filter"))]
#[tokio::test]
async fn a_directive_about_spans_names_the_feature_that_it_needs() {
    let output = run_service(&[("RUST_LOG", "[request]=debug")]).await;
    assert!(output.contains("needs hephkit's feature `env-filter`") && output.contains(r#""late""#), "{output}");
}

#[cfg(feature = "env-filter")]
#[tokio::test]
#[ignore = "needs the feature `env-filter`"]
async fn rust_log_filters_by_span() {
    let output = run_service(&[("RUST_LOG", "off,[check_in{room.number=101}]=warn")]).await;
    let [line] = log_lines(&output).try_into().expect(&output);
    assert_eq!(line["message"], "late");
}

#[tokio::test]
async fn a_subscriber_that_cannot_give_problems_a_trace_is_reported_once() {
    let service = async {
        use tracing_subscriber::prelude::*;

        tracing_subscriber::registry().with(telemetry::JsonLogs::new(telemetry::Redaction::new(HOTEL))).init();
        for _ in 0..3 {
            send(Router::new().layer(ProblemLayer::new()), Request::get("/")).await;
        }
        Ok(())
    };
    let (output, _) = run(service, &[]).await;
    assert_eq!(output.matches("needs tracing-opentelemetry 0.34 and opentelemetry 0.33").count(), 1, "{output}");
}

#[tokio::test]
async fn a_panic_at_work_is_logged_with_its_place_and_its_message_goes_nowhere() {
    let (output, errors) = run(panicking_service(), &[("RUST_LIB_BACKTRACE", "1")]).await;
    assert!(!output.contains(ADA) && !errors.contains(ADA), "{output}{errors}");
    assert!(errors.contains("no settings file"), "{errors}");

    let mut panics = log_lines(&output);
    panics.retain(|line| line["target"] == "hephkit::panic");
    let [in_request, in_task, _in_thread] = panics.try_into().expect(&output);
    assert_eq!([&in_request["trace_id"], &in_task["code.file.path"]], [TRACE_ID, file!()]);
    assert!(in_request["exception.stacktrace"].is_string());
    assert_conventional(&in_request);

    let (_, errors) = run(panicking_service(), &[(SHOW_PANICS, "1")]).await;
    assert_eq!(errors.matches(ADA).count(), 3, "{errors}");
}

#[tokio::test]
async fn the_other_tests_of_a_suite_keep_their_messages() {
    let suite = async {
        let _telemetry = telemetry::init("hotel", HOTEL)?;
        let next_test = std::thread::Builder::new().name("rooms::are_counted".into());
        next_test.spawn(|| panic!("one room too many")).unwrap().join().unwrap_err();
        Ok(())
    };
    let (output, errors) = run(suite, &[]).await;
    assert!(errors.contains("one room too many") && !output.contains("hephkit::panic"), "{output}{errors}");
}

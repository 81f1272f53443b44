//! Whatever the `OTEL_` variables and the machine are like, the service runs, and exports if it can.

use std::io::Write;

use http::StatusCode;
use tempfile::NamedTempFile;
use test_support::tls::Authority;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::collector::{Collector, bind};
use crate::process::{log_lines, run_service};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const CERTIFICATE: &str = "OTEL_EXPORTER_OTLP_CERTIFICATE";
const BOTH: [&str; 2] = ["/v1/traces", "/v1/metrics"];

/// The warnings about telemetry of a service that ran to its end.
async fn warnings(variables: &[(&str, &str)]) -> String {
    let output = run_service(variables).await;
    let mut lines = log_lines(&output);
    assert!(lines.iter().any(|line| line["message"] == "late"), "{output}");
    lines.retain(|line| line["level"] == "WARN" && line["target"] != "telemetry::process");
    lines.iter().map(ToString::to_string).collect()
}

struct File(NamedTempFile);

impl File {
    fn new(content: &str) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(content.as_bytes()).unwrap();
        Self(file)
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

#[tokio::test]
async fn a_value_that_is_not_supported_is_ignored_with_a_warning() {
    for (name, value, named) in [
        ("OTEL_TRACES_EXPORTER", "console", "console"),
        ("OTEL_TRACES_EXPORTER", "zipkin, OTLP", "zipkin"),
        ("OTEL_METRICS_EXPORTER", "prometheus", "prometheus"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "grpc"),
        ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "http/json", "http/json"),
        ("OTEL_EXPORTER_OTLP_COMPRESSION", "lzma", "lzma"),
        ("OTEL_TRACES_SAMPLER", "sometimes", "sometimes"),
    ] {
        let collector = Collector::start(StatusCode::OK).await;
        let warnings = warnings(&[(ENDPOINT, &collector.url), (name, value)]).await;
        assert!(warnings.contains(name) && warnings.contains(named), "{name}: {warnings}");
        assert_eq!(collector.paths(), BOTH, "{name}");
    }
}

#[tokio::test]
async fn an_endpoint_that_is_no_url_is_reported_without_being_quoted() {
    for endpoint in ["me:hush@127.0.0.1", "http://me:hush@a b", "grpc://me:hush@127.0.0.1"] {
        let warnings = warnings(&[(ENDPOINT, endpoint)]).await;
        assert!(warnings.contains("ENDPOINT is not a URL") && !warnings.contains("hush"), "{warnings}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_system_without_authorities_exports_over_plain_http_and_says_why_it_cannot_over_tls() {
    let empty_file = File::new("");
    let empty_folder = tempfile::tempdir().unwrap();
    let with_endpoint = async |url: &str| {
        let folder = empty_folder.path().to_str().unwrap();
        warnings(&[(ENDPOINT, url), ("SSL_CERT_FILE", empty_file.path()), ("SSL_CERT_DIR", folder)]).await
    };

    let plain = Collector::start(StatusCode::OK).await;
    assert_eq!(with_endpoint(&plain.url).await, "");
    assert_eq!(plain.paths(), BOTH);

    let warnings = with_endpoint(&Collector::start_tls(&Authority::generate(), false).await.url).await;
    assert!(warnings.contains("No CA certificates") && warnings.contains(CERTIFICATE), "{warnings}");
}

#[tokio::test]
async fn a_collector_is_trusted_under_the_named_authority_and_no_other() {
    let authority = Authority::generate();
    let collector = Collector::start_tls(&authority, false).await;
    let own = File::new(&format!("\u{feff}{}", authority.pem().replace('\n', "\r\n")));
    let other = File::new(&Authority::generate().pem());
    let junk = File::new("junk");

    for (file, cause) in
        [(other.path(), "invalid peer certificate"), (junk.path(), "no PEM"), ("absent.pem", CERTIFICATE)]
    {
        // Were the system's authorities used in its place, or beside it, these exports would arrive.
        let system = File::new(&authority.pem());
        let warnings =
            warnings(&[(ENDPOINT, &collector.url), (CERTIFICATE, file), ("SSL_CERT_FILE", system.path())]).await;
        assert!(warnings.contains(cause), "{warnings}");
        assert_eq!(collector.paths(), [""; 0]);
    }

    assert_eq!(warnings(&[(ENDPOINT, &collector.url), (CERTIFICATE, own.path())]).await, "");
    assert_eq!(collector.paths(), BOTH);
}

#[tokio::test]
async fn a_client_certificate_is_shown() {
    let authority = Authority::generate();
    let collector = Collector::start_tls(&authority, true).await;
    let (certificate, key) = authority.issue();
    let [trusted, certificate, key] =
        [authority.pem(), certificate.pem(), key.serialize_pem()].map(|pem| File::new(&pem));
    let variables = [
        (ENDPOINT, &*collector.url),
        (CERTIFICATE, trusted.path()),
        ("OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE", certificate.path()),
        ("OTEL_EXPORTER_OTLP_CLIENT_KEY", key.path()),
    ];

    assert!(warnings(&variables[..3]).await.contains("set both"));
    assert_eq!(warnings(&variables).await, "");
    assert_eq!(collector.paths(), BOTH);
}

#[tokio::test]
async fn a_collector_that_never_answers_is_given_up_on() {
    let silent = bind().await;
    let url = format!("http://{}", silent.local_addr().unwrap());
    let warnings = warnings(&[(ENDPOINT, &url), ("OTEL_EXPORTER_OTLP_TIMEOUT", "50")]).await;
    assert!(warnings.contains("no answer within 50ms"), "{warnings}");
}

#[tokio::test]
async fn a_timeout_of_zero_is_no_limit() {
    let collector = Collector::start(StatusCode::OK).await;
    assert_eq!(warnings(&[(ENDPOINT, &collector.url), ("OTEL_EXPORTER_OTLP_TIMEOUT", "0")]).await, "");
    assert_eq!(collector.paths(), BOTH);
}

#[tokio::test]
async fn plain_exports_are_forwarded_by_a_proxy() {
    let collector = Collector::start(StatusCode::OK).await;
    let proxy = Collector::start(StatusCode::OK).await;
    warnings(&[(ENDPOINT, &collector.url), ("HTTP_PROXY", &proxy.url.replace("//", "//me:hush@"))]).await;

    let export = proxy.export_to("/v1/traces");
    assert_eq!(export.uri.to_string(), format!("{}/v1/traces", collector.url));
    assert_eq!(export.headers["proxy-authorization"], "Basic bWU6aHVzaA==");
}

#[tokio::test]
async fn exports_over_tls_go_through_a_proxys_tunnel() {
    let authority = Authority::generate();
    let trusted = File::new(&authority.pem());
    let collector = Collector::start_tls(&authority, false).await;
    let address = collector.url.replace("https://", "");
    let proxy = bind().await;
    let proxy_url = format!("http://{}", proxy.local_addr().unwrap());

    let (tunnels, opened) = std::sync::mpsc::channel();
    let upstream = address.clone();
    tokio::spawn(async move {
        loop {
            let mut client = BufReader::new(proxy.accept().await.unwrap().0);
            let mut head = String::new();
            while client.read_line(&mut head).await.unwrap() > 2 {}
            tunnels.send(head).unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
            let mut server = TcpStream::connect(&upstream).await.unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut server).await });
        }
    });
    warnings(&[(ENDPOINT, &collector.url), (CERTIFICATE, trusted.path()), ("HTTPS_PROXY", &proxy_url)]).await;

    assert!(opened.try_recv().unwrap().starts_with(&format!("CONNECT {address} ")));
    assert_eq!(collector.paths(), BOTH);
}

//! Each case uses another crate as it would without hephkit, in a process of its own.

use hephkit::{ErrorCode, Problem};
use hephkit_hos::retrieval::{Access, Client};
use tracing_subscriber::prelude::*;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("http-client") => http_client(),
        Some("subscriber") => subscriber(),
        Some("older-tracer") => older_tracer(),
        other => panic!("there is no case {other:?}"),
    }
}

/// reqwest without TLS works, and the choice of cryptography is still the program's.
fn http_client() {
    reqwest::Client::new();

    let _telemetry = hephkit::telemetry::init("downstream", hephkit::Attribute::ALL).unwrap();
    Client::new(Access::default()).unwrap();
    assert!(rustls::crypto::CryptoProvider::get_default().is_none());
    log::info!("from the log crate");
}

/// The program's own subscriber logs at `info` without colours, and leaves the `log` crate to another logger.
fn subscriber() {
    tracing_subscriber::fmt::init();
    tracing::info!("greeted");
    assert_eq!(log::max_level(), log::LevelFilter::Off);
}

fn older_tracer() {
    tracing_subscriber::registry().with(tracing_opentelemetry::layer()).with(tracing_subscriber::fmt::layer()).init();
    hephkit::telemetry::trace_problems();
    for _ in 0..3 {
        tracing::info_span!("job").in_scope(|| http::Response::<Vec<u8>>::from(Problem::new(ErrorCode::Nf404)));
    }
}

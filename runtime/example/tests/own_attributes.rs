//! A team's personal attributes are redacted. This package has both telemetry and a second catalogue.

use std::fs;

use hephkit::telemetry::{JsonLogs, Redaction};
use tracing_subscriber::prelude::*;

#[test]
fn a_generated_catalogue_is_redacted() {
    assert!(acme::Attribute::GuestEmail.is_pii());
    let log = tempfile::NamedTempFile::new().unwrap();
    let layer = JsonLogs::new(Redaction::new(acme::Attribute::ALL)).with_writer(log.reopen().unwrap());
    tracing::subscriber::with_default(tracing_subscriber::registry().with(layer), || {
        tracing::info!(guest.email = "guest@example.com", room.number = 12);
    });

    let line: serde_json::Value = fs::read_to_string(&log).unwrap().parse().unwrap();
    assert_eq!((&line["guest.email"], &line["room.number"]), (&"[redacted]".into(), &12.into()));
}

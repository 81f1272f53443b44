//! A line of the JSON log, beside tracing-subscriber's JSON format, which redacts nothing.

use std::hint::black_box;
use std::io;

use hephkit::telemetry::{JsonLogs, Redaction};
use hephkit_bench::{Contender, Row, race};
use tracing::Dispatch;
use tracing::dispatcher::with_default;
use tracing_subscriber::prelude::*;

pub fn rows() {
    let ours = tracing_subscriber::registry()
        .with(JsonLogs::new(Redaction::new(hephkit::Attribute::ALL)).with_writer(io::sink));
    let format = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
    let peer = tracing_subscriber::registry().with(format.with_writer(io::sink));
    let [ours, peer] = race([Dispatch::new(ours), Dispatch::new(peer)].map(|subscriber| {
        let span = with_default(&subscriber, || {
            tracing::info_span!("job", job.name = "settle", tenant.id = "harbour", user.id = "u_1042", attempt = 2)
        });
        let line = || tracing::info!(charge = black_box("ch_2KWPBgLl"), minor_units = 1999, "the charge was captured");
        Contender::new(move || with_default(&subscriber, || span.in_scope(line)))
    }));
    Row::new("A log line with three fields, in a span with four", ours)
        .against("tracing-subscriber", peer)
        .target(2.0)
        .print();
}

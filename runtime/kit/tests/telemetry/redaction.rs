use hephkit::telemetry::Redaction;
use opentelemetry::KeyValue;
use opentelemetry::trace::TraceContextExt;
use tracing::field::Empty;
use tracing::{info, info_span, instrument};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, Registry, fmt, registry};

use crate::capture::{Capture, Log, subscribe, values};
use crate::{ADA, HOTEL};

#[instrument]
fn look_up(user_id: &str) {
    info!("in an instrumented function");
}

/// Records a personal value in every way that there is, and writes six lines.
fn record_personal_data() {
    let outer = info_span!("outer", user.id = ADA, guest.email = Empty, idempotency.key = "key-1").entered();
    outer.record("guest.email", ADA);
    info!("under a span");
    info!(user.id = ADA, room.number = 101, "as text");
    info!(user.id = %ADA, guest.email = ?ADA, "by Display and Debug");
    info!(parent: None, user.id = 8_675_309_000_u64, "as a number");
    info!(user.id = &std::io::Error::other(ADA) as &dyn std::error::Error, "as an error");
    look_up(ADA);

    let direct = info_span!("direct");
    direct.set_attribute("user.id", ADA);
    direct.add_event("event", vec![KeyValue::new("guest.email", ADA)]);
    direct.add_link_with_attributes(outer.context().span().span_context().clone(), vec![KeyValue::new("user.id", ADA)]);
}

fn assert_redacted(text: &str) {
    assert!(!text.contains(ADA) && !text.contains("8675309000"), "{text}");
    assert!(text.contains("[redacted]") && text.contains("key-1") && text.contains("101"), "{text}");
}

#[test]
fn json_logs_hold_no_personal_value() {
    let capture = Capture::start("info");
    record_personal_data();

    assert_redacted(&capture.log.text());
    assert_eq!(capture.log.lines().len(), 6);
}

#[test]
fn exported_spans_hold_no_personal_value() {
    let capture = Capture::start("info");
    record_personal_data();

    assert_redacted(&format!("{:?}", capture.spans.all()));
    let direct = capture.spans.named("direct");
    assert_eq!(values(&direct, "user.id"), ["[redacted]".into()]);
    assert_eq!((direct.events.len(), direct.links.len()), (1, 1));
}

#[test]
fn a_wrapped_layer_of_any_format_differs_only_in_the_personal_values() {
    type Format = fn(Log) -> Box<dyn Layer<Registry> + Send + Sync>;
    let formats: [Format; 3] = [
        |log| fmt::layer().without_time().with_ansi(false).with_writer(log).boxed(),
        |log| fmt::layer().without_time().with_ansi(false).with_writer(log).compact().boxed(),
        |log| fmt::layer().without_time().with_ansi(false).with_writer(log).pretty().boxed(),
    ];
    let masked = |log: Log, personal: &[&str]| {
        personal.iter().fold(log.text().replace('"', ""), |text, value| text.replace(value, "*"))
    };
    for format in formats {
        let plain = Log::default();
        let redacted = Log::default();
        for layer in [format(plain.clone()), Redaction::new(HOTEL).wrap(format(redacted.clone())).boxed()] {
            let _subscriber = subscribe(registry().with(layer));
            record_personal_data();
        }

        assert_redacted(&redacted.text());
        assert_eq!(masked(redacted, &["[redacted]"]), masked(plain, &[ADA, "8675309000"]));
    }
}

#[test]
fn a_name_matches_in_any_spelling_and_after_any_prefix() {
    #[derive(Clone, Copy)]
    struct Mailer;

    impl hephkit::AttributeKey for Mailer {
        const ALL: &[Self] = &[Self];

        fn name(self) -> &'static str {
            "sends.guest.email"
        }

        fn is_pii(self) -> bool {
            false
        }
    }

    let log = Log::default();
    let logs = hephkit::telemetry::JsonLogs::new(Redaction::new(HOTEL).with(&[Mailer])).with_writer(log.clone());
    let _subscriber = subscribe(tracing_subscriber::registry().with(logs));
    tracing::info!(
        guestEmail = ADA,
        GUEST_EMAIL = ADA,
        "guest-email" = ADA,
        _guest_email = ADA,
        contact.guest_email = ADA,
        order.contact.guestEmail = ADA,
        primaryGuestEmail = ADA,
        CRMGuestEmail = ADA,
        userID = ADA,
        request.user.id = ADA,
        email = "kept",
        guest.email.verified = "kept",
        superuser_id = "kept",
        sends.guest.email = "kept",
    );
    assert!(!log.text().contains(ADA), "{}", log.text());
    assert_eq!(log.text().matches("kept").count(), 4, "{}", log.text());
}

#[test]
fn a_personal_template_covers_each_of_its_keys() {
    let log = Log::default();
    let layer = Redaction::new(live_generated::Attribute::ALL).wrap(fmt::layer().with_writer(log.clone()));
    let _subscriber = subscribe(registry().with(layer));
    info!(http_request_header_from = ADA, upstream.httpRequestHeaderCookie = ADA);
    info!(http.request.header.cookie = ADA, http.request.headers_sent = "key-1", room.number = 101);

    assert_redacted(&log.text());
}

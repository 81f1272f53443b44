//! JSON logs, traces and metrics that carry the trace id and no personal data (heph-spec 6).
//!
//! [`init`] sets up all three. A program that has a subscriber already takes the pieces instead: [`JsonLogs`],
//! [`Redaction::wrap`] and [`trace_problems`].
//!
//! ```
//! let _telemetry = hephkit::telemetry::init("payments", hephkit::Attribute::ALL)?;
//!
//! // The line has `"user.id":"[redacted]"`.
//! tracing::info!(user.id = "ada@example.com", "signed in");
//! # Ok::<(), hephkit::telemetry::InitError>(())
//! ```

mod filter;
mod line;
mod logs;
mod otlp;
mod panics;
mod redaction;
mod setup;
mod stdout;

/// The version of OpenTelemetry's API that the kit is built on.
pub use opentelemetry;

pub use self::logs::JsonLogs;
pub use self::redaction::{Redacted, Redaction};
pub use self::setup::{InitError, Telemetry, init, init_with};
pub use self::stdout::QueuedStdout;
#[doc(inline)]
pub use crate::__telemetry_label as label;
pub use crate::trace::context::{record, trace_id, trace_problems};

/// The target of what the kit has to say about telemetry itself.
const TARGET: &str = "hephkit::telemetry";

/// A metric label whose key is a generated attribute. One marked `pii` does not compile (heph-spec 6.2).
///
/// ```
/// use hephkit::Attribute;
/// use hephkit::telemetry::{label, opentelemetry};
///
/// let charges = opentelemetry::global::meter("payments").u64_counter("charges").build();
/// charges.add(1, &[label!(Attribute::MoneyCurrency, "USD")]);
/// ```
///
/// ```compile_fail,E0080
/// hephkit::telemetry::label!(hephkit::Attribute::UserId, "ada@example.com");
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __telemetry_label {
    ($attribute:expr, $value:expr $(,)?) => {{
        const _: () = ::core::assert!(
            !$attribute.is_pii(),
            ::core::concat!(
                "`",
                ::core::stringify!($attribute),
                "` is personal data and cannot be a metric label; remove it, or label by something coarser"
            )
        );
        $crate::telemetry::opentelemetry::KeyValue::new($crate::AttributeKey::name($attribute), $value)
    }};
}

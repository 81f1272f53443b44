//! JSON Lines streams of events: reading them, checking them, and a producer's check of its own output.

mod check;
mod digest;
mod lines;
mod order;
mod producer;

use serde::Serialize;

pub use self::check::StreamCheck;
pub use self::digest::same_content;
pub use self::lines::{Line, Lines};
pub use self::producer::{ManifestReport, ProducerCheck, ProducerReport, RedeliveryReport, StreamReport};
use crate::Fault;

/// Something that a check found in a stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Issue {
    /// How much it matters.
    pub severity: Severity,
    /// The line, or `None` if it concerns a manifest or the stream as a whole.
    pub line: Option<u64>,
    /// What it is.
    #[serde(flatten)]
    pub fault: Fault,
}

/// How much an [`Issue`] matters. Only an error makes a stream invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The standard is broken.
    Error,
    /// Allowed, but probably not meant.
    Warning,
    /// Normal, and worth knowing.
    Info,
}

impl Severity {
    /// The name that reports use.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

//! What an intake says of each event.

use std::sync::Arc;

use hephkit::{ErrorCode, Problem};

use crate::consumer::{Error, Receipt};
use crate::data::Id;
use crate::state::Citation;
use crate::{Invalid, Rule};

/// What the sender of a deferred event is told to wait.
const RETRY_AFTER_SECONDS: u64 = 5;

/// The answer to one message of a [`Batch`](super::Batch).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What the event calls itself, if it is a valid one.
    pub event: Option<Arc<Citation>>,
    /// The tenant that it names, even if it is invalid or may not name that one.
    pub tenant: Option<Id>,
    pub(super) id_of_invalid: Option<String>,
    /// What became of it.
    pub verdict: Verdict,
}

/// What became of an event.
#[derive(Clone, Debug)]
#[must_use = "a deferred event is lost unless it is sent again"]
pub enum Verdict {
    /// It is committed. Acknowledge it.
    Stored(Receipt),
    /// It will not be taken as it is, and its id is unused. Tell its sender, or acknowledge it to a broker.
    Refused(Refusal),
    /// It may or may not be committed. Do not acknowledge it, so that it comes again.
    Deferred(Deferral),
}

/// What is wrong with an event.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It breaks the standard.
    #[error(transparent)]
    Invalid(Invalid),
    /// Its `time` is too far ahead. If it were taken, no true event could replace its value until then.
    #[error(transparent)]
    Future(Invalid),
    /// Its `source` is not its sender's.
    #[error("its `source` is not that of the producer which sent it")]
    OtherSource,
    /// Its `source` is not in the bindings.
    #[error("its `source` is not that of any configured producer")]
    UnknownSource,
    /// Its property is not bound to its tenant, or that tenant is not one of its producer's.
    ///
    /// These are one refusal, so that no producer can find out which properties other tenants have.
    #[error("its producer has no such property in that tenant")]
    OtherProperty,
}

impl Refusal {
    /// The first rule of HOS that the event breaks, or else `unreadable`, `other-source` or `other-property`. These are
    /// few and say nothing of the event's content, so they can go into a log or label a metric.
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Invalid(invalid) | Self::Future(invalid) => {
                invalid.faults().iter().find_map(|fault| fault.rule).map_or("unreadable", Rule::as_str)
            }
            Self::OtherSource | Self::UnknownSource => "other-source",
            Self::OtherProperty => "other-property",
        }
    }
}

/// Why an event cannot be taken now.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Deferral {
    /// Its producer's manifest has never been retrieved, fails verification, has expired or is in dispute.
    #[error("no manifest of the event's producer is in force")]
    NoManifest,
    /// Another writer holds its property, and has done so for some time.
    #[error("another writer has locked the event's property")]
    Locked,
    /// The store or a projection failed.
    #[error(transparent)]
    Failed(Arc<Error>),
    /// The intake's runtime is shutting down.
    #[error("the intake has stopped")]
    Stopped,
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let forbidden = |detail| Self::new(ErrorCode::Auth403).with_detail(detail);
        match refusal {
            Refusal::Invalid(invalid) | Refusal::Future(invalid) => invalid.into(),
            Refusal::OtherSource | Refusal::UnknownSource => {
                forbidden("A producer may send only events with its own source.")
            }
            Refusal::OtherProperty => forbidden("This producer has no such property in that tenant."),
        }
    }
}

impl From<Deferral> for Problem {
    fn from(deferral: Deferral) -> Self {
        let later = |code| Self::new(code).with_header("retry-after", RETRY_AFTER_SECONDS);
        match &deferral {
            Deferral::NoManifest => later(ErrorCode::Http503).with_detail("No manifest of this producer is in force."),
            Deferral::Stopped => later(ErrorCode::Http503),
            Deferral::Failed(error) if !matches!(**error, Error::Store(_)) => {
                Self::new(ErrorCode::Gen500).with_cause(deferral)
            }
            Deferral::Locked | Deferral::Failed(_) => later(ErrorCode::Db503).with_cause(deferral),
        }
    }
}

use http::header::{HeaderValue, RETRY_AFTER};

use super::scope;
use super::store::StoreError;
use crate::{ErrorCode, Problem};

/// Why an operation did not run, or has no result to give. Each becomes the [`Problem`](struct@Problem) named here.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `HEPH-IDEMP-409`: try again later.
    #[error("an operation with this key is still running")]
    InFlight,
    /// `HEPH-IDEMP-422`: trying again will not help.
    #[error("this key was first used with a different payload")]
    Mismatch,
    /// `HEPH-IDEMP-409`, from an attempt's `commit`: the transaction was rolled back.
    #[error("this attempt lost its lease, and another has taken its place")]
    Superseded,
    /// `HEPH-HTTP-410`: the operation has run, and will not run again.
    #[error("the operation has run, but its result was too large to keep or broke off")]
    NotKept {
        /// The status of the first response.
        status: u16,
    },
    /// `HEPH-GEN-500`: the operation has run, and will not run again.
    #[error("the stored result cannot be read back")]
    Unreadable(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// `HEPH-GEN-500`
    #[error("a scope has at most {} bytes, and no control character", scope::MAX_BYTES)]
    Scope,
    /// `HEPH-DB-503`: try again later.
    #[error("the idempotency store is unavailable")]
    Store(#[source] StoreError),
}

impl Error {
    pub(super) fn store(cause: impl Into<StoreError>) -> Self {
        Self::Store(cause.into())
    }

    pub(super) fn code(&self) -> ErrorCode {
        match self {
            Self::InFlight | Self::Superseded => ErrorCode::Idemp409,
            Self::Mismatch => ErrorCode::Idemp422,
            Self::NotKept { .. } => ErrorCode::Http410,
            Self::Unreadable(_) | Self::Scope => ErrorCode::Gen500,
            Self::Store(_) => ErrorCode::Db503,
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let problem = Problem::new(error.code());
        let passing = |problem: Problem| problem.with_header(RETRY_AFTER, HeaderValue::from_static("1"));
        match error {
            Error::InFlight => passing(problem),
            Error::Superseded | Error::Store(_) => passing(problem).with_cause(error),
            Error::Mismatch => problem,
            Error::NotKept { status } => problem.with_detail(format!(
                "This request was processed and answered with status {status}, but that response could not be kept."
            )),
            Error::Unreadable(_) | Error::Scope => problem.with_cause(error),
        }
    }
}

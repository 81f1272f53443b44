use http::header::{HeaderValue, RETRY_AFTER};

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
    #[error("a scope has at most {MAX_SCOPE_BYTES} bytes, none of them NUL")]
    Scope,
    /// `HEPH-DB-503`: try again later.
    #[error("the idempotency store is unavailable")]
    Store(#[source] StoreError),
}

impl Error {
    pub(super) fn store(cause: impl Into<StoreError>) -> Self {
        Self::Store(cause.into())
    }
}

/// With a key, this stays under the size of an entry in a PostgreSQL index.
pub(super) const MAX_SCOPE_BYTES: usize = 1024;

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let passing = |code| Problem::new(code).with_header(RETRY_AFTER, HeaderValue::from_static("1"));
        match error {
            Error::InFlight => passing(ErrorCode::Idemp409),
            Error::Superseded => passing(ErrorCode::Idemp409).with_cause(error),
            Error::Mismatch => Problem::new(ErrorCode::Idemp422),
            Error::NotKept { status } => Problem::new(ErrorCode::Http410).with_detail(format!(
                "This request was processed and answered with status {status}, but that response could not be kept."
            )),
            Error::Unreadable(_) | Error::Scope => Problem::new(ErrorCode::Gen500).with_cause(error),
            Error::Store(_) => passing(ErrorCode::Db503).with_cause(error),
        }
    }
}

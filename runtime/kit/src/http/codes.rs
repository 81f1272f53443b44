//! Which code an error goes out with.

use http::StatusCode;

use crate::{Code, Entry, ErrorCode};

/// The codes that a team sends in place of the kit's.
///
/// Give it to [`ProblemLayer::with_codes`](super::ProblemLayer::with_codes). It covers every problem that passes the
/// layer, whether it came from a handler, an extractor, other middleware or the layer itself.
///
/// ```
/// use hephkit::http::CodeMap;
/// use hephkit::{Entry, ErrorCode};
///
/// // A generated catalogue has a variant for this.
/// static INVALID: Entry =
///     Entry::new("ACME-REQ-422", 422, "Invalid request", "https://acme.example/errors/ACME-REQ-422", "See errors.");
///
/// let codes = CodeMap::new().replace(ErrorCode::Val422, &INVALID)?;
/// assert!(codes.replace(ErrorCode::Nf404, &INVALID).is_err());
/// # Ok::<(), hephkit::http::CodeMapError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CodeMap {
    replacements: Vec<(&'static str, &'static Entry)>,
    for_statuses: Vec<&'static Entry>,
}

/// Why a code cannot be sent where a [`CodeMap`] was asked to send it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodeMapError {
    /// Callers and the idempotency store act on the status, so it never changes.
    #[error(
        "{} has the status {}, so it cannot replace {}, which has {}",
        own.code(), own.status(), replaced.code(), replaced.status()
    )]
    Status {
        /// The code that was to be replaced.
        replaced: &'static Entry,
        /// The replacement.
        own: &'static Entry,
    },
    /// A replacement gets only the members of the error that it replaces.
    #[error("{} requires the member `{name}`, which the errors that it is to replace need not have", own.code())]
    Member {
        /// The replacement.
        own: &'static Entry,
        /// The member that it requires.
        name: &'static str,
    },
}

impl CodeMap {
    /// A map that replaces nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends `own` wherever `code` would be sent. A problem keeps its specific detail, members and headers.
    ///
    /// # Errors
    ///
    /// If the two statuses differ, or `own` requires a member that `code` does not.
    pub fn replace(mut self, code: impl Code, own: impl Code) -> Result<Self, CodeMapError> {
        let (replaced, own) = (code.entry(), own.entry());
        if replaced.status() != own.status() {
            return Err(CodeMapError::Status { replaced, own });
        }
        if let Some(name) = own.required_members().find(|&name| replaced.required_members().all(|had| had != name)) {
            return Err(CodeMapError::Member { own, name });
        }
        self.replacements.push((replaced.code(), own));
        Ok(self)
    }

    /// Sends `own` for an error response that has its status and is not a problem.
    ///
    /// This is how a status that IANA does not list, such as 499, gets a code.
    ///
    /// # Errors
    ///
    /// If `own` requires a member.
    pub fn for_bare_status(mut self, own: impl Code) -> Result<Self, CodeMapError> {
        let own = own.entry();
        if let Some(name) = own.required_members().next() {
            return Err(CodeMapError::Member { own, name });
        }
        self.for_statuses.push(own);
        Ok(self)
    }

    pub(super) fn replacement(&self, entry: &'static Entry) -> &'static Entry {
        self.replacements.iter().rfind(|(replaced, _)| *replaced == entry.code()).map_or(entry, |(_, own)| own)
    }

    pub(super) fn own_code_for(&self, status: StatusCode) -> Option<&'static Entry> {
        self.for_statuses.iter().copied().rfind(|own| own.status() == status)
    }
}

/// The kit's code for an error of which only the status is known.
pub(super) fn code_for(status: StatusCode) -> ErrorCode {
    use ErrorCode::{Auth401, Auth403, Gen500, Http400, Nf404, Rate429, Val422};

    let of_any_status = ErrorCode::ALL.iter().copied().filter(|code| code.area() == Http400.area());
    let mut candidates = [Auth401, Auth403, Nf404, Val422, Rate429, Gen500].into_iter().chain(of_any_status);
    candidates.find(|code| code.status() == status).unwrap_or_else(|| {
        let code = if status.is_client_error() { Http400 } else { Gen500 };
        let status = status.as_u16();
        tracing::warn!(
            "no code has the status {status}, so {code} is sent; give it one with `CodeMap::for_bare_status`"
        );
        code
    })
}

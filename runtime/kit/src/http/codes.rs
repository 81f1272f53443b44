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
/// # Ok::<(), hephkit::http::StatusMismatch>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CodeMap {
    replacements: Vec<(&'static str, &'static Entry)>,
    for_statuses: Vec<&'static Entry>,
}

/// A replacement whose status differs from that of the code it was to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{} has the status {}, so it cannot replace {}, which has {}",
    own.code(), own.status(), replaced.code(), replaced.status()
)]
pub struct StatusMismatch {
    replaced: &'static Entry,
    own: &'static Entry,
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
    /// If the two statuses differ. Callers and the idempotency store act on the status, so it never changes.
    pub fn replace(mut self, code: impl Code, own: impl Code) -> Result<Self, StatusMismatch> {
        let (replaced, own) = (code.entry(), own.entry());
        if replaced.status() != own.status() {
            return Err(StatusMismatch { replaced, own });
        }
        self.replacements.push((replaced.code(), own));
        Ok(self)
    }

    /// Sends `own` for an error response that has its status and is not a problem.
    ///
    /// This is how a status that IANA does not list, such as 499, gets a code.
    #[must_use]
    pub fn for_bare_status(mut self, own: impl Code) -> Self {
        self.for_statuses.push(own.entry());
        self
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

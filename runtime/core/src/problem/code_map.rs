//! Which code an error goes out with.

use std::error::Error;
use std::fmt;

use http::StatusCode;

use crate::{Code, Entry};

/// The codes that a team sends in place of the kit's.
///
/// A catalogue that uses `replaces` gives its own as `ErrorCode::code_map()`. Hand it to `ProblemLayer::with_codes`. It
/// covers every problem that passes the layer, whether it came from a handler, an extractor, other middleware or the
/// layer itself.
///
/// ```
/// use hephkit_core::Entry;
/// use hephkit_core::problem::CodeMap;
///
/// // Generated catalogues have variants for these.
/// static THEIRS: Entry = Entry::new("SHOP-VAL-422", 422, "Invalid", "https://shop.example/422", "See errors.");
/// static OURS: Entry = Entry::new("ACME-REQ-422", 422, "Invalid", "https://acme.example/422", "See errors.");
/// static GONE: Entry = Entry::new("ACME-REQ-410", 410, "Gone", "https://acme.example/410", "It was removed.");
///
/// let codes = CodeMap::new().replace(&THEIRS, &OURS)?;
/// assert!(codes.replace(&GONE, &OURS).is_err());
/// # Ok::<(), hephkit_core::problem::CodeMapError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CodeMap {
    pub(crate) replacements: Vec<(&'static str, &'static Entry)>,
    for_statuses: Vec<&'static Entry>,
}

/// Why a code cannot be sent where a [`CodeMap`] was asked to send it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodeMapError {
    /// Callers and the idempotency store act on the status, so it never changes.
    Status {
        /// The code that was to be replaced.
        replaced: &'static Entry,
        /// The replacement.
        own: &'static Entry,
    },
    /// A replacement gets only the members of the error that it replaces.
    Member {
        /// The replacement.
        own: &'static Entry,
        /// The member that it requires.
        name: &'static str,
    },
}

impl fmt::Display for CodeMapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status { replaced, own } => {
                write!(f, "{} has the status {}, so it cannot replace ", own.code(), own.status())?;
                write!(f, "{}, which has {}", replaced.code(), replaced.status())
            }
            Self::Member { own, name } => {
                let code = own.code();
                write!(f, "{code} requires the member `{name}`, which the errors that it is to replace need not have")
            }
        }
    }
}

impl Error for CodeMapError {}

impl CodeMap {
    /// A map that replaces nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The map of a registry's `replaces`, which the generator has checked. Generated code calls this.
    #[doc(hidden)]
    pub fn of_registry<C: Code>(replacements: &[(&'static str, C)]) -> Self {
        let replacements = replacements.iter().map(|&(replaced, own)| (replaced, own.entry())).collect();
        Self { replacements, for_statuses: Vec::new() }
    }

    /// Sends `own` wherever `code` would be sent. A problem keeps its specific detail, members and headers.
    ///
    /// # Errors
    ///
    /// If the two statuses differ, or `own` requires a member that `code` does not.
    pub fn replace(mut self, code: impl Code, own: impl Code) -> Result<Self, CodeMapError> {
        let replaced = code.entry();
        let own = own.entry();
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

    /// The code that is sent where `entry` would be.
    pub fn replacement(&self, entry: &'static Entry) -> &'static Entry {
        self.replacements.iter().rfind(|(replaced, _)| *replaced == entry.code()).map_or(entry, |(_, own)| own)
    }

    /// The code that [`for_bare_status`](Self::for_bare_status) gave this status.
    pub fn own_code_for(&self, status: StatusCode) -> Option<&'static Entry> {
        self.for_statuses.iter().copied().rfind(|own| own.status() == status)
    }
}

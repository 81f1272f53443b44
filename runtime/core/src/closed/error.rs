//! What a refused document tells its sender.

use std::fmt::{self, Write};

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::{Entry, Problem};

/// A document was refused. It converts to a [`Problem`] whose `errors` member lists the faults.
///
/// It holds no value from the document. The only submitted text in it is the member names within pointers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValidationError {
    pub(super) code: &'static Entry,
    pub(super) faults: Box<[Fault]>,
    pub(super) truncated: bool,
}

impl ValidationError {
    /// The faults, in the order found. There is at least one.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The code of the problem: that of the innermost faulty type with a code of its own, else the document's.
    pub fn code(&self) -> &'static Entry {
        self.code
    }

    /// Whether the document is not JSON at all. That is then its only fault.
    pub fn is_syntax(&self) -> bool {
        self.faults.iter().any(|fault| fault.kind == FaultKind::Syntax)
    }

    /// Whether the document has more faults than are listed.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }
}

impl fmt::Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.faults.iter().enumerate() {
            write!(f, "{}{fault}", if index == 0 { "" } else { "; " })?;
        }
        if self.truncated { f.write_str("; and more") } else { Ok(()) }
    }
}

impl std::error::Error for ValidationError {}

impl From<ValidationError> for Problem {
    fn from(error: ValidationError) -> Self {
        Problem::new(error.code).with_extension("errors", &error.faults)
    }
}

#[cfg(feature = "axum")]
impl axum::response::IntoResponse for ValidationError {
    fn into_response(self) -> axum::response::Response {
        Problem::from(self).into_response()
    }
}

/// One thing that is wrong with a document. It serialises as `{"pointer": "#/age", "detail": "..."}` (RFC 9457, 3).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(super) pointer: String,
    pub(super) kind: FaultKind,
    pub(super) detail: String,
    pub(super) label: Option<&'static str>,
}

impl Fault {
    /// The JSON Pointer (RFC 6901) of the offending member, such as `/lines/0/price`. Empty for the whole document.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// What sort of fault it is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// What is wrong, worded to follow the member's name: `must be a string`.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The `label` of the innermost type or field around the fault that has one.
    pub fn label(&self) -> Option<&'static str> {
        self.label
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pointer.as_str() {
            "" => write!(f, "the document {}", self.detail),
            // A sender chooses the names, and must not be able to start a line of a log with one.
            pointer => write!(f, "{} {}", pointer.escape_debug(), self.detail),
        }
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Fault", 2)?;
        object.serialize_field("pointer", &Fragment(&self.pointer).to_string())?;
        object.serialize_field("detail", &self.detail)?;
        object.end()
    }
}

/// Shows a pointer as a URI fragment (RFC 6901, 6).
#[derive(Debug)]
pub struct Fragment<'a>(pub &'a str);

impl fmt::Display for Fragment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('#')?;
        self.0.bytes().try_for_each(|byte| {
            if byte.is_ascii_alphanumeric() || b"/-._~!$&'()*+,;=:@?".contains(&byte) {
                f.write_char(byte.into())
            } else {
                write!(f, "%{byte:02X}")
            }
        })
    }
}

/// The sorts of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    /// The document is not JSON, or is nested too deeply. The detail has the line and column.
    Syntax,
    /// A required member is absent.
    Missing,
    /// The object has no member of this name.
    Unknown,
    /// The name was already used in this object.
    Repeated,
    /// The value has the wrong type or breaks a rule.
    Invalid,
}

/// A value was not read. The reason is with the [`Reader`](super::Reader), which gathers all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

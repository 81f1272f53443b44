use std::fmt;

use hephkit_core::json::{Position, SyntaxError, SyntaxKind};

use crate::{ErrorCode, Problem};

/// JSON that has no canonical form: `HEPH-VAL-422` (heph-spec 4.3).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CanonicalError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    kind: ErrorKind,
    /// Says more than `kind` does.
    message: Option<String>,
    place: ErrorLocation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum ErrorLocation {
    Text(Position),
    Pointer(String),
}

/// The rule that a [`CanonicalError`] breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not JSON in UTF-8.
    Syntax,
    /// A string holds half of a surrogate pair.
    LoneSurrogate,
    /// An object has two members of one name.
    RepeatedName,
    /// An integer's magnitude is above 2^53 - 1.
    IntegerTooLarge,
    /// A number is NaN or infinite, or too large for a double.
    NotFinite,
    /// Arrays and objects are nested more than 128 deep.
    TooDeep,
    /// An object reaches past 4 GiB of canonical text.
    TooLong,
    /// A `Serialize` implementation failed, or gave a map a key that JSON cannot have.
    Serialize,
}

impl CanonicalError {
    /// The rule that is broken.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault is, when the input was text.
    pub fn position(&self) -> Option<Position> {
        match self.0.place {
            ErrorLocation::Text(position) => Some(position),
            ErrorLocation::Pointer(_) => None,
        }
    }

    /// The JSON Pointer of the fault, when the input was a Rust value.
    pub fn pointer(&self) -> Option<&str> {
        match &self.0.place {
            ErrorLocation::Text(_) => None,
            ErrorLocation::Pointer(pointer) => Some(pointer),
        }
    }

    #[cold]
    pub(super) fn at(input: &[u8], offset: usize, kind: ErrorKind) -> Self {
        Self(Box::new(Fault { kind, message: None, place: ErrorLocation::Text(Position::of(input, offset)) }))
    }

    #[cold]
    pub(super) fn syntax(input: &[u8], error: SyntaxError) -> Self {
        match error.kind {
            SyntaxKind::LoneSurrogate => Self::at(input, error.offset, ErrorKind::LoneSurrogate),
            other => Self::at(input, error.offset, ErrorKind::Syntax).saying(other),
        }
    }

    /// Moves the pointer out by one level, to the parent that holds the fault under `segment`.
    #[cold]
    pub(super) fn within(mut self, segment: &str) -> Self {
        if let ErrorLocation::Pointer(pointer) = &mut self.0.place {
            *pointer = format!("/{}{pointer}", segment.replace('~', "~0").replace('/', "~1"));
        }
        self
    }

    fn saying(mut self, message: impl fmt::Display) -> Self {
        self.0.message = Some(message.to_string());
        self
    }
}

impl From<ErrorKind> for CanonicalError {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Fault { kind, message: None, place: ErrorLocation::Pointer(String::new()) }))
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Syntax => "the text is not JSON",
            Self::LoneSurrogate => return SyntaxKind::LoneSurrogate.fmt(f),
            Self::RepeatedName => "an object has two members of one name",
            Self::IntegerTooLarge => "an integer is beyond 2^53 - 1 and must be sent as a string",
            Self::NotFinite => "a number is not a finite double",
            Self::TooDeep => return SyntaxKind::TooDeep.fmt(f),
            Self::TooLong => "an object reaches past 4 GiB of text",
            Self::Serialize => "the value cannot be written as JSON",
        })
    }
}

impl fmt::Display for CanonicalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.message {
            Some(message) => f.write_str(message)?,
            None => self.0.kind.fmt(f)?,
        }
        match &self.0.place {
            ErrorLocation::Text(position) => write!(f, " at {position}"),
            ErrorLocation::Pointer(pointer) if pointer.is_empty() => Ok(()),
            ErrorLocation::Pointer(pointer) => write!(f, " at {pointer}"),
        }
    }
}

impl std::error::Error for CanonicalError {}

impl serde::ser::Error for CanonicalError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::from(ErrorKind::Serialize).saying(message)
    }
}

impl From<CanonicalError> for Problem {
    fn from(error: CanonicalError) -> Self {
        let problem = Problem::new(ErrorCode::Val422);
        match error.0.place {
            ErrorLocation::Text(_) => problem.with_detail(format!("The JSON is refused: {error}.")),
            // A map key in the pointer, or a message from `Serialize`, may be data that the caller must not see (1.7).
            ErrorLocation::Pointer(_) => problem.with_detail(crate::detail::sentence(error.kind())).with_cause(error),
        }
    }
}

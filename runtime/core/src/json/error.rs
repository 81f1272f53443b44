//! What is wrong with a text, and where.

use std::fmt;

use super::MAX_DEPTH;

/// A place where the input is not JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The offset of the first byte that is wrong.
    pub offset: usize,
    /// What is wrong with it.
    pub kind: SyntaxKind,
}

impl SyntaxError {
    /// Describes the fault at `offset`. Whatever was expected, the end of the input and a byte order mark are named.
    #[cold]
    pub fn new(bytes: &[u8], offset: usize, kind: SyntaxKind) -> Self {
        match bytes.get(offset..) {
            None | Some([]) => Self { offset: bytes.len(), kind: SyntaxKind::UnexpectedEnd },
            Some([0xEF, 0xBB, 0xBF, ..]) if offset == 0 => Self { offset, kind: SyntaxKind::ByteOrderMark },
            Some(_) => Self { offset, kind },
        }
    }
}

/// The ways in which input fails to be JSON. `Display` says what each means, and never quotes the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum SyntaxKind {
    NotUtf8,
    ByteOrderMark,
    UnexpectedEnd,
    ExpectedValue,
    ExpectedName,
    ExpectedColon,
    ExpectedCommaOrBrace,
    ExpectedCommaOrBracket,
    TrailingText,
    ControlCharacter,
    InvalidEscape,
    LoneSurrogate,
    InvalidNumber,
    TooDeep,
}

impl fmt::Display for SyntaxKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotUtf8 => "the text is not UTF-8",
            Self::ByteOrderMark => "the text starts with a byte order mark",
            Self::UnexpectedEnd => "the text ends too soon",
            Self::ExpectedValue => "expected a value",
            Self::ExpectedName => "expected a member name in double quotes",
            Self::ExpectedColon => "expected `:`",
            Self::ExpectedCommaOrBrace => "expected `,` or `}`",
            Self::ExpectedCommaOrBracket => "expected `,` or `]`",
            Self::TrailingText => "more text follows the value",
            Self::ControlCharacter => "a control character in a string is not escaped",
            Self::InvalidEscape => "a string has an invalid escape",
            Self::LoneSurrogate => "a string has half of a surrogate pair",
            Self::InvalidNumber => "a number is malformed",
            Self::TooDeep => return write!(f, "arrays and objects are nested more than {MAX_DEPTH} deep"),
        })
    }
}

/// A place in a JSON text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Bytes from the start, counted from 0.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// Characters from the start of the line, counted from 1.
    pub column: usize,
}

impl Position {
    /// Finds the line and column of `offset`.
    #[doc(hidden)]
    pub fn of(bytes: &[u8], offset: usize) -> Self {
        let before = bytes.get(..offset).unwrap_or(bytes);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let characters = before[line_start..].iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        Self { offset, line: memchr::memchr_iter(b'\n', before).count() + 1, column: characters + 1 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

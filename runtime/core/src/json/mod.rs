//! The tokens of JSON (RFC 8259), shared by closed objects and canonical JSON. Not part of the public API.
//!
//! Each function takes the input and an offset and says where the token ends, so a parser keeps its own state.

mod error;
mod number;
mod string;

pub use error::{Position, SyntaxError, SyntaxKind};
pub use number::{NumberToken, POWERS_OF_TEN, append_digits, number};
pub use string::{Specials, StringToken, escape, is_special, plain_end, string, unescape};

/// How many arrays and objects may be open at once (heph-spec 4.3).
pub const MAX_DEPTH: usize = 128;

/// Times a byte, this is that byte in each place of a word.
const ONES: u64 = u64::MAX / 255;

/// Checks the encoding once, so that no token has to.
#[inline]
pub fn utf8(bytes: &[u8]) -> Result<&str, SyntaxError> {
    simdutf8::compat::from_utf8(bytes)
        .map_err(|error| SyntaxError { offset: error.valid_up_to(), kind: SyntaxKind::NotUtf8 })
}

/// The first offset from `at` that is not whitespace.
#[inline]
pub fn skip_whitespace(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(at) {
        at += 1;
    }
    at
}

/// The end of `word`, which is `true`, `false` or `null`.
#[inline]
pub fn literal(bytes: &[u8], at: usize, word: &str) -> Result<usize, SyntaxError> {
    let end = at + word.len();
    if bytes.get(at..end) == Some(word.as_bytes()) {
        Ok(end)
    } else {
        Err(SyntaxError::new(bytes, at, SyntaxKind::ExpectedValue))
    }
}

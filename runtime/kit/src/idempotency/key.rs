//! The syntax of an `Idempotency-Key` (heph-spec 2.1).

use std::fmt;
use std::str::FromStr;

use crate::{ErrorCode, Problem};

pub(crate) const MAX_LENGTH: usize = 255;

/// An idempotency key: 1 to 255 characters from `!` to `~`.
///
/// A key is taken as it is sent, so `"abc"` with its quotes is a key of five characters, and not the key `abc`.
///
/// ```
/// use hephkit::idempotency::{Key, KeyError};
///
/// assert_eq!("order-42".parse::<Key>()?.as_str(), "order-42");
/// assert_eq!("order 42".parse::<Key>(), Err(KeyError::Malformed));
/// # Ok::<(), KeyError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(Box<str>);

impl Key {
    /// Checks the bytes of a header value.
    pub fn parse(value: &[u8]) -> Result<Self, KeyError> {
        if !(1..=MAX_LENGTH).contains(&value.len()) || !value.iter().all(u8::is_ascii_graphic) {
            return Err(KeyError::Malformed);
        }
        str::from_utf8(value).map(|text| Self(text.into())).map_err(|_| KeyError::Malformed)
    }

    /// The key as it was sent.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Key {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        Self::parse(text.as_bytes())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Whether an endpoint insists on a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPolicy {
    /// A request without one well-formed key is refused.
    Required,
    /// A request without one well-formed key goes on as if it had sent none.
    Optional,
}

impl KeyPolicy {
    /// The key of a request, given the values of all its `Idempotency-Key` lines.
    ///
    /// ```
    /// use hephkit::idempotency::{KeyError, KeyPolicy};
    ///
    /// let headers = http::HeaderMap::new();
    ///
    /// assert_eq!(KeyPolicy::Required.key(headers.get_all("idempotency-key")), Err(KeyError::Missing));
    /// assert_eq!(KeyPolicy::Optional.key(["not a key"]), Ok(None));
    /// ```
    pub fn key(self, lines: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Option<Key>, KeyError> {
        let mut lines = lines.into_iter();
        let key = match (lines.next(), lines.next()) {
            (None, _) => Err(KeyError::Missing),
            (Some(line), None) => Key::parse(line.as_ref()),
            (Some(_), Some(_)) => Err(KeyError::Repeated),
        };
        match self {
            Self::Required => key.map(Some),
            Self::Optional => Ok(key.ok()),
        }
    }
}

/// Why a request has no usable key: `HEPH-IDEMP-400`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// There is no `Idempotency-Key` header.
    #[error("this endpoint requires an Idempotency-Key header")]
    Missing,
    /// There is more than one.
    #[error("a request may have only one Idempotency-Key header")]
    Repeated,
    /// The key is empty or too long, or holds a character that is not allowed.
    #[error("an Idempotency-Key is 1 to {MAX_LENGTH} printable ASCII characters, without spaces")]
    Malformed,
}

impl From<KeyError> for Problem {
    fn from(error: KeyError) -> Self {
        Problem::new(ErrorCode::Idemp400).with_detail(crate::detail::sentence(error))
    }
}

use std::str::FromStr;
use std::{fmt, io};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

use crate::closed::{ClosedValue, Definitions, Reader, Refused, Value, json};
use crate::{ErrorCode, Problem};

const PREFIX: &str = "sha256:";
const TEXT_LENGTH: usize = PREFIX.len() + 64;

/// A SHA-256 digest, written `sha256:` and 64 lowercase hex digits (heph-spec 4.2).
///
/// ```
/// use hephkit::canonical::{ContentHash, content_hash};
///
/// let hash = content_hash(b"{ }")?;
/// let text = "sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a";
///
/// assert_eq!(hash.to_string(), text);
/// assert_eq!(text.parse(), Ok(hash));
/// assert!(text.replace('f', "F").parse::<ContentHash>().is_err());
/// # Ok::<(), hephkit::canonical::CanonicalError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ContentHash([u8; 32]);

impl ContentHash {
    /// Hashes bytes as they are. For JSON, use [`content_hash`](super::content_hash).
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Hashes all that `reader` yields, as it is, in constant memory.
    pub fn of_reader(mut reader: impl io::Read) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 64 * 1024];
        loop {
            match reader.read(&mut buffer) {
                Ok(0) => return Ok(Self(hasher.finalize().into())),
                Ok(length) => hasher.update(&buffer[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Wraps a digest that was computed or stored elsewhere.
    pub const fn from_digest(digest: [u8; 32]) -> Self {
        Self(digest)
    }

    /// The 32 bytes of the digest.
    pub const fn digest(&self) -> &[u8; 32] {
        &self.0
    }

    /// Lends the text form to `use_text`, without allocating.
    pub(crate) fn with_text<R>(&self, use_text: impl FnOnce(&str) -> R) -> R {
        let mut text = [0; TEXT_LENGTH];
        let (prefix, digits) = text.split_at_mut(PREFIX.len());
        prefix.copy_from_slice(PREFIX.as_bytes());
        for (pair, byte) in digits.as_chunks_mut().0.iter_mut().zip(self.0) {
            *pair = [byte >> 4, byte & 0xF].map(|nibble| b"0123456789abcdef"[usize::from(nibble)]);
        }
        use_text(str::from_utf8(&text).expect("the prefix and hex digits are ASCII"))
    }
}

impl FromStr for ContentHash {
    type Err = ParseHashError;

    fn from_str(text: &str) -> Result<Self, ParseHashError> {
        let nibble = |digit| match digit {
            b'0'..=b'9' => Ok(digit - b'0'),
            b'a'..=b'f' => Ok(digit - b'a' + 10),
            _ => Err(ParseHashError),
        };
        let digits = text.strip_prefix(PREFIX).filter(|_| text.len() == TEXT_LENGTH).ok_or(ParseHashError)?;
        let mut digest = [0; 32];
        for (byte, &[high, low]) in digest.iter_mut().zip(digits.as_bytes().as_chunks().0) {
            *byte = nibble(high)? << 4 | nibble(low)?;
        }
        Ok(Self(digest))
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| f.pad(text))
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for ContentHash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_text(|text| serializer.serialize_str(text))
    }
}

impl<'de> Deserialize<'de> for ContentHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl ClosedValue<'_> for ContentHash {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.parse_text(Self::from_str)
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({ "type": "string", "pattern": "^sha256:[0-9a-f]{64}$" })
    }
}

crate::__private::impl_schemas!(ContentHash);

/// Text that is not a [`ContentHash`]: `HEPH-VAL-422`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a content hash is `sha256:` and 64 lowercase hex digits")]
#[non_exhaustive]
pub struct ParseHashError;

impl From<ParseHashError> for Problem {
    fn from(error: ParseHashError) -> Self {
        Problem::new(ErrorCode::Val422).with_detail(crate::detail::sentence(error))
    }
}

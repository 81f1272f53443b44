//! What identifies the request that a key was first used with (heph-spec 2.2).

use std::fmt;
use std::str::FromStr;

use crate::canonical::{CanonicalError, ContentHash, ParseHashError, Writer};
use crate::media_type::is_json;

/// The content hash of a request's method, target and body.
///
/// ```
/// use hephkit::idempotency::Fingerprint;
///
/// let of = |body| Fingerprint::of("POST", "/v1/charges", Some(b"application/json"), body);
///
/// assert_eq!(of(br#"{"b":1,"a":2}"#)?, of(br#"{ "a": 2.0, "b": 1 }"#)?);
/// assert_ne!(of(br#"{"b":1,"a":2}"#)?, of(br#"{"b":1,"a":3}"#)?);
/// # Ok::<(), hephkit::canonical::CanonicalError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(ContentHash);

impl Fingerprint {
    /// Fingerprints a request. `target` is its path and query exactly as received, and `content_type` the value of that
    /// header. Fails when the media type is JSON and the body cannot be canonicalised.
    pub fn of(method: &str, target: &str, content_type: Option<&[u8]>, body: &[u8]) -> Result<Self, CanonicalError> {
        Self::canonical_request(method, target, content_type, body).map(|text| Self(ContentHash::of_bytes(&text)))
    }

    /// The text that [`of`](Self::of) hashes, for finding out why two fingerprints differ.
    ///
    /// ```
    /// use hephkit::idempotency::Fingerprint;
    ///
    /// let text = Fingerprint::canonical_request("DELETE", "/v1/cards/7?", None, b"")?;
    /// assert_eq!(text, br#"{"body":null,"method":"DELETE","path":"/v1/cards/7?"}"#);
    /// # Ok::<(), hephkit::canonical::CanonicalError>(())
    /// ```
    pub fn canonical_request(
        method: &str,
        target: &str,
        content_type: Option<&[u8]>,
        body: &[u8],
    ) -> Result<Vec<u8>, CanonicalError> {
        let json = !body.is_empty() && content_type.is_some_and(is_json);
        let mut writer = Writer::for_input(target.len() + if json { body.len() } else { 0 });

        // The wrapper is written as text, already in order, so it takes nothing from the body's limit on depth.
        writer.raw(br#"{"body":"#);
        match body {
            [] => writer.raw(b"null"),
            _ if json => writer.document(body)?,
            _ => ContentHash::of_bytes(body).with_text(|hash| writer.string(hash)),
        }
        if method.bytes().all(|byte| byte.is_ascii_uppercase()) {
            writer.raw(br#","method":""#);
            writer.raw(method.as_bytes());
            writer.raw(br#"","path":"#);
        } else {
            writer.raw(br#","method":"#);
            writer.string(&method.to_ascii_uppercase());
            writer.raw(br#","path":"#);
        }
        writer.string(target);
        writer.raw(b"}");
        Ok(writer.finish())
    }

    /// Wraps a digest that a store kept.
    pub const fn from_digest(digest: [u8; 32]) -> Self {
        Self(ContentHash::from_digest(digest))
    }

    /// The 32 bytes of the digest.
    pub const fn digest(&self) -> &[u8; 32] {
        self.0.digest()
    }
}

/// For work that is not an HTTP request, such as a queue message, any hash of its content will do.
impl From<ContentHash> for Fingerprint {
    fn from(hash: ContentHash) -> Self {
        Self(hash)
    }
}

impl FromStr for Fingerprint {
    type Err = ParseHashError;

    fn from_str(text: &str) -> Result<Self, ParseHashError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

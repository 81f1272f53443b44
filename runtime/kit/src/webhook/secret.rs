use std::str::FromStr;
use std::{fmt, io};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use hmac::digest::CtOutput;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::VERSION;
use crate::{ErrorCode, Problem};

const PREFIX: &str = "whsec_";

/// An HMAC-SHA256 tag. Its `==` takes constant time (5.4).
pub(super) type Tag = CtOutput<Hmac<Sha256>>;

/// The key that a sender and a receiver share (heph-spec 5.2).
///
/// Parse it at start-up: a [`SecretError`] says what is wrong without quoting the secret. The type has no `Display`,
/// and its `Debug` shows nothing of the key.
///
/// ```
/// use hephkit::webhook::{Secret, SecretError};
///
/// let secret: Secret = "whsec_c2hhcmVkIGtleQ==".parse()?;
/// assert_eq!(format!("{secret:?}"), "Secret(..)");
///
/// assert_eq!("whsec_c2hhcmVkIGtleQ==\n".parse::<Secret>().unwrap_err(), SecretError::Whitespace);
/// # Ok::<(), SecretError>(())
/// ```
#[derive(Clone)]
pub struct Secret {
    key: Vec<u8>,
    /// Already keyed, which saves two of SHA-256's blocks for each message.
    mac: Hmac<Sha256>,
}

impl Secret {
    /// Makes a secret of 32 bytes from the operating system's random source.
    pub fn generate() -> io::Result<Self> {
        let mut key = vec![0; 32];
        getrandom::fill(&mut key).map_err(io::Error::other)?;
        Ok(Self::from_key(key))
    }

    /// The secret as `whsec_` text, to store or to hand to the other party.
    pub fn expose(&self) -> String {
        format!("{PREFIX}{}", STANDARD.encode(&self.key))
    }

    fn from_key(key: Vec<u8>) -> Self {
        Self { mac: Hmac::new_from_slice(&key).expect("HMAC takes a key of any length"), key }
    }

    pub(super) fn tag(&self, id: &str, timestamp: &str, body: &[u8]) -> Tag {
        let mut mac = self.mac.clone();
        for part in [id.as_bytes(), b".", timestamp.as_bytes(), b".", body] {
            mac.update(part);
        }
        mac.finalize()
    }
}

impl FromStr for Secret {
    type Err = SecretError;

    fn from_str(text: &str) -> Result<Self, SecretError> {
        let encoded = text.strip_prefix(PREFIX).unwrap_or(text);
        match STANDARD.decode(encoded) {
            Ok(key) if key.is_empty() => Err(SecretError::Empty),
            Ok(key) => Ok(Self::from_key(key)),
            // base64's own error quotes a byte of the secret, so it is dropped.
            Err(_) if encoded.contains(char::is_whitespace) => Err(SecretError::Whitespace),
            Err(_) if encoded.starts_with(VERSION) => Err(SecretError::VersionPrefix),
            Err(_) if STANDARD_PAD_INDIFFERENT.decode(encoded).is_ok() => Err(SecretError::Unpadded),
            Err(_) if URL_SAFE_PAD_INDIFFERENT.decode(encoded).is_ok() => Err(SecretError::UrlSafe),
            Err(_) => Err(SecretError::NotBase64),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Secret").finish_non_exhaustive()
    }
}

/// Why a text is not a usable [`Secret`].
///
/// As a problem this is `HEPH-VAL-422`, which 5.2 prescribes for signing. A receiver that looks secrets up for each
/// request converts it to a [`VerifyError`](super::VerifyError) first, which is `HEPH-WH-401`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SecretError {
    /// The text is empty, or `whsec_` alone.
    #[error("the webhook secret is empty")]
    Empty,
    /// The text holds a space or a line break.
    #[error("the webhook secret holds a space or a line break; look for a newline at its end")]
    Whitespace,
    /// The text starts with `v1,`.
    #[error("the webhook secret starts with `v1,`, which belongs to signatures; remove it")]
    VersionPrefix,
    /// The base64 lacks its `=` padding.
    #[error("the webhook secret is base64 without its `=` padding")]
    Unpadded,
    /// The base64 uses `-` and `_`.
    #[error("the webhook secret is URL-safe base64; it must use `+` and `/`, not `-` and `_`")]
    UrlSafe,
    /// The text is not base64.
    #[error("the webhook secret is not base64 after its optional `whsec_` prefix")]
    NotBase64,
}

impl From<SecretError> for Problem {
    fn from(error: SecretError) -> Self {
        Problem::new(ErrorCode::Val422).with_detail("The webhook secret is unusable.").with_cause(error)
    }
}

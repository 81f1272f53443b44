//! A producer's public keys, and their rotation.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::header::date;
use super::{Header, KeyError, PrivateKey, Reason, Rejection, unix_seconds};
use crate::document;

/// A JSON Web Key Set (RFC 7517). Keys of other kinds are kept as they are, and only the one named is ever inspected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeySet(Value);

/// Why a key set was left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RotationError {
    /// The document is some other JSON.
    #[error("this is not a key set: it has no `keys` array")]
    NotAKeySet,
    /// Ids are unique within a set.
    #[error("the key set already has a key with the `kid` {0:?}")]
    Taken(String),
    /// There is nothing to remove.
    #[error("the key set has no key with the `kid` {0:?}")]
    Absent(String),
    /// Consumers may hold a manifest that only this key verifies.
    #[error("a signature by the key {kid:?} is live until {}", date(*.until))]
    StillLive {
        /// The key.
        kid: String,
        /// The latest `exp` of its signatures, in Unix seconds.
        until: i64,
    },
}

impl Default for KeySet {
    fn default() -> Self {
        Self(json!({"keys": []}))
    }
}

impl KeySet {
    /// Reads any JSON. What has no `keys` array holds no key.
    pub fn from_json(json: &[u8]) -> Result<Self, KeyError> {
        document::parse(json).map(Self).map_err(|fault| KeyError::new(format_args!("the key set {fault}")))
    }

    /// The text of jwks.json.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.0)
    }

    /// Adds the public part of `key`. Publish the set before any signature by it.
    pub fn add(&mut self, key: &PrivateKey) -> Result<(), RotationError> {
        let keys = self.keys_mut()?;
        if keys.iter().any(|jwk| jwk["kid"] == key.kid()) {
            return Err(RotationError::Taken(key.kid().to_owned()));
        }
        keys.push(key.public_jwk());
        Ok(())
    }

    /// Removes a key, unless one of the `signatures` that the producer has published is by it and still live.
    pub fn retire(&mut self, kid: &str, signatures: &[Header], now: SystemTime) -> Result<(), RotationError> {
        let live = signatures.iter().filter(|header| header.kid == kid && !header.has_expired(unix_seconds(now)));
        match live.map(|header| header.exp).max() {
            Some(until) => Err(RotationError::StillLive { kid: kid.to_owned(), until }),
            None => self.remove_compromised(kid),
        }
    }

    /// Removes a key at once. Whatever it signed then fails verification.
    pub fn remove_compromised(&mut self, kid: &str) -> Result<(), RotationError> {
        let removed = self.keys_mut()?.extract_if(.., |jwk| jwk["kid"] == kid).count();
        if removed == 0 { Err(RotationError::Absent(kid.to_owned())) } else { Ok(()) }
    }

    /// Whether any key has a private or symmetric part, which must never be published.
    pub fn holds_a_secret(&self) -> bool {
        self.keys().any(|jwk| jwk.get("d").or(jwk.get("k")).is_some())
    }

    pub(super) fn find(&self, kid: &str) -> Result<&Value, Rejection> {
        match Vec::from_iter(self.keys().filter(|jwk| jwk["kid"] == kid))[..] {
            [jwk] => Ok(jwk),
            [] => Err(Reason::UnknownKey.because(RotationError::Absent(kid.to_owned()))),
            _ => Err(Reason::UnknownKey.because(format_args!("the key set has several keys with the `kid` {kid:?}"))),
        }
    }

    fn keys(&self) -> impl Iterator<Item = &Value> {
        self.0["keys"].as_array().into_iter().flatten()
    }

    fn keys_mut(&mut self) -> Result<&mut Vec<Value>, RotationError> {
        self.0.get_mut("keys").and_then(Value::as_array_mut).ok_or(RotationError::NotAKeySet)
    }
}

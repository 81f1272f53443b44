//! Public keys as JSON Web Keys (RFC 7517, RFC 7518 and RFC 8037).

use std::fmt::{self, Display};
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use p256::ecdsa::signature::Verifier;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

/// A way of signing that the standard allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Algorithm {
    /// Ed25519 (RFC 9864).
    #[default]
    Ed25519,
    /// ECDSA on P-256 with SHA-256.
    Es256,
}

impl Algorithm {
    pub(super) const ALL: [Self; 2] = [Self::Ed25519, Self::Es256];

    /// Its name in `alg`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Ed25519 => "Ed25519",
            Self::Es256 => "ES256",
        }
    }

    /// The `kty` and `crv` of its keys.
    const fn key_type(self) -> [&'static str; 2] {
        match self {
            Self::Ed25519 => ["OKP", "Ed25519"],
            Self::Es256 => ["EC", "P-256"],
        }
    }

    pub(super) fn has_key_type_of(self, jwk: &Value) -> bool {
        [&jwk["kty"], &jwk["crv"]] == self.key_type()
    }

    /// Fails unless all that `jwk` states allows `operation`, which is `sign` or `verify`, with this algorithm.
    pub(super) fn check_fit(self, jwk: &Value, operation: &str) -> Result<(), KeyError> {
        let states_other = |name, expected: &str| jwk.get(name).is_some_and(|stated| stated != expected);
        let lists_operation =
            |stated: &Value| stated.as_array().is_some_and(|all| all.iter().any(|it| it == operation));
        let [kty, crv] = self.key_type();
        if !self.has_key_type_of(jwk) {
            Err(KeyError::new(format_args!("{self} needs a key with `kty` {kty} and `crv` {crv}")))
        } else if states_other("alg", self.as_str()) {
            Err(KeyError::new(format_args!("the key's `alg` must be {self}, or absent")))
        } else if states_other("use", "sig") {
            Err(KeyError::new("the key's `use` must be sig, or absent"))
        } else if !jwk.get("key_ops").is_none_or(lists_operation) {
            Err(KeyError::new(format_args!("the key's `key_ops` must list {operation}, or be absent")))
        } else {
            Ok(())
        }
    }
}

impl FromStr for Algorithm {
    type Err = KeyError;

    fn from_str(name: &str) -> Result<Self, KeyError> {
        let found = Self::ALL.into_iter().find(|algorithm| algorithm.as_str() == name);
        found.ok_or_else(|| KeyError::new("the algorithm must be Ed25519 or ES256"))
    }
}

impl Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Algorithm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A key or key set that cannot be made, read or used. It never quotes key material.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct KeyError(String);

impl KeyError {
    pub(super) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }
}

#[derive(PartialEq)]
pub(super) enum PublicKey {
    Ed25519(ed25519_dalek::VerifyingKey),
    Es256(p256::ecdsa::VerifyingKey),
}

impl PublicKey {
    pub fn import(algorithm: Algorithm, jwk: &Value) -> Result<Self, KeyError> {
        const UNCOMPRESSED: &[u8] = &[4];
        let x = number(jwk, "x")?;
        let key = match algorithm {
            Algorithm::Ed25519 => ed25519_dalek::VerifyingKey::from_bytes(&x).ok().map(Self::Ed25519),
            Algorithm::Es256 => {
                let point = [UNCOMPRESSED, &*x, &*number(jwk, "y")?].concat();
                p256::ecdsa::VerifyingKey::from_sec1_bytes(&point).ok().map(Self::Es256)
            }
        };
        key.ok_or_else(|| KeyError::new("the key is not a point on its curve"))
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Ed25519(_) => Algorithm::Ed25519,
            Self::Es256(_) => Algorithm::Es256,
        }
    }

    /// The members that RFC 7638 calls required, and no others.
    pub fn export(&self) -> Value {
        let [kty, crv] = self.algorithm().key_type();
        match self {
            Self::Ed25519(key) => json!({"crv": crv, "kty": kty, "x": URL_SAFE_NO_PAD.encode(key)}),
            Self::Es256(key) => {
                let point = key.to_sec1_point(false);
                let (x, y) = point.as_bytes()[1..].split_at(32);
                json!({"crv": crv, "kty": kty, "x": URL_SAFE_NO_PAD.encode(x), "y": URL_SAFE_NO_PAD.encode(y)})
            }
        }
    }

    /// RFC 7638. The exported members are in order and need no escaping, so their plain JSON is the required form.
    pub fn thumbprint(&self) -> String {
        URL_SAFE_NO_PAD.encode(Sha256::digest(self.export().to_string()))
    }

    pub fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        match self {
            // The strict form refuses keys of small order, under which one signature fits any message.
            Self::Ed25519(key) => {
                ed25519_dalek::Signature::from_slice(signature).is_ok_and(|it| key.verify_strict(message, &it).is_ok())
            }
            Self::Es256(key) => {
                p256::ecdsa::Signature::from_slice(signature).is_ok_and(|it| key.verify(message, &it).is_ok())
            }
        }
    }
}

/// A coordinate or a private scalar, which both curves write at full width.
pub(super) fn number(jwk: &Value, name: &str) -> Result<Zeroizing<[u8; 32]>, KeyError> {
    let bytes = jwk[name].as_str().and_then(|text| URL_SAFE_NO_PAD.decode(text).ok()).map(Zeroizing::new);
    let number = bytes.and_then(|bytes| bytes.as_slice().try_into().ok()).map(Zeroizing::new);
    number.ok_or_else(|| KeyError::new(format_args!("the key's `{name}` must be 32 bytes in unpadded base64url")))
}

//! A producer's signing key.

use std::fmt::{self, Debug};
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hephkit::canonical::{CanonicalError, canonicalize};
use p256::ecdsa::signature::Signer;
use serde_json::{Value, json};
use zeroize::Zeroizing;

use super::header::{MAX_TIME, signing_input};
use super::jwk::{PublicKey, number};
use super::{Algorithm, KeyError, SignedManifest, unix_seconds};
use crate::{Invalid, Manifest};

/// A signing key and its id. `Debug` shows only the id.
pub struct PrivateKey {
    kid: String,
    secret: Secret,
}

enum Secret {
    Ed25519(ed25519_dalek::SigningKey),
    Es256(p256::ecdsa::SigningKey),
}

/// Why a manifest was not signed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SignError {
    /// No consumer would accept the manifest.
    #[error("the manifest is invalid: {0}")]
    Invalid(#[from] Invalid),
    /// It has no canonical form to sign.
    #[error("the manifest has no canonical form: {0}")]
    NotCanonical(#[from] CanonicalError),
    /// The lifetime is under a second, or ends later than JSON can say.
    #[error("a signature must last at least one second, and end within 2^53 seconds of 1970")]
    Lifetime,
}

impl PrivateKey {
    /// A new key from the system's random source. Its id is its thumbprint (RFC 7638).
    pub fn generate(algorithm: Algorithm) -> Result<Self, KeyError> {
        let mut bytes = Zeroizing::new([0; 32]);
        // About one draw in 2^32 is no P-256 scalar.
        loop {
            getrandom::fill(&mut *bytes).map_err(|error| KeyError::new(format_args!("no random source: {error}")))?;
            if let Some(secret) = Secret::new(algorithm, &bytes) {
                return Ok(Self { kid: secret.public().thumbprint(), secret });
            }
        }
    }

    /// The same key under another id.
    pub fn with_kid(self, kid: &str) -> Result<Self, KeyError> {
        if kid.is_empty() {
            return Err(KeyError::new("the key needs a `kid` that is not empty"));
        }
        Ok(Self { kid: kid.to_owned(), ..self })
    }

    /// Reads a private JSON Web Key. If it has no `kid`, its id is its thumbprint (RFC 7638).
    pub fn from_jwk(json: &[u8]) -> Result<Self, KeyError> {
        let jwk =
            crate::document::parse_strictly(json).map_err(|fault| KeyError::new(format_args!("the key {fault}")))?;
        if jwk.get("d").is_none() {
            return Err(KeyError::new("this is not a private key: it has no `d`"));
        }
        let algorithm = Algorithm::ALL.into_iter().find(|algorithm| algorithm.has_key_type_of(&jwk));
        let algorithm = algorithm.ok_or_else(|| KeyError::new("the key must be OKP on Ed25519, or EC on P-256"))?;
        algorithm.check_fit(&jwk, "sign")?;
        let public = PublicKey::import(algorithm, &jwk)?;
        let secret = Secret::new(algorithm, &*number(&jwk, "d")?).filter(|secret| secret.public() == public);
        let secret = secret.ok_or_else(|| KeyError::new("the key's `d` does not belong to its public part"))?;
        let key = Self { kid: public.thumbprint(), secret };
        match jwk.get("kid") {
            Some(kid) => {
                key.with_kid(kid.as_str().ok_or_else(|| KeyError::new("the key's `kid` must be text, or absent"))?)
            }
            None => Ok(key),
        }
    }

    /// The private JSON Web Key, to be kept secret.
    pub fn to_jwk(&self) -> String {
        let mut jwk = self.public_jwk();
        jwk["d"] = match &self.secret {
            Secret::Ed25519(key) => URL_SAFE_NO_PAD.encode(key.as_bytes()),
            Secret::Es256(key) => URL_SAFE_NO_PAD.encode(key.to_bytes()),
        }
        .into();
        format!("{jwk:#}\n")
    }

    /// Its id in the producer's key set.
    pub fn kid(&self) -> &str {
        &self.kid
    }

    /// Signs a valid manifest, from `now` for `lifetime`.
    pub fn sign(&self, manifest: &[u8], now: SystemTime, lifetime: Duration) -> Result<SignedManifest, SignError> {
        Manifest::from_json(manifest)?;
        let iat = unix_seconds(now);
        let exp = iat.checked_add_unsigned(lifetime.as_secs()).filter(|exp| iat < *exp && *exp <= MAX_TIME);
        let alg = self.secret.public().algorithm();
        let kid = json!(self.kid);
        let exp = exp.ok_or(SignError::Lifetime)?;
        let header = URL_SAFE_NO_PAD.encode(format!(r#"{{"alg":"{alg}","kid":{kid},"iat":{iat},"exp":{exp}}}"#));

        let input = signing_input(&header, &canonicalize(manifest)?);
        let signature = match &self.secret {
            Secret::Ed25519(key) => URL_SAFE_NO_PAD.encode(key.sign(&input).to_bytes()),
            Secret::Es256(key) => {
                URL_SAFE_NO_PAD.encode(Signer::<p256::ecdsa::Signature>::sign(key, &input).to_bytes())
            }
        };
        Ok(SignedManifest { manifest: manifest.to_vec(), jws: format!("{header}..{signature}") })
    }

    pub(super) fn public_jwk(&self) -> Value {
        let public = self.secret.public();
        let mut jwk = public.export();
        jwk["kid"] = json!(self.kid);
        jwk["alg"] = json!(public.algorithm());
        jwk["use"] = json!("sig");
        jwk
    }
}

impl Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey").field("kid", &self.kid).finish_non_exhaustive()
    }
}

impl Secret {
    fn new(algorithm: Algorithm, bytes: &[u8; 32]) -> Option<Self> {
        match algorithm {
            Algorithm::Ed25519 => Some(Self::Ed25519(ed25519_dalek::SigningKey::from_bytes(bytes))),
            Algorithm::Es256 => p256::ecdsa::SigningKey::from_slice(bytes).ok().map(Self::Es256),
        }
    }

    fn public(&self) -> PublicKey {
        match self {
            Self::Ed25519(key) => PublicKey::Ed25519(key.verifying_key()),
            Self::Es256(key) => PublicKey::Es256(*key.verifying_key()),
        }
    }
}

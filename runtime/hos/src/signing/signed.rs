//! Verification.

use std::time::SystemTime;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hephkit::canonical::canonicalize;
use serde::Serialize;
use serde_json::{Map, Value};

use super::header::{Compact, date, signing_input};
use super::jwk::PublicKey;
use super::{CLOCK_SKEW_SECONDS, Header, KeySet, Reason, Rejection, unix_seconds};
use crate::data::Uri;
use crate::manifest::VERSION_MEMBER;
use crate::{Invalid, Manifest, TrustedManifest, document};

/// A manifest and its signature, as published. Neither says anything until [`SignedManifest::verify`] has passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignedManifest {
    /// manifest.json.
    pub manifest: Vec<u8>,
    /// manifest.jws.
    pub jws: String,
}

/// A signature that holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The whole protected header.
    pub header: Map<String, Value>,
    /// The public key that verified it, as the key set has it.
    pub key: Value,
    /// What the standard defines of the header.
    #[serde(skip)]
    pub terms: Header,
}

/// Why a signed manifest counts as no manifest.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Untrusted {
    /// It breaks the standard.
    #[error("the manifest is invalid: {0}")]
    Invalid(#[from] Invalid),
    /// It follows a version of HOS that this release does not know.
    #[error("the manifest is of HOS version {0:?}, and this release reads only 0.1")]
    OtherVersion(String),
    /// It speaks for a producer other than the one that these keys belong to.
    #[error("the manifest is of the producer {found}, not of {expected}")]
    OtherProducer {
        /// The producer that the keys belong to.
        expected: Uri,
        /// The manifest's `producer`.
        found: Uri,
    },
    /// Its signature does not hold.
    #[error(transparent)]
    Signature(#[from] Rejection),
}

impl SignedManifest {
    /// Trusts the manifest if it is valid, is that of `producer`, and is signed by one of that producer's `keys`.
    ///
    /// Nothing in a signature ties a key to a producer, so the caller says whose keys these are.
    pub fn verify(&self, keys: &KeySet, producer: &Uri, now: SystemTime) -> Result<TrustedManifest, Untrusted> {
        let manifest = Manifest::from_json(&self.manifest)
            .map_err(|invalid| other_version(&self.manifest).map_or(invalid.into(), Untrusted::OtherVersion))?;
        if manifest.producer != *producer {
            return Err(Untrusted::OtherProducer { expected: producer.clone(), found: manifest.producer });
        }
        Ok(TrustedManifest::verified(manifest, self.verify_signature(keys, now)?.terms.exp))
    }

    /// Checks the signature alone, whatever the document says.
    pub fn verify_signature(&self, keys: &KeySet, now: SystemTime) -> Result<Verified, Rejection> {
        let compact = Compact::parse(&self.jws)?;
        match check(&self.manifest, &compact, keys, unix_seconds(now)) {
            Ok((terms, key)) => Ok(Verified { header: compact.members, key: key.clone(), terms }),
            Err(rejection) => Err(Rejection { header: Some(compact.members), ..rejection }),
        }
    }
}

/// The version that an invalid manifest names, if that is why it is invalid. Its other faults would only mislead.
fn other_version(manifest: &[u8]) -> Option<String> {
    let document = document::parse(manifest).ok()?;
    let version = document.get(VERSION_MEMBER)?.as_str()?;
    (version != "0.1").then(|| version.chars().take(32).collect())
}

/// The order of the checks decides the reason, which other implementations must agree with.
fn check<'k>(manifest: &[u8], jws: &Compact<'_>, keys: &'k KeySet, now: i64) -> Result<(Header, &'k Value), Rejection> {
    let header = Header::from_members(&jws.members)?;
    let jwk = keys.find(&header.kid)?;
    if jwk.get("d").is_some() {
        return Err(Reason::UnusableKey.because("the key's private part, `d`, is published"));
    }
    header.alg.check_fit(jwk, "verify").map_err(|error| Reason::UnusableKey.because(error))?;
    let canonical = canonicalize(manifest)
        .map_err(|error| Reason::Malformed.because(format_args!("the manifest has no canonical form: {error}")))?;
    let key = PublicKey::import(header.alg, jwk).map_err(|error| Reason::UnusableKey.because(error))?;
    let signature = URL_SAFE_NO_PAD.decode(jws.encoded_signature);
    let signature = signature.map_err(|_| Reason::Malformed.because("the signature must be unpadded base64url"))?;

    if !key.verifies(&signing_input(jws.encoded_header, &canonical), &signature) {
        Err(Reason::BadSignature.because("the signature is not that of this manifest by this key"))
    } else if header.has_expired(now) {
        Err(Reason::Expired.because(format_args!("the signature expired at {}", header.expiry())))
    } else if header.iat - CLOCK_SKEW_SECONDS > now {
        Err(Reason::NotYetValid.because(format_args!("the signature is not valid before {}", date(header.iat))))
    } else {
        Ok((header, jwk))
    }
}

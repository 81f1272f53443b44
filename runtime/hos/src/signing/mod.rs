//! Signed manifests: a detached JWS (RFC 7515, appendix F) over the manifest's canonical JSON.
//!
//! ```
//! use std::time::{Duration, SystemTime};
//!
//! use hephkit_hos::signing::{Algorithm, KeySet, PrivateKey};
//!
//! let manifest = br#"{
//!     "hosmanifestversion": "0.1", "producer": "urn:example:pms", "name": "PMS", "organization": {"name": "Example"},
//!     "system_role": "pms", "property_ids": ["seaview"], "events": [{"type": "stay.expected", "authoritative": true}],
//!     "delivery": {"mechanisms": ["webhook"], "guarantee": "at-least-once", "ordering": "none"},
//!     "replay": {"supported": true, "window_days": 30}, "retention": {"event_days": 90}, "limitations": []
//! }"#;
//!
//! // The producer.
//! let key = PrivateKey::generate(Algorithm::Ed25519)?;
//! let mut keys = KeySet::default();
//! keys.add(&key)?;
//! let signed = key.sign(manifest, SystemTime::now(), Duration::from_secs(90 * 86_400))?;
//!
//! // A consumer.
//! let trusted = signed.verify(&keys, &"urn:example:pms".parse()?, SystemTime::now())?;
//! assert_eq!(trusted.manifest().property_ids[0].as_str(), "seaview");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod header;
mod jwk;
mod key_set;
mod private_key;
mod rejection;
mod signed;
#[cfg(feature = "axum")]
mod well_known;

use std::time::{SystemTime, UNIX_EPOCH};

pub use header::Header;
pub use jwk::{Algorithm, KeyError};
pub use key_set::{KeySet, RotationError};
pub use private_key::{PrivateKey, SignError};
pub use rejection::{Reason, Rejection};
pub use signed::{SignedManifest, Untrusted, Verified};
#[cfg(feature = "axum")]
pub use well_known::{Publication, PublishError};

/// Where a public producer serves its manifest.
pub const MANIFEST_PATH: &str = "/.well-known/hos/manifest.json";
/// Where a public producer serves the signature.
pub const SIGNATURE_PATH: &str = "/.well-known/hos/manifest.jws";
/// Where a public producer serves its keys.
pub const KEYS_PATH: &str = "/.well-known/hos/jwks.json";

/// How far the producer's clock may be from the consumer's. The standard allows no more.
pub const CLOCK_SKEW_SECONDS: i64 = 60;

/// A clock set before 1970 reads as 1970, when no signature is valid yet.
pub(crate) fn unix_seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| i64::try_from(since.as_secs()).unwrap_or(i64::MAX))
}

//! A producer with a key and a manifest.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use hephkit_hos::data::Uri;
use hephkit_hos::signing::{Algorithm, KeySet, PrivateKey, SignedManifest};

pub const MANIFEST: &str = include_str!("manifest.json");
pub const HOUR: Duration = Duration::from_secs(3600);

pub struct Producer {
    pub key: PrivateKey,
    pub keys: KeySet,
}

impl Producer {
    pub fn new(algorithm: Algorithm) -> Self {
        let key = PrivateKey::generate(algorithm).unwrap();
        let mut keys = KeySet::default();
        keys.add(&key).unwrap();
        Self { key, keys }
    }

    pub fn sign(&self, now: SystemTime) -> SignedManifest {
        self.key.sign(MANIFEST.as_bytes(), now, HOUR).unwrap()
    }
}

pub fn source() -> Uri {
    "urn:example:pms".parse().unwrap()
}

pub fn at(unix_seconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(unix_seconds)
}

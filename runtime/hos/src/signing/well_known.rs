//! Serves a public producer's three files.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::SystemTime;

use axum::Router;
use axum::body::Bytes;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;

use super::{KEYS_PATH, KeySet, MANIFEST_PATH, SIGNATURE_PATH, SignedManifest, Untrusted};
use crate::Manifest;

const FILES: [(&str, &str); 3] = [
    (MANIFEST_PATH, "application/json"),
    (SIGNATURE_PATH, "application/jose"),
    (KEYS_PATH, "application/jwk-set+json"),
];

/// The files that a producer serves under `/.well-known/hos/`. Clones share them.
///
/// ```
/// use hephkit_hos::signing::{KeySet, Publication, PublishError, SignedManifest};
///
/// fn app(signed: &SignedManifest, keys: &KeySet) -> Result<axum::Router, PublishError> {
///     Ok(axum::Router::new().merge(Publication::new(signed, keys)?.router()))
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Publication(Arc<RwLock<[Bytes; 3]>>);

/// Why files were not published.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PublishError {
    /// Serving the key set would give a secret away.
    #[error("the key set holds a private key")]
    PrivateKey,
    /// Consumers would refuse them.
    #[error(transparent)]
    Untrusted(#[from] Untrusted),
}

impl Publication {
    /// Publishes files that a consumer would accept now.
    pub fn new(signed: &SignedManifest, keys: &KeySet) -> Result<Self, PublishError> {
        checked(signed, keys).map(|files| Self(Arc::new(RwLock::new(files))))
    }

    /// Swaps the files, after signing again or changing keys. On an error the old ones stay.
    pub fn replace(&self, signed: &SignedManifest, keys: &KeySet) -> Result<(), PublishError> {
        let files = checked(signed, keys)?;
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = files;
        Ok(())
    }

    /// The three routes, to merge at the root of an application that is served over HTTPS.
    pub fn router<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        FILES.into_iter().enumerate().fold(Router::new(), |router, (index, (path, media_type))| {
            let files = self.0.clone();
            let serve = async move || {
                let body = files.read().unwrap_or_else(PoisonError::into_inner)[index].clone();
                // A cache would keep a compromised key alive.
                ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "no-cache")], body)
            };
            router.route(path, get(serve))
        })
    }
}

fn checked(signed: &SignedManifest, keys: &KeySet) -> Result<[Bytes; 3], PublishError> {
    if keys.holds_a_secret() {
        return Err(PublishError::PrivateKey);
    }
    let producer = Manifest::from_json(&signed.manifest).map_err(Untrusted::from)?.producer;
    signed.verify(keys, &producer, SystemTime::now())?;
    Ok([signed.manifest.clone().into(), signed.jws.clone().into(), keys.to_json().into()])
}

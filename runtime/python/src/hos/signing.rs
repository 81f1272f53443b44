//! Signed manifests.

use std::time::{Duration, SystemTime};

use hephkit::{ErrorCode, Problem};
use hephkit_hos::signing::{self, KeySet, SignError, SignedManifest, Untrusted};
use pyo3::prelude::*;
use pyo3::types::{PyDateTime, PyDelta};

use super::document::json_of_file;
use super::origin::attribute;
use crate::failure::{Failure, Fallible, guarded};

const DEFAULT_LIFETIME: Duration = Duration::from_hours(90 * 24);

/// A producer's signing key. Its `repr` shows only its id.
#[pyclass(module = "hephkit_rs.hos", frozen)]
pub struct PrivateKey(signing::PrivateKey);

#[pymethods]
impl PrivateKey {
    /// A new key. Without a `kid`, its id is its thumbprint (RFC 7638).
    #[staticmethod]
    #[pyo3(signature = (algorithm = "Ed25519", *, kid = None))]
    fn generate(algorithm: &str, kid: Option<&str>) -> Fallible<Self> {
        guarded(|| {
            let key = algorithm.parse().and_then(signing::PrivateKey::generate);
            let named = if let Some(kid) = kid { key.and_then(|key| key.with_kid(kid)) } else { key };
            named.map(Self).map_err(Failure::invalid)
        })
    }

    /// Reads a private JSON Web Key.
    #[staticmethod]
    #[pyo3(signature = (jwk, /))]
    fn from_jwk(jwk: &Bound<'_, PyAny>) -> Fallible<Self> {
        guarded(|| signing::PrivateKey::from_jwk(&json_of_file(jwk)?).map(Self).map_err(Failure::invalid))
    }

    /// The private JSON Web Key, to be kept secret.
    fn to_jwk(&self) -> String {
        self.0.to_jwk()
    }

    /// Its id in the producer's key set.
    #[getter]
    fn kid(&self) -> &str {
        self.0.kid()
    }

    /// The text of manifest.jws for a valid manifest. The signature lasts 90 days, unless `lifetime` is given.
    #[pyo3(signature = (manifest, *, lifetime = None, now = None))]
    fn sign(
        &self,
        manifest: &Bound<'_, PyAny>,
        lifetime: Option<&Bound<'_, PyDelta>>,
        now: Option<&Bound<'_, PyDateTime>>,
    ) -> Fallible<String> {
        guarded(|| {
            let json = json_of_file(manifest)?;
            // A negative lifetime is refused as one of zero is.
            let lifetime = lifetime.map_or(DEFAULT_LIFETIME, |lifetime| lifetime.extract().unwrap_or_default());
            let now = time_of(now)?;
            match manifest.py().detach(|| self.0.sign(&json, now, lifetime)) {
                Ok(signed) => Ok(signed.jws),
                Err(SignError::Invalid(invalid)) => Err(invalid.into()),
                Err(other) => Err(Failure::invalid(other)),
            }
        })
    }

    fn __repr__(&self) -> String {
        format!("<PrivateKey {}>", self.kid())
    }
}

/// The text of jwks.json, with the public part of each key.
#[pyfunction]
#[pyo3(signature = (*keys))]
pub fn key_set(keys: Vec<Bound<'_, PrivateKey>>) -> Fallible<String> {
    guarded(|| {
        let mut set = KeySet::default();
        keys.iter().try_for_each(|key| set.add(&key.get().0)).map_err(Failure::invalid)?;
        Ok(set.to_json())
    })
}

/// Raises HEPH-VAL-422 unless `manifest` is valid, is that of `producer`, and is signed by one of that producer's
/// `keys`. Gives the time at which the signature expires, in seconds since the Unix epoch.
#[pyfunction]
#[pyo3(signature = (manifest, signature, keys, *, producer, now = None))]
pub fn verify_manifest(
    manifest: &Bound<'_, PyAny>,
    signature: &Bound<'_, PyAny>,
    keys: &Bound<'_, PyAny>,
    producer: &Bound<'_, PyAny>,
    now: Option<&Bound<'_, PyDateTime>>,
) -> Fallible<Option<i64>> {
    guarded(|| {
        let jws = String::from_utf8_lossy(&json_of_file(signature)?).into_owned();
        let signed = SignedManifest { manifest: json_of_file(manifest)?.into_owned(), jws };
        let keys = KeySet::from_json(&json_of_file(keys)?).map_err(Failure::invalid)?;
        let producer = attribute("producer", producer)?;
        let now = time_of(now)?;
        match manifest.py().detach(|| signed.verify(&keys, &producer, now)) {
            Ok(trusted) => Ok(trusted.expires_at()),
            Err(Untrusted::Invalid(invalid)) => Err(invalid.into()),
            Err(Untrusted::Signature(rejection)) => {
                let problem = Problem::new(ErrorCode::Val422).with_detail(rejection.message);
                Err(problem.with_extension("reason", rejection.reason).into())
            }
            Err(other) => Err(Failure::invalid(other)),
        }
    })
}

fn time_of(now: Option<&Bound<'_, PyDateTime>>) -> Fallible<SystemTime> {
    let Some(now) = now else { return Ok(SystemTime::now()) };
    now.extract().map_err(|_| Failure::invalid("`now` must have a time zone, and be after 1970."))
}

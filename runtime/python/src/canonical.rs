//! Canonical JSON, content hashes and fingerprints.

use hephkit::canonical::{self, CanonicalError, ContentHash};
use hephkit::idempotency::Fingerprint;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{bytes_of, text_of, without_gil_if_long};
use crate::failure::{Fallible, guarded};
use crate::value::to_canonical;

/// The canonical form (RFC 8785) of JSON text.
#[pyfunction]
#[pyo3(signature = (json, /))]
pub fn canonicalize(json: &Bound<'_, PyAny>) -> Fallible<Vec<u8>> {
    with_bytes(json, canonical::canonicalize)
}

/// The canonical form (RFC 8785) of a Python value.
#[pyfunction]
#[pyo3(signature = (value, /))]
pub fn canonicalize_value(value: &Bound<'_, PyAny>) -> Fallible<Vec<u8>> {
    guarded(|| to_canonical(value))
}

/// `sha256:` and the hash of the canonical form of JSON text.
#[pyfunction]
#[pyo3(signature = (json, /))]
pub fn content_hash(json: &Bound<'_, PyAny>) -> Fallible<String> {
    with_bytes(json, canonical::content_hash).map(|hash| hash.to_string())
}

/// `sha256:` and the hash of the canonical form of a Python value.
#[pyfunction]
#[pyo3(signature = (value, /))]
pub fn content_hash_value(value: &Bound<'_, PyAny>) -> Fallible<String> {
    guarded(|| {
        let text = to_canonical(value)?;
        Ok(without_gil_if_long(value.py(), text.len(), || ContentHash::of_bytes(&text)).to_string())
    })
}

/// The hash that identifies a request. `target` is its path and query as they were sent.
#[pyfunction]
#[pyo3(signature = (method, target, body, *, content_type))]
pub fn fingerprint(
    method: &Bound<'_, PyString>,
    target: &Bound<'_, PyString>,
    body: &Bound<'_, PyAny>,
    content_type: Option<&Bound<'_, PyString>>,
) -> Fallible<String> {
    with_request(method, target, body, content_type, Fingerprint::of).map(|hash| hash.to_string())
}

/// The text that `fingerprint` hashes, for finding out why two fingerprints differ.
#[pyfunction]
#[pyo3(signature = (method, target, body, *, content_type))]
pub fn canonical_request(
    method: &Bound<'_, PyString>,
    target: &Bound<'_, PyString>,
    body: &Bound<'_, PyAny>,
    content_type: Option<&Bound<'_, PyString>>,
) -> Fallible<Vec<u8>> {
    with_request(method, target, body, content_type, Fingerprint::canonical_request)
}

fn with_request<T: Send>(
    method: &Bound<'_, PyString>,
    target: &Bound<'_, PyString>,
    body: &Bound<'_, PyAny>,
    content_type: Option<&Bound<'_, PyString>>,
    work: impl FnOnce(&str, &str, Option<&[u8]>, &[u8]) -> Result<T, CanonicalError> + Send,
) -> Fallible<T> {
    let method = text_of(method)?;
    let target = text_of(target)?;
    let content_type = content_type.map(text_of).transpose()?.map(str::as_bytes);
    with_bytes(body, |body| work(method, target, content_type, body))
}

fn with_bytes<T: Send>(
    data: &Bound<'_, PyAny>,
    work: impl FnOnce(&[u8]) -> Result<T, CanonicalError> + Send,
) -> Fallible<T> {
    guarded(|| {
        let bytes = bytes_of(data)?;
        Ok(without_gil_if_long(data.py(), bytes.len(), || work(&bytes))?)
    })
}

//! Signing and verifying webhooks.

use std::borrow::Cow;

use hephkit::webhook::{self, Secret, SecretError, VerifyError};
use hephkit::{ErrorCode, Problem};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::{bytes_of, headers_of, optional_integer, text_of, without_gil_if_long};
use crate::failure::{Fallible, guarded};

/// A new `whsec_` secret of 32 random bytes.
#[pyfunction]
pub fn generate_secret() -> Fallible<String> {
    Ok(Secret::generate().map_err(|error| Problem::new(ErrorCode::Gen500).with_cause(error))?.expose())
}

fn secret_of(text: &Bound<'_, PyString>) -> Result<Secret, SecretError> {
    text.to_string_lossy().parse()
}

/// Signs outgoing messages. During a rotation, give it both secrets.
#[pyclass(module = "hephkit_rs.webhooks", frozen)]
pub struct Signer(webhook::Signer);

#[pymethods]
impl Signer {
    #[new]
    #[pyo3(signature = (secret, /, *more_secrets))]
    fn new(secret: &Bound<'_, PyString>, more_secrets: Vec<Bound<'_, PyString>>) -> Fallible<Self> {
        let mut signer = webhook::Signer::new(secret_of(secret)?);
        for secret in &more_secrets {
            signer = signer.with_secret(secret_of(secret)?);
        }
        Ok(Self(signer))
    }

    /// The three headers to send with `body`. `now` is in seconds since the Unix epoch.
    #[pyo3(signature = (id, body, *, now = None))]
    fn sign<'py>(
        &self,
        id: &Bound<'py, PyString>,
        body: &Bound<'py, PyAny>,
        now: Option<&Bound<'_, PyAny>>,
    ) -> Fallible<Bound<'py, PyDict>> {
        guarded(|| {
            let py = id.py();
            let now = optional_integer::<i64>("now", now)?;
            let signer = now.map_or(Cow::Borrowed(&self.0), |now| Cow::Owned(self.0.clone().with_clock(move || now)));
            let id = text_of(id)?;
            let body = bytes_of(body)?;
            let headers = PyDict::new(py);
            for (name, value) in &without_gil_if_long(py, body.len(), || signer.headers(id, &body))? {
                headers.set_item(name.as_str(), String::from_utf8_lossy(value.as_bytes()))?;
            }
            Ok(headers)
        })
    }
}

/// Verifies incoming messages. During a rotation, give it both secrets.
#[pyclass(module = "hephkit_rs.webhooks", frozen)]
pub struct Verifier(webhook::Verifier);

#[pymethods]
impl Verifier {
    #[new]
    #[pyo3(signature = (secret, /, *more_secrets))]
    fn new(secret: &Bound<'_, PyString>, more_secrets: Vec<Bound<'_, PyString>>) -> Fallible<Self> {
        let mut verifier = webhook::Verifier::new(secret_of(secret).map_err(VerifyError::from)?);
        for secret in &more_secrets {
            verifier = verifier.with_secret(secret_of(secret).map_err(VerifyError::from)?);
        }
        Ok(Self(verifier))
    }

    /// Raises HEPH-WH-401 unless `headers` sign `body`, which must be as it was received.
    #[pyo3(signature = (body, headers, *, now = None))]
    fn verify(
        &self,
        body: &Bound<'_, PyAny>,
        headers: &Bound<'_, PyAny>,
        now: Option<&Bound<'_, PyAny>>,
    ) -> Fallible<Delivery> {
        guarded(|| {
            let py = body.py();
            let now = optional_integer::<i64>("now", now)?;
            let verifier = now.map_or(Cow::Borrowed(&self.0), |now| Cow::Owned(self.0.clone().with_clock(move || now)));
            let headers = headers_of(headers, "webhook-")?;
            let body = bytes_of(body)?;
            Ok(Delivery(without_gil_if_long(py, body.len(), || verifier.verify(&headers, &body))?))
        })
    }
}

/// A message that has been verified.
#[pyclass(module = "hephkit_rs.webhooks", frozen)]
pub struct Delivery(webhook::Delivery);

#[pymethods]
impl Delivery {
    /// The `webhook-id`, which is the same on every retry of a message.
    #[getter]
    fn id(&self) -> &str {
        self.0.id()
    }

    /// When this attempt was signed, in seconds since the Unix epoch.
    #[getter]
    fn timestamp(&self) -> i64 {
        self.0.timestamp()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Delivery(id={}, timestamp={})", PyString::new(py, self.id()).repr()?, self.timestamp()))
    }
}

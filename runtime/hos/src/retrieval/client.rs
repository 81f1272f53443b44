//! HTTPS with limits on size, time and redirects.

use std::error::Error;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Certificate, StatusCode};

use super::{Address, ConfigError};
use crate::MAX_DOCUMENT_BYTES;

const MAX_REDIRECTS: usize = 5;

/// How to reach a producer. The default suits a public one.
#[derive(Clone, Debug)]
pub struct Access {
    headers: HeaderMap,
    authorities: Vec<Certificate>,
    timeout: Duration,
}

impl Default for Access {
    fn default() -> Self {
        Self { headers: HeaderMap::new(), authorities: Vec::new(), timeout: Duration::from_secs(10) }
    }
}

impl Access {
    /// Sends `value`, such as `Bearer ...`, as the `Authorization` header.
    pub fn with_authorization(mut self, value: &str) -> Result<Self, ConfigError> {
        let value = HeaderValue::from_str(value.trim());
        let mut value = value.map_err(|_| ConfigError("the authorization must be one line of text".into()))?;
        value.set_sensitive(true);
        self.headers.insert(AUTHORIZATION, value);
        Ok(self)
    }

    /// Trusts the certificate authorities in `pem` in place of the system's.
    pub fn with_authorities(self, pem: &[u8]) -> Result<Self, ConfigError> {
        let authorities = Certificate::from_pem_bundle(pem).ok().filter(|found| !found.is_empty());
        Ok(Self { authorities: authorities.ok_or_else(|| ConfigError("there is no PEM certificate".into()))?, ..self })
    }

    /// Limits the whole retrieval of one file. The default is 10 seconds.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

/// Gets files for one producer, whose credentials it sends to every address that it is given.
#[derive(Clone, Debug)]
pub struct Client(reqwest::Client);

/// A file that could not be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot get {address}: {cause}")]
pub struct FetchError {
    address: Box<Address>,
    cause: String,
}

impl FetchError {
    pub(super) fn new(address: &Address, cause: impl ToString) -> Self {
        Self { address: Box::new(address.clone()), cause: cause.to_string() }
    }
}

impl Client {
    /// Fails if TLS cannot be set up.
    pub fn new(access: Access) -> Result<Self, ConfigError> {
        // reqwest takes its cryptography from the process. If the program has chosen one, that stays.
        #[allow(deprecated, reason = "the provider with post-quantum key exchange needs a C build of aws-lc")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = reqwest::Client::builder()
            .https_only(true)
            .redirect(Policy::custom(within_origin))
            .referer(false)
            .timeout(access.timeout)
            .default_headers(access.headers);
        if !access.authorities.is_empty() {
            builder = builder.tls_certs_only(access.authorities);
        }
        builder.build().map(Self).map_err(|error| ConfigError(format!("cannot set up TLS: {}", root_cause(error))))
    }

    /// The body of a 200 response, of at most [`MAX_DOCUMENT_BYTES`].
    pub async fn get(&self, address: &Address) -> Result<Vec<u8>, FetchError> {
        let failed = |error| FetchError::new(address, root_cause(error));
        let mut response = self.0.get(address.0.clone()).send().await.map_err(failed)?;
        if response.status() != StatusCode::OK {
            return Err(FetchError::new(address, format_args!("the server answered {}", response.status())));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > MAX_DOCUMENT_BYTES {
                return Err(FetchError::new(address, format_args!("it is larger than {MAX_DOCUMENT_BYTES} bytes")));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }
}

fn within_origin(attempt: Attempt<'_>) -> Action {
    if attempt.previous().first().is_none_or(|first| first.origin() != attempt.url().origin()) {
        attempt.error("it redirects to another origin")
    } else if attempt.previous().len() > MAX_REDIRECTS {
        attempt.error(format!("it redirects more than {MAX_REDIRECTS} times"))
    } else {
        attempt.follow()
    }
}

/// The outer errors only say that a request failed, and quote its URL.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

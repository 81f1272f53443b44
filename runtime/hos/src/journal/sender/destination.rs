//! A consumer's webhook endpoint, and one request to it.

use std::fmt;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hephkit::http_client::{Authorities, ClientError, Connection, Connector, Tls, root_cause};
use hephkit::webhook::Signer;
use http::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, Request, StatusCode, Uri};
use http_body_util::{BodyExt, Limited};
use url::{Host, Url};

use crate::journal::Tenants;

const TIMEOUT: Duration = Duration::from_secs(40);
const MAX_ANSWER_BYTES: usize = 64 << 10;
/// How much of a refusal's body is kept as its reason.
const REASON_BYTES: usize = 1000;
/// A longer `Retry-After` is taken for a mistake, and cut to this.
pub(super) const LONGEST_RETRY_AFTER: Duration = Duration::from_hours(24);

/// Where a [`Sender`](super::Sender) delivers, and what.
pub struct Destination {
    pub(super) name: String,
    pub(super) tenants: Tenants,
    uri: Uri,
    signer: Signer,
    connector: Connector,
}

/// A setting that cannot be used. It never quotes the URL, which may hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DestinationError(String);

impl DestinationError {
    fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Why a request did not end in an acknowledgement.
pub(super) struct Setback {
    pub kind: SetbackKind,
    pub reason: String,
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SetbackKind {
    /// The same event would get the same answer.
    Refused,
    /// The event may pass later, and others may pass now.
    EventFailed,
    /// No event would pass now.
    Unavailable,
}

impl Destination {
    /// The endpoint at `url`, which gets the events of `tenants`, signed by `signer`.
    ///
    /// # Errors
    ///
    /// Unless the URL is `https`, or `http` on this machine: a signature does not hide an event.
    pub fn new(url: &str, signer: Signer, tenants: Tenants) -> Result<Self, DestinationError> {
        let url = Url::parse(url).map_err(|error| DestinationError::new(format_args!("this is not a URL: {error}")))?;
        let is_local = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        let authorities = match url.scheme() {
            "https" => Authorities::System,
            "http" if is_local => Authorities::Only(Vec::new()),
            _ => return Err(DestinationError::new("the URL must start with https://, or http:// on this machine")),
        };
        Ok(Self {
            name: format!("{}{}", url.origin().ascii_serialization(), url.path()),
            tenants,
            uri: url.as_str().parse().map_err(DestinationError::new)?,
            signer,
            connector: connector(authorities)?,
        })
    }

    /// The name under which the journal remembers what was delivered. By default it is the URL without its user,
    /// password and query. Give one if the URL may change, or if two consumers differ only in those parts.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Trusts the certificate authorities in `pem` in place of the system's.
    ///
    /// # Errors
    ///
    /// If it holds no usable certificate.
    pub fn with_authorities(self, pem: &[u8]) -> Result<Self, DestinationError> {
        let authorities = Authorities::from_pem(pem).map_err(DestinationError::new)?;
        Ok(Self { connector: connector(authorities)?, ..self })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sends one event over `connection`, which is opened if need be, and dropped if it fails.
    pub(super) async fn post(
        &self,
        connection: &mut Option<Connection>,
        digest: &[u8],
        json: &[u8],
    ) -> Result<(), Setback> {
        let reason = match tokio::time::timeout(TIMEOUT, self.exchange(connection, digest, json)).await {
            Ok(Ok(answer)) => return answer,
            Ok(Err(error)) => root_cause(&error),
            Err(_) => format!("no answer within {TIMEOUT:?}"),
        };
        *connection = None;
        Err(Setback { kind: SetbackKind::Unavailable, reason, retry_after: None })
    }

    async fn exchange(
        &self,
        connection: &mut Option<Connection>,
        digest: &[u8],
        json: &[u8],
    ) -> Result<Result<(), Setback>, ClientError> {
        if let Some(idle) = connection
            && !idle.is_open().await
        {
            *connection = None;
        }
        let connection = match connection {
            Some(open) => open,
            None => connection.insert(self.connector.connect(&self.uri).await?),
        };

        let mut request = Request::post(self.uri.clone()).body(json.to_vec().into())?;
        // An event's own id may hold a dot, which a webhook id may not. This one is the same for every attempt.
        *request.headers_mut() = self.signer.headers(&format!("msg_{}", URL_SAFE_NO_PAD.encode(digest)), json)?;
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/cloudevents+json"));
        request.headers_mut().insert(ACCEPT, HeaderValue::from_static("*/*"));
        let (head, body) = connection.send(request).await?.into_parts();
        // The status decides. The body only explains it, and has to be read before the connection's next request.
        let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await.map(|body| body.to_bytes()).unwrap_or_default();
        if head.status.is_success() {
            return Ok(Ok(()));
        }

        let excerpt = String::from_utf8_lossy(&body[..body.len().min(REASON_BYTES)]).replace(char::is_control, " ");
        Ok(Err(Setback {
            kind: kind_of(head.status),
            reason: format!("{} {excerpt}", head.status).trim_end().into(),
            retry_after: head.headers.get(RETRY_AFTER).and_then(delay_of),
        }))
    }
}

fn connector(authorities: Authorities) -> Result<Connector, DestinationError> {
    let tls = Tls::new(authorities, None);
    tls.map(Connector::new).map_err(|error| DestinationError::new(format_args!("cannot set up TLS: {error}")))
}

fn kind_of(status: StatusCode) -> SetbackKind {
    match status.as_u16() {
        413 | 415 | 422 => SetbackKind::Refused,
        400 | 403 | 409 | 500 => SetbackKind::EventFailed,
        _ => SetbackKind::Unavailable,
    }
}

/// `Retry-After` is a number of seconds or a date (RFC 9110, 10.2.3).
fn delay_of(retry_after: &HeaderValue) -> Option<Duration> {
    let text = retry_after.to_str().ok()?;
    let delay = match text.parse() {
        Ok(seconds) => Duration::from_secs(seconds),
        Err(_) => {
            let date = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
            date.duration_since(jiff::Timestamp::now()).try_into().ok()?
        }
    };
    Some(delay.min(LONGEST_RETRY_AFTER))
}

impl fmt::Debug for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Destination").field("name", &self.name).finish_non_exhaustive()
    }
}

//! HTTPS with limits on size, time and redirects.

use std::sync::Arc;
use std::time::Duration;

use hephkit::http_client::{Authorities, ClientError, Connector, Tls, root_cause};
use http::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue, LOCATION};
use http::{Request, StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use url::Url;

use super::{Address, ConfigError};
use crate::MAX_DOCUMENT_BYTES;

const MAX_REDIRECTS: usize = 5;

/// How to reach a producer. The default suits a public one.
#[derive(Clone, Debug)]
pub struct Access {
    headers: HeaderMap,
    authorities: Authorities,
    timeout: Duration,
}

impl Default for Access {
    fn default() -> Self {
        Self { headers: HeaderMap::new(), authorities: Authorities::System, timeout: Duration::from_secs(10) }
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
        let authorities = Authorities::from_pem(pem).map_err(|error| ConfigError(error.to_string()))?;
        Ok(Self { authorities, ..self })
    }

    /// Limits the whole retrieval of one file. The default is 10 seconds.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

/// Gets files for one producer, whose credentials it sends to every address that it is given.
#[derive(Clone, Debug)]
pub struct Client {
    connector: Arc<Connector>,
    headers: HeaderMap,
    timeout: Duration,
}

/// A file that could not be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot get {address}: {cause}")]
pub struct FetchError {
    address: Box<Address>,
    cause: String,
}

impl FetchError {
    pub(crate) fn new(address: &Address, cause: impl ToString) -> Self {
        Self { address: Box::new(address.clone()), cause: cause.to_string() }
    }
}

impl Client {
    /// Fails if TLS cannot be set up.
    pub fn new(Access { mut headers, authorities, timeout }: Access) -> Result<Self, ConfigError> {
        let tls = Tls::new(authorities, None).map_err(|error| ConfigError(format!("cannot set up TLS: {error}")))?;
        // Firewalls turn away a request that has no `Accept`, or no `User-Agent`. The connection adds that one.
        headers.insert(ACCEPT, HeaderValue::from_static("*/*"));
        Ok(Self { connector: Arc::new(Connector::new(tls)), headers, timeout })
    }

    /// The body of a 200 response, of at most [`MAX_DOCUMENT_BYTES`].
    pub async fn get(&self, address: &Address) -> Result<Vec<u8>, FetchError> {
        let whole = async {
            let response = self.follow(address.0.clone()).await?;
            if response.status != StatusCode::OK {
                return Err(format!("the server answered {}", response.status).into());
            }
            match Limited::new(response.body, MAX_DOCUMENT_BYTES).collect().await {
                Ok(body) => Ok(body.to_bytes().into()),
                Err(error) if error.is::<LengthLimitError>() => {
                    Err(format!("it is larger than {MAX_DOCUMENT_BYTES} bytes").into())
                }
                Err(error) => Err(error),
            }
        };
        self.in_time(address, whole).await
    }

    /// A response of any status but a redirect's, whose body is yet to be read.
    pub(crate) async fn open(&self, address: &Address) -> Result<Response, FetchError> {
        self.in_time(address, self.follow(address.0.clone())).await
    }

    /// The next piece of a body. The time limit holds for each piece, since a replay may be of any length.
    pub(crate) async fn read_more(&self, response: &mut Response) -> Result<Option<Bytes>, FetchError> {
        let Response { address, body, .. } = response;
        let frame = self.in_time(address, async { Ok(body.frame().await.transpose()?) }).await?;
        Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
    }

    async fn in_time<T>(
        &self,
        address: &Address,
        work: impl Future<Output = Result<T, ClientError>>,
    ) -> Result<T, FetchError> {
        match tokio::time::timeout(self.timeout, work).await {
            Ok(result) => result.map_err(|error| FetchError::new(address, root_cause(&error))),
            Err(_) => Err(FetchError::new(address, format_args!("it timed out after {:?}", self.timeout))),
        }
    }

    async fn follow(&self, url: Url) -> Result<Response, ClientError> {
        let mut address = Address(url);
        for _ in 0..=MAX_REDIRECTS {
            let mut request = Request::get(address.0.as_str()).body(Default::default())?;
            request.headers_mut().clone_from(&self.headers);
            let mut connection = self.connector.connect(request.uri()).await?;
            let (head, body) = connection.send(request).await?.into_parts();

            let Some(location) = head.headers.get(LOCATION).filter(|_| head.status.is_redirection()) else {
                return Ok(Response { address, status: head.status, headers: head.headers, body });
            };
            let target = address.join_within_origin(&String::from_utf8_lossy(location.as_bytes()));
            address = target.map_err(|elsewhere| format!("it redirects to {elsewhere}"))?;
        }
        Err(format!("it redirects more than {MAX_REDIRECTS} times").into())
    }
}

pub(crate) struct Response {
    /// Where the redirects have led.
    pub address: Address,
    pub status: StatusCode,
    pub headers: HeaderMap,
    body: Incoming,
}

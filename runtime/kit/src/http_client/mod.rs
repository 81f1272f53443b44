//! The HTTP/1.1 client of telemetry exports and of hephkit-hos. It is not public API.
//!
//! It is built on hyper and not on reqwest, because Cargo would turn reqwest's TLS features on for the whole program.
//! Those decide whether the program's own `reqwest::Client::new()` works. Nor is a rustls provider ever installed.

mod tls;

use std::error::Error;
use std::iter;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use http::header::{AUTHORIZATION, HOST, PROXY_AUTHORIZATION, USER_AGENT};
use http::uri::Scheme;
use http::{HeaderValue, Request, Response, Uri};
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::rt::{Read, Write};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use percent_encoding::percent_decode_str;
use tower_service::Service;

pub use self::tls::{Authorities, Identity, Tls};

/// Why a request failed.
pub type ClientError = Box<dyn Error + Send + Sync>;

const PRODUCT: &str = concat!("hephkit/", env!("CARGO_PKG_VERSION"));

/// Opens connections, through the proxy that `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY` choose.
#[derive(Debug)]
pub struct Connector {
    tls: Tls,
    proxies: Matcher,
}

impl Connector {
    /// Reads the proxy variables.
    pub fn new(tls: Tls) -> Self {
        Self { tls, proxies: Matcher::from_env() }
    }

    /// Connects to the origin of `uri`. It needs a tokio runtime, and sets no time limit.
    pub async fn connect(&self, uri: &Uri) -> Result<Connection, ClientError> {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        let mut direct = HttpsConnector::from((tcp, self.tls.config()));

        match self.proxies.intercept(uri) {
            None => Connection::over(direct.call(uri.clone()).await?, None).await,
            Some(proxy) if uri.scheme() == Some(&Scheme::HTTP) => {
                Connection::over(direct.call(proxy.uri().clone()).await?, Some(proxy)).await
            }
            Some(proxy) => {
                let mut tunnel = Tunnel::new(proxy.uri().clone(), direct);
                if let Some(credentials) = proxy.basic_auth() {
                    tunnel = tunnel.with_auth(credentials.clone());
                }
                let stream = HttpsConnector::from((tunnel, self.tls.config())).call(uri.clone()).await?;
                Connection::over(stream, None).await
            }
        }
    }
}

/// A connection to one origin. It closes once it and its last response have been dropped.
#[derive(Debug)]
pub struct Connection {
    sender: SendRequest<Full<Bytes>>,
    /// The proxy that reads the requests and forwards them, as one does for plain HTTP.
    forwarder: Option<Intercept>,
}

impl Connection {
    async fn over(
        stream: impl Read + Write + Send + Unpin + 'static,
        forwarder: Option<Intercept>,
    ) -> Result<Self, ClientError> {
        let (sender, driver) = http1::handshake(stream).await?;
        tokio::spawn(driver);
        Ok(Self { sender, forwarder })
    }

    /// Whether it can take another request.
    pub async fn is_open(&mut self) -> bool {
        self.sender.ready().await.is_ok()
    }

    /// Sends a request whose URI is absolute. A user and password in the URI become basic authorization.
    pub async fn send(&mut self, request: Request<Bytes>) -> Result<Response<Incoming>, ClientError> {
        let (mut head, body) = request.into_parts();
        let authority = head.uri.authority().ok_or("the URL has no host")?.as_str();
        let (credentials, host) = authority.rsplit_once('@').unwrap_or(("", authority));

        head.headers.insert(HOST, host.try_into()?);
        head.headers.entry(USER_AGENT).or_insert(HeaderValue::from_static(PRODUCT));
        if !credentials.is_empty() {
            head.headers.entry(AUTHORIZATION).or_insert(basic_authorization(credentials)?);
        }
        if let Some(credentials) = self.forwarder.as_ref().and_then(Intercept::basic_auth) {
            head.headers.insert(PROXY_AUTHORIZATION, credentials.clone());
        }

        // RFC 9112, 3.2: a proxy is sent the whole URL, and an origin only the path and query.
        let origin = if self.forwarder.is_some() { format!("http://{host}") } else { String::new() };
        let query = head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        head.uri = format!("{origin}{}{query}", head.uri.path()).try_into()?;
        Ok(self.sender.send_request(Request::from_parts(head, Full::new(body))).await?)
    }
}

/// RFC 7617, from the `user:password` of a URL.
fn basic_authorization(credentials: &str) -> Result<HeaderValue, ClientError> {
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let pair: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    let mut value = HeaderValue::try_from(format!("Basic {}", STANDARD.encode(pair)))?;
    value.set_sensitive(true);
    Ok(value)
}

/// The innermost error. The outer ones only say that a request failed.
pub fn root_cause(error: &ClientError) -> String {
    let chain = iter::successors(Some(&**error as &dyn Error), |&error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

//! An OTLP receiver on a real socket.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::serve::Listener;
use bytes::Bytes;
use http::{HeaderMap, StatusCode, Uri};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig, crypto};

#[derive(Clone, Debug)]
pub struct Export {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

pub struct Collector {
    pub url: String,
    exports: Arc<Mutex<Vec<Export>>>,
}

impl Collector {
    /// Answers each export with `status`.
    pub async fn start(status: StatusCode) -> Self {
        Self::serve("http", bind().await, status)
    }

    /// Speaks TLS under `authority`, and may require that clients have a certificate from it too.
    pub async fn start_tls(authority: &Authority, requires_client_certificate: bool) -> Self {
        #[allow(deprecated, reason = "the other provider needs a C build of aws-lc")]
        let provider = Arc::new(crypto::ring::default_provider());
        let mut roots = RootCertStore::empty();
        roots.add(authority.0.der().clone()).unwrap();
        let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
        let clients = if requires_client_certificate { clients } else { clients.allow_unauthenticated() };

        let (certificate, key) = authority.issue();
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(clients.build().unwrap())
            .with_single_cert(vec![certificate.into()], key.into())
            .unwrap();
        Self::serve("https", Tls(bind().await, Arc::new(config).into()), StatusCode::OK)
    }

    fn serve(scheme: &str, listener: impl Listener<Addr = SocketAddr>, status: StatusCode) -> Self {
        let exports = Arc::<Mutex<Vec<Export>>>::default();
        let received = exports.clone();
        let app = Router::new().fallback(move |uri: Uri, headers, body| async move {
            received.lock().unwrap().push(Export { uri, headers, body });
            status
        });
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, app).await });
        Self { url, exports }
    }

    pub fn paths(&self) -> Vec<String> {
        self.exports.lock().unwrap().iter().map(|export| export.uri.path().to_owned()).collect()
    }

    pub fn export_to(&self, path: &str) -> Export {
        self.exports.lock().unwrap().iter().find(|export| export.uri.path() == path).unwrap().clone()
    }
}

pub async fn bind() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").await.unwrap()
}

/// A certificate authority that no system trusts.
pub struct Authority(pub CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
        Self(CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn issue(&self) -> (rcgen::Certificate, KeyPair) {
        let key = KeyPair::generate().unwrap();
        (CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &self.0).unwrap(), key)
    }
}

struct Tls(TcpListener, TlsAcceptor);

impl Listener for Tls {
    type Io = tokio_rustls::server::TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (tcp, peer) = self.0.accept().await.unwrap();
            if let Ok(stream) = self.1.accept(tcp).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

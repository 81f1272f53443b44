//! An OTLP receiver on a real socket.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::serve::Listener;
use bytes::Bytes;
use http::{HeaderMap, StatusCode, Uri};
use test_support::tls::{Authority, TlsListener};
use tokio::net::TcpListener;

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
        Self::serve("https", TlsListener::bind(authority, requires_client_certificate).await, StatusCode::OK)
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

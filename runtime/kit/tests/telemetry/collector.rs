//! An OTLP receiver on a real socket.

use std::sync::{Arc, Mutex};

use axum::Router;
use bytes::Bytes;
use http::{HeaderMap, StatusCode, Uri};

#[derive(Clone, Debug)]
pub struct Export {
    pub path: String,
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
        let exports = Arc::<Mutex<Vec<Export>>>::default();
        let received = exports.clone();
        let app = Router::new().fallback(move |uri: Uri, headers, body| async move {
            received.lock().unwrap().push(Export { path: uri.path().to_owned(), headers, body });
            status
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, app).await });
        Self { url, exports }
    }

    pub fn paths(&self) -> Vec<String> {
        self.exports.lock().unwrap().iter().map(|export| export.path.clone()).collect()
    }

    pub fn export_to(&self, path: &str) -> Export {
        self.exports.lock().unwrap().iter().find(|export| export.path == path).unwrap().clone()
    }
}

//! A router on a real socket, and what every error from it must be.

use axum::Router;
use hephkit::ErrorCode;
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::Value;
use tokio::net::TcpListener;

pub struct Server {
    pub address: std::net::SocketAddr,
    client: Client,
}

impl Server {
    pub async fn start(app: Router) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(async { axum::serve(listener, app).await });
        Self { address, client: Client::builder().no_proxy().build().unwrap() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("http://{}{path}", self.address))
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request(Method::GET, path).send().await.unwrap()
    }

    pub async fn post_json(&self, path: &str, body: impl Into<reqwest::Body>) -> Response {
        self.request(Method::POST, path).header("content-type", "application/json").body(body).send().await.unwrap()
    }
}

/// The body of a response that must be a problem with this status.
pub async fn problem(response: Response, status: u16) -> Value {
    assert_eq!(response.status(), status);
    assert_eq!(response.headers().get_all("content-type").iter().collect::<Vec<_>>(), ["application/problem+json"]);
    let body: Value = serde_json::from_slice(&response.bytes().await.unwrap()).unwrap();
    assert_eq!(body["status"], status);
    body
}

/// Holds that the response says what the registry says of `code`, and nothing more.
pub async fn assert_plain(response: Response, code: &str) {
    let code: ErrorCode = code.parse().unwrap();
    let expected = serde_json::json!({
        "type": code.type_url(),
        "title": code.title(),
        "status": code.status(),
        "detail": code.detail_hint(),
        "code": code.as_str(),
    });
    assert_eq!(problem(response, code.status()).await, expected);
}

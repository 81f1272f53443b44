//! Answers a request from the latest build.

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::uri::Authority;
use http::{StatusCode, header};
use minijinja::{Environment, context};
use percent_encoding::percent_decode_str;

use super::Build;
use crate::site::NOT_FOUND_PAGE;

/// Where pages ask for the number of the latest build.
const LATEST: &str = "/.hephgen/build";

pub(super) fn to(request: &Request, build: &Build) -> Response {
    if !is_addressed_to_loopback(request) {
        return (StatusCode::FORBIDDEN, "Open this site as localhost or 127.0.0.1.\n").into_response();
    }
    let path = percent_decode_str(request.uri().path()).decode_utf8_lossy();
    if path == LATEST {
        return with_type(StatusCode::OK, "text/plain", build.number.to_string());
    }
    let files = match &build.outcome {
        Ok(files) => files,
        Err(faults) => return trouble(faults, build),
    };
    let path = path.trim_matches('/');
    let index = format!("{path}/index.html");
    let Some((path, text)) = files.get_key_value(path).or(files.get_key_value(index.trim_start_matches('/'))) else {
        return page(StatusCode::NOT_FOUND, &files[NOT_FOUND_PAGE], build);
    };
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("xml") => "application/xml",
        _ => return page(StatusCode::OK, text, build),
    };
    with_type(StatusCode::OK, media_type, text.clone())
}

/// Another name that resolves to 127.0.0.1 would let a foreign page read an unpublished catalogue.
fn is_addressed_to_loopback(request: &Request) -> bool {
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| matches!(host.host(), "localhost" | "127.0.0.1"))
}

/// This page cannot come from the project's templates, which may be what is broken.
fn trouble(faults: &[String], build: &Build) -> Response {
    let context = context! { faults => faults.to_vec() };
    let html = Environment::new().render_named_str("trouble.html", include_str!("trouble.html"), context);
    page(StatusCode::INTERNAL_SERVER_ERROR, &html.expect("the template is valid"), build)
}

/// Pages poll, since a held connection for each tab would soon use up the six that a browser allows a host.
fn page(status: StatusCode, html: &str, build: &Build) -> Response {
    let reload = format!(
        "<script>setInterval(() => document.hidden || fetch('{LATEST}').then((answer) => answer.text())\
         .then((latest) => latest === '{}' || location.reload(), () => {{}}), 300)</script>\n",
        build.number
    );
    with_type(status, "text/html", format!("{html}{reload}"))
}

fn with_type(status: StatusCode, media_type: &str, body: String) -> Response {
    let content_type = format!("{media_type}; charset=utf-8");
    (status, [(header::CONTENT_TYPE, content_type.as_str()), (header::CACHE_CONTROL, "no-store")], body).into_response()
}

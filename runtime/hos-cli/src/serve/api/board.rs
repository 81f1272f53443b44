//! The board's files, which are in the binary. They hold no data, so they need no token.

use axum::Router;
use axum::body::Bytes;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::response::Redirect;
use axum::routing::{MethodRouter, get};

/// Trusted types make the browser refuse to read any text as markup, whatever a script tries.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

macro_rules! assets {
    ($($media_type:literal: $($name:literal),+;)+) => {
        &[$($((concat!("/board/", $name), $media_type, include_str!(concat!("../../../board/", $name)))),+),+]
    };
}

const PAGE: &str = include_str!("../../../board/index.html");
/// Each with its path and its media type.
const ASSETS: &[(&str, &str, &str)] = assets! {
    "image/svg+xml": "icon.svg";
    "text/css; charset=utf-8": "board.css";
    "text/javascript; charset=utf-8":
        "api.js", "arrivals.js", "conflicts.js", "dom.js", "main.js", "producers.js", "stay.js", "theme.js",
        "watch.js", "words.js";
};

pub fn router<S: Clone + Send + Sync + 'static>(public_token: &str) -> Router<S> {
    let page = file("text/html; charset=utf-8", PAGE.replace("{public_token}", public_token).into());
    // The page's links are relative, so that it also works below a proxy's prefix.
    let router = Router::new().route("/board", page).route("/board/", get(Redirect::permanent("../board")));
    ASSETS.iter().fold(router, |router, &(path, media_type, text)| router.route(path, file(media_type, text.into())))
}

fn file<S: Clone + Send + Sync + 'static>(media_type: &'static str, content: Bytes) -> MethodRouter<S> {
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    get((headers, content))
}

//! Demo tokens in place of real authentication.

use axum::extract::Request;
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;
use hephkit::{ErrorCode, Problem};

#[derive(Debug, thiserror::Error, Problem)]
#[error("no known token")]
#[problem(utoipa, code = ErrorCode::Auth401, header("WWW-Authenticate", "Bearer"))]
pub struct Unauthenticated;

/// Who is calling. Idempotency keys and charges are both kept apart by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tenant(pub &'static str);

pub async fn authenticate(mut request: Request, next: Next) -> Result<Response, Unauthenticated> {
    let credentials = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let tenant = match credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        Some((_, "demo-a")) => Tenant("tenant-a"),
        Some((_, "demo-b")) => Tenant("tenant-b"),
        _ => return Err(Unauthenticated),
    };
    request.extensions_mut().insert(tenant);
    Ok(next.run(request).await)
}

//! A response as a stored outcome, and back (heph-spec 2.4).

use std::panic::AssertUnwindSafe;

use axum::body::{Body, HttpBody};
use axum::response::Response;
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, stream};
use http::StatusCode;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::response::Parts;
use http_body::Frame;
use http_body_util::{BodyExt, BodyStream, StreamBody};

use super::attempt::Keyed;
use crate::Problem;
use crate::body::BoxError;
use crate::http::Exchange;
use crate::idempotency::Error;
use crate::idempotency::store::Outcome;

const IDEMPOTENT_REPLAYED: HeaderName = HeaderName::from_static("idempotent-replayed");

/// Headers that belong to the result. Any other may belong to one exchange or one user, as a request id or cookie does.
static REPLAYED_HEADERS: [HeaderName; 21] = [
    header::CONTENT_TYPE,
    header::LOCATION,
    header::ETAG,
    header::ALLOW,
    header::CACHE_CONTROL,
    header::CONTENT_DISPOSITION,
    header::CONTENT_ENCODING,
    header::CONTENT_LANGUAGE,
    header::CONTENT_LOCATION,
    header::CONTENT_RANGE,
    header::CONTENT_SECURITY_POLICY,
    header::EXPIRES,
    header::LAST_MODIFIED,
    header::LINK,
    header::RETRY_AFTER,
    header::VARY,
    header::WWW_AUTHENTICATE,
    header::X_CONTENT_TYPE_OPTIONS,
    HeaderName::from_static("content-digest"),
    HeaderName::from_static("preference-applied"),
    HeaderName::from_static("repr-digest"),
];

/// Whether a response completes its record rather than releasing it (2.8).
pub(super) fn is_final(status: StatusCode) -> bool {
    status.as_u16() < 500
}

/// The response as the first caller gets it, and what to store of it if it is final.
pub(super) async fn capture(response: Response, keyed: &Keyed) -> (Response, Option<Outcome>) {
    let (mut head, body) = response.into_parts();
    // An outer layer would turn an error into its problem too late for the replay to match, and might change its status.
    let body = keyed.exchange.settle(&mut head).map_or(body, Body::from);
    if !is_final(head.status) {
        return (Response::from_parts(head, body), None);
    }

    let limit = keyed.tenure.response_limit;
    let (body, content) = buffer(body, limit).await;
    let headers = header_lines(&head.headers, &keyed.layer.0.replayed_headers);
    let outcome = Outcome::within(limit, head.status.as_u16(), headers, content);
    if outcome.body.is_none() {
        tracing::warn!("the response broke off or is over {limit} bytes, so a retry will get a problem in its place");
    }
    (Response::from_parts(head, body), Some(outcome))
}

pub(super) fn replay(Outcome { status, headers, body }: Outcome, exchange: &Exchange) -> Response {
    let mut response = match (body, parse_head(status, &headers).map_err(Error::Unreadable)) {
        (Some(body), Ok(mut head)) => {
            exchange.replay(&mut head, &body);
            Response::from_parts(head, body.into())
        }
        (None, _) => Problem::from(Error::NotKept { status }).into(),
        (_, Err(error)) => Problem::from(error).into(),
    };
    response.headers_mut().insert(IDEMPOTENT_REPLAYED, const { HeaderValue::from_static("true") });
    response
}

/// A body that yields what `body` would have, and its content if that ends well before passing `limit`.
async fn buffer(mut body: Body, limit: usize) -> (Body, Option<Bytes>) {
    if body.size_hint().lower() > limit as u64 {
        return (body, None);
    }
    let mut content = Vec::new();
    let (next, is_whole) = loop {
        // The handler has done its work, so a panic in its body must not release the record.
        let frame = AssertUnwindSafe(body.frame()).catch_unwind().await;
        let frame = frame.unwrap_or_else(|_| Some(Err(axum::Error::new("the response body panicked"))));
        match frame.map(|frame| frame.map(Frame::into_data)) {
            None => {
                let content = Bytes::from(content);
                return (content.clone().into(), Some(content));
            }
            Some(Ok(Ok(data))) if content.is_empty() && body.is_end_stream() => {
                return (data.clone().into(), Some(data));
            }
            Some(Ok(Ok(data))) if content.len() + data.len() <= limit => content.extend_from_slice(&data),
            Some(Ok(Ok(excess))) => break (Ok(Frame::data(excess)), false),
            Some(Ok(Err(trailers))) => break (Ok(trailers), true),
            Some(Err(error)) => {
                body = Body::empty();
                break (Err(error), false);
            }
        }
    };
    let content = Bytes::from(content);
    let frames = stream::iter([Ok(Frame::data(content.clone())), next]).chain(BodyStream::new(body));
    (Body::new(StreamBody::new(frames)), is_whole.then_some(content))
}

/// A header's name holds no colon, and its value no line break.
fn header_lines(headers: &HeaderMap, also: &[HeaderName]) -> Bytes {
    let is_kept = |name| REPLAYED_HEADERS.contains(name) || also.contains(name) && name != header::SET_COOKIE;
    let kept = || headers.iter().filter(|(name, _)| is_kept(name));
    let mut lines = Vec::with_capacity(kept().map(|(name, value)| name.as_str().len() + value.len() + 2).sum());
    for (name, value) in kept() {
        for part in [name.as_ref(), &b":"[..], value.as_bytes(), b"\n"] {
            lines.extend_from_slice(part);
        }
    }
    lines.into()
}

fn parse_head(status: u16, lines: &Bytes) -> Result<Parts, BoxError> {
    let (mut head, ()) = Response::new(()).into_parts();
    head.status = status.try_into()?;
    for line in lines.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
        let colon = line.iter().position(|&byte| byte == b':').ok_or("a stored header has no colon")?;
        let value = HeaderValue::from_maybe_shared(lines.slice_ref(&line[colon + 1..]))?;
        head.headers.try_append(HeaderName::from_bytes(&line[..colon])?, value)?;
    }
    Ok(head)
}

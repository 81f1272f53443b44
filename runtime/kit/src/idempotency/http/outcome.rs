//! A response as a stored outcome, and back (heph-spec 2.4).

use std::fmt;

use bytes::Bytes;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::response::Parts;
use http::{Response, StatusCode};

use crate::Problem;
use crate::body::BoxError;
use crate::http::Exchange;
use crate::idempotency::Error;
use crate::idempotency::store::Outcome;

const IDEMPOTENT_REPLAYED: HeaderName = HeaderName::from_static("idempotent-replayed");

/// Headers and trailers that belong to the result. Any other may belong to one exchange or one user, as a cookie does.
static REPLAYED_HEADERS: [HeaderName; 26] = [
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
    header::TRAILER,
    header::VARY,
    header::WWW_AUTHENTICATE,
    header::X_CONTENT_TYPE_OPTIONS,
    HeaderName::from_static("content-digest"),
    HeaderName::from_static("grpc-encoding"),
    HeaderName::from_static("grpc-message"),
    HeaderName::from_static("grpc-status"),
    HeaderName::from_static("grpc-status-details-bin"),
    HeaderName::from_static("preference-applied"),
    HeaderName::from_static("repr-digest"),
];

/// All of a response's body.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct WholeBody {
    /// Its content.
    pub data: Bytes,
    /// The fields that follow the content, such as `grpc-status`.
    pub trailers: Option<HeaderMap>,
}

impl From<Bytes> for WholeBody {
    fn from(data: Bytes) -> Self {
        Self { data, trailers: None }
    }
}

// The content may be personal data.
impl fmt::Debug for WholeBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WholeBody").field("length", &self.data.len()).finish_non_exhaustive()
    }
}

/// Whether a response completes its record rather than releasing it (2.8).
pub(super) fn is_final(status: StatusCode) -> bool {
    status.as_u16() < 500
}

/// What is stored of a response. `also` names the fields to keep beside the usual ones.
pub(super) fn of_response(head: &Parts, body: Option<WholeBody>, limit: usize, also: &[HeaderName]) -> Outcome {
    let mut lines = field_lines(&head.headers, also);
    if let Some(trailers) = body.as_ref().and_then(|body| body.trailers.as_ref()) {
        lines.push(b'\n');
        lines.extend(field_lines(trailers, also));
    }
    let outcome = Outcome::within(limit, head.status.as_u16(), lines.into(), body.map(|body| body.data));
    if outcome.body.is_none() {
        tracing::warn!("the response broke off or is over {limit} bytes, so a retry will get a problem in its place");
    }
    outcome
}

pub(super) fn replay(Outcome { status, headers, body }: Outcome, exchange: &Exchange) -> Response<WholeBody> {
    let mut response = match (body, parse(status, &headers).map_err(Error::Unreadable)) {
        (Some(data), Ok((mut head, trailers))) => {
            exchange.replay(&mut head, &data);
            Response::from_parts(head, WholeBody { data, trailers })
        }
        (None, _) => Problem::from(Error::NotKept { status }).into(),
        (_, Err(error)) => Problem::from(error).into(),
    };
    response.headers_mut().insert(IDEMPOTENT_REPLAYED, const { HeaderValue::from_static("true") });
    response
}

/// A field's name holds no colon, and its value no line break.
fn field_lines(fields: &HeaderMap, also: &[HeaderName]) -> Vec<u8> {
    let is_kept = |name| REPLAYED_HEADERS.contains(name) || also.contains(name) && name != header::SET_COOKIE;
    let kept = || fields.iter().filter(|(name, _)| is_kept(name));
    let mut lines = Vec::with_capacity(kept().map(|(name, value)| name.as_str().len() + value.len() + 2).sum());
    for (name, value) in kept() {
        for part in [name.as_ref(), &b":"[..], value.as_bytes(), b"\n"] {
            lines.extend_from_slice(part);
        }
    }
    lines
}

/// The head and the trailers, which follow an empty line if there are any.
fn parse(status: u16, lines: &Bytes) -> Result<(Parts, Option<HeaderMap>), BoxError> {
    let (mut head, ()) = Response::new(()).into_parts();
    head.status = status.try_into()?;
    let mut trailers = None;
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        if line.is_empty() {
            trailers = Some(HeaderMap::new());
            continue;
        }
        let colon = line.iter().position(|&byte| byte == b':').ok_or("a stored header has no colon")?;
        let value = HeaderValue::from_maybe_shared(lines.slice_ref(&line[colon + 1..]))?;
        trailers.as_mut().unwrap_or(&mut head.headers).try_append(HeaderName::from_bytes(&line[..colon])?, value)?;
    }
    Ok((head, trailers))
}

//! A problem as an HTTP response (heph-spec 1.1).

use std::error::Error;
use std::{fmt, iter};

use bytes::Bytes;
use http::response::Parts;
use http::{HeaderValue, Response, header};

use super::{MEDIA_TYPE, Problem, hook};

/// Headers that describe a body, and so are wrong for any other.
pub(super) const BODY_HEADERS: [&str; 10] = [
    "content-type",
    "content-length",
    "content-encoding",
    "content-language",
    "content-disposition",
    "transfer-encoding",
    "trailer",
    "etag",
    "content-digest",
    "repr-digest",
];

/// The response carries the problem in its extensions, which is how middleware tells it from a foreign error.
impl<B: From<Bytes>> From<Problem> for Response<B> {
    fn from(mut problem: Problem) -> Self {
        problem.log_cause();
        if let Some(name) = problem.missing_member() {
            tracing::error!(target: "hephkit::problem", "{} requires the member `{name}`; add it", problem.code());
        }
        hook::record(&problem);
        let (mut head, ()) = Response::new(()).into_parts();
        if let Some(extras) = &mut problem.extras {
            head.headers = std::mem::take(&mut extras.headers);
        }
        for name in problem.entry.headers().iter().filter(|name| !head.headers.contains_key(**name)) {
            tracing::warn!(target: "hephkit::problem", "{} promises the header `{name}`; add it", problem.code());
        }
        let body = problem.write_over(&mut head);
        Response::from_parts(head, body.into())
    }
}

#[cfg(feature = "axum")]
impl axum::response::IntoResponse for Problem {
    fn into_response(self) -> axum::response::Response {
        self.into()
    }
}

impl Problem {
    /// Makes `head` that of this problem, keeping its unrelated headers, and returns the body that goes with it.
    #[doc(hidden)]
    pub fn write_over(mut self, head: &mut Parts) -> Bytes {
        self.trace_id = self.trace_id();
        if !head.headers.is_empty() {
            for name in BODY_HEADERS {
                head.headers.remove(name);
            }
        }
        head.status = self.status();
        head.headers.insert(header::CONTENT_TYPE, const { HeaderValue::from_static(MEDIA_TYPE) });
        let body = self.to_json();
        head.extensions.insert(self);
        body.into()
    }

    fn log_cause(&self) {
        let Some(cause) = self.source() else { return };
        let code = self.code();
        let cause = Chain(cause);
        if self.status().is_server_error() {
            tracing::error!(target: "hephkit::problem", { exception.message = %cause }, "cause of {code}");
        } else {
            tracing::info!(target: "hephkit::problem", { exception.message = %cause }, "cause of {code}");
        }
    }
}

/// An error and its sources on one line.
pub struct Chain<'a>(pub &'a dyn Error);

impl fmt::Display for Chain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)?;
        iter::successors(self.0.source(), |&error| error.source()).try_for_each(|source| write!(f, ": {source}"))
    }
}

//! What the layer knows of one request, and how it turns that request's error into a problem.

use std::iter;
use std::sync::Arc;

use bytes::Bytes;
use hephkit_core::__private::Refusal;
use http::response::Parts;
use http::{Extensions, Request};
use tracing::Span;

use super::codes::{self, CodeMap};
use super::span::RequestSpan;
use crate::problem::PeerProblem;
use crate::{Code, Problem, TraceId};

/// A response extension that has [`ProblemLayer`](super::ProblemLayer) pass an error on as it is.
///
/// It is for the endpoint whose errors another standard defines, such as an OAuth token endpoint.
#[derive(Clone, Copy, Debug)]
pub struct Verbatim;

/// The handle that [`ProblemLayer`](super::ProblemLayer) puts in the extensions of each request.
///
/// A handler reaches the request's span through it. Middleware that stores responses calls
/// [`settle`](Self::settle) and [`replay`](Self::replay), so that what it stores is what the caller first received.
#[derive(Clone, Debug, Default)]
pub struct Exchange(Option<Arc<Shared>>);

#[derive(Debug)]
struct Shared {
    codes: Option<Arc<CodeMap>>,
    span: RequestSpan,
    /// That of a second layer further out, as when a nested router has its own.
    outer: Exchange,
}

impl Exchange {
    /// The exchange of a request. If it has passed no layer, one that changes and records nothing.
    pub fn of(request_extensions: &Extensions) -> Self {
        request_extensions.get().cloned().unwrap_or_default()
    }

    /// The span of the request. It declares every [`Attribute`](crate::Attribute), so `record` works for each.
    pub fn span(&self) -> &Span {
        static NONE: Span = Span::none();
        self.request_span().map_or(&NONE, RequestSpan::span)
    }

    /// The id of the request's trace.
    pub fn trace_id(&self) -> Option<TraceId> {
        self.request_span()?.trace_id()
    }

    /// Does now what the layer would do to this response on its way out, and keeps the layer from doing it again.
    ///
    /// If this returns a body, it replaces the response's own.
    #[must_use = "the head now describes the returned body"]
    pub fn settle(&self, response: &mut Parts) -> Option<Bytes> {
        let layers = iter::successors(self.0.as_deref(), |shared| shared.outer.0.as_deref());
        let body = layers.fold(None, |_, shared| shared.conform(response))?;
        response.extensions.insert(Verbatim);
        Some(body)
    }

    /// Has the layer pass a stored response on byte for byte (heph-spec 2.4), and puts its code on the span.
    pub fn replay(&self, response: &mut Parts, body: &[u8]) {
        if is_error(response) {
            response.extensions.insert(Verbatim);
            if let Some(span) = self.request_span()
                && let Ok(problem) = PeerProblem::from_json(body)
                && let Some(code) = problem.code()
            {
                span.record_code(code);
            }
        }
    }

    pub(super) fn begin<B>(request: &mut Request<B>, codes: Option<Arc<CodeMap>>) -> Self {
        let outer = Self::of(request.extensions());
        let span = outer.request_span().map_or_else(|| RequestSpan::open(request), |span| span.within(request));
        let exchange = Self(Some(Arc::new(Shared { codes, span, outer })));
        request.extensions_mut().insert(exchange.clone());
        exchange
    }

    /// Runs `work` inside the request's span.
    pub(super) fn in_scope<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.request_span() {
            Some(span) => span.in_scope(work),
            None => work(),
        }
    }

    /// Readies the response to leave this layer. A returned body replaces its own.
    pub(super) fn end(&self, response: &mut Parts) -> Option<Bytes> {
        let shared = self.0.as_deref()?;
        let body = shared.conform(response);
        if shared.outer.0.is_none() {
            shared.span.record_response(response);
        }
        body
    }

    fn request_span(&self) -> Option<&RequestSpan> {
        self.0.as_deref().map(|shared| &shared.span)
    }
}

impl Shared {
    /// A problem is rendered afresh too: since it was made, something may have changed its status or media type.
    fn conform(&self, response: &mut Parts) -> Option<Bytes> {
        if !is_error(response) || response.extensions.get::<Verbatim>().is_some() {
            return None;
        }
        let codes = self.codes.as_deref();
        let for_status = |status| {
            codes.and_then(|codes| codes.own_code_for(status)).unwrap_or_else(|| codes::code_for(status).entry())
        };
        let mut problem = response.extensions.remove().unwrap_or_else(|| {
            let refused = Refusal::code().filter(|code| code.status() == response.status);
            Problem::new(refused.unwrap_or_else(|| for_status(response.status)))
        });
        // Clients that were generated from the registry could not read it under its own code.
        if problem.missing_member().is_some() {
            let status = problem.status();
            problem = problem.with_code(for_status(status));
        }
        if let Some(codes) = codes {
            let replacement = codes.replacement(problem.entry());
            problem = problem.with_code(replacement);
        }
        if let Some(trace_id) = self.span.trace_id() {
            problem = problem.with_trace_id(trace_id);
        }
        Some(problem.write_over(response))
    }
}

fn is_error(response: &Parts) -> bool {
    response.status.as_u16() >= 400
}

//! What the layer knows of one request, and how it turns that request's error into a problem.

use std::iter;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use hephkit_core::__private::Refusal;
use http::response::Parts;
use http::{Extensions, Method, header, request};
use tracing::Span;

use super::error_text::{self, ErrorText};
use super::span::RequestSpan;
use super::{CodeMap, codes};
use crate::problem::PeerProblem;
use crate::{Code, Problem, TraceId};

/// A response extension that has [`ProblemLayer`](super::ProblemLayer) pass an error on as it is.
///
/// It is for the endpoint whose errors another standard defines, such as an OAuth token endpoint.
#[derive(Clone, Copy, Debug)]
pub struct Verbatim;

/// One request, from its arrival to its response. It is in the request's extensions.
///
/// A handler reaches the request's span through it. Middleware that stores responses calls
/// [`settle`](Self::settle) and [`replay`](Self::replay), so that what it stores is what the caller first received.
///
/// [`ProblemLayer`](super::ProblemLayer) makes it and takes it through these steps. So can a server without tower:
///
/// ```
/// use hephkit::http::Exchange;
/// use http::{Request, Response};
///
/// let (mut request, ()) = Request::get("/rooms/7").body(())?.into_parts();
/// let exchange = Exchange::begin(&mut request, None);
/// exchange.record_route("/rooms/{number}");
///
/// let handler = || Response::builder().status(500).body("pool exhausted");
/// let (mut response, body) = exchange.in_scope(handler)?.into_parts();
///
/// let problem = exchange.in_scope(|| {
///     if exchange.wants_body(&response) {
///         exchange.inspect_body(&mut response, body.as_bytes());
///     }
///     exchange.end(&mut response)
/// });
/// assert!(problem.unwrap().ends_with(br#""code":"HEPH-GEN-500"}"#));
/// # Ok::<(), http::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Exchange(Option<Arc<Shared>>);

#[derive(Debug)]
struct Shared {
    codes: Option<Arc<CodeMap>>,
    span: RequestSpan,
    is_head: bool,
    /// The last one in the steps of the request that have ended.
    refusal: Mutex<Option<Refusal>>,
    /// That of a second layer further out, as when a nested router has its own.
    outer: Exchange,
}

impl Exchange {
    /// How many bytes of a body [`inspect_body`](Self::inspect_body) looks at.
    pub const INSPECTED_BYTES: usize = error_text::READ_BYTES;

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

    /// Names the span after the route, for a router other than axum's. Give the template, and never the path.
    pub fn record_route(&self, template: &str) {
        if let Some(span) = self.request_span() {
            span.record_route(template);
        }
    }

    /// Whether the body of this response will be replaced, and should first go to [`inspect_body`](Self::inspect_body).
    pub fn wants_body(&self, response: &Parts) -> bool {
        let Some(shared) = self.0.as_deref() else { return false };
        is_replaced(response)
            && response.extensions.get::<Problem>().is_none()
            && (ErrorText::is_logged_for(response.status) || shared.refusal_for(response).is_some())
    }

    /// Takes note of the start of an error's own body, for [`settle`](Self::settle) or [`end`](Self::end). That of a 5xx
    /// is logged as its cause, and that of a 422 shows whether it is about a closed type such as money.
    pub fn inspect_body(&self, response: &mut Parts, start: &[u8]) {
        let text = ErrorText::decode(&response.headers, start);
        response.extensions.insert(text);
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
                && let Some(code) =
                    problem.code().map(str::to_owned).or(problem.numeric_code().map(|it| it.to_string()))
            {
                span.record_code(&code);
            }
        }
    }

    /// Opens the span of a request, in the trace of its `traceparent`, and puts the exchange in its extensions.
    /// `codes` are the team's own, to send in place of the kit's.
    pub fn begin(request: &mut request::Parts, codes: Option<Arc<CodeMap>>) -> Self {
        let outer = Self::of(&request.extensions);
        let span = outer.request_span().map_or_else(|| RequestSpan::open(request), |span| span.within(request));
        let is_head = request.method == Method::HEAD;
        let exchange = Self(Some(Arc::new(Shared { codes, span, is_head, refusal: Mutex::default(), outer })));
        request.extensions.insert(exchange.clone());
        exchange
    }

    /// Runs a step of the request inside its span: a call, or one poll of a future.
    pub fn in_scope<T>(&self, step: impl FnOnce() -> T) -> T {
        let Some(shared) = self.0.as_deref() else { return step() };
        let (result, refusal) = Refusal::watch(|| shared.span.in_scope(step));
        if refusal.is_some() {
            *shared.refusal.lock().unwrap_or_else(PoisonError::into_inner) = refusal;
        }
        result
    }

    /// Makes an error response its problem, and logs the outcome. Call it once, [in scope](Self::in_scope).
    ///
    /// If this returns a body, it replaces the response's own. For a `HEAD` request that body is empty.
    #[must_use = "the head now describes the returned body"]
    pub fn end(&self, response: &mut Parts) -> Option<Bytes> {
        let shared = self.0.as_deref()?;
        let problem = shared.conform(response);
        if shared.outer.0.is_none() {
            shared.span.record_response(response);
        }
        let problem = problem?;
        response.headers.insert(header::CONTENT_LENGTH, problem.len().into());
        Some(if shared.is_head { Bytes::new() } else { problem })
    }

    fn request_span(&self) -> Option<&RequestSpan> {
        self.0.as_deref().map(|shared| &shared.span)
    }
}

impl Shared {
    /// A problem is rendered afresh too: since it was made, something may have changed its status or media type.
    fn conform(&self, response: &mut Parts) -> Option<Bytes> {
        if !is_replaced(response) {
            return None;
        }
        let codes = self.codes.as_deref();
        let for_status = |status| {
            codes.and_then(|codes| codes.own_code_for(status)).unwrap_or_else(|| codes::code_for(status).entry())
        };
        let text = response.extensions.remove::<ErrorText>();
        let mut problem = response.extensions.remove().unwrap_or_else(|| {
            // A handler may have dealt with the refusal, and then answered with this status for a reason of its own.
            let is_unrelated = |refusal: &Refusal| text.as_ref().is_some_and(|text| text.rules_out(refusal));
            let refused = self.refusal_for(response).filter(|refusal| !is_unrelated(refusal));
            let refused = refused.map(|refusal| refusal.code);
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
        if let Some(text) = text {
            text.log_as_cause(response.status, problem.code());
        }
        Some(problem.write_over(response))
    }

    /// The request's last refusal by a closed type, if its code has the status of `response`.
    fn refusal_for(&self, response: &Parts) -> Option<Refusal> {
        let earlier = || self.refusal.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Refusal::latest().or_else(earlier).filter(|refusal| refusal.code.status() == response.status)
    }
}

fn is_replaced(response: &Parts) -> bool {
    is_error(response) && response.extensions.get::<Verbatim>().is_none()
}

fn is_error(response: &Parts) -> bool {
    response.status.as_u16() >= 400
}

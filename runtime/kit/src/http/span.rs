//! The span of a request, named as OpenTelemetry's conventions for HTTP servers say (heph-spec 6.1).

use std::fmt;

use http::response::Parts;
use http::{Method, Request};
use tracing::Span;
use tracing::field::{Empty, display};

use super::traceparent::Traceparent;
use crate::{Attribute, Problem, TraceId};

/// The target of the request's span and of the line that reports its outcome.
pub(crate) const TARGET: &str = "hephkit::http";

#[derive(Clone, Debug)]
pub(super) struct RequestSpan {
    span: Span,
    trace_id: Option<TraceId>,
    has_route: bool,
    /// The caller's trace, if the subscriber does not trace `span` and so will not make that current.
    #[cfg(feature = "telemetry")]
    untraced: Option<opentelemetry::Context>,
}

impl RequestSpan {
    /// The path and the query may hold personal data, so only the route's template is recorded.
    pub fn open<B>(request: &Request<B>) -> Self {
        let (method, route) = (known_method(request), route(request));
        // The level is the highest so that no filter by level takes the trace id from the lines that it lets through.
        let span = tracing::error_span!(
            target: TARGET,
            "request",
            otel.kind = "server",
            otel.name = %span_name(method, route),
            otel.status_code = Empty,
            trace_id = Empty,
            http.request.method = method.unwrap_or("_OTHER"),
            http.route = route,
            http.response.status_code = Empty,
            "error.type" = Empty,
            { Attribute::HephErrorCode.as_str() } = Empty,
            { Attribute::IdempotencyKey.as_str() } = Empty,
            { Attribute::IdempotencyReplayed.as_str() } = Empty,
            { Attribute::JobName.as_str() } = Empty,
            { Attribute::MoneyCurrency.as_str() } = Empty,
            { Attribute::TenantId.as_str() } = Empty,
            { Attribute::UserId.as_str() } = Empty,
            { Attribute::WebhookProvider.as_str() } = Empty,
        );

        let caller = Traceparent::read(request.headers());
        let trace_id = caller.map(|caller| caller.trace_id);
        #[cfg(feature = "telemetry")]
        let untraced = caller.and_then(|caller| crate::telemetry::context::join(&span, caller, request.headers()));
        #[cfg(feature = "telemetry")]
        let trace_id = trace_id.or_else(|| crate::telemetry::context::trace_id_of(&span));
        span.record("trace_id", trace_id.map(display));
        Self {
            span,
            trace_id,
            has_route: route.is_some(),
            #[cfg(feature = "telemetry")]
            untraced,
        }
    }

    /// The same span for a layer further in, which may be the first to know the route.
    pub fn within<B>(&self, request: &Request<B>) -> Self {
        let route = route(request);
        if route.is_some() && !self.has_route {
            self.span.record("http.route", route);
            #[cfg(feature = "telemetry")]
            crate::telemetry::context::rename(&self.span, span_name(known_method(request), route).to_string());
        }
        Self { has_route: route.is_some(), ..self.clone() }
    }

    pub fn span(&self) -> &Span {
        &self.span
    }

    pub fn trace_id(&self) -> Option<TraceId> {
        self.trace_id
    }

    pub fn in_scope<T>(&self, work: impl FnOnce() -> T) -> T {
        #[cfg(feature = "telemetry")]
        let _current = self.untraced.clone().map(opentelemetry::Context::attach);
        self.span.in_scope(work)
    }

    pub fn record_code(&self, code: &str) {
        self.span.record(Attribute::HephErrorCode.as_str(), code);
    }

    pub fn record_response(&self, response: &Parts) {
        let status = response.status.as_u16();
        // As `i64`, because tracing-opentelemetry exports an unsigned number as text.
        self.span.record("http.response.status_code", i64::from(status));
        if status < 400 {
            tracing::debug!(target: TARGET, "request served");
            return;
        }
        let code = response.extensions.get().map(Problem::code);
        if let Some(code) = code {
            self.record_code(code);
        }
        // By the conventions a 4xx is the caller's error, not the server's.
        if status < 500 {
            tracing::info!(target: TARGET, "request refused");
        } else {
            self.span
                .record("error.type", code.unwrap_or(response.status.as_str()))
                .record("otel.status_code", "error");
            tracing::error!(target: TARGET, "request failed");
        }
    }
}

fn span_name(method: Option<&str>, route: Option<&str>) -> impl fmt::Display {
    let method = method.unwrap_or("HTTP");
    fmt::from_fn(move |f| match route {
        Some(route) => write!(f, "{method} {route}"),
        None => f.write_str(method),
    })
}

/// A caller can send any token as the method, and the conventions keep those out of telemetry.
fn known_method<B>(request: &Request<B>) -> Option<&str> {
    use Method as M;

    let method = request.method();
    matches!(*method, M::GET | M::POST | M::PUT | M::PATCH | M::DELETE | M::HEAD | M::OPTIONS | M::CONNECT | M::TRACE)
        .then(|| method.as_str())
}

#[cfg(feature = "axum")]
fn route<B>(request: &Request<B>) -> Option<&str> {
    request.extensions().get().map(axum::extract::MatchedPath::as_str)
}

#[cfg(not(feature = "axum"))]
fn route<B>(_: &Request<B>) -> Option<&str> {
    None
}

//! The span of a request, named as OpenTelemetry's conventions for HTTP servers say (heph-spec 6.1).

use std::fmt;

use http::{HeaderName, Method, header, request, response};
use tracing::Span;
use tracing::field::{Empty, display};

use crate::trace::REQUEST_TARGET as TARGET;
#[cfg(feature = "telemetry")]
use crate::trace::context;
use crate::trace::traceparent::Traceparent;
use crate::{Attribute, Problem, TraceId};

static X_FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

#[derive(Clone, Debug)]
pub(super) struct RequestSpan {
    span: Span,
    trace_id: Option<TraceId>,
    has_route: bool,
    #[cfg(feature = "telemetry")]
    method: Option<&'static str>,
    /// The caller's trace, if the subscriber does not trace `span` and so will not make that current.
    #[cfg(feature = "telemetry")]
    untraced: Option<opentelemetry::Context>,
}

impl RequestSpan {
    /// The path and the query may hold personal data, so only the route's template is recorded.
    pub fn open(request: &request::Parts) -> Self {
        let method = known_method(&request.method);
        let route = route(request);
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
            url.scheme = scheme(request),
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

        let caller = Traceparent::read(&request.headers);
        let trace_id = caller.map(|caller| caller.trace_id);
        #[cfg(feature = "telemetry")]
        let untraced = caller.and_then(|caller| context::join(&span, caller, &request.headers));
        #[cfg(feature = "telemetry")]
        let trace_id = trace_id.or_else(|| context::trace_id_of(&span));
        span.record("trace_id", trace_id.map(display));
        Self {
            span,
            trace_id,
            has_route: route.is_some(),
            #[cfg(feature = "telemetry")]
            method,
            #[cfg(feature = "telemetry")]
            untraced,
        }
    }

    /// The same span for a layer further in, which may be the first to know the route.
    pub fn within(&self, request: &request::Parts) -> Self {
        let route = route(request);
        if let Some(route) = route.filter(|_| !self.has_route) {
            self.record_route(route);
        }
        Self { has_route: route.is_some(), ..self.clone() }
    }

    pub fn record_route(&self, route: &str) {
        self.span.record("http.route", route);
        #[cfg(feature = "telemetry")]
        context::rename(&self.span, span_name(self.method, Some(route)).to_string());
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

    pub fn record_response(&self, response: &response::Parts) {
        let status = response.status.as_u16();
        // As `i64`, because tracing-opentelemetry exports an unsigned number as text.
        self.span.record("http.response.status_code", i64::from(status));
        if status < 400 {
            tracing::debug!(target: TARGET, "request served");
            return;
        }
        #[cfg(feature = "telemetry")]
        if self.trace_id.is_none() {
            context::explain_missing_trace(&self.span);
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
fn known_method(method: &Method) -> Option<&'static str> {
    let known = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE"];
    known.into_iter().find(|known| method == known)
}

/// The scheme that the client used. The conventions take a proxy's word for it (RFC 7239, 5.4).
fn scheme(request: &request::Parts) -> &'static str {
    // Each proxy adds an item to the list, so the first is the client's.
    let first_item = |name| request.headers.get(name)?.to_str().ok()?.split(',').next();
    let forwarded = first_item(&header::FORWARDED).and_then(|item| {
        let mut pairs = item.split(';').filter_map(|pair| pair.split_once('='));
        pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("proto")).map(|(_, value)| value)
    });
    match forwarded.or_else(|| first_item(&X_FORWARDED_PROTO)).or_else(|| request.uri.scheme_str()) {
        Some(scheme) if scheme.trim_matches([' ', '"']).eq_ignore_ascii_case("https") => "https",
        _ => "http",
    }
}

#[cfg(feature = "axum")]
fn route(request: &request::Parts) -> Option<&str> {
    request.extensions.get().map(axum::extract::MatchedPath::as_str)
}

#[cfg(not(feature = "axum"))]
fn route(_: &request::Parts) -> Option<&str> {
    None
}

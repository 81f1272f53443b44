//! Error responses as RFC 9457 problems, profiled by section 1 of heph-spec.

mod body;
mod caller_safe;
mod code_map;
pub(crate) mod derive;
pub(crate) mod hook;
mod peer;
pub(crate) mod refusal;
mod response;
mod trace_id;

use std::borrow::Cow;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use serde::Serialize;
use serde_json::Value;

pub use self::caller_safe::CallerSafe;
pub use self::code_map::{CodeMap, CodeMapError};
pub use self::peer::{PeerFault, PeerProblem};
pub use self::trace_id::{InvalidTraceId, TraceId};
use crate::registry::{self, TemplatePart};
use crate::{Code, Entry, text_forms};

/// The media type of every error response (heph-spec 1.1).
pub const MEDIA_TYPE: &str = "application/problem+json";

/// The members that RFC 9457 and heph-spec 1.2 define. No extension member may take one of these names.
pub const RESERVED_MEMBERS: [&str; 7] = ["type", "title", "status", "detail", "instance", "code", "trace_id"];

/// An error with a registered code, ready to become an HTTP response.
///
/// Its type, title and status come from the code's registry entry and cannot be set.
///
/// ```
/// use hephkit_core::{Entry, Problem};
///
/// // A generated catalogue has `ErrorCode::Pay402` for this.
/// static DECLINED: Entry =
///     Entry::new("ACME-PAY-402", 402, "Declined", "https://acme.example/errors/ACME-PAY-402", "Try another card.");
///
/// let problem = Problem::new(&DECLINED).with_extension("attempts_left", 2).with_header("retry-after", 30);
/// let response = http::Response::<bytes::Bytes>::from(problem);
///
/// assert_eq!(response.status(), 402);
/// assert_eq!(response.headers()["content-type"], "application/problem+json");
/// assert!(response.body().ends_with(br#""detail":"Try another card.","code":"ACME-PAY-402","attempts_left":2}"#));
/// ```
#[derive(Clone)]
pub struct Problem {
    entry: &'static Entry,
    detail: Option<Cow<'static, str>>,
    trace_id: Option<TraceId>,
    extras: Option<Box<Extras>>,
}

/// What most problems lack, boxed so that a `Result` stays small.
#[derive(Clone, Default)]
struct Extras {
    extensions: Vec<(Cow<'static, str>, Value)>,
    /// The code's `detail_template`, once the extensions fill all its places.
    filled_detail: Option<String>,
    instance: Option<Cow<'static, str>>,
    headers: HeaderMap,
    cause: Option<Arc<dyn Error + Send + Sync>>,
}

impl Problem {
    /// A problem whose `detail` is the registry's: its `detail_template` once the members fill it, else its hint.
    #[inline]
    pub fn new(code: impl Code) -> Self {
        Self { entry: code.entry(), detail: None, trace_id: None, extras: None }
    }

    /// Replaces the hint with more specific text, unless that is blank.
    ///
    /// The caller reads it, so it must hold no stack trace, SQL, path, secret or personal data (heph-spec 1.7).
    #[inline]
    #[must_use]
    pub fn with_detail(mut self, detail: impl Into<Cow<'static, str>>) -> Self {
        let detail = detail.into();
        let is_blank = detail.chars().all(char::is_whitespace);
        self.detail = if is_blank { None } else { Some(detail) };
        self
    }

    /// Sets `trace_id`. Without this, a problem takes the trace that is active when it is rendered.
    #[inline]
    #[must_use]
    pub fn with_trace_id(mut self, trace_id: TraceId) -> Self {
        self.trace_id = Some(trace_id);
        self
    }

    /// Sets `instance`, the URI of this occurrence, such as `/payments/71/attempts/2` (RFC 9457, 3.1.5).
    ///
    /// Text that is not a URI reference is left out with a warning in the log.
    #[must_use]
    pub fn with_instance(mut self, instance: impl Into<Cow<'static, str>>) -> Self {
        let instance = instance.into();
        if text_forms::is_uri_reference(&instance) {
            self.extras_mut().instance = Some(instance);
        } else {
            tracing::warn!("{}: `instance` is left out, as it is not a URI reference", self.code());
        }
        self
    }

    /// Keeps the error behind this problem. It is logged when the problem becomes a response, and never sent.
    #[must_use]
    pub fn with_cause(mut self, cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        self.extras_mut().cause = Some(Arc::from(cause.into()));
        self
    }

    /// Adds a member to the body, in place of any earlier one of that name.
    ///
    /// Reporting an error must not itself fail, so a name in [`RESERVED_MEMBERS`], or a value that is not JSON or not
    /// of the type that the registry declares, is left out with a warning in the log. `#[derive(Problem)]` refuses
    /// such a name or type at compile time.
    #[must_use]
    pub fn with_extension(mut self, name: impl Into<Cow<'static, str>>, value: impl Serialize) -> Self {
        let name = name.into();
        if RESERVED_MEMBERS.contains(&&*name) {
            tracing::warn!("{}: the extension member `{name}` is left out, as its name is reserved", self.code());
            return self;
        }
        let Ok(mut value) = serde_json::to_value(value) else {
            tracing::warn!("{}: the extension member `{name}` is left out, as its value is not JSON", self.code());
            return self;
        };
        let is_admitted = admits(self.entry, &name, &mut value);
        let extensions = &mut self.extras_mut().extensions;
        extensions.retain(|(earlier, _)| *earlier != name);
        if is_admitted {
            extensions.push((name, value));
        }
        self.fill_detail();
        self
    }

    /// Adds a response header, such as `Retry-After`.
    ///
    /// A header that is malformed, or that describes the body as `Content-Type` does, is left out with a warning in
    /// the log.
    #[must_use]
    pub fn with_header(mut self, name: impl TryInto<HeaderName>, value: impl TryInto<HeaderValue>) -> Self {
        let code = self.code();
        match (name.try_into(), value.try_into()) {
            (Ok(name), Ok(value)) if !response::BODY_HEADERS.contains(&name.as_str()) => {
                self.extras_mut().headers.append(name, value);
            }
            (Ok(name), Ok(_)) => tracing::warn!("{code}: the header `{name}` is left out, as it describes the body"),
            (Ok(name), Err(_)) => tracing::warn!("{code}: the header `{name}` is left out, as its value is malformed"),
            (Err(_), _) => tracing::warn!("{code}: a header is left out, as its name is malformed"),
        }
        self
    }

    /// The same problem under another code. A detail set by [`with_detail`](Self::with_detail) stays.
    #[must_use]
    pub fn with_code(mut self, code: impl Code) -> Self {
        self.entry = code.entry();
        if let Some(extras) = &mut self.extras {
            extras.extensions.retain_mut(|(name, value)| admits(self.entry, name, value));
            self.fill_detail();
        }
        self
    }

    /// Whether this problem has the given code.
    pub fn is(&self, code: impl Code) -> bool {
        self.code() == code.entry().code()
    }

    /// The code, as text even if it is a number on the wire.
    pub fn code(&self) -> &'static str {
        self.entry.code()
    }

    /// The registry's facts about the code.
    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// The HTTP status, which is also the `status` member.
    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.entry.status()).expect("`Entry::new` admits only error statuses")
    }

    /// The `detail` member.
    #[inline]
    pub fn detail(&self) -> &str {
        if let Some(detail) = &self.detail {
            return detail;
        }
        match self.entry.detail_template() {
            [] => self.entry.detail_hint(),
            [TemplatePart::Text(text)] => text,
            _ => self.filled_detail().unwrap_or(self.entry.detail_hint()),
        }
    }

    /// The `instance` member.
    #[inline]
    pub fn instance(&self) -> Option<&str> {
        self.extras.as_ref()?.instance.as_deref()
    }

    /// The `trace_id` member: the one that was set, or else that of the active trace.
    #[inline]
    pub fn trace_id(&self) -> Option<TraceId> {
        self.trace_id.or_else(hook::active_trace_id)
    }

    /// The extension member of this name.
    pub fn extension(&self, name: &str) -> Option<&Value> {
        self.extensions().iter().find(|(candidate, _)| candidate == name).map(|(_, value)| value)
    }

    /// A member that the registry requires of this code, and that this problem lacks.
    #[inline]
    pub fn missing_member(&self) -> Option<&'static str> {
        self.entry.required_members().find(|name| self.extension(name).is_none())
    }

    #[inline]
    fn extensions(&self) -> &[(Cow<'static, str>, Value)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.extensions)
    }

    fn filled_detail(&self) -> Option<&str> {
        self.extras.as_ref()?.filled_detail.as_deref()
    }

    fn fill_detail(&mut self) {
        self.extras_mut().filled_detail = registry::fill(self.entry, |name| self.extension(name));
    }

    fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}

/// A member that is not declared may have any value. `None` stands for absence, so it is left out without a warning.
fn admits(entry: &Entry, name: &str, value: &mut Value) -> bool {
    let is_admitted = entry.member(name).is_none_or(|member| member.value_type().conform(value));
    if !is_admitted && !value.is_null() {
        tracing::warn!("{}: the extension member `{name}` is left out, as the registry has another type", entry.code());
    }
    is_admitted
}

impl<C: Code> From<C> for Problem {
    fn from(code: C) -> Self {
        Self::new(code)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code(), self.detail())
    }
}

// Headers and extension members are left out: they may hold a cookie or a caller's data, and `Debug` ends up in logs.
impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("code", &self.code())
            .field("detail", &self.detail())
            .field("cause", &self.source())
            .finish_non_exhaustive()
    }
}

impl Error for Problem {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.extras.as_ref()?.cause.as_deref()?)
    }
}

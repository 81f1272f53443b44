//! The `traceparent` header of W3C Trace Context.

use http::{HeaderMap, HeaderName};

use crate::TraceId;

static TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");

/// The span of the caller.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "telemetry"), expect(dead_code, reason = "without OpenTelemetry only the trace id is used"))]
pub(crate) struct Traceparent {
    pub trace_id: TraceId,
    pub span_id: u64,
    pub is_sampled: bool,
}

impl Traceparent {
    /// `None` if the header is absent, repeated or malformed, in which case a new trace begins.
    pub fn read(headers: &HeaderMap) -> Option<Self> {
        let mut lines = headers.get_all(&TRACEPARENT).into_iter();
        let (line, None) = (lines.next()?, lines.next()) else { return None };

        let mut fields = str::from_utf8(line.as_bytes()).ok()?.split('-');
        let version = hex(fields.next()?, 2).filter(|&version| version != 0xff)?;
        let trace_id = fields.next()?.parse().ok()?;
        let span_id = hex(fields.next()?, 16).filter(|&id| id != 0)?;
        let flags = hex(fields.next()?, 2)?;
        // Only a later version may add fields.
        (version > 0 || fields.next().is_none()).then_some(Self { trace_id, span_id, is_sampled: flags & 1 == 1 })
    }
}

fn hex(field: &str, digits: usize) -> Option<u64> {
    let is_valid = field.len() == digits && field.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    u64::from_str_radix(field, 16).ok().filter(|_| is_valid)
}

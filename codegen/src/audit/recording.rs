//! A recorded HTTP response, whichever tool recorded it.

use std::ops::Range;

/// The media type of RFC 9457.
pub(super) const PROBLEM_JSON: &str = "application/problem+json";

/// One response of a recording.
pub(super) struct Response {
    pub position: Position,
    pub head: Head,
    pub body: Body,
}

pub(super) enum Position {
    /// These bytes of the recording's text.
    Span(Range<usize>),
    /// A description. A HAR's lines are not shown, since they hold the request's credentials too.
    Entry(String),
}

pub(super) struct Head {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// Whether the recorder has dropped every header but `Content-Type`, as tools do for privacy.
    pub is_stripped: bool,
}

pub(super) enum Body {
    Text(String),
    /// The answer to `HEAD` has none, and that of a success is not looked at.
    Irrelevant,
    Unread(Unread),
}

/// Why a recording does not show what the service sent.
pub(super) struct Unread {
    pub cause: String,
    pub advice: &'static str,
}

impl Head {
    /// Each header of this name. A faulty response repeats even `Content-Type`.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(move |(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Whether the response is an error, by its status or by its media type.
    pub fn is_error(&self) -> bool {
        self.status >= 400 || self.values("content-type").any(|value| is_media_type(value, PROBLEM_JSON))
    }

    pub fn content_length(&self) -> Option<usize> {
        self.values("content-length").next()?.parse().ok()
    }

    pub fn is_chunked(&self) -> bool {
        self.values("transfer-encoding").any(|value| value.to_ascii_lowercase().contains("chunked"))
    }

    /// The content codings in the order in which they were applied, in lower case.
    pub fn codings(&self) -> Vec<String> {
        let names = self.values("content-encoding").flat_map(|list| list.split(','));
        names.map(|name| name.trim().to_ascii_lowercase()).filter(|name| !matches!(&**name, "" | "identity")).collect()
    }
}

impl Unread {
    pub fn new(cause: impl Into<String>, advice: &'static str) -> Self {
        Self { cause: cause.into(), advice }
    }
}

/// Compares without parameters and letter case (RFC 9110, 8.3.1).
pub(super) fn is_media_type(content_type: &str, expected: &str) -> bool {
    let essence = |value| str::split(value, ';').next().unwrap_or_default().trim();
    essence(content_type).eq_ignore_ascii_case(essence(expected))
}

/// The length of the JSON object or list that `bytes` start with, if they start with a whole one.
pub(super) fn leading_json(bytes: &[u8]) -> Option<usize> {
    if !matches!(bytes.trim_ascii_start(), [b'{' | b'[', ..]) {
        return None;
    }
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok().map(|_| values.byte_offset())
}

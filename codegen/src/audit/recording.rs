//! A recorded HTTP response, whichever tool recorded it.

use std::borrow::Cow;
use std::ops::Range;

/// One response of a recording.
pub(super) struct Response<'a> {
    pub position: Position,
    pub status: u16,
    /// Each `Content-Type` header: a faulty response has none, or several.
    pub content_types: Vec<String>,
    pub body: Body<'a>,
}

pub(super) enum Position {
    /// These bytes of the recording.
    Span(Range<usize>),
    /// A description. A HAR's lines are not shown, since they hold the request's credentials too.
    Entry(String),
}

pub(super) enum Body<'a> {
    Text(Cow<'a, str>),
    /// The answer to `HEAD` has none.
    NotSent,
    /// The recording lacks it; this says how to record it.
    NotRecorded(&'static str),
}

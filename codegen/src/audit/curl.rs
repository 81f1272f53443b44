//! Reads what `curl -i` prints: any number of responses, with nothing to mark where one ends.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use super::recording::{Body, Position, Response};

/// A status line and its header lines. A body need not end in a newline, so the next head can start in the middle of
/// a line; a reason without quotes or markup tells it from a status line that a body only mentions.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let status_line = r#"HTTP/[0-9](?:\.[0-9])? [1-9][0-9]{2}(?: [^\n"<{}]*)?\n"#;
    let header_line = r"(?:[!#-'*+.0-9A-Z^-z|~-]+:|[ \t]+[^\n\t ])[^\n]*(?:\n|\z)";
    // A head that is damaged part of the way down still counts, or its response would pass unseen.
    Regex::new(&format!(r"{status_line}(?:(?:{header_line})+\n?|\n|\z)")).expect("the pattern is valid")
});

/// Removes the bold names and the links that curl prints to a terminal.
pub(super) fn unstyled(text: &str) -> Cow<'_, str> {
    static STYLES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m|\x1b\]8;[^\x1b\n]*\x1b\\").expect("the pattern is valid"));
    STYLES.replace_all(text, "")
}

/// `text` has LF line ends.
pub(super) fn responses(text: &str) -> Vec<Response<'_>> {
    let mut responses = Vec::new();
    let mut next = HEAD.find(text);
    while let Some(head) = next {
        let header = |name| headers(head.as_str(), name);
        let rest = &text[head.end()..];
        let length = header("content-length").next().and_then(|length| length.parse::<usize>().ok());
        // The length counts bytes on the wire, which decompression or a change of line ends has since altered.
        let exact = length.and_then(|length| rest.get(..length)).filter(|body| is_json_object(body));
        next = HEAD.find_at(text, head.end() + exact.map_or(0, str::len));
        let end = next.map_or(text.len(), |next| next.start());
        let body = exact.unwrap_or(&text[head.end()..end]);

        let body = if body.trim().is_empty() && length != Some(0) {
            Body::NotRecorded("record it with `curl -i`, not `-I` or `-D`")
        } else if header("content-encoding").next().is_some() && body.contains(char::REPLACEMENT_CHARACTER) {
            Body::NotRecorded("it is still compressed: add `--compressed` to the curl command")
        } else {
            Body::Text(body.into())
        };
        responses.push(Response {
            position: Position::Span(head.start()..end),
            status: head.as_str().split_whitespace().nth(1).and_then(|status| status.parse().ok()).unwrap_or_default(),
            content_types: header("content-type").map(str::to_owned).collect(),
            body,
        });
    }
    responses
}

fn headers<'a>(head: &'a str, wanted: &'a str) -> impl Iterator<Item = &'a str> {
    let fields = head.lines().skip(1).filter_map(|line| line.split_once(':'));
    fields.filter(move |(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
}

fn is_json_object(text: &str) -> bool {
    text.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

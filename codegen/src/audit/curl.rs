//! Reads what `curl -i` prints: any number of responses, with nothing to mark where one ends.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::compression::Decompressor;
use super::leaks;
use super::recording::{Body, Head, Position, Response, Unread, leading_json};

/// A status line and its header lines. A body need not end in a newline, so the next head can start in the middle of
/// a line; a reason without quotes or markup tells it from a status line that a body only mentions.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let status_line = r#"HTTP/[0-9](?:\.[0-9])? [1-9][0-9]{2}(?: [^\n"<{}]*)?\r*\n"#;
    let header_line = r"(?:[!#-'*+.0-9A-Z^-z|~-]+:|[ \t]+[^\r\n\t ])[^\n]*(?:\n|\z)";
    // A head that is damaged part of the way down still counts, or its response would pass unseen.
    let pattern = format!(r"(?-u){status_line}(?:(?:{header_line})+(?:\r*\n)?|\r*\n|\z)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The output of curl, cut into responses.
pub(super) struct Transcript<'a> {
    /// All of it as text with LF line ends, for messages to show.
    pub text: String,
    pub responses: Vec<Printed<'a>>,
}

/// A response whose body has not been told from what curl printed after it.
pub(super) struct Printed<'a> {
    span: Range<usize>,
    head: Head,
    rest: &'a [u8],
}

/// Removes the bold names and the links that curl prints to a terminal.
pub(super) fn unstyled(bytes: &[u8]) -> Cow<'_, [u8]> {
    static STYLES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\x1b\[[0-9;]*m|\x1b\]8;[^\x1b\n]*\x1b\\").expect("the pattern is valid"));
    STYLES.replace_all(bytes, &b""[..])
}

impl<'a> Transcript<'a> {
    /// Reads bytes, since a body may still be compressed.
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut transcript = Self { text: String::new(), responses: Vec::new() };
        let mut next = HEAD.find(bytes);
        transcript.push_text(&bytes[..next.map_or(bytes.len(), |first| first.start())]);
        while let Some(found) = next {
            let head = head(&String::from_utf8_lossy(found.as_bytes()));
            // A status line that a JSON body quotes is not the next response.
            let announced = head.content_length().and_then(|length| bytes[found.end()..].get(..length));
            next = HEAD.find_at(bytes, found.end() + announced.and_then(leading_json).unwrap_or(0));
            let end = next.map_or(bytes.len(), |next| next.start());
            let span = transcript.push_text(&bytes[found.start()..end]);
            let rest = &bytes[found.end()..end];
            // `-w 'HTTP/%{http_version} %{http_code}\n'` prints a status line once more.
            let is_echo = head.headers.is_empty()
                && rest.trim_ascii().is_empty()
                && transcript.responses.last().is_some_and(|last| last.head.status == head.status);
            if !is_echo {
                transcript.responses.push(Printed { span, head, rest });
            }
        }
        transcript
    }

    fn push_text(&mut self, bytes: &[u8]) -> Range<usize> {
        let start = self.text.len();
        self.text += &String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
        start..self.text.len()
    }
}

impl Printed<'_> {
    pub fn into_response(self, decompressor: &mut Decompressor) -> Response {
        let body = if self.head.is_error() {
            self.body(decompressor).map_or_else(Body::Unread, |text| Body::Text(text.replace("\r\n", "\n")))
        } else {
            Body::Irrelevant
        };
        Response { position: Position::Span(self.span), head: self.head, body }
    }

    fn body(&self, decompressor: &mut Decompressor) -> Result<String, Unread> {
        let announced = self.head.content_length();
        if announced == Some(0) {
            return Ok(String::new());
        }
        if self.rest.trim_ascii().is_empty() {
            return Err(Unread::new("it was not recorded", "record it with `curl -i`, not `-I` or `-D`"));
        }
        if let Some(joined) = self.head.is_chunked().then(|| joined_chunks(self.rest)).flatten() {
            return decompressor.text(&self.head, &joined);
        }
        // The length counts bytes on the wire, so it says nothing about a body that curl has decompressed.
        let length = announced.filter(|_| self.head.codings().is_empty());
        let Some(end) = leading_json(self.rest) else {
            if length.is_some_and(|length| self.rest.len() < length) {
                let advice = "record all of it, with `curl -i` and without `-o`";
                return Err(Unread::new("the recording has less of it than `Content-Length` says", advice));
            }
            return decompressor.text(&self.head, self.rest);
        };
        let (object, after) = self.rest.split_at(end);
        // An editor's change of line ends alters the length of a body that has several lines.
        let length = length.filter(|length| *length == self.rest.len() || !object.contains(&b'\n'));
        let body = match length.and_then(|length| self.rest.get(..length.max(end))) {
            Some(announced) => announced,
            None if is_more_body(&String::from_utf8_lossy(after)) => self.rest,
            None => object,
        };
        Ok(String::from_utf8_lossy(body).into_owned())
    }
}

fn head(text: &str) -> Head {
    let status = text.split_whitespace().nth(1).and_then(|status| status.parse().ok()).unwrap_or_default();
    let fields = text.lines().skip(1).filter_map(|line| line.split_once(':'));
    let headers = fields.map(|(name, value)| (name.to_owned(), value.trim().to_owned())).collect();
    Head { status, headers, is_stripped: false }
}

/// Trailers, the output of `-w` and a shell's prompt can be any text. So what follows a whole JSON object is taken for
/// the service's only if it is a stack trace, a second problem, markup or broken JSON.
fn is_more_body(after: &str) -> bool {
    let after = after.trim_start();
    after.starts_with(['}', ']', '<'])
        || after.starts_with(",\"")
        || after.starts_with('{') && after.contains("\"detail\"")
        || leaks::internals(after) == Some(leaks::STACK_TRACE)
}

/// The body within the chunks that `curl --raw` leaves (RFC 9112, 7.1), or `None` if curl has joined them.
fn joined_chunks(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let (line, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
        let size = usize::from_str_radix(str::from_utf8(line).ok()?.split(';').next()?.trim(), 16).ok()?;
        if size == 0 {
            return Some(body);
        }
        body.extend(after.get(..size)?);
        rest = after[size..].trim_ascii_start();
    }
}

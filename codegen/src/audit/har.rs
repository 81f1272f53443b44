//! Reads HAR 1.2, which browsers and proxies export.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::attachments::Attachments;
use super::compression::{Decompressor, evident_coding};
use super::filter::authority_and_path;
use super::recording::{Body, Head, Position, Response, Unread, leading_json};

const EXPORT_CONTENT: &str = "export the HAR with the whole content of its responses";

pub(super) fn entries(text: &str) -> serde_json::Result<Vec<HarEntry>> {
    Ok(serde_json::from_str::<Har>(text)?.log.entries)
}

#[derive(Deserialize)]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<HarEntry>,
}

#[derive(Deserialize)]
pub(super) struct HarEntry {
    #[serde(default)]
    request: Request,
    response: Option<HarResponse>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    method: String,
    url: Lossy,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HarResponse {
    status: i32,
    body_size: Option<i64>,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(default)]
    content: HarContent,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    /// Some tools write a `Content-Length` as a number.
    value: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct HarContent {
    size: Option<i64>,
    mime_type: Option<String>,
    text: Option<Lossy>,
    encoding: Option<String>,
    /// Where Playwright has put the body, in place of `text`.
    #[serde(rename = "_file")]
    file: Option<String>,
}

/// A JavaScript string, which may hold half of a surrogate pair. serde_json gives those only as bytes.
#[derive(Default)]
struct Lossy(String);

impl<'de> Deserialize<'de> for Lossy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl Visitor<'_> for Lossy {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).into_owned()))
    }
}

impl HarEntry {
    pub fn url(&self) -> &str {
        &self.request.url.0
    }

    /// `None` for a request that got no answer, which browsers record with the status 0 or -1.
    pub fn into_response(
        self,
        number: usize,
        attachments: &mut Attachments<'_>,
        decompressor: &mut Decompressor,
    ) -> Option<Response> {
        let answer = self.response?;
        let head = answer.head()?;
        let body = if !head.is_error() || self.request.method.eq_ignore_ascii_case("HEAD") {
            Body::Irrelevant
        } else {
            answer.body(&head, attachments, decompressor).map_or_else(Body::Unread, Body::Text)
        };
        // Reports end up in CI logs, so the host and the query are left out.
        let (_, path) = authority_and_path(&self.request.url.0);
        let position = Position::Entry(format!("entry {number}, {} {path}", self.request.method));
        Some(Response { position, head, body })
    }
}

impl HarResponse {
    fn head(&self) -> Option<Head> {
        let status = u16::try_from(self.status).ok().filter(|status| *status >= 100)?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut headers: Vec<_> =
            self.headers.iter().map(|header| (header.name.clone(), text(&header.value))).collect();
        let is_stripped = headers.is_empty();
        if is_stripped {
            headers.extend(self.content.mime_type.clone().map(|value| ("Content-Type".to_owned(), value)));
        }
        Some(Head { status, headers, is_stripped })
    }

    fn body(
        &self,
        head: &Head,
        attachments: &mut Attachments<'_>,
        decompressor: &mut Decompressor,
    ) -> Result<String, Unread> {
        let content = &self.content;
        let bytes = match (content.text.as_ref().filter(|text| !text.0.is_empty()), &content.file) {
            (Some(Lossy(text)), _) => content.bytes(text, head)?,
            (None, Some(name)) => attachments.read(name).map_err(|error| {
                let advice = "keep the HAR together with the files that were recorded beside it";
                Unread::new(format!("its attached file cannot be read: {error}"), advice)
            })?,
            (None, None) if self.is_empty(head) => Vec::new(),
            (None, None) => return Err(Unread::new("it was not recorded", EXPORT_CONTENT)),
        };
        let text = decompressor.text(head, &bytes)?;
        let is_cut_short = content.size.is_some_and(|size| size > text.len() as i64)
            && serde_json::from_str::<Value>(&text).is_err_and(|error| error.is_eof());
        if is_cut_short { Err(Unread::new("the recording has only the start of it", EXPORT_CONTENT)) } else { Ok(text) }
    }

    /// A browser also writes the size 0 for a body that it has let go of.
    fn is_empty(&self, head: &Head) -> bool {
        let shows_nothing = || self.content.size == Some(0) && self.body_size.unwrap_or(0) <= 0 && !head.is_chunked();
        head.content_length().map_or_else(shows_nothing, |length| length == 0)
    }
}

impl HarContent {
    /// Recorders get `encoding` wrong in both directions, so it only settles what the text leaves open.
    fn bytes(&self, text: &str, head: &Head) -> Result<Vec<u8>, Unread> {
        let is_marked = self.encoding.as_deref().is_some_and(|name| name.eq_ignore_ascii_case("base64"));
        let unwrapped: String = text.split_ascii_whitespace().collect();
        let decoded =
            STANDARD_PAD_INDIFFERENT.decode(&unwrapped).or_else(|_| URL_SAFE_PAD_INDIFFERENT.decode(&unwrapped));
        // The size is that of the body itself, so it tells when it was the service that sent base64.
        let is_unmarked_base64 = |bytes: &[u8]| {
            self.size != Some(text.len() as i64)
                && (leading_json(bytes).is_some() || evident_coding(bytes).is_some() || !head.codings().is_empty())
        };
        match decoded {
            Ok(bytes) if is_marked || is_unmarked_base64(&bytes) => Ok(bytes),
            Err(_) if is_marked && !text.trim_start().starts_with(['{', '[', '<']) => {
                Err(Unread::new("the HAR marks it as base64, and it is not", EXPORT_CONTENT))
            }
            _ => Ok(text.into()),
        }
    }
}

//! Reads HAR 1.2, which browsers and proxies export.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::recording::{Body, Position, Response};

pub(super) fn responses(text: &str) -> serde_json::Result<Vec<Response<'static>>> {
    let entries = serde_json::from_str::<Har>(text)?.log.entries;
    Ok(entries.into_iter().zip(1..).filter_map(|(entry, number)| entry.into_response(number)).collect())
}

#[derive(Deserialize)]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    request: Request,
    response: Option<Answer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    method: String,
    url: Lossy,
}

#[derive(Deserialize)]
struct Answer {
    status: i32,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(default)]
    content: Content,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    /// Some tools write a `Content-Length` as a number.
    value: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    size: Option<i64>,
    mime_type: Option<String>,
    text: Option<Lossy>,
    encoding: Option<String>,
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

impl Entry {
    /// `None` for a request that got no answer, which browsers record with the status 0 or -1.
    fn into_response(self, number: usize) -> Option<Response<'static>> {
        let Answer { status, headers, mut content } = self.response?;
        let status = u16::try_from(status).ok().filter(|status| *status >= 100)?;
        let content_types = if headers.is_empty() {
            // Tools that strip headers, for privacy, keep this.
            content.mime_type.take().into_iter().collect()
        } else {
            let named = headers.into_iter().filter(|header| header.name.eq_ignore_ascii_case("content-type"));
            named.filter_map(|header| header.value.as_str().map(str::to_owned)).collect()
        };
        let body = if self.request.method == "HEAD" { Body::NotSent } else { content.into_body() };
        let position = Position::Entry(format!("entry {number}, {}", self.request.label()));
        Some(Response { position, status, content_types, body })
    }
}

impl Request {
    /// Leaves out the host and the query, which can hold credentials, since reports end up in CI logs.
    fn label(&self) -> String {
        let url = self.url.0.split(['?', '#']).next().unwrap_or_default();
        let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
        format!("{} {}", self.method, after_scheme.find('/').map_or("/", |slash| &after_scheme[slash..]))
    }
}

impl Content {
    fn into_body(self) -> Body<'static> {
        match self.text.map(|text| text.0).filter(|text| !text.is_empty()) {
            None if self.size == Some(0) => Body::Text("".into()),
            None => Body::NotRecorded("export the HAR with content"),
            Some(text) if self.encoding.as_deref() == Some("base64") => match STANDARD.decode(text) {
                Ok(bytes) => Body::Text(String::from_utf8_lossy(&bytes).into_owned().into()),
                Err(_) => Body::NotRecorded("the HAR marks it as base64, and it is not"),
            },
            Some(text) => Body::Text(text.into()),
        }
    }
}

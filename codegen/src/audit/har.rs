//! Reads HAR 1.2, which browsers and proxies export.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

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
    url: String,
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
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    size: Option<i64>,
    mime_type: Option<String>,
    text: Option<String>,
    encoding: Option<String>,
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
            named.map(|header| header.value).collect()
        };
        let body = if self.request.method == "HEAD" { Body::NotSent } else { content.into_body() };
        let position = Position::Entry(format!("entry {number}, {}", self.request.label()));
        Some(Response { position, status, content_types, body })
    }
}

impl Request {
    /// Leaves out the host and the query, which can hold credentials, since reports end up in CI logs.
    fn label(&self) -> String {
        let url = self.url.split(['?', '#']).next().unwrap_or_default();
        let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
        format!("{} {}", self.method, after_scheme.find('/').map_or("/", |slash| &after_scheme[slash..]))
    }
}

impl Content {
    fn into_body(self) -> Body<'static> {
        match self.text.filter(|text| !text.is_empty()) {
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

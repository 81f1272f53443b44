//! How a request's events are laid out in its body.

use axum::http::HeaderMap;
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use hephkit::{ErrorCode, Problem};
use hephkit_hos::intake::Batch;
use hephkit_hos::stream::Lines;
use hephkit_hos::{Fault, Invalid, MAX_DOCUMENT_BYTES};
use serde_json::value::RawValue;

const MAX_BATCH_BYTES: usize = 8 << 20;
const MAX_BATCH_EVENTS: usize = 10_000;

const ACCEPTED: &str = "application/cloudevents+json, application/cloudevents-batch+json, application/jsonl";
const WHAT_TO_SEND: &str = "Send one whole event as application/cloudevents+json, an array of them as \
    application/cloudevents-batch+json, or one on each line as application/jsonl, in UTF-8 and uncompressed.";

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    OneEvent,
    Array,
    JsonLines,
}

impl Format {
    pub fn of(headers: &HeaderMap) -> Result<Self, Problem> {
        let text = |name| headers.get(name).map(|it| String::from_utf8_lossy(it.as_bytes()).to_ascii_lowercase());
        let content_type = text(CONTENT_TYPE).unwrap_or_default();
        let mut parts = content_type.split(';').map(str::trim);
        let media_type = parts.next().unwrap_or_default();

        // The CloudEvents HTTP binding, section 3: only its own media types mean structured or batched mode.
        if headers.contains_key("ce-specversion") && !media_type.starts_with("application/cloudevents") {
            return Err(unsupported("Binary mode is not taken, since the signature would not cover the attributes."));
        }
        if text(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
            return Err(unsupported("This content encoding is not taken."));
        }
        let mut charsets = parts.filter_map(|parameter| parameter.strip_prefix("charset="));
        if charsets.any(|charset| !matches!(charset.trim_matches('"'), "utf-8" | "utf8" | "us-ascii")) {
            return Err(unsupported("This charset is not taken."));
        }
        match media_type {
            "" | "application/json" | "application/cloudevents+json" => Ok(Self::OneEvent),
            "application/cloudevents-batch+json" => Ok(Self::Array),
            "application/jsonl" | "application/x-ndjson" => Ok(Self::JsonLines),
            _ => Err(unsupported("This media type is not taken.")),
        }
    }

    pub fn body_limit(self) -> usize {
        if self == Self::OneEvent { MAX_DOCUMENT_BYTES } else { MAX_BATCH_BYTES }
    }

    /// Adds the body's events to `batch`.
    pub fn split(self, body: &[u8], batch: &mut Batch) -> Result<(), Problem> {
        let too_many = || {
            Problem::new(ErrorCode::Http413).with_detail(format!("A batch holds at most {MAX_BATCH_EVENTS} events."))
        };
        match self {
            Self::OneEvent if body.trim_ascii_start().starts_with(b"[") => {
                return Err(unsupported("The body is an array, and its media type is that of one event."));
            }
            Self::OneEvent => batch.push(body),
            Self::Array => {
                let events: Vec<&RawValue> = serde_json::from_slice(body).map_err(not_an_array)?;
                if events.len() > MAX_BATCH_EVENTS {
                    return Err(too_many());
                }
                events.iter().for_each(|event| batch.push(event.get().as_bytes()));
            }
            Self::JsonLines => {
                let mut lines = Lines::new(body);
                while let Some(line) = lines.next_line().expect("reading from memory cannot fail") {
                    if batch.len() == MAX_BATCH_EVENTS {
                        return Err(too_many());
                    }
                    batch.push_line(&line);
                }
            }
        }
        Ok(())
    }
}

fn unsupported(cause: &str) -> Problem {
    Problem::new(ErrorCode::Http415).with_detail(format!("{cause} {WHAT_TO_SEND}")).with_header("accept-post", ACCEPTED)
}

/// serde_json's own words could quote the body.
fn not_an_array(error: serde_json::Error) -> Invalid {
    let message = format!("must be a JSON array of events; see line {}, column {}", error.line(), error.column());
    Fault::new("", message, None).into()
}

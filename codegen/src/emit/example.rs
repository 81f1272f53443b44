//! The example problems that pages show and that vectors expect. The vectors hold them to the runtime.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::model::{ErrorEntry, Member, Scalar, ValueType};

pub(crate) const MEDIA_TYPE: &str = "application/problem+json";
/// The trace id that W3C Trace Context uses in its own examples.
pub(crate) const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";

/// A problem's body. It serialises with its members in the order that the runtime writes them.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub entry: &'a ErrorEntry,
    pub detail: Option<&'a str>,
    pub trace_id: Option<&'a str>,
    pub has_optional_members: bool,
}

impl<'a> Example<'a> {
    /// The body that a code's page shows: the default detail, a trace id and every member.
    pub fn of(entry: &'a ErrorEntry) -> Self {
        Self { entry, detail: None, trace_id: Some(TRACE_ID), has_optional_members: true }
    }

    pub fn members(&self) -> impl Iterator<Item = (&'a str, Value)> {
        let shown = self.entry.members.iter().filter(|member| member.required || self.has_optional_members);
        shown.map(|Member { name, value_type, .. }| (name.as_str(), sample(value_type)))
    }

    /// The whole response, as `curl -i` would show it.
    pub fn response(&self) -> String {
        let status = self.entry.status.unwrap_or(400);
        let reason = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        let status_line = format!("HTTP/1.1 {status} {}", reason.unwrap_or_default());
        format!("{}\nContent-Type: {MEDIA_TYPE}\n\n{}", status_line.trim_end(), super::pretty_json(self).trim_end())
    }
}

impl Serialize for Example<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut body = serializer.serialize_map(None)?;
        body.serialize_entry("type", &self.entry.type_url)?;
        body.serialize_entry("title", &self.entry.title)?;
        body.serialize_entry("status", &self.entry.status)?;
        body.serialize_entry("detail", self.detail.unwrap_or(&self.entry.detail_hint))?;
        body.serialize_entry("code", &self.entry.code)?;
        self.trace_id.iter().try_for_each(|trace_id| body.serialize_entry("trace_id", trace_id))?;
        self.members().try_for_each(|(name, value)| body.serialize_entry(name, &value))?;
        body.end()
    }
}

/// Each sample is spelt the same in JSON and in Rust.
pub(crate) fn sample(value_type: &ValueType) -> Value {
    match value_type {
        ValueType::List(item) => json!([sample(item)]),
        ValueType::Scalar(Scalar::Integer) => json!(42),
        ValueType::Scalar(Scalar::Number) => json!(1.5),
        ValueType::Scalar(Scalar::Boolean) => json!(true),
        _ => json!("text"),
    }
}

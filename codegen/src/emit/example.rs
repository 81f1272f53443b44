//! The example problems that pages show and that vectors expect. The vectors hold them to the runtime.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::json::Json;
use crate::model::{Body, ErrorEntry, Member, Scalar, TemplatePart, ValueType, status_name};

pub(crate) const MEDIA_TYPE: &str = "application/problem+json";
/// The trace id that W3C Trace Context uses in its own examples.
pub(crate) const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";

/// One occurrence of a problem.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub entry: &'a ErrorEntry,
    pub status: Option<u16>,
    pub detail: Option<&'a str>,
    pub instance: Option<&'a str>,
    pub trace_id: Option<&'a str>,
    pub has_optional_members: bool,
    /// The value that each member has.
    pub sample: fn(&ValueType) -> Json<'_>,
}

impl<'a> Example<'a> {
    /// The one that a code's page shows: the default status and detail, a trace id and every member.
    pub fn of(entry: &'a ErrorEntry) -> Self {
        Self {
            entry,
            status: entry.status,
            detail: None,
            instance: None,
            trace_id: Some(TRACE_ID),
            has_optional_members: true,
            sample,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (&'a str, Value)> {
        self.ordered_members().map(|(name, value)| (name, json!(value)))
    }

    pub fn ordered_members(&self) -> impl Iterator<Item = (&'a str, Json<'a>)> {
        let shown = self.entry.members.iter().filter(|member| member.required || self.has_optional_members);
        shown.map(|Member { name, value_type, .. }| (name.as_str(), (self.sample)(value_type)))
    }

    /// The `detail` that is sent.
    pub fn sent_detail(&self) -> Cow<'a, str> {
        let fill = |part: &TemplatePart| match part {
            TemplatePart::Text(text) => text.clone(),
            TemplatePart::Member(name) => match self.ordered_members().find(|(member, _)| member == name) {
                Some((_, Json::Text(text))) => text.into_owned(),
                other => other.map(|(_, value)| value.compact()).unwrap_or_default(),
            },
        };
        match (self.detail.filter(|detail| !detail.trim().is_empty()), &self.entry.detail_template) {
            (Some(detail), _) => detail.into(),
            (None, Some(template)) => template.parts.iter().map(fill).collect(),
            (None, None) => self.entry.detail_hint.as_str().into(),
        }
    }

    /// Those that it has, in the order that the runtime writes them.
    pub fn standard_members(&self) -> impl Iterator<Item = (&'static str, Json<'a>)> {
        let members = [
            ("type", Some(Json::text(&self.entry.type_url))),
            ("title", Some(Json::text(&self.entry.title))),
            ("status", self.status.map(|status| Json::Scalar(status.into()))),
            ("detail", Some(Json::text(self.sent_detail()))),
            ("instance", self.instance.map(Json::text)),
            ("code", Some(Json::Scalar(self.entry.code_json()))),
            ("trace_id", self.trace_id.map(Json::text)),
        ];
        members.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }

    /// Its body in the shape of `layout`.
    pub fn body(&self, layout: &'a Body) -> Json<'a> {
        let mut body = Json::Object(Vec::with_capacity(Body::STANDARD_MEMBERS.len() + self.entry.members.len()));
        for (member, value) in self.standard_members() {
            let pointer = layout.pointers().find(|(placed, _)| *placed == member);
            if let Some((name, parent)) = pointer.and_then(|(_, pointer)| pointer.segments.split_last()) {
                body.put(parent, name, value);
            }
        }
        for (name, value) in self.ordered_members() {
            body.put(layout.members_parent(), name, value);
        }
        body
    }

    /// The whole response, as `curl -i` would show it. A code with no fixed status has no status line.
    pub fn response(&self, layout: &'a Body) -> String {
        let mut lines = Vec::from_iter(self.status.map(|status| format!("HTTP/1.1 {}", status_name(status))));
        lines.push(format!("Content-Type: {}", layout.media_type));
        for header in &self.entry.headers {
            lines.push(format!("{header}: {}", if header.eq_ignore_ascii_case("retry-after") { "30" } else { "..." }));
        }
        format!("{}\n\n{}", lines.join("\n"), super::pretty_json(&self.body(layout)).trim_end())
    }
}

/// A value with every member. One that holds no object is spelt the same in JSON and in Rust.
pub(crate) fn sample(value_type: &ValueType) -> Json<'_> {
    match value_type {
        ValueType::List(item) => Json::List(vec![sample(item)]),
        ValueType::Listing(choice) => Json::List(vec![Json::text(&choice.values[0].value)]),
        ValueType::Choice(choice) => match choice.values[0].value.parse::<i64>() {
            Ok(number) if choice.is_number => Json::Scalar(number.into()),
            _ => Json::text(&choice.values[0].value),
        },
        ValueType::Object(object) => {
            Json::Object(object.members.iter().map(|it| (it.name.as_str(), sample(&it.value_type))).collect())
        }
        ValueType::Scalar(scalar) => match scalar {
            Scalar::Integer | Scalar::Count => Json::Scalar(json!(42)),
            Scalar::Number => Json::Scalar(json!(1.5)),
            Scalar::Ratio => Json::Scalar(json!(0.75)),
            Scalar::Boolean => Json::Scalar(json!(true)),
            Scalar::Date => Json::text("2027-03-01"),
            Scalar::Timestamp => Json::text("2027-03-01T09:30:00Z"),
            Scalar::Uri => Json::text("https://example.com/orders/42"),
            Scalar::Uuid => Json::text("8f14e45f-ceea-467f-a0e6-3c2b1d5a9e77"),
            Scalar::Money => Json::Object(vec![("amount", Json::text("1999")), ("currency", Json::text("USD"))]),
            Scalar::String
            | Scalar::Any
            | Scalar::Id
            | Scalar::Pseudonym
            | Scalar::StaffPseudonym
            | Scalar::ForeignId
            | Scalar::Keyword => Json::text("text"),
        },
    }
}

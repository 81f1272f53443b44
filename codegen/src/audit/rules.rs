//! Holds one response against heph-spec section 1.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};

use super::leaks::{self, Guidance};
use super::recording::{Body, Response};
use crate::diagnostic::{listed, nearest};
use crate::emit::example::MEDIA_TYPE;
use crate::model::formats::is_run;
use crate::model::{Catalogue, ErrorEntry, Scalar, ValueType};

/// The most characters of a recorded value that a message repeats.
const QUOTED_LENGTH: usize = 100;
/// How many unknown codes get a suggestion, which takes a comparison with each registered one.
const MAX_SUGGESTIONS: usize = 100;

/// What is wrong with a response.
pub(super) struct Finding {
    pub is_error: bool,
    /// The member or header at fault, spelt as in the recording.
    pub subject: Option<String>,
    pub message: String,
    pub help: String,
}

/// The outcome for one error response.
#[derive(Default)]
pub(super) struct Verdict {
    pub code: Option<String>,
    pub findings: Vec<Finding>,
}

pub(super) struct Rules<'a> {
    entries: HashMap<&'a str, &'a ErrorEntry>,
    guidance: HashMap<&'a str, Guidance>,
    near_misses: HashMap<String, Option<&'a str>>,
}

impl<'a> Rules<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let entries = catalogue.all_errors().map(|entry| (entry.code.as_str(), entry)).collect();
        Self { entries, guidance: HashMap::new(), near_misses: HashMap::new() }
    }

    pub fn entry(&self, code: &str) -> Option<&'a ErrorEntry> {
        self.entries.get(code).copied()
    }

    /// `None` unless the response is an error by its status or by its media type.
    pub fn judge(&mut self, response: &Response<'_>) -> Option<Verdict> {
        if response.status < 400 && !response.content_types.iter().any(|value| is_problem_type(value)) {
            return None;
        }
        let mut verdict = Verdict::default();
        verdict.check_media_type(&response.content_types);
        match &response.body {
            Body::NotSent => {}
            Body::NotRecorded(advice) => {
                verdict.warn(None, "the body was not recorded, so it was not checked", *advice)
            }
            Body::Text(text) => match serde_json::from_str::<Members>(text) {
                Ok(members) => self.check_body(response.status, members, &mut verdict),
                Err(_) if text.trim().is_empty() => verdict.fail(None, "the body is empty (1.2)", "send a problem"),
                Err(error) => {
                    let reason = if error.is_data() { String::new() } else { format!(": {error}") };
                    verdict.fail(None, format!("the body is not a JSON object (1.2){reason}"), "send a problem");
                    verdict.check_internals("the body", None, text, true);
                }
            },
        }
        Some(verdict)
    }

    fn check_body(&mut self, status: u16, Members(members): Members, verdict: &mut Verdict) {
        let (mut body, mut repeated) = (Map::new(), HashSet::new());
        for (name, value) in members {
            if body.insert(name.clone(), value).is_some() && repeated.insert(name.clone()) {
                verdict.fail(
                    Some(&name),
                    format!("the member {} is repeated", quoted(&name.as_str().into())),
                    "send it once",
                );
            }
        }
        verdict.check_standard_members(&body);
        verdict.code = body.get("code").and_then(Value::as_str).map(str::to_owned);
        let entry = verdict.code.clone().and_then(|code| self.look_up(code, verdict));
        match entry {
            Some(entry) => verdict.check_against(entry, status, &body),
            None => verdict.check_equal(&body, "status", status.into(), "the status line's (1.5)"),
        }

        for (name, value) in &body {
            let Some(text) = value.as_str() else { continue };
            if entry
                .is_some_and(|entry| [&entry.detail_hint, &entry.title, &entry.type_url].iter().any(|own| *own == text))
            {
                continue;
            }
            let member = format!("`{}`", name.escape_debug());
            // 1.7 speaks of `detail` alone, but a trace in another member gives away as much.
            verdict.check_internals(&member, Some(name), text, name == "detail");
            if entry.is_some_and(|entry| self.guidance_of(entry).is_quoted_in(text)) {
                let help = "guidance is for the docs page; send the `detail_hint`, or words for the caller";
                verdict.fail(Some(name), format!("{member} quotes the code's guidance (1.8)"), help);
            }
        }
    }

    fn look_up(&mut self, code: String, verdict: &mut Verdict) -> Option<&'a ErrorEntry> {
        let entry = self.entry(&code);
        if entry.is_none() {
            let message = format!("the code {} is not registered (1.3)", quoted(&code.as_str().into()));
            let candidates = (self.near_misses.len() < MAX_SUGGESTIONS).then(|| self.entries.keys().copied());
            let near = self.near_misses.entry(code).or_insert_with_key(|code| nearest(code, candidates?));
            let help = near.map_or_else(
                || "register it, or `include` the catalogue that it belongs to".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            verdict.fail(Some("code"), message, help);
        }
        entry
    }

    fn guidance_of(&mut self, entry: &'a ErrorEntry) -> &Guidance {
        let make = || Guidance::new(&entry.guidance, &[&entry.title, &entry.detail_hint]);
        self.guidance.entry(&entry.code).or_insert_with(make)
    }
}

impl Verdict {
    fn check_media_type(&mut self, content_types: &[String]) {
        let message = match content_types {
            [] => "there is no `Content-Type` (1.1)".to_owned(),
            [only] if is_problem_type(only) => return,
            [only] => format!("the media type is {} (1.1)", quoted(&only.as_str().into())),
            _ => "`Content-Type` is repeated (1.1)".to_owned(),
        };
        let help = format!("send `Content-Type: {MEDIA_TYPE}`");
        self.findings.push(Finding { is_error: true, subject: content_types.last().cloned(), message, help });
    }

    fn check_standard_members(&mut self, body: &Map<String, Value>) {
        let required = ["type", "title", "status", "detail", "code"];
        let missing: Vec<_> = required.into_iter().filter(|name| !body.contains_key(*name)).collect();
        if !missing.is_empty() {
            let message = format!("the body lacks {} (1.2)", listed(missing));
            self.fail(None, message, "build the body with the generated code");
        }
        if let Some(code) = body.get("code").filter(|code| !code.is_string()) {
            self.fail(Some("code"), format!("`code` is {}, not text (1.3)", quoted(code)), "send a registered code");
        }
        if body.get("detail").is_some_and(|detail| detail.as_str().is_none_or(|text| text.trim().is_empty())) {
            self.fail(Some("detail"), "`detail` is blank or not text (1.7)", "send the `detail_hint`");
        }
        if let Some(id) = body.get("trace_id").filter(|id| !id.as_str().is_some_and(is_trace_id)) {
            let help = "send 32 lowercase hex digits, not all zeros, or leave the member out when no trace is active";
            self.fail(Some("trace_id"), format!("`trace_id` is {}, not a W3C trace id (1.6)", quoted(id)), help);
        }
    }

    fn check_against(&mut self, entry: &ErrorEntry, status: u16, body: &Map<String, Value>) {
        let code = &entry.code;
        let registered = entry.status.unwrap_or(status);
        if status != registered {
            let message = format!("the status line says {status}, and {code} is {} (1.1)", registered);
            self.fail(None, message, format!("answer with {}, or use another code", registered));
        }
        self.check_equal(body, "type", entry.type_url.as_str().into(), &format!("that of {code} (1.4)"));
        self.check_equal(body, "title", entry.title.as_str().into(), &format!("that of {code} (1.5)"));
        self.check_equal(body, "status", entry.status.into(), &format!("that of {code} (1.5)"));
        for member in &entry.members {
            let (name, expected) = (&member.name, &member.value_type);
            let help = format!("send `{name}` as {expected}");
            match body.get(name) {
                None if member.required => {
                    self.fail(None, format!("the body lacks `{name}`, which {code} requires"), help)
                }
                Some(value) if !is_of_type(value, expected) => {
                    self.fail(Some(name), format!("`{name}` is not of the type that {code} declares"), help);
                }
                _ => {}
            }
        }
        if let Some(version) = entry.retired {
            let help = entry.replaced_by.as_ref().map_or("stop sending it".to_owned(), |new| format!("send `{new}`"));
            self.warn(Some("code"), format!("{code} was retired in {version}"), help);
        }
    }

    fn check_equal(&mut self, body: &Map<String, Value>, name: &str, expected: Value, whose: &str) {
        if let Some(found) = body.get(name).filter(|found| **found != expected) {
            self.fail(Some(name), format!("`{name}` is {}, not {whose}", quoted(found)), format!("send {expected}"));
        }
    }

    fn check_internals(&mut self, holder: &str, member: Option<&str>, text: &str, is_error: bool) {
        if let Some(leak) = leaks::internals(text) {
            let help = "log it, and let the `trace_id` lead to the log";
            self.report(is_error, member, format!("{holder} holds {leak} (1.7)"), help.to_owned());
        }
    }

    fn fail(&mut self, member: Option<&str>, message: impl Into<String>, help: impl Into<String>) {
        self.report(true, member, message.into(), help.into());
    }

    fn warn(&mut self, member: Option<&str>, message: impl Into<String>, help: impl Into<String>) {
        self.report(false, member, message.into(), help.into());
    }

    fn report(&mut self, is_error: bool, member: Option<&str>, message: String, help: String) {
        self.findings.push(Finding { is_error, subject: member.map(|name| format!("\"{name}\"")), message, help });
    }
}

fn is_problem_type(content_type: &str) -> bool {
    content_type.split(';').next().is_some_and(|essence| essence.trim().eq_ignore_ascii_case(MEDIA_TYPE))
}

fn is_trace_id(text: &str) -> bool {
    is_run(text, 32..=32, |digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')) && text.contains(|digit| digit != '0')
}

fn is_of_type(value: &Value, expected: &ValueType) -> bool {
    match expected {
        ValueType::List(item) => value.as_array().is_some_and(|items| items.iter().all(|it| is_of_type(it, item))),
        ValueType::Object(_) | ValueType::Scalar(Scalar::Money) => value.is_object(),
        ValueType::Scalar(Scalar::Integer) => value.is_i64() || value.is_u64(),
        ValueType::Scalar(Scalar::Number) => value.is_number(),
        ValueType::Scalar(Scalar::Boolean) => value.is_boolean(),
        _ => value.is_string(),
    }
}

fn quoted(value: &Value) -> String {
    let json = value.to_string();
    json.char_indices().nth(QUOTED_LENGTH).map_or_else(|| json.clone(), |(end, _)| format!("{}...", &json[..end]))
}

/// An object's members with their repeats, which a map would hide.
struct Members(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

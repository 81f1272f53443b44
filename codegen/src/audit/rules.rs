//! Holds one response against heph-spec section 1, as the catalogue's `body` lays it out.

use std::collections::HashMap;

use serde_json::Value;

use super::leaks::{self, Guidance};
use super::members::{MemberCheck, whole_number};
use super::recording::{Body, Head, Response, is_media_type};
use super::repeats::repeated_names;
use super::verdict::{Severity, Verdict, quoted};
use crate::diagnostic::{listed, nearest};
use crate::model::{self, Catalogue, CodeIndex, ErrorEntry, HephCode, Pointer};

/// How many unknown codes get a suggestion, which takes a comparison with each registered one.
const MAX_SUGGESTIONS: usize = 100;

pub(super) struct Rules<'a> {
    catalogue: &'a Catalogue,
    layout: &'a model::Body,
    codes: CodeIndex<'a>,
    guidance: HashMap<&'a str, Guidance>,
    near_misses: HashMap<String, Option<&'a str>>,
}

/// A standard member that a body has.
#[derive(Clone, Copy)]
struct Sent<'a> {
    /// What the API calls it, such as `message` for the detail.
    name: &'a str,
    value: &'a Value,
}

impl<'a> Rules<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self {
            catalogue,
            layout: &catalogue.settings.body,
            codes: CodeIndex::new(catalogue),
            guidance: HashMap::new(),
            near_misses: HashMap::new(),
        }
    }

    pub fn entry(&self, code: &str) -> Option<&'a ErrorEntry> {
        self.codes.find(code)
    }

    pub fn judge(&mut self, response: &Response) -> Verdict {
        let mut verdict = Verdict::default();
        self.check_media_type(&response.head, &mut verdict);
        match &response.body {
            Body::Irrelevant => {}
            Body::Unread(unread) => {
                let message = format!("the body was not checked, because {}", unread.cause);
                verdict.report(Severity::Unread, None, message, unread.advice);
            }
            Body::Text(text) if text.trim().is_empty() => {
                verdict.fail(None, "the body is empty (1.2)", "send a problem");
            }
            Body::Text(text) => match serde_json::from_str::<Value>(text) {
                Ok(body) if body.is_object() || sent(&body, Some(self.layout.identifier())).is_some() => {
                    for name in repeated_names(text) {
                        let message = format!("the member {} is repeated", quoted(&name.as_str().into()));
                        verdict.fail(Some(&name), message, "send it once");
                    }
                    self.check_body(&response.head, &body, &mut verdict);
                }
                other => {
                    let reason = other.err().map(|error| format!(": {error}")).unwrap_or_default();
                    verdict.fail(None, format!("the body is not a JSON object (1.2){reason}"), "send a problem");
                    check_internals("the body", None, text, Severity::Breach, &mut verdict);
                }
            },
        }
        verdict
    }

    fn check_media_type(&self, head: &Head, verdict: &mut Verdict) {
        let expected = &self.layout.media_type;
        let content_types: Vec<_> = head.values("content-type").collect();
        let message = match content_types[..] {
            [] if head.is_stripped => {
                let message = "the media type was not checked, because no header was recorded";
                return verdict.report(Severity::Unread, None, message, "export the HAR with its response headers");
            }
            [] => "there is no `Content-Type` (1.1)".to_owned(),
            [only] if is_media_type(only, expected) => return,
            [only] => format!("the media type is {} (1.1)", quoted(&only.into())),
            _ => "`Content-Type` is repeated (1.1)".to_owned(),
        };
        verdict.fail_at(content_types.last().copied(), message, format!("send `Content-Type: {expected}`"));
    }

    fn check_body(&mut self, head: &Head, body: &Value, verdict: &mut Verdict) {
        self.check_standard_members(body, verdict);
        let entry = self.identify(body, head.status, verdict);
        self.check_status(entry, head.status, body, verdict);
        if let Some(entry) = entry {
            self.check_against(entry, body, verdict);
            check_promised_headers(entry, head, verdict);
        }
        let detail = sent(body, self.layout.detail.as_ref()).map(|detail| detail.value);
        for_each_text("", body, &mut |name, value, text| {
            self.check_text(entry, name, text, detail.is_some_and(|detail| std::ptr::eq(detail, value)), verdict);
        });
    }

    fn check_standard_members(&self, body: &Value, verdict: &mut Verdict) {
        let layout = self.layout;
        let required = [&layout.type_url, &layout.title, &layout.status, &layout.detail, &layout.code];
        let missing = required.into_iter().flatten().filter(|pointer| body.pointer(&pointer.text).is_none());
        let missing: Vec<_> = missing.map(|pointer| pointer.segments.join(".")).collect();
        if !missing.is_empty() {
            let help = if self.catalogue.settings.code_pattern.is_some() {
                "send it or, if the API is right, say where its members are with `body` in the settings"
            } else {
                "build the body with the generated code"
            };
            verdict.fail(None, format!("the body lacks {} (1.2)", listed(missing.iter().map(String::as_str))), help);
        }
        if let Some(Sent { name, value }) = sent(body, layout.detail.as_ref())
            && value.as_str().is_none_or(|text| text.trim().is_empty())
        {
            verdict.fail(Some(name), format!("`{name}` is blank or not text (1.7)"), "send the `detail_hint`");
        }
        for Sent { name, value } in
            [&layout.title, &layout.instance].into_iter().filter_map(|it| sent(body, it.as_ref()))
        {
            if !value.is_string() {
                verdict.fail(Some(name), format!("`{name}` is {}, not text (1.2)", quoted(value)), "send it as text");
            }
        }
        if let Some(Sent { name, value }) = sent(body, layout.trace_id.as_ref())
            && !value.as_str().is_some_and(is_trace_id)
        {
            let help = "send 32 lowercase hex digits, not all zeros, or leave the member out when no trace is active";
            verdict.fail(Some(name), format!("`{name}` is {}, not a W3C trace id (1.6)", quoted(value)), help);
        }
    }

    /// The entry that the body's code names or, where the API sends no code, its `type`.
    fn identify(&mut self, body: &Value, status: u16, verdict: &mut Verdict) -> Option<&'a ErrorEntry> {
        let Sent { name, value } = sent(body, Some(self.layout.identifier()))?;
        let has_code = self.layout.code.is_some();
        let number = whole_number(value).filter(|_| has_code && self.catalogue.settings.code_pattern.is_some());
        let Some(written) = value.as_str().map(str::to_owned).or(number.map(|number| number.to_string())) else {
            verdict.fail(
                Some(name),
                format!("`{name}` is {}, not text (1.3)", quoted(value)),
                "send a registered code",
            );
            return None;
        };
        let Some(entry) = (if has_code { self.codes.find(&written) } else { self.find_type(&written, status) }) else {
            let noun = if has_code { "code" } else { "type" };
            let help = self.suggestion(&written, has_code);
            verdict.fail(Some(name), format!("the {noun} {} is not registered (1.3)", quoted(value)), help);
            verdict.code = Some(written);
            return None;
        };
        verdict.code = Some(entry.code.clone());

        let alias = entry.aliases.iter().find(|alias| written == if has_code { &*alias.code } else { &alias.type_url });
        if let Some(alias) = alias.filter(|_| has_code || written != entry.type_url) {
            let message = format!("{} is an earlier code of {}", alias.code, entry.code);
            verdict.report(Severity::Warning, Some(name), message, format!("send `{}`", entry.code));
        }
        if has_code && number.is_some() != alias.map_or(entry.is_number, |alias| alias.is_number) {
            let expected = if number.is_some() { "text" } else { "a number" };
            let message = format!("`{name}` is {}, and the code is registered as {expected} (1.3)", quoted(value));
            verdict.fail(Some(name), message, format!("send it as {expected}"));
        }
        Some(entry)
    }

    /// Several entries may have the type `about:blank`, and then the status tells them apart (RFC 9457, 4.2.1).
    fn find_type(&self, uri: &str, status: u16) -> Option<&'a ErrorEntry> {
        let fits = |entry: &&ErrorEntry| entry.type_url == uri && entry.statuses.contains(&status);
        let by_status = (uri == "about:blank").then(|| self.catalogue.all_errors().find(fits));
        by_status.flatten().or_else(|| self.codes.find_type(uri))
    }

    fn suggestion(&mut self, written: &str, is_code: bool) -> String {
        if let Some(own) = HephCode::parse(written).and_then(|_| self.catalogue.sent_for(written)) {
            return format!("send `{}`, which replaces it: give `ProblemLayer` your `ErrorCode::code_map()`", own.code);
        }
        let known = self.catalogue.all_errors().map(|entry| if is_code { &*entry.code } else { &*entry.type_url });
        let known = (self.near_misses.len() < MAX_SUGGESTIONS).then_some(known);
        match self.near_misses.entry(written.to_owned()).or_insert_with(|| nearest(written, known?)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "register it, or `include` the catalogue that it belongs to".to_owned(),
        }
    }

    fn check_status(&self, entry: Option<&ErrorEntry>, status: u16, body: &Value, verdict: &mut Verdict) {
        let mut expected = &[status][..];
        let mut whose = "the status line's".to_owned();
        if let Some(entry) = entry.filter(|entry| !entry.statuses.is_empty() && !entry.statuses.contains(&status)) {
            let registered = alternatives(&entry.statuses);
            let message = format!("the status line says {status}, and {} is {registered} (1.1)", entry.code);
            verdict.fail(None, message, format!("answer with {registered}, or use another code"));
            // The status line is the one at fault, so the body need not agree with it.
            expected = &entry.statuses;
            whose = format!("that of {}", entry.code);
        }
        if let Some(Sent { name, value }) = sent(body, self.layout.status.as_ref())
            && !expected.iter().any(|status| whole_number(value) == Some(i128::from(*status)))
        {
            let message = format!("`{name}` is {}, not {whose} (1.5)", quoted(value));
            verdict.fail(Some(name), message, format!("send {}", alternatives(expected)));
        }
    }

    fn check_against(&self, entry: &ErrorEntry, body: &Value, verdict: &mut Verdict) {
        let code = &entry.code;
        let mut differs = |Sent { name, value }, expected: &str, section: &str| {
            let message = format!("`{name}` is {}, not that of {code} ({section})", quoted(value));
            verdict.fail(Some(name), message, format!("send {}", Value::from(expected)));
        };
        if let Some(uri) = sent(body, self.layout.type_url.as_ref())
            && *uri.value != entry.type_url
            && !entry.aliases.iter().any(|alias| *uri.value == alias.type_url)
        {
            differs(uri, &entry.type_url, "1.4");
        }
        if let Some(title) = sent(body, self.layout.title.as_ref())
            && entry.has_title
            && title.value.as_str().is_some_and(|title| title != entry.title)
        {
            differs(title, &entry.title, "1.5");
        }

        let beside = self.layout.identifier().text.rsplit_once('/').and_then(|(parent, _)| body.pointer(parent));
        MemberCheck { catalogue: self.catalogue, code, verdict }.object(&entry.members, beside.unwrap_or(body), "");
        if let Some(version) = entry.retired {
            let help = entry.replaced_by.as_ref().map_or("stop sending it".to_owned(), |new| format!("send `{new}`"));
            let name = sent(body, Some(self.layout.identifier())).map(|identifier| identifier.name);
            verdict.report(Severity::Warning, name, format!("{code} was retired in {version}"), help);
        }
    }

    fn check_text(
        &mut self,
        entry: Option<&'a ErrorEntry>,
        name: &str,
        text: &str,
        is_detail: bool,
        verdict: &mut Verdict,
    ) {
        let is_registered = |entry: &ErrorEntry| {
            [&entry.code, &entry.detail_hint, &entry.title, &entry.type_url].iter().any(|own| *own == text)
        };
        if entry.is_some_and(is_registered) {
            return;
        }
        let member = format!("`{}`", name.escape_debug());
        // 1.7 speaks of `detail` alone, but a trace in another member gives away as much.
        let severity = if is_detail { Severity::Breach } else { Severity::Warning };
        check_internals(&member, Some(name), text, severity, verdict);

        // With no hint written, the guidance may be just the description that the API has always sent.
        let Some(entry) = entry.filter(|entry| entry.has_detail_hint) else { return };
        let sentences = || Guidance::new(&entry.guidance, &[&entry.title, &entry.detail_hint]);
        if self.guidance.entry(&entry.code).or_insert_with(sentences).is_quoted_in(text) {
            let help = "guidance is for the docs page; send the `detail_hint`, or words for the caller";
            verdict.fail(Some(name), format!("{member} quotes the code's guidance (1.8)"), help);
        }
    }
}

fn sent<'a>(body: &'a Value, pointer: Option<&'a Pointer>) -> Option<Sent<'a>> {
    let pointer = pointer?;
    Some(Sent { name: pointer.segments.last()?, value: body.pointer(&pointer.text)? })
}

/// Visits each text in `value` at any depth, with the name of the nearest member.
fn for_each_text(name: &str, value: &Value, visit: &mut impl FnMut(&str, &Value, &str)) {
    match value {
        Value::String(text) => visit(name, value, text),
        Value::Array(items) => items.iter().for_each(|item| for_each_text(name, item, visit)),
        Value::Object(members) => members.iter().for_each(|(name, member)| for_each_text(name, member, visit)),
        _ => {}
    }
}

fn check_promised_headers(entry: &ErrorEntry, head: &Head, verdict: &mut Verdict) {
    for name in entry.headers.iter().filter(|name| head.values(name).all(str::is_empty)) {
        if head.is_stripped {
            let message = format!("`{name}` was not checked, because no header was recorded");
            verdict.report(Severity::Unread, None, message, "export the HAR with its response headers");
        } else {
            verdict.fail(None, format!("there is no `{name}` header, which {} promises", entry.code), "send it");
        }
    }
}

fn check_internals(holder: &str, member: Option<&str>, text: &str, severity: Severity, verdict: &mut Verdict) {
    if let Some(leak) = leaks::internals(text) {
        let help = "log it, and let the `trace_id` lead to the log";
        verdict.report(severity, member, format!("{holder} holds {leak} (1.7)"), help);
    }
}

fn alternatives(statuses: &[u16]) -> String {
    statuses.iter().map(u16::to_string).collect::<Vec<_>>().join(" or ")
}

fn is_trace_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')) && text != "0".repeat(32)
}

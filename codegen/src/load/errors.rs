//! The error registry (heph-spec 1.3 and 1.8).

use std::collections::HashMap;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::{is_run, keys, settings, value_type, version};
use crate::diagnostic::{Diagnostic, Place};
use crate::model::{ErrorEntry, Member, Settings};
use crate::yaml::{Fields, Unique, Value};

/// The members that RFC 9457 and heph-spec 1.2 define.
const STANDARD_MEMBERS: [&str; 7] = ["type", "title", "status", "detail", "instance", "code", "trace_id"];

/// How many unknown replacements get a suggestion, which takes a comparison with each live code.
const MAX_SUGGESTIONS: usize = 100;

/// Reads the registry of the catalogue that `settings` describe, naming codes for the one with `home_prefix`.
pub(crate) fn read(
    root: Value<'_>,
    settings: &Settings,
    home_prefix: &str,
    included: &[ErrorEntry],
) -> Vec<ErrorEntry> {
    let mut registry =
        Registry { settings, home_prefix, codes: Unique::new("code"), known: HashMap::new(), replacements: Vec::new() };
    let entries = root.each(|item| registry.entry(&item.fields("an error", keys::ERROR)?));

    for entry in included {
        registry.known.entry(&entry.code).or_insert_with(|| entry.retired.map(|_| entry.origin.key("retired")));
    }
    let mut unknown = 0;
    for replacement in registry.replacements.iter().take_while(|_| !root.is_given_up()) {
        registry.check_replacement(*replacement, &mut unknown);
    }
    for fault in clashes(&entries, included) {
        root.report(fault);
    }
    entries
}

struct Registry<'a> {
    settings: &'a Settings,
    home_prefix: &'a str,
    codes: Unique<'a>,
    /// Every code, even one whose entry has a fault, with the place that retires it.
    known: HashMap<&'a str, Option<Place>>,
    replacements: Vec<Value<'a>>,
}

impl<'a> Registry<'a> {
    /// Reads every key before giving up on the entry, so that all its faults are reported.
    fn entry(&mut self, fields: &Fields<'a>) -> Option<ErrorEntry> {
        let code = fields.required("code").and_then(|value| self.code(value, fields));
        let area = fields.required("area").and_then(|value| area(value, fields));
        let status = fields.required("status").and_then(|value| value.integer(400..=599));
        let title = fields.required("title").and_then(Value::line);
        let detail_hint = fields.required("detail_hint").and_then(Value::prose);
        let guidance = fields.required("guidance").and_then(|value| guidance(value, detail_hint.as_deref(), fields));
        let retired = fields.optional("retired").and_then(version);
        let replaced_by = fields.optional("replaced_by").and_then(|value| self.replacement(value, fields));
        let retryable = fields.optional("retryable").and_then(Value::boolean).unwrap_or(false);
        let members = fields.optional("members").map(members).unwrap_or_default();

        let code = code?;
        let short = code.strip_prefix(self.home_prefix).and_then(|rest| rest.strip_prefix('-')).unwrap_or(code);
        Some(ErrorEntry {
            code: code.to_owned(),
            status: status?,
            title: title?,
            area: area?.to_owned(),
            detail_hint: detail_hint?,
            guidance: guidance?,
            retired,
            replaced_by,
            retryable,
            members,
            type_url: format!("{}{code}", self.settings.type_base),
            variant: short.to_upper_camel_case(),
            constant: short.replace('-', "_"),
            origin: fields.origin(),
        })
    }

    fn code(&mut self, value: Value<'a>, fields: &Fields<'a>) -> Option<&'a str> {
        self.known.entry(value.scalar()?).or_insert_with(|| fields.optional("retired").map(Value::place));
        let expected = self.settings.prefix.as_str();
        let help = format!("write the prefix, 2 to 6 capital letters and 3 ASCII digits, as in `{expected}-PAY-402`");
        let code = value.matching(|text| segments(text).is_some(), "a code", &help)?;
        let (prefix, _) = segments(code)?;
        if prefix != expected && !expected.is_empty() {
            let fault = Diagnostic::error(format!("`{code}` does not start with the catalogue's prefix"))
                .at(value.place(), "")
                .at(self.settings.origin.key("prefix"), "the prefix is set here")
                .help(format!("write `{expected}{}`", &code[prefix.len()..]));
            value.report(fault);
            return None;
        }
        self.codes.insert(code, value).map(|()| code)
    }

    fn replacement(&mut self, value: Value<'a>, fields: &Fields<'a>) -> Option<String> {
        let code = value.text()?;
        self.replacements.push(value);
        if fields.optional("retired").is_none() {
            let help = format!("add `retired: {}`, or remove `replaced_by`", self.settings.version);
            return value.refuse("only a retired code has a replacement", help);
        }
        Some(code.to_owned())
    }

    fn check_replacement(&self, value: Value<'a>, unknown: &mut usize) {
        let code = value.as_text().unwrap_or_default();
        let live = self.known.iter().filter(|(_, retired)| retired.is_none()).map(|(code, _)| *code);
        match self.known.get(code) {
            Some(None) => {}
            Some(Some(retired)) => value.report(
                Diagnostic::error(format!("`replaced_by` names `{code}`, which is itself retired"))
                    .at(value.place(), "")
                    .at(retired.clone(), "it is retired here")
                    .help("name a live code"),
            ),
            None => {
                *unknown += 1;
                let candidates = live.take_while(|_| *unknown <= MAX_SUGGESTIONS);
                value.report(
                    Diagnostic::error(format!("`replaced_by` names `{code}`, which is not registered"))
                        .at(value.place(), "")
                        .suggest(code, candidates, "name a live code, or add this one"),
                );
            }
        }
    }
}

/// The prefix and the area of a well-formed code.
pub(crate) fn segments(code: &str) -> Option<(&str, &str)> {
    let (prefix, rest) = code.split_once('-')?;
    let (area, digits) = rest.split_once('-')?;
    (settings::is_prefix(prefix) && is_area(area) && is_run(digits, 3..=3, u8::is_ascii_digit))
        .then_some((prefix, area))
}

fn is_area(text: &str) -> bool {
    is_run(text, 2..=6, u8::is_ascii_uppercase)
}

fn area<'a>(value: Value<'a>, fields: &Fields<'a>) -> Option<&'a str> {
    let code = fields.optional("code");
    let Some((code, (_, middle))) = code.zip(code.and_then(Value::as_text).and_then(segments)) else {
        return value.matching(is_area, "an area", "use 2 to 6 capital letters");
    };
    let area = value.scalar()?;
    if area != middle {
        let fault = Diagnostic::error(format!("the area `{}` is not the middle of its code", area.escape_debug()))
            .at(value.place(), "")
            .at(code.place(), format!("the middle segment is `{middle}`"))
            .help(format!("write `area: {middle}`, or change the code"));
        value.report(fault);
        return None;
    }
    Some(area)
}

fn guidance(value: Value<'_>, detail_hint: Option<&str>, fields: &Fields<'_>) -> Option<String> {
    let guidance = value.prose()?;
    if detail_hint == Some(&guidance) {
        let fault = Diagnostic::error("`guidance` is the same as `detail_hint`, so it would go on the wire")
            .at(value.place(), "")
            .at(fields.origin().key("detail_hint"), "this is sent to callers")
            .help("write the hint for the caller, and the guidance for the implementer");
        value.report(fault);
        return None;
    }
    Some(guidance)
}

fn members(list: Value<'_>) -> Vec<Member> {
    let mut names = Unique::new("member");
    list.each(|item| {
        let fields = item.fields("a member", keys::MEMBER)?;
        let name = fields.required("name").and_then(|value| member_name(value, &mut names));
        let value_type = fields.required("type").and_then(value_type);
        let required = fields.optional("required").and_then(Value::boolean).unwrap_or(false);
        let description = fields.required("description").and_then(Value::prose);
        let origin = fields.origin();
        Some(Member { name: name?.to_owned(), value_type: value_type?, required, description: description?, origin })
    })
}

fn member_name<'a>(value: Value<'a>, names: &mut Unique<'a>) -> Option<&'a str> {
    let is_name = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && is_run(text, 1..=64, |byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    };
    let name =
        value.matching(is_name, "a member name", "use an ASCII letter, then up to 63 letters, digits and `_`")?;
    let identifier = name.to_upper_camel_case();
    if let Some(standard) = STANDARD_MEMBERS.iter().find(|standard| standard.to_upper_camel_case() == identifier) {
        return value.refuse(format!("`{name}` clashes with the standard member `{standard}`"), "choose another name");
    }
    names.insert(name, value)?;
    names.reserve(&identifier, name, value)?;
    names.reserve(&name.to_shouty_snake_case(), name, value).map(|()| name)
}

/// Codes that this registry and an included one both have, or that share an identifier.
fn clashes(own: &[ErrorEntry], included: &[ErrorEntry]) -> Vec<Diagnostic> {
    let included: HashMap<_, _> = included.iter().map(|entry| (entry.variant.as_str(), entry)).collect();
    let clash = |entry: &ErrorEntry| {
        let other = included.get(entry.variant.as_str())?;
        let message = if other.code == entry.code {
            format!("the code `{}` is also in an included catalogue", entry.code)
        } else {
            format!("`{}` and `{}` would both be `{}` in generated code", other.code, entry.code, entry.variant)
        };
        let fault = Diagnostic::error(message).at(entry.origin.key("code"), "");
        Some(fault.at(other.origin.key("code"), "included from here").help("remove or rename one of them"))
    };
    own.iter().filter_map(clash).collect()
}

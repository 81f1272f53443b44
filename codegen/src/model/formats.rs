//! The kinds of value that several keys share.

use std::ops::RangeInclusive;

use serde_json::{Map, Value as Json};

use super::keys::{Format, KeyShape};
use super::{Identifier, Version};

pub(crate) const LINE: Format<String> = Format { shape: KeyShape::Text, read: |value| value.line() };
pub(crate) const PROSE: Format<String> = Format { shape: KeyShape::Text, read: |value| value.prose() };
pub(crate) const BOOLEAN: Format<bool> = Format { shape: KeyShape::Boolean, read: |value| value.boolean() };

pub(crate) const VERSION: Format<Version> = Format {
    shape: KeyShape::Either(&[KeyShape::Pattern(r"^[0-9]+(\.[0-9]+){0,2}$"), KeyShape::Number]),
    read: |value| {
        let help = "write up to three numbers, such as `1.4.0`";
        value.matching(|text| text.parse::<Version>().is_ok(), "a version", help)?.parse().ok()
    },
};

/// Paths appear in the headers of generated files, which must be the same on every machine.
pub(crate) const PATH: Format<String> = Format {
    shape: KeyShape::Text,
    read: |value| {
        let is_unportable = |c: char| c.is_control() || "\\:<>\"|?*`".contains(c);
        let is_path = |text: &str| !text.starts_with('/') && !text.contains(is_unportable);
        let help = "write it from the folder that holds spec/, with `/` between names";
        value.matching(is_path, "a relative path", help).map(str::to_owned)
    },
};

/// An absolute web address that needs no escaping in Markdown, HTML, JSON or a command.
pub(crate) const URL: Format<String> = Format {
    shape: KeyShape::Pattern("^https?://"),
    read: |value| {
        let is_url = |text: &str| is_web_address(text) && is_uri(text);
        let help = "start with `https://`, and percent-encode anything unusual";
        value.matching(is_url, "a web address", help).map(str::to_owned)
    },
};

/// As [`URL`], with any scheme.
pub(crate) const URI: Format<String> = Format {
    shape: KeyShape::Pattern("^[A-Za-z][A-Za-z0-9+.-]*:"),
    read: |value| {
        let help = "start with a scheme, such as `https://` or `urn:`, and percent-encode anything unusual";
        value.matching(is_uri, "a web address or another absolute URI", help).map(str::to_owned)
    },
};

/// What a user calls something in generated code, in place of the name that we would make.
pub(crate) const NAME: Format<String> = Format {
    shape: KeyShape::Pattern("^[A-Za-z][A-Za-z0-9_]*$"),
    read: |value| {
        let help = "use an ASCII letter, then letters and digits, as in `InsufficientFunds`";
        let name = value.matching(|text| is_identifier(text, 255), "a name", help)?;
        if Identifier::is_reserved(name) {
            return value.refuse(format!("generated code cannot use `{name}` as a name"), "choose another");
        }
        Some(name.to_owned())
    },
};

pub(crate) const ANNOTATIONS: Format<Map<String, Json>> =
    Format { shape: KeyShape::Entries(&KeyShape::Anything), read: |value| Some(value.json_map()) };

/// An ASCII letter, then letters, digits and `_`.
pub(crate) fn is_identifier(text: &str, max_length: usize) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && is_run(text, 1..=max_length, |byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

pub(crate) fn is_web_address(uri: &str) -> bool {
    uri.starts_with("https://") || uri.starts_with("http://")
}

fn is_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && is_run(scheme, 1..=64, |byte| byte.is_ascii_alphanumeric() || b"+.-".contains(byte));
    // Pages link to a `type`, and a browser would run these.
    let is_script = ["javascript", "vbscript", "data"].iter().any(|name| scheme.eq_ignore_ascii_case(name));
    let has_host = rest.strip_prefix("//").is_some_and(|host| !host.is_empty() && !host.starts_with('/'));
    let is_plain = is_run(rest, 1..=2048, |byte| byte.is_ascii_alphanumeric() || b"-._~:/?#@!$&+,;=%[]".contains(byte));
    is_scheme && !is_script && is_plain && (has_host || !matches!(scheme, "http" | "https"))
}

/// Whether `text` has a length within `lengths` and only bytes that `is_allowed` accepts.
pub(crate) fn is_run(text: &str, lengths: RangeInclusive<usize>, is_allowed: fn(&u8) -> bool) -> bool {
    lengths.contains(&text.len()) && text.as_bytes().iter().all(is_allowed)
}

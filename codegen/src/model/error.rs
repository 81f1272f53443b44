use std::fmt::{self, Display};

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::code::unsafe_part;
use super::formats::{ANNOTATIONS, BOOLEAN, LINE, NAME, PROSE, URI, VERSION, is_run};
use super::keys::{Format, KeyShape, keyed, optional, required, required_by_heph};
use super::{DetailTemplate, HephCode, Member, Version};
use crate::yaml::{Unique, Value};

keyed! {
    /// A registered error code (heph-spec section 1).
    pub struct ErrorEntry {
        keys {
            /// What callers branch on, such as `ACME-PAY-402`. Permanent once released.
            code: String = required("code", Format::<String>::left_to_loader(KeyShape::Code));
            /// The HTTP status, 400 to 599. With a `code_pattern` there may be several, or none.
            statuses: Vec<u16> = required_by_heph("status", STATUSES), recorded;
            /// One line that names the problem, the same on every occurrence.
            title: String = required_by_heph("title", LINE), recorded;
            /// The middle segment of the code. With a `code_pattern`, any name for a group of codes, or none.
            area: String = required_by_heph("area", Format::<String>::left_to_loader(KeyShape::Text));
            /// The default `detail`: plain text for the caller, sent as it is.
            detail_hint: String = required_by_heph("detail_hint", PROSE), recorded;
            /// The cause and the fix, in Markdown, for the implementer. Never sent.
            guidance: String = required_by_heph("guidance", PROSE), recorded;
            /// The version that retired the code. It stays in the registry.
            retired: Option<Version> = optional("retired", VERSION), recorded;
            /// The live code to use in place of this retired one.
            replaced_by: Option<String> = optional("replaced_by", ANY_CODE), recorded;
            /// Whether the same request may succeed later. The default is false.
            retryable: bool = optional("retryable", BOOLEAN), recorded;
            /// The extension members that the problem carries.
            members: Vec<Member> = optional("members", Format::<Vec<Member>>::left_to_loader(KeyShape::Members));
            /// The identifier in generated code, such as `InsufficientFunds`, where it is not made from the code.
            name: Option<String> = optional("name", NAME), recorded;
            /// Its `type` URI, where that is not the type base and the code. Permanent once released.
            own_type: Option<String> = optional("type", URI), recorded;
            /// Earlier codes, which still parse to this one. Permanent once released.
            aliases: Vec<Alias> = optional("aliases", ALIASES), recorded;
            /// The response headers that it promises, such as `Retry-After`.
            headers: Vec<String> = optional("headers", HEADERS), recorded;
            /// A `detail` with `{member}` places, which are filled from the problem's members.
            detail_template: Option<DetailTemplate> = optional("detail_template", DetailTemplate::FORMAT), recorded;
            /// The HEPH code, or codes, in place of which the kit and the adapters send this one.
            replaces: Vec<String> = optional("replaces", HEPH_CODES), recorded;
            /// The team's own notes. Templates see them, and no built-in target publishes them.
            #[serde(skip)]
            annotations: Map<String, Json> = optional("annotations", ANNOTATIONS);
        }
        derived {
            /// Whether the code is a JSON number on the wire.
            is_number: bool;
            /// The first of its statuses. A catalogue with `kit` gives every code exactly one.
            status: Option<u16>;
            /// Whether the title was written. If not, it is the first line of the hint.
            has_title: bool;
            /// Whether the hint was written. If not, it is the title.
            has_detail_hint: bool;
            /// The `type` member: its own, or else its catalogue's type base and the code.
            type_url: String;
            /// `Pay402`, or `HephNf404` when included from another prefix. Unique in the catalogue.
            variant: String;
            /// `PAY_402` or `HEPH_NF_404`. Unique in the catalogue.
            constant: String;
            /// The name of its page: one safe path segment, unique whatever its case. Usually the code.
            page: String;
            /// The prefix of the catalogue that registers it.
            catalogue: String;
            /// How many of its members, at the end, come from the HEPH codes that it replaces.
            inherited_members: usize;
        }
    }
}

impl ErrorEntry {
    /// The code as it is on the wire.
    pub fn code_json(&self) -> Json {
        code_json(&self.code, self.is_number)
    }

    /// Its members, without those that it takes on from a code that it replaces. Those are the kit's to keep.
    pub(crate) fn declared_members(&self) -> &[Member] {
        &self.members[..self.members.len() - self.inherited_members]
    }
}

/// An earlier code of an entry.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Alias {
    /// The earlier code.
    pub code: String,
    /// Whether it is a JSON number on the wire.
    pub is_number: bool,
    /// The name of the page that leads to the entry's own.
    pub page: String,
    /// The type base, then this code.
    pub type_url: String,
}

impl Alias {
    /// The code as it is on the wire.
    pub fn code_json(&self) -> Json {
        code_json(&self.code, self.is_number)
    }
}

impl Display for Alias {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)
    }
}

fn code_json(code: &str, is_number: bool) -> Json {
    code.parse::<i64>().ok().filter(|_| is_number).map_or_else(|| code.into(), Json::from)
}

/// The text of a code of any scheme. YAML reads an unquoted whole number as one, and it stays one on the wire.
pub(crate) fn any_code(value: Value<'_>) -> Option<&str> {
    /// Above it, JavaScript would round the code.
    const MAX_NUMBER: u64 = (1 << 53) - 1;

    let code = value.scalar()?;
    let is_plain_number =
        value.as_integer().is_some_and(|number| number.unsigned_abs() <= MAX_NUMBER && number.to_string() == code);
    if value.as_text().is_none() && !is_plain_number {
        let help = "put it in quotes if it is text; a number must be in decimal digits, and below 2^53";
        return value.refuse(format!("`{code}` is neither text nor a plain whole number"), help);
    }
    match unsafe_part(code) {
        Some(part) => {
            value.refuse(format!("a code cannot have {part}"), "it would not be safe in every generated file")
        }
        None => Some(code),
    }
}

const TEXT_OR_NUMBER: KeyShape = KeyShape::Either(&[KeyShape::Text, KeyShape::Number]);
const ANY_CODE: Format<String> = Format { shape: TEXT_OR_NUMBER, read: |value| any_code(value).map(str::to_owned) };

const STATUS: KeyShape = KeyShape::Integer(400, 599);
const STATUSES: Format<Vec<u16>> = Format {
    shape: KeyShape::Either(&[STATUS, KeyShape::List(&STATUS)]),
    read: |value| {
        let mut seen = Unique::new("status");
        Some(value.one_or_each(|item| {
            let status = item.integer(400..=599)?;
            seen.insert(item.scalar()?, item).map(|()| status)
        }))
    },
};

const ALIASES: Format<Vec<Alias>> = Format {
    shape: KeyShape::List(&TEXT_OR_NUMBER),
    read: |list| {
        Some(list.each(|item| {
            let code = any_code(item)?.to_owned();
            Some(Alias { code, is_number: item.as_integer().is_some(), page: String::new(), type_url: String::new() })
        }))
    },
};

const HEADERS: Format<Vec<String>> = Format {
    shape: KeyShape::List(&KeyShape::Pattern("^[A-Za-z0-9._-]+$")),
    read: |list| {
        let is_name = |text: &str| is_run(text, 1..=100, |byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte));
        let mut headers: Vec<String> = Vec::new();
        list.each(|item| {
            let name = item.matching(is_name, "a header's name", "give only the name, as in `Retry-After`")?;
            if headers.iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
                return item.refuse(format!("the header `{name}` is written twice"), "remove one of them");
            }
            headers.push(name.to_owned());
            Some(())
        });
        Some(headers)
    },
};

const HEPH_CODE: KeyShape = KeyShape::Pattern("^HEPH-");
const HEPH_CODES: Format<Vec<String>> = Format {
    shape: KeyShape::Either(&[HEPH_CODE, KeyShape::List(&HEPH_CODE)]),
    read: |value| {
        let is_heph = |text: &str| HephCode::parse(text).is_some_and(|code| code.prefix == HephCode::STANDARD_PREFIX);
        let help = "name a code that the kit sends, such as `HEPH-NF-404`; an earlier code of yours goes in `aliases`";
        Some(value.one_or_each(|item| item.matching(is_heph, "a HEPH code", help).map(str::to_owned)))
    },
};

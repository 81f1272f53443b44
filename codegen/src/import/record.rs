//! What a source says about its errors, whatever its format.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

use crate::diagnostic::{Diagnostic, Place};
use crate::yaml::{Content, Data};

/// The `type` of a problem that means no more than its status does (RFC 9457, 4.2.1).
pub(super) const BLANK_TYPE: &str = "about:blank";

/// All the errors of one source.
#[derive(Default)]
pub(super) struct FoundErrors {
    pub errors: Vec<FoundError>,
    /// One for each row that is no error, with the reason.
    pub refused: Vec<Diagnostic>,
    /// The parts of the source that could not be read, and may hold more errors.
    pub unread: Vec<Diagnostic>,
    /// Where the API puts each member of an error's body, if the source shows that.
    pub body: Option<BodyLayout>,
    /// How the source was read, for the user to check.
    pub notes: Vec<String>,
}

pub(super) struct FoundError {
    pub place: Place,
    pub code: FoundCode,
    pub statuses: Vec<u16>,
    pub title: Option<String>,
    /// Whether, lacking a title, its page is better headed by its code in words than by its hint.
    pub wants_title: bool,
    pub detail_hint: Option<String>,
    pub guidance: Option<String>,
    pub type_uri: Option<String>,
    /// The identifier that the source has for it.
    pub name: Option<String>,
    pub headers: Vec<String>,
    pub retryable: bool,
    pub retired: Option<Retired>,
    pub replaced_by: Option<String>,
    pub annotations: serde_json::Map<String, serde_json::Value>,
}

pub(super) enum Retired {
    In(String),
    /// A source tends to say that a code is retired, and not since when.
    Already,
}

#[derive(Clone)]
pub(super) struct FoundCode {
    pub text: String,
    /// `None` where the format has no way to tell a number from text: in CSV, and in the key of a map.
    pub is_number: Option<bool>,
}

/// The `body` setting.
#[derive(PartialEq)]
pub(super) struct BodyLayout {
    pub media_type: String,
    /// Each standard member that is sent, and its JSON Pointer.
    pub pointers: Vec<(&'static str, String)>,
}

impl FoundErrors {
    /// For codes that were [made from types](FoundCode::from_type), two of which may end alike.
    pub fn name_by_whole_type_where_ends_meet(&mut self) {
        let mut types = HashMap::<String, HashSet<Option<String>>>::new();
        for error in &self.errors {
            types.entry(error.code.text.clone()).or_default().insert(error.type_uri.clone());
        }
        for error in self.errors.iter_mut().filter(|error| types[&error.code.text].len() > 1) {
            error.code.text = error.type_uri.clone().unwrap_or_default();
        }
    }
}

impl FoundError {
    pub fn new(code: FoundCode, place: &Place) -> Self {
        Self {
            place: place.clone(),
            code,
            statuses: Vec::new(),
            title: None,
            wants_title: false,
            detail_hint: None,
            guidance: None,
            type_uri: None,
            name: None,
            headers: Vec::new(),
            retryable: false,
            retired: None,
            replaced_by: None,
            annotations: serde_json::Map::new(),
        }
    }

    /// Its name or code as a sentence would start, as in "Card declined". `None` if that has a number in it.
    pub fn in_words(&self) -> Option<String> {
        let name = self.name.as_deref().unwrap_or(&self.code.text);
        let words = name.rsplit([':', '/']).next()?.to_snake_case().replace('_', " ");
        let mut letters = words.chars();
        let first = letters.next().filter(|_| !words.contains(|digit: char| digit.is_ascii_digit()))?;
        Some(first.to_uppercase().chain(letters).collect())
    }

    /// For an entry that must have a text, and whose source gives none.
    pub fn made_up_text(&self) -> String {
        self.in_words().unwrap_or_else(|| format!("Error {}", self.code.text))
    }
}

impl FoundCode {
    /// A value of JSON or YAML. A number that is not written as plain digits is kept as text, so that it is unchanged.
    pub fn typed(value: &Data) -> Option<Self> {
        let text = value.scalar()?;
        Some(Self { text: text.to_owned(), is_number: Some(value.is_number() && is_whole_number(text)) })
    }

    /// For an API that sends only a `type`: the last part of that.
    pub fn from_type(uri: &str, statuses: &[u16]) -> Self {
        if let (BLANK_TYPE, [status]) = (uri, statuses) {
            return Self { text: format!("http-{status}"), is_number: Some(false) };
        }
        let last = uri.rsplit(['/', ':', '#']).find(|part| !part.is_empty()).unwrap_or(uri);
        Self { text: last.to_owned(), is_number: Some(false) }
    }
}

impl BodyLayout {
    pub const PROBLEM_JSON: &str = "application/problem+json";

    /// RFC 9457 with these of its members.
    pub fn problem(members: &[&'static str]) -> Self {
        let pointers = members.iter().map(|member| (*member, format!("/{member}"))).collect();
        Self { media_type: Self::PROBLEM_JSON.to_owned(), pointers }
    }

    /// Whether a catalogue with no `body` means the same.
    pub fn is_default(&self) -> bool {
        *self == Self::problem(&["type", "title", "status", "detail", "code"])
    }
}

/// Whether `text` is a number that would be written in the same way again, and that JavaScript holds exactly.
pub(super) fn is_whole_number(text: &str) -> bool {
    text.parse::<i64>().is_ok_and(|number| number.to_string() == text && number.unsigned_abs() < 1 << 53)
}

pub(super) fn is_error_status(number: &u16) -> bool {
    (400..=599).contains(number)
}

/// Whether `text` starts with a scheme (RFC 3986, 3.1) and has no spaces.
pub(super) fn is_absolute_uri(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte))
    };
    text.split_once(':').is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.is_empty()) && !text.contains(' ')
}

/// Text that is not blank. A list of texts is joined with `separator`.
pub(super) fn prose(value: &Data, separator: &str) -> Option<String> {
    let text = match &value.content {
        Content::List(items) => {
            items.iter().map(|item| item.scalar().map(str::trim_end)).collect::<Option<Vec<_>>>()?.join(separator)
        }
        _ => value.scalar()?.to_owned(),
    };
    Some(text.trim().replace("\r\n", "\n")).filter(|text| !text.is_empty())
}

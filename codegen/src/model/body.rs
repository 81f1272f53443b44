use serde::Serialize;

use super::formats::is_run;
use super::keys::{Fact, Format, KeyShape, keyed, optional};
use crate::diagnostic::{Diagnostic, Origin};
use crate::yaml::Value;

keyed! {
    /// Where an error response holds each standard member. One that is `None` is not sent.
    ///
    /// The default is RFC 9457, with the `code` and `trace_id` of heph-spec 1.2.
    pub struct Body {
        keys {
            /// The `Content-Type`. The default is `application/problem+json`.
            media_type: String = optional("media_type", MEDIA_TYPE);
            /// Where the `type` URI is. It identifies the entry if there is no `code`.
            #[serde(rename = "type")]
            type_url: Option<Pointer> = optional("type", POINTER);
            /// Where the title is.
            title: Option<Pointer> = optional("title", POINTER);
            /// Where the HTTP status is repeated.
            status: Option<Pointer> = optional("status", POINTER);
            /// Where the text for the caller is, such as `/error/message`.
            detail: Option<Pointer> = optional("detail", POINTER);
            /// Where the URI of this occurrence is.
            instance: Option<Pointer> = optional("instance", POINTER);
            /// Where the code is, such as `/error/code`.
            code: Option<Pointer> = optional("code", POINTER);
            /// Where the trace id is.
            trace_id: Option<Pointer> = optional("trace_id", POINTER);
        }
        derived {
            /// Whether the settings have `body`.
            is_custom: bool;
        }
    }
}

/// A JSON Pointer (RFC 6901) to a member of a [`Body`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pointer {
    /// Such as `/error/code`.
    pub text: String,
    /// Its steps, unescaped. There is at least one. `0` is the first item of a list, and any other is a member's name.
    pub segments: Vec<String>,
}

const POINTER: Format<Pointer> = Format { shape: KeyShape::Pattern("^/"), read: pointer };
const MEDIA_TYPE: Format<String> = Format { shape: KeyShape::Text, read: media_type };
const PROBLEM_JSON: &str = "application/problem+json";

impl Body {
    /// The members that RFC 9457 and heph-spec 1.2 define, in the order in which the kit writes them.
    pub const STANDARD_MEMBERS: [&str; 7] = ["type", "title", "status", "detail", "instance", "code", "trace_id"];

    pub(super) const FORMAT: Format<Self> = Format { shape: KeyShape::Map(Self::KEYS), read: Self::read };

    /// Each standard member that is sent, with its place.
    pub fn pointers(&self) -> impl Iterator<Item = (&'static str, &Pointer)> + Clone {
        let Self { type_url, title, status, detail, instance, code, trace_id, .. } = self;
        let pointers =
            Self::STANDARD_MEMBERS.into_iter().zip([type_url, title, status, detail, instance, code, trace_id]);
        pointers.filter_map(|(name, pointer)| Some((name, pointer.as_ref()?)))
    }

    /// What tells a client which entry it has: the code, or else the `type`.
    pub fn identifier(&self) -> &Pointer {
        self.code.as_ref().or(self.type_url.as_ref()).expect("a body with neither is refused when it is read")
    }

    /// The steps to the object that holds extension members, which go beside the [identifier](Self::identifier).
    pub fn members_parent(&self) -> &[String] {
        self.identifier().segments.split_last().map_or(&[], |(_, parent)| parent)
    }

    fn read(value: Value<'_>) -> Option<Self> {
        let fields = value.fields("`body`", Self::KEYS)?;
        let mut body = Self { is_custom: true, ..Self::from_keys(&fields, false) };
        if body.media_type.is_empty() {
            body.media_type = PROBLEM_JSON.to_owned();
        }

        let origin = &body.origin;
        for (index, (name, pointer)) in body.pointers().enumerate() {
            if let Some((other, _)) = body.pointers().take(index).find(|(_, other)| pointer.collides_with(other)) {
                let fault = Diagnostic::error(format!("no body can hold both `{other}` and `{name}` at these places"));
                let fault = fault.at(origin.key(name), "").at(origin.key(other), "");
                value.report(fault.help("give each a place of its own, and leave out one that is not sent"));
            }
        }
        if fields.optional("code").or(fields.optional("type")).is_none() {
            let help = "add `code` or `type`, as in `code: /error/code`";
            return value.refuse("`body` does not say where a client finds out which error it has", help);
        }
        (body.code.is_some() || body.type_url.is_some()).then_some(body)
    }
}

impl Default for Body {
    fn default() -> Self {
        let at_top = |name: &str| Some(Pointer { text: format!("/{name}"), segments: vec![name.to_owned()] });
        let [type_url, title, status, detail, instance, code, trace_id] = Self::STANDARD_MEMBERS.map(at_top);
        Self {
            media_type: PROBLEM_JSON.to_owned(),
            type_url,
            title,
            status,
            detail,
            instance,
            code,
            trace_id,
            is_custom: false,
            origin: Origin::default(),
        }
    }
}

impl Fact for Body {
    fn recorded(&self) -> Option<String> {
        let places = self.pointers().map(|(name, pointer)| format!(", {name}: {}", pointer.text));
        self.is_custom.then(|| format!("{}{}", self.media_type, String::from_iter(places)))
    }
}

impl Pointer {
    /// Whether one lies within the other, or they take one value for both a list and an object.
    fn collides_with(&self, other: &Self) -> bool {
        let fork = self.segments.iter().zip(&other.segments).find(|(ours, theirs)| ours != theirs);
        fork.is_none_or(|(ours, theirs)| ours == "0" || theirs == "0")
    }
}

/// In lower case.
fn media_type(value: Value<'_>) -> Option<String> {
    let is_name = |name: &str| is_run(name, 1..=127, |byte| byte.is_ascii_alphanumeric() || b"-._+".contains(byte));
    let is_media_type =
        |text: &str| text.split_once('/').is_some_and(|(kind, sub)| [kind, sub].into_iter().all(is_name));
    value
        .matching(is_media_type, "a media type", "write it without parameters, as in `application/json`")
        .map(str::to_ascii_lowercase)
}

fn pointer(value: Value<'_>) -> Option<Pointer> {
    const MAX_SEGMENTS: usize = 8;

    let is_pointer = |text: &str| {
        let is_escaped_well = text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
        text.starts_with('/') && is_escaped_well
    };
    let text = value.matching(is_pointer, "a JSON Pointer", "write `/` before each name, as in `/error/code`")?;
    let segments = Vec::from_iter(text.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")));
    if let Some(part) = segments.iter().find_map(|step| super::code::unsafe_part(step)) {
        return value.refuse(format!("a name in a body cannot have {part}"), "check the pointer");
    }
    if segments.len() > MAX_SEGMENTS {
        return value.refuse(format!("this pointer has more than {MAX_SEGMENTS} steps"), "check the pointer");
    }
    let is_later_item = |step: &String| step != "0" && step.bytes().all(|byte| byte.is_ascii_digit());
    if segments.iter().any(is_later_item) || text.ends_with("/0") {
        let help = "point to a member of the first item, as in `/errors/0/code`";
        return value.refuse("a pointer can enter a list only at its first item, and ends at a member", help);
    }
    Some(Pointer { text: text.to_owned(), segments })
}

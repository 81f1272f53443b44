//! What the runtime needs from a generated catalogue.

use serde_json::Value;

use crate::problem::derive::rules::Member;

/// A registered error code. `hephgen` implements this for a catalogue's `ErrorCode`.
///
/// ```
/// use hephkit_core::{Code, Entry};
///
/// static DECLINED: Entry =
///     Entry::new("ACME-PAY-402", 402, "Declined", "https://acme.example/errors/ACME-PAY-402", "Try another card.");
///
/// #[derive(Clone, Copy)]
/// struct Declined;
///
/// impl Code for Declined {
///     fn entry(self) -> &'static Entry {
///         &DECLINED
///     }
/// }
///
/// assert_eq!(Declined.entry().status(), 402);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a registered error code",
    label = "write a variant of a generated `ErrorCode`, such as `ErrorCode::Nf404`"
)]
pub trait Code: Copy {
    /// The facts about this code that go on the wire.
    fn entry(self) -> &'static Entry;
}

/// The part of a registry entry that goes on the wire. It has no room for `guidance` (heph-spec 1.8).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    code: &'static str,
    status: u16,
    title: &'static str,
    type_url: &'static str,
    detail_hint: &'static str,
    members: &'static [Member],
}

impl Entry {
    /// Describes a code. Generated code calls this.
    ///
    /// # Panics
    ///
    /// If `status` is outside 400 to 599. In a `static` or a `const` that is a compile error.
    pub const fn new(
        code: &'static str,
        status: u16,
        title: &'static str,
        type_url: &'static str,
        detail_hint: &'static str,
    ) -> Self {
        assert!(matches!(status, 400..=599), "the status of an error code is within 400 to 599");
        Self { code, status, title, type_url, detail_hint, members: &[] }
    }

    /// Adds the extension members that the registry declares. Generated code calls this.
    #[doc(hidden)]
    pub const fn with_members(self, members: &'static [Member]) -> Self {
        Self { members, ..self }
    }

    /// The names of the extension members that every problem with this code has.
    pub fn required_members(&self) -> impl Iterator<Item = &'static str> {
        self.members.iter().filter(|member| member.is_required).map(|member| member.name)
    }

    /// Whether a member may have this value. One that is not declared may have any.
    pub(crate) fn admits(&self, name: &str, value: &Value) -> bool {
        self.members.iter().all(|member| member.name != name || is_of_type(value, member.type_name))
    }

    /// The `code` member.
    pub const fn code(&self) -> &'static str {
        self.code
    }

    /// The HTTP status, which is also the `status` member.
    pub const fn status(&self) -> u16 {
        self.status
    }

    /// The `title` member.
    pub const fn title(&self) -> &'static str {
        self.title
    }

    /// The `type` member.
    pub const fn type_url(&self) -> &'static str {
        self.type_url
    }

    /// The `detail` member of a problem that has no more specific text.
    pub const fn detail_hint(&self) -> &'static str {
        self.detail_hint
    }
}

fn is_of_type(value: &Value, type_name: &str) -> bool {
    match (value, type_name.strip_suffix("[]")) {
        (Value::Array(items), Some(of_items)) => items.iter().all(|item| is_of_type(item, of_items)),
        (Value::String(_), _) => type_name == "string",
        (Value::Bool(_), _) => type_name == "boolean",
        (Value::Number(number), _) => type_name == "number" || type_name == "integer" && !number.is_f64(),
        _ => false,
    }
}

impl Code for &'static Entry {
    fn entry(self) -> &'static Entry {
        self
    }
}

/// A registered telemetry attribute. `hephgen` implements this for a catalogue's `Attribute`.
pub trait AttributeKey: Copy + 'static {
    /// Every attribute of the registry.
    const ALL: &'static [Self];

    /// The name on spans and in logs, such as `tenant.id`.
    fn name(self) -> &'static str;

    /// Whether values are personal data, to be kept out of logs and metric labels (heph-spec 6.2).
    fn is_pii(self) -> bool;
}

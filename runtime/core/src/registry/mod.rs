//! What the runtime needs from a generated catalogue.

mod member;
mod template;

pub(crate) use self::member::whole_number;
pub use self::member::{Member, MemberType};
pub use self::template::TemplatePart;
pub(crate) use self::template::fill;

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
    label = "write a variant of a generated `ErrorCode`, such as `ErrorCode::Nf404`; \
             for `?`, see \"Errors from other crates\" in hephkit's docs/service/problems.md"
)]
pub trait Code: Copy {
    /// The facts about this code that go on the wire.
    fn entry(self) -> &'static Entry;
}

/// The part of a registry entry that goes on the wire. It has no room for `guidance` (heph-spec 1.8).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    code: &'static str,
    number: Option<i64>,
    status: u16,
    title: &'static str,
    type_url: &'static str,
    detail_hint: &'static str,
    detail_template: &'static [TemplatePart],
    members: &'static [Member],
    headers: &'static [&'static str],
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
        Self {
            code,
            number: None,
            status,
            title,
            type_url,
            detail_hint,
            detail_template: &[],
            members: &[],
            headers: &[],
        }
    }

    /// Adds the extension members that the registry declares. Generated code calls this.
    #[doc(hidden)]
    pub const fn with_members(self, members: &'static [Member]) -> Self {
        Self { members, ..self }
    }

    /// Sends the code as this number, if there is one. Generated code calls this.
    #[doc(hidden)]
    pub const fn with_number(self, number: Option<i64>) -> Self {
        Self { number, ..self }
    }

    /// Adds the response headers that the registry promises. Generated code calls this.
    #[doc(hidden)]
    pub const fn with_headers(self, headers: &'static [&'static str]) -> Self {
        Self { headers, ..self }
    }

    /// Adds the registry's `detail_template`. Generated code calls this.
    #[doc(hidden)]
    pub const fn with_detail_template(self, detail_template: &'static [TemplatePart]) -> Self {
        Self { detail_template, ..self }
    }

    /// The extension members that the registry declares.
    pub const fn members(&self) -> &'static [Member] {
        self.members
    }

    /// The names of the extension members that every problem with this code has.
    pub fn required_members(&self) -> impl Iterator<Item = &'static str> {
        self.members.iter().filter(|member| member.is_required()).map(Member::name)
    }

    /// The names of the headers that every response with this code has.
    pub const fn headers(&self) -> &'static [&'static str] {
        self.headers
    }

    pub(crate) fn member(&self, name: &str) -> Option<&'static Member> {
        self.members.iter().find(|member| member.name() == name)
    }

    pub(crate) const fn detail_template(&self) -> &'static [TemplatePart] {
        self.detail_template
    }

    /// The code, as text even if it is a [`number`](Self::number) on the wire.
    pub const fn code(&self) -> &'static str {
        self.code
    }

    /// The `code` member, if that is a JSON number.
    pub const fn number(&self) -> Option<i64> {
        self.number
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

    /// Whether the name is the start of many, as `http.request.header` is of `http.request.header.accept`.
    fn is_template(self) -> bool {
        false
    }
}

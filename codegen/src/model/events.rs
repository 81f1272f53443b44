//! The validated event registry.

use std::sync::Arc;

use crate::diagnostic::Place;

/// What spec/events.yaml says. Everything is in registry order.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(crate) types: Vec<EventType>,
    /// Every set of values, shared or written in place.
    pub(crate) choices: Vec<Arc<Choice>>,
    /// Every object that is not itself an event's data.
    pub(crate) objects: Vec<Arc<Object>>,
}

impl Events {
    /// The names of the event types.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.types.iter().map(|event| event.name.as_str())
    }

    /// Whether there is no event type.
    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    pub(crate) fn forms(&self) -> impl Iterator<Item = Form<'_>> + Clone {
        self.types.iter().flat_map(EventType::forms)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct EventType {
    pub name: String,
    /// Its name and description are the event type's own.
    pub delta: Object,
    pub snapshot: Option<Object>,
}

impl EventType {
    pub fn forms(&self) -> impl Iterator<Item = Form<'_>> + Clone {
        let form = |data, is_snapshot| Form { event: self, data, is_snapshot };
        std::iter::once(form(&self.delta, false)).chain(self.snapshot.as_ref().map(|data| form(data, true)))
    }
}

/// An event type in one data mode.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub event: &'a EventType,
    pub data: &'a Object,
    pub is_snapshot: bool,
}

impl Form<'_> {
    /// `unit.status_changed`, or `unit.status_changed.snapshot`.
    pub fn name(self) -> String {
        format!("{}{}", self.event.name, if self.is_snapshot { ".snapshot" } else { "" })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub rust_name: String,
    pub description: String,
    pub members: Vec<Member>,
    pub at_least_one: Vec<String>,
    pub rule: Option<String>,
    pub place: Place,
}

impl Object {
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub optional: bool,
    pub value: ValueType,
    /// The earlier member that this one should not precede in time.
    pub after: Option<String>,
    /// The earlier member whose value selects which of this one's cases applies.
    pub by: Option<String>,
    pub place: Place,
}

impl Member {
    /// Whether Rust holds it in an `Option`.
    pub fn may_lack_value(&self) -> bool {
        self.optional || self.value.nullable
    }
}

/// A shared type, or what a member makes of one.
#[derive(Clone, Debug)]
pub(crate) struct ValueType {
    pub shape: Shape,
    pub description: String,
    pub nullable: bool,
    /// The kind that `hossubjects` lists the value under.
    pub subject: Option<&'static str>,
    /// The rule that a bad value breaks, if it is more particular than the catalogue.
    pub rule: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Primitive(Primitive),
    Choice(Arc<Choice>),
    Object(Arc<Object>),
    List(Box<Shape>),
    /// The names of exactly those members, out of these, that the object has.
    Listing(Arc<Choice>),
}

impl Shape {
    /// The rule that the Rust type gives its own faults.
    pub fn rule(&self) -> Option<&str> {
        match self {
            Self::Primitive(primitive) => primitive.rule(),
            Self::Choice(choice) => choice.rule.as_deref(),
            Self::Object(object) => object.rule.as_deref(),
            Self::List(_) | Self::Listing(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub rust_name: String,
    pub description: String,
    pub values: Vec<String>,
    pub rule: Option<String>,
    /// The sets that this one unites, each under the value that selects it.
    pub cases: Vec<(String, Arc<Choice>)>,
}

/// The types that every registry has. None is free text: HOS carries no names and no messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Id,
    Pseudonym,
    StaffPseudonym,
    ForeignId,
    Keyword,
    Uri,
    Date,
    Timestamp,
    Ratio,
    Count,
    Boolean,
}

impl Primitive {
    pub const ALL: [Self; 11] = [
        Self::Id,
        Self::Pseudonym,
        Self::StaffPseudonym,
        Self::ForeignId,
        Self::Keyword,
        Self::Uri,
        Self::Date,
        Self::Timestamp,
        Self::Ratio,
        Self::Count,
        Self::Boolean,
    ];

    /// Its name in the registry.
    pub const fn name(self) -> &'static str {
        self.names().0
    }

    pub const fn rust_name(self) -> &'static str {
        self.names().1
    }

    const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Id => ("id", "Id"),
            Self::Pseudonym => ("pseudonym", "Pseudonym"),
            Self::StaffPseudonym => ("staff_pseudonym", "StaffPseudonym"),
            Self::ForeignId => ("foreign_id", "ForeignId"),
            Self::Keyword => ("keyword", "Keyword"),
            Self::Uri => ("uri", "Uri"),
            Self::Date => ("date", "Date"),
            Self::Timestamp => ("timestamp", "Timestamp"),
            Self::Ratio => ("ratio", "f64"),
            Self::Count => ("count", "u32"),
            Self::Boolean => ("boolean", "bool"),
        }
    }

    pub fn rule(self) -> Option<&'static str> {
        matches!(self, Self::Id | Self::Pseudonym).then_some("core/opaque-identifiers")
    }
}

/// The kinds that `hossubjects` knows.
pub(crate) const SUBJECTS: [&str; 8] =
    ["tenant", "property", "unit", "reservation", "stay", "task", "guest", "message"];

//! The one type model of error members, attributes and event data.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::Scalar;
use crate::diagnostic::{Origin, Place};

/// The type of a member or an attribute.
///
/// Templates see a map with the same keys for every kind: `type` (its [name](Self::name)), `kind`, `item`, `type_name`,
/// `values` and `members`.
#[derive(Clone, Debug)]
pub enum ValueType {
    /// A built-in type.
    Scalar(Scalar),
    /// One of a set of values.
    Choice(Arc<Choice>),
    /// An object with declared members.
    Object(Arc<Object>),
    /// A list of one type.
    List(Box<ValueType>),
    /// In event data: the names of exactly those members, out of these, that the object has.
    Listing(Arc<Choice>),
}

/// A set of values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its name in generated code, such as `Pay402Reason`. No other type of its registry has it.
    pub name: String,
    /// What it means, in Markdown.
    pub description: String,
    /// At least one.
    pub values: Vec<ChoiceValue>,
    /// Whether the values are whole numbers, as only an attribute's can be.
    pub is_number: bool,
    /// In event data: the rule that a bad value breaks.
    pub rule: Option<String>,
    /// In event data: the sets that this one unites, each under the value that selects it.
    #[serde(skip)]
    pub cases: Vec<(String, Arc<Choice>)>,
}

/// One value of a [`Choice`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChoiceValue {
    /// As it is on the wire. Outside event data, that is any line of text.
    pub value: String,
    /// Such as `LostCard`. Unique in its set.
    pub variant: String,
    /// Such as `LOST_CARD`. Unique in its set.
    pub constant: String,
    /// What it means, in Markdown. It may be empty.
    pub description: String,
    /// Why it should no longer be used.
    pub deprecated: Option<String>,
}

/// An object with declared members.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// Its name in generated code, such as `ExternalRef`. No other type of its registry has it.
    pub name: String,
    /// What it means, in Markdown.
    pub description: String,
    /// At least one.
    pub members: Vec<Member>,
    /// In event data: optional members of which one must be there.
    pub at_least_one: Vec<String>,
    /// In event data: the rule that a bad value breaks.
    pub rule: Option<String>,
    /// Where it is written.
    #[serde(skip)]
    pub place: Place,
}

/// An extension member of a problem, or a member of an [`Object`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// An ASCII letter, then letters, digits and `_`. It may be a keyword in a target language.
    pub name: String,
    /// The type of its value.
    #[serde(flatten)]
    pub value_type: ValueType,
    /// Whether it is always there.
    pub required: bool,
    /// What it holds, in Markdown.
    pub description: String,
    /// Such as `RetryAt`. Unique among its neighbours.
    pub variant: String,
    /// Such as `RETRY_AT`. Unique among its neighbours.
    pub constant: String,
    /// In event data: whether it may be null.
    pub nullable: bool,
    /// In event data: the kind that `hossubjects` lists the value under.
    pub subject: Option<&'static str>,
    /// In event data: the rule that a bad value breaks, if it is more particular than the catalogue.
    pub rule: Option<String>,
    /// In event data: the earlier member that this one should not precede in time.
    pub after: Option<String>,
    /// In event data: the earlier member whose value selects which of this one's cases applies.
    pub by: Option<String>,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}

impl ValueType {
    /// Such as `integer`, `date[]` or `object`. A choice has the name of its values' type.
    pub fn name(&self) -> String {
        self.to_string()
    }

    /// What is within any lists. For any other type, that is itself.
    pub fn item(&self) -> &Self {
        if let Self::List(item) = self { item.item() } else { self }
    }

    /// What generated code calls a choice or an object.
    pub fn type_name(&self) -> Option<&str> {
        match self {
            Self::Choice(choice) | Self::Listing(choice) => Some(&choice.name),
            Self::Object(object) => Some(&object.name),
            Self::Scalar(_) | Self::List(_) => None,
        }
    }

    /// The values of a choice. Any other type has none.
    pub fn values(&self) -> &[ChoiceValue] {
        if let Self::Choice(choice) | Self::Listing(choice) = self { &choice.values } else { &[] }
    }

    /// The members of an object. Any other type has none.
    pub fn members(&self) -> &[Member] {
        if let Self::Object(object) = self { &object.members } else { &[] }
    }

    /// Whether both are uses of one choice or one object.
    pub(crate) fn is_same_definition(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Choice(ours), Self::Choice(theirs)) => Arc::ptr_eq(ours, theirs),
            (Self::Object(ours), Self::Object(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    /// In event data: the rule that the type gives its own faults.
    pub fn rule(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) => scalar.rule(),
            Self::Choice(choice) => choice.rule.as_deref(),
            Self::Object(object) => object.rule.as_deref(),
            Self::List(_) | Self::Listing(_) => None,
        }
    }
}

impl Default for ValueType {
    fn default() -> Self {
        Self::Scalar(Scalar::String)
    }
}

impl Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Choice(choice) => f.write_str(if choice.is_number { "integer" } else { "string" }),
            Self::Object(_) => f.write_str("object"),
            Self::List(item) => write!(f, "{item}[]"),
            Self::Listing(_) => f.write_str("string[]"),
        }
    }
}

impl Serialize for ValueType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, item) = match self {
            Self::Scalar(_) => ("scalar", None),
            Self::Choice(_) => ("choice", None),
            Self::Object(_) => ("object", None),
            Self::List(item) => ("list", Some(item)),
            Self::Listing(_) => ("listing", None),
        };
        let mut map = serializer.serialize_map(Some(6))?;
        map.serialize_entry("type", &self.name())?;
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("item", &item)?;
        map.serialize_entry("type_name", &self.type_name())?;
        map.serialize_entry("values", self.values())?;
        map.serialize_entry("members", self.members())?;
        map.end()
    }
}

impl Choice {
    /// Each value as it is on the wire.
    pub fn texts(&self) -> Vec<&str> {
        self.values.iter().map(|value| value.value.as_str()).collect()
    }
}

impl Object {
    /// The member with this name.
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}

impl Member {
    /// Whether it may be absent or null.
    pub fn may_lack_value(&self) -> bool {
        !self.required || self.nullable
    }

    /// Whether it is required, as pages say it: `yes`, `no`, or `with its parent`.
    pub(crate) fn requirement(&self, is_parent_always_there: bool) -> &'static str {
        match (self.required, is_parent_always_there) {
            (false, _) => "no",
            (true, false) => "with its parent",
            (true, true) => "yes",
        }
    }
}

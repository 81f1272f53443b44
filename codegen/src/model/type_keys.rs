//! The keys with which a registry writes a type. They describe a [`ValueType`](super::ValueType) together, so
//! `load::types` reads them, and no field stands for any one of them.

use super::events::SUBJECTS;
use super::formats::NAME;
use super::keys::{Key, KeyShape};

const TYPE: Key =
    Key::optional("type", KeyShape::TypeName, "A built-in or shared type, with `[]` after it for a list.");
const DESCRIPTION: Key = Key::optional("description", KeyShape::Text, "What it holds, unless its shared type says so.");
const NAMES: KeyShape = KeyShape::List(&KeyShape::Text);

pub(super) const VALUES: Key = Key::optional(
    "values",
    KeyShape::List(&KeyShape::Either(&[KeyShape::Text, KeyShape::Number, KeyShape::Map(VALUE)])),
    "One of these values.",
);
pub(super) const LIST: Key = Key::optional(
    "list",
    KeyShape::Either(&[KeyShape::TypeName, KeyShape::Entries(&KeyShape::Anything)]),
    "A list of this type, which is named or written in place.",
);
pub(super) const MEMBERS: Key = Key::optional("members", KeyShape::Members, "An object with these members.");

pub(crate) const VALUE: &[Key] = &[
    Key::required("value", KeyShape::Either(&[KeyShape::Text, KeyShape::Number]), "The value on the wire."),
    Key::optional("name", NAME.shape, "Its identifier in generated code, where that is not made from the value."),
    Key::optional("description", KeyShape::Text, "What it means, in Markdown."),
    Key::optional("deprecated", KeyShape::Text, "Why it should no longer be used."),
];

pub(crate) const SHARED_AS: Key =
    Key::optional("shared_as", KeyShape::Text, "A name for this type, by which the members further down can use it.");

/// A shared type in the error and attribute registries.
pub(crate) const PLAIN_TYPE: &[Key] = &[TYPE, VALUES, LIST, MEMBERS, DESCRIPTION];
/// The item of a list there.
pub(crate) const PLAIN_ITEM: &[Key] = &[TYPE, VALUES, LIST, MEMBERS, DESCRIPTION, SHARED_AS];

pub(crate) const MEMBER: &[Key] = &[
    Key::required("name", KeyShape::Pattern("^[A-Za-z][A-Za-z0-9_]{0,63}$"), "The member's name on the wire."),
    TYPE,
    VALUES,
    LIST,
    MEMBERS,
    Key::optional("required", KeyShape::Boolean, "Whether it is always there. The default is false."),
    DESCRIPTION,
    SHARED_AS,
];

const OBJECT: Key = Key::optional("members", KeyShape::EventMembers, "A closed object with these members.");
const SUBJECT: Key = Key::optional("subject", KeyShape::Choice(&SUBJECTS), "Its kind in `hossubjects`.");
const RULE: Key = Key::optional("rule", KeyShape::Text, "The rule id that a bad value is reported under.");
pub(crate) const AT_LEAST_ONE: Key =
    Key::optional("at_least_one", NAMES, "Optional members of which one must be there.");

/// A shared type, or the item of a list, in the event registry.
pub(crate) const EVENT_VALUE_TYPE: &[Key] = &[
    TYPE,
    VALUES,
    LIST,
    OBJECT,
    Key::optional(
        "cases",
        KeyShape::Entries(&KeyShape::Text),
        "Any value of these types, each under the value that selects it.",
    ),
    AT_LEAST_ONE,
    DESCRIPTION,
    SUBJECT,
    RULE,
];

pub(crate) const EVENT_MEMBER: &[Key] = &[
    TYPE,
    VALUES,
    LIST,
    OBJECT,
    AT_LEAST_ONE,
    Key::optional("lists", NAMES, "The names of exactly those of these optional members that are present."),
    DESCRIPTION,
    Key::optional("nullable", KeyShape::Boolean, "Whether it may be null. It is required all the same."),
    SUBJECT,
    RULE,
    Key::optional("after", KeyShape::Text, "The earlier member that this one should not precede in time."),
    Key::optional("by", KeyShape::Text, "The earlier member that selects which case applies."),
];

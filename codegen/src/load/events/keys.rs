//! The keys of the event registry. The reader accepts exactly these, and the editors' JSON Schema is made from them.

use crate::load::keys::{Key, Shape, optional, required};
use crate::model::events::SUBJECTS;

pub(crate) const REGISTRY: &[Key] = &[
    optional("types", Shape::Entries(&Shape::Map(SHARED_TYPE)), "The shared types, each above its first use."),
    required("events", Shape::Entries(&Shape::Map(EVENT_TYPE)), "The event types, by their names on the wire."),
];

pub(super) const EVENT_TYPE: &[Key] = &[
    MEANING,
    DATA,
    AT_LEAST_ONE,
    optional("snapshot", Shape::Map(SNAPSHOT), "The data that is sent with `hosdatamode: snapshot`."),
];

pub(super) const SNAPSHOT: &[Key] = &[MEANING, DATA, AT_LEAST_ONE];

pub(super) const SHARED_TYPE: &[Key] = &[
    TYPE,
    VALUES,
    LIST,
    optional("members", MEMBERS, "A closed object with these members."),
    optional("cases", Shape::Entries(&Shape::Text), "Any value of these types, each under the value that selects it."),
    AT_LEAST_ONE,
    DESCRIPTION,
    SUBJECT,
    RULE,
];

pub(super) const MEMBER: &[Key] = &[
    TYPE,
    VALUES,
    LIST,
    optional("lists", NAMES, "The names of exactly those of these optional members that are present."),
    DESCRIPTION,
    optional("nullable", Shape::Boolean, "Whether it may be null. It is required all the same."),
    SUBJECT,
    RULE,
    optional("after", Shape::Text, "The earlier member that this one should not precede in time."),
    optional("by", Shape::Text, "The earlier member that selects which case applies."),
];

const NAMES: Shape = Shape::List(&Shape::Text);
const MEMBERS: Shape = Shape::Entries(&Shape::Either(&[Shape::Text, Shape::Map(MEMBER)]));

const MEANING: Key = required("description", Shape::Text, "What happened, in Markdown.");
const DATA: Key = required("data", MEMBERS, "The members. A name that ends in `?` is optional.");
const AT_LEAST_ONE: Key = optional("at_least_one", NAMES, "Optional members of which one must be there.");
const TYPE: Key = optional("type", Shape::Text, "A built-in or shared type.");
const VALUES: Key = optional("values", NAMES, "One of these strings.");
const LIST: Key = optional("list", Shape::Text, "An array of this type.");
const DESCRIPTION: Key = optional("description", Shape::Text, "What it means, unless its type says so.");
const SUBJECT: Key = optional("subject", Shape::Choice(&SUBJECTS), "Its kind in `hossubjects`.");
const RULE: Key = optional("rule", Shape::Text, "The rule id that a bad value is reported under.");

//! Reads spec/events.yaml.

pub(crate) mod keys;
mod members;
mod types;

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;

use crate::diagnostic::Diagnostic;
use crate::load::is_run;
use crate::model::events::{EventType, Events, Object, Primitive, ValueType};
use crate::yaml::{Fields, Value};

/// Names that the generated module defines or needs.
const TAKEN: &[&str] = &[
    "Check",
    "Closed",
    "Data",
    "EventType",
    "Extensions",
    "From",
    "Instant",
    "InvalidText",
    "Option",
    "Reader",
    "Refused",
    "Result",
    "Self",
    "Vec",
];

pub(crate) fn read(root: Value<'_>) -> Events {
    let mut loader = Loader { events: Events::default(), shared: BTreeMap::new(), rust_names: BTreeMap::new() };
    if let Some(fields) = root.fields("the event registry", keys::REGISTRY) {
        fields.optional("types").map(|types| types.each_pair(|key, value| loader.shared_type(key, value)));
        let types =
            fields.required("events").map(|events| events.each_pair(|key, value| loader.event_type(key, value)));
        loader.events.types = types.unwrap_or_default();
    }
    loader.events
}

struct Loader<'a> {
    events: Events,
    /// The shared types so far. One that had a fault is `None`, so that its uses add no more.
    shared: BTreeMap<&'a str, Option<ValueType>>,
    rust_names: BTreeMap<String, Value<'a>>,
}

/// What a Rust type will be called, and where that comes from.
#[derive(Clone, Copy)]
struct Naming<'n, 'a> {
    rust_name: &'n str,
    key: Value<'a>,
}

impl<'a> Loader<'a> {
    fn event_type(&mut self, key: Value<'a>, value: Value<'a>) -> Option<EventType> {
        let is_name = |text: &str| {
            (2..=3).contains(&text.split('.').count())
                && text.len() <= 100
                && text.split(['.', '_']).all(|word| is_run(word, 1..=100, u8::is_ascii_lowercase))
        };
        let help = "join two or three parts of lowercase letters and `_` with `.`, the last a past participle, as in \
                    `stay.checked_in`; use at most 100 characters";
        let name = key.matching(is_name, "an event type", help)?;
        let rust_name = name.to_upper_camel_case();
        let fields = value.fields("an event type", keys::EVENT_TYPE)?;
        let delta = self.data(&fields, Naming { rust_name: &rust_name, key });
        let snapshot = match fields.optional("snapshot") {
            Some(snapshot) => {
                let fields = snapshot.fields("a snapshot", keys::SNAPSHOT)?;
                Some(self.data(&fields, Naming { rust_name: &format!("{rust_name}Snapshot"), key })?)
            }
            None => None,
        };
        Some(EventType { name: name.to_owned(), delta: delta?, snapshot })
    }

    fn data(&mut self, fields: &Fields<'a>, naming: Naming<'_, 'a>) -> Option<Object> {
        let description = fields.required("description").and_then(Value::prose);
        let object = self.object(fields.required("data")?, fields.optional("at_least_one"), naming)?;
        Some(Object { description: description?, ..object })
    }

    fn reserve(&mut self, Naming { rust_name, key }: Naming<'_, 'a>) -> Option<()> {
        if TAKEN.contains(&rust_name) || Primitive::ALL.iter().any(|primitive| primitive.rust_name() == rust_name) {
            return key.refuse(format!("this would be `{rust_name}` in Rust, and that name is taken"), "rename it");
        }
        let Some(first) = self.rust_names.insert(rust_name.to_owned(), key) else { return Some(()) };
        let fault = Diagnostic::error(format!("two types would both be `{rust_name}` in generated code"));
        key.report(fault.at(key.place(), "this one").at(first.place(), "and this one").help("rename one of them"));
        None
    }
}

/// Lowercase words joined by `_`, which every generated language can make a name of.
fn is_snake_case(text: &str) -> bool {
    let is_word = |word| is_run(word, 1..=64, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.len() <= 64
        && text.split('_').all(is_word)
        && !matches!(text, "self" | "super" | "crate")
}

const SNAKE_CASE_HELP: &str =
    "use lowercase words joined by `_`, at most 64 characters and other than `self`, `super` and `crate`";

/// The value of an optional key: `None` only after a fault.
fn if_present<'a, T>(value: Option<Value<'a>>, reader: impl FnOnce(Value<'a>) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |value| reader(value).map(Some))
}

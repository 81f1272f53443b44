//! The event registry.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;

use super::types::{Described, Naming, Registry, TypeReader};
use crate::model::formats::is_run;
use crate::model::keys::{Key, KeyShape};
use crate::model::type_keys::{AT_LEAST_ONE, EVENT_VALUE_TYPE};
use crate::model::{EventType, Events, Object};
use crate::yaml::{Fields, Value};

pub(crate) const FILE: &[Key] = &[
    Key::optional(
        "types",
        KeyShape::Entries(&KeyShape::Map(EVENT_VALUE_TYPE)),
        "Shared types, each above its first use.",
    ),
    Key::required(
        "events",
        KeyShape::Entries(&KeyShape::Map(EVENT_TYPE)),
        "The event types, by their names on the wire.",
    ),
];

const EVENT_TYPE: &[Key] = &[
    MEANING,
    DATA,
    AT_LEAST_ONE,
    Key::optional("snapshot", KeyShape::Map(SNAPSHOT), "The data that is sent with `hosdatamode: snapshot`."),
];
const SNAPSHOT: &[Key] = &[MEANING, DATA, AT_LEAST_ONE];
const MEANING: Key = Key::required("description", KeyShape::Text, "What happened, in Markdown.");
const DATA: Key = Key::required("data", KeyShape::EventMembers, "The members. A name that ends in `?` is optional.");

pub(super) fn read(root: Value<'_>) -> Events {
    let Some((fields, mut reader)) = up_to_the_events(root) else { return Events::default() };
    let types = fields.required("events").map(|map| map.each_pair(|key, value| event_type(&mut reader, key, value)));
    Events { types: types.unwrap_or_default(), choices: reader.choices, objects: reader.objects }
}

/// What `types` defines, by name.
pub(super) fn shared_types(root: Value<'_>) -> BTreeMap<String, Described> {
    up_to_the_events(root).map(|(_, reader)| reader.shared()).unwrap_or_default()
}

fn up_to_the_events(root: Value<'_>) -> Option<(Fields<'_>, TypeReader<'_>)> {
    let fields = root.fields("the event registry", FILE)?;
    let mut reader = TypeReader::new(Registry::Events);
    if let Some(shared) = fields.optional("types") {
        reader.define_shared(shared);
    }
    Some((fields, reader))
}

fn event_type<'a>(reader: &mut TypeReader<'a>, key: Value<'a>, value: Value<'a>) -> Option<EventType> {
    let is_name = |text: &str| {
        (2..=3).contains(&text.split('.').count())
            && text.len() <= 100
            && text.split(['.', '_']).all(|word| is_run(word, 1..=100, u8::is_ascii_lowercase))
    };
    let help = "join two or three parts of lowercase letters and `_` with `.`, the last a past participle, as in \
                `stay.checked_in`; use at most 100 characters";
    let name = key.matching(is_name, "an event type", help)?;
    let type_name = name.to_upper_camel_case();
    let fields = value.fields("an event type", EVENT_TYPE)?;
    let delta = data(reader, &fields, Naming { type_name: &type_name, key });
    let snapshot = match fields.optional("snapshot") {
        Some(snapshot) => {
            let fields = snapshot.fields("a snapshot", SNAPSHOT)?;
            Some(data(reader, &fields, Naming { type_name: &format!("{type_name}Snapshot"), key })?)
        }
        None => None,
    };
    Some(EventType { name: name.to_owned(), delta: delta?, snapshot })
}

fn data<'a>(reader: &mut TypeReader<'a>, fields: &Fields<'a>, naming: Naming<'_, 'a>) -> Option<Object> {
    let description = fields.required("description").and_then(Value::prose);
    let object = reader.event_object(fields.required("data")?, fields.optional("at_least_one"), naming)?;
    Some(Object { description: description?, ..object })
}

//! An error's member can have a type that the event registry shares.

use std::collections::HashSet;

use super::{Described, Registry};
use crate::model::ValueType;
use crate::yaml::Value;

/// Finds a shared type of the event registry by its name.
pub(in crate::load) type EventTypes<'a> = &'a dyn Fn(&str) -> Option<Described>;

/// `shared`, which is named at `value`, unless it needs something that only event data has.
pub(super) fn for_errors(shared: Described, name: &str, value: Value<'_>) -> Option<Described> {
    let Some(obstacle) = obstacle(&shared.value_type) else {
        return Some(Described { description: shared.description, ..shared.value_type.into() });
    };
    let message = format!("an error cannot use the event registry's `{name}`, because of {obstacle}");
    value.refuse(message, "write a type for it in the error registry")
}

fn obstacle(value_type: &ValueType) -> Option<String> {
    if let Some(taken) = value_type.type_name().filter(|name| Registry::Errors.is_taken(name)) {
        return Some(format!("the name `{taken}`"));
    }
    match value_type {
        ValueType::Scalar(scalar) if Registry::Errors.scalars().any(|own| own == *scalar) => None,
        ValueType::Scalar(scalar) => Some(format!("the type `{}`", scalar.name())),
        ValueType::Choice(_) => None,
        ValueType::Listing(_) => Some("`lists`".to_owned()),
        ValueType::List(item) => obstacle(item),
        ValueType::Object(object) if !object.at_least_one.is_empty() => Some("`at_least_one`".to_owned()),
        ValueType::Object(object) => {
            let mut identifiers = HashSet::new();
            object.members.iter().find_map(|member| {
                let is_plain = !member.nullable && member.by.is_none() && identifiers.insert(&member.variant);
                if is_plain { obstacle(&member.value_type) } else { Some(format!("its member `{}`", member.name)) }
            })
        }
    }
}

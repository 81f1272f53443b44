//! Reading any JSON into a `serde_json::Value`. Not part of the public API.
//!
//! `Value`'s own `Deserialize` takes an object whose first name is `$serde_json::private::RawValue` for the JSON text
//! that it holds. A peer can send that name, and would then be read in a way that no other parser shares.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// With `arbitrary_precision`, serde_json gives a number as a map from this name to its digits.
const RAW_NUMBER: &str = "$serde_json::private::Number";

/// Any value. Of two members with one name, the last counts.
pub struct AnyValue(pub Value);

/// Any object.
pub fn object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Map<String, Value>, D::Error> {
    match AnyValue::deserialize(deserializer)?.0 {
        Value::Object(members) => Ok(members),
        _ => Err(D::Error::custom("expected a JSON object")),
    }
}

/// Whether a map that starts with `name` stands for a number. Any crate in the build can turn `arbitrary_precision` on,
/// so only its effect shows it.
pub(crate) fn marks_a_number(name: &str) -> bool {
    name == RAW_NUMBER && serde_json::Number::from_u128(u128::MAX).is_some()
}

impl<'de> Deserialize<'de> for AnyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder).map(Self)
    }
}

struct Builder;

macro_rules! scalars {
    ($($visit:ident: $scalar:ty),*) => {$(
        fn $visit<E: Error>(self, value: $scalar) -> Result<Value, E> {
            Value::deserialize(value.into_deserializer())
        }
    )*};
}

impl<'de> Visitor<'de> for Builder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    scalars!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|AnyValue(item)| item)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(name) = members.next_key::<String>()? {
            if object.is_empty() && marks_a_number(&name) {
                return members.next_value::<String>()?.parse().map(Value::Number).map_err(A::Error::custom);
            }
            object.insert(name, members.next_value::<AnyValue>()?.0);
        }
        Ok(Value::Object(object))
    }
}

//! What a JSON text means, according to serde_json's parser alone.

use std::cell::Cell;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// A JSON text, read.
pub struct Document<'a> {
    text: &'a str,
    /// Of two members with one name, this has the last.
    pub value: Value,
    pub repeats_a_name: bool,
}

impl<'a> Document<'a> {
    /// `None` unless `json` is JSON with finite numbers and whole surrogate pairs.
    pub fn read(json: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(json).ok()?;
        let repeats_a_name = Cell::new(false);
        let mut parser = serde_json::Deserializer::from_str(text);
        let value = Builder { repeats_a_name: &repeats_a_name }.deserialize(&mut parser).ok()?;
        parser.end().ok()?;
        Some(Self { text, value, repeats_a_name: repeats_a_name.get() })
    }

    /// Its numbers, as they are written.
    pub fn numbers(&self) -> impl Iterator<Item = &'a str> {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""([^"\\]|\\.)*"|[-0-9][-+.0-9eE]*"#).unwrap());
        TOKEN.find_iter(self.text).map(|token| token.as_str()).filter(|token| !token.starts_with('"'))
    }

    /// Its canonical form, unless heph-spec 4.3 refuses it.
    pub fn canonical(&self) -> Option<String> {
        let is_safe = |number: &str| {
            number.contains(['.', 'e', 'E']) || number.parse::<i64>().is_ok_and(|it| it.unsigned_abs() < 1 << 53)
        };
        (!self.repeats_a_name && self.numbers().all(is_safe)).then(|| rfc_8785(&self.value))
    }
}

/// Equal for two values that differ only in how their numbers are written.
pub fn rfc_8785(value: &Value) -> String {
    serde_json_canonicalizer::to_string(value).unwrap()
}

/// serde_json stops one level of nesting before we do, so it cannot judge a text that may reach that level.
pub fn may_be_too_deep(json: &[u8]) -> bool {
    let outcome = str::from_utf8(json).map(|text| {
        Builder { repeats_a_name: &Cell::new(false) }.deserialize(&mut serde_json::Deserializer::from_str(text))
    });
    matches!(outcome, Ok(Err(error)) if error.to_string().starts_with("recursion limit"))
}

/// `Value`'s own `Deserialize` hides repeated names, and gives some names a meaning of their own.
#[derive(Clone, Copy)]
struct Builder<'a> {
    repeats_a_name: &'a Cell<bool>,
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $scalar:ty),*) => {$(
        fn $visit<E>(self, value: $scalar) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(name) = members.next_key()? {
            if object.insert(name, members.next_value_seed(self)?).is_some() {
                self.repeats_a_name.set(true);
            }
        }
        Ok(object.into())
    }
}

//! serde's `Deserialize` for closed types. It obtains the value as JSON text and hands that to the one parser, so the
//! two cannot disagree.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::{Closed, Reader, read_document};
use crate::any_json::marks_a_number;
use crate::json::{MAX_DEPTH, SyntaxKind};
use crate::problem::refusal::Refusal;

/// Asked for a newtype of this name, serde_json gives a map from the name to the value's text as written. Any other
/// deserializer gives the value itself. `serde_json::value::RawValue` works the same way, but fails on those others.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Deserialises a closed type, refusing what [`Closed::from_json`] refuses. The format must describe itself, as JSON,
/// YAML and TOML do. It is the whole body of a hand-written `Deserialize`.
pub fn deserialize<'de, T: Closed<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let value = read_document(Reader::over(json_text(deserializer)?));
    value.inspect_err(|error| Refusal::note(error.code(), error)).map_err(D::Error::custom)
}

fn json_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cow<'de, str>, D::Error> {
    let mut out = Vec::new();
    match deserializer.deserialize_newtype_struct(RAW_VALUE, Transcribe { out: &mut out, depth: 0, raw: true })? {
        Some(text) => Ok(text),
        None => String::from_utf8(out).map(Cow::Owned).map_err(D::Error::custom),
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Writes whatever it is given as JSON, repeated names included. Its value is the raw text, if it was given that instead.
struct Transcribe<'o> {
    out: &'o mut Vec<u8>,
    depth: usize,
    raw: bool,
}

impl Transcribe<'_> {
    fn write<T, E: Error>(&mut self, scalar: impl Serialize) -> Result<Option<T>, E> {
        serde_json::to_writer(&mut *self.out, &scalar).map(|()| None).map_err(E::custom)
    }

    fn open<E: Error>(&mut self, bracket: u8) -> Result<(), E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(SyntaxKind::TooDeep));
        }
        self.out.push(bracket);
        Ok(())
    }

    fn nested(&mut self) -> Transcribe<'_> {
        Transcribe { out: self.out, depth: self.depth + 1, raw: false }
    }

    /// Every entry is written with a comma after it, and the last gives way to the bracket.
    fn close(self, bracket: u8) {
        self.out.pop_if(|last| *last == b',');
        self.out.push(bracket);
    }
}

impl<'de> DeserializeSeed<'de> for Transcribe<'_> {
    type Value = Option<Cow<'de, str>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(Self { raw: false, ..self })
    }
}

macro_rules! scalars {
    ($($visit:ident: $scalar:ty),*) => {$(
        fn $visit<E: Error>(mut self, value: $scalar) -> Result<Self::Value, E> {
            self.write(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Transcribe<'_> {
    type Value = Option<Cow<'de, str>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_str: &str);

    fn visit_f64<E: Error>(mut self, value: f64) -> Result<Self::Value, E> {
        if value.is_finite() { self.write(value) } else { Err(E::custom("a number is not finite")) }
    }

    fn visit_unit<E: Error>(mut self) -> Result<Self::Value, E> {
        self.write(())
    }

    fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self::Value, A::Error> {
        self.open(b'[')?;
        while items.next_element_seed(self.nested())?.is_some() {
            self.out.push(b',');
        }
        self.close(b']');
        Ok(None)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut name = members.next_key::<Text<'de>>()?;
        match name.as_ref().map(|Text(name)| &**name) {
            Some(RAW_VALUE) if self.raw => return Ok(Some(members.next_value::<Text<'de>>()?.0)),
            Some(name) if marks_a_number(name) => {
                let digits = members.next_value::<Text<'de>>()?.0;
                return self.write(digits.parse::<serde_json::Number>().map_err(A::Error::custom)?);
            }
            _ => self.open(b'{')?,
        }
        while let Some(Text(text)) = name {
            self.write::<(), _>(text)?;
            self.out.push(b':');
            members.next_value_seed(self.nested())?;
            self.out.push(b',');
            name = members.next_key()?;
        }
        self.close(b'}');
        Ok(None)
    }
}

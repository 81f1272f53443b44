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
    read_through(reader(deserializer)?)
}

pub(super) fn read_through<'de, T: Closed<'de>, E: Error>(reader: Reader<'de>) -> Result<T, E> {
    read_document(reader).inspect_err(|error| Refusal::note(error.code(), error)).map_err(E::custom)
}

pub(super) fn reader<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Reader<'de>, D::Error> {
    let mut out = Vec::new();
    let given =
        deserializer.deserialize_newtype_struct(RAW_VALUE, Transcribe { out: &mut out, depth: 0, raw: true })?;
    let transcribed = || String::from_utf8(out).map(|text| Reader::over(Cow::Owned(text))).map_err(D::Error::custom);
    match given {
        Given::RawText(text) => Ok(Reader::over(text)),
        Given::Parameters => transcribed().map(Reader::over_parameters),
        Given::Text | Given::Other => transcribed(),
    }
}

/// What a deserializer gave. All but `RawText` have been written out as JSON.
enum Given<'de> {
    RawText(Cow<'de, str>),
    /// A map of nothing but text, from a format that has no other kind of value, as a query string has not. Formats
    /// that do have types answer the request for a newtype with `visit_newtype_struct`, and those with `visit_map`.
    Parameters,
    Text,
    Other,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Writes whatever it is given as JSON, repeated names included.
struct Transcribe<'o> {
    out: &'o mut Vec<u8>,
    depth: usize,
    /// Whether the deserializer was asked for [`RAW_VALUE`].
    raw: bool,
}

impl Transcribe<'_> {
    fn write<'de, E: Error>(&mut self, scalar: impl Serialize) -> Result<Given<'de>, E> {
        serde_json::to_writer(&mut *self.out, &scalar).map(|()| Given::Other).map_err(E::custom)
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
    type Value = Given<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        if self.raw {
            deserializer.deserialize_newtype_struct(RAW_VALUE, self)
        } else {
            deserializer.deserialize_any(self)
        }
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
    type Value = Given<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_str<E: Error>(mut self, text: &str) -> Result<Self::Value, E> {
        self.write(text).map(|_| Given::Text)
    }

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
        self.visit_newtype_struct(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(Self { raw: false, ..self })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self::Value, A::Error> {
        self.open(b'[')?;
        while items.next_element_seed(self.nested())?.is_some() {
            self.out.push(b',');
        }
        self.close(b']');
        Ok(Given::Other)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut name = members.next_key::<Text<'de>>()?;
        match name.as_ref().map(|Text(name)| &**name) {
            Some(RAW_VALUE) if self.raw => return Ok(Given::RawText(members.next_value::<Text<'de>>()?.0)),
            Some(name) if marks_a_number(name) => {
                let digits = members.next_value::<Text<'de>>()?.0;
                return self.write(digits.parse::<serde_json::Number>().map_err(A::Error::custom)?);
            }
            _ => self.open(b'{')?,
        }
        let asks_for_raw = self.raw && self.depth == 0;
        let mut is_parameters = asks_for_raw;
        while let Some(Text(text)) = name {
            self.write(text)?;
            self.out.push(b':');
            // JSON can come as a bare map too, from a hand-written visitor. Its values then give it away.
            match members.next_value_seed(Transcribe { raw: asks_for_raw, ..self.nested() })? {
                Given::Text => {}
                Given::RawText(text) => {
                    self.out.extend_from_slice(text.as_bytes());
                    is_parameters = false;
                }
                Given::Parameters | Given::Other => is_parameters = false,
            }
            self.out.push(b',');
            name = members.next_key()?;
        }
        self.close(b'}');
        Ok(if is_parameters { Given::Parameters } else { Given::Other })
    }
}

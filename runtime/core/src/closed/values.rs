//! The standard library's text, booleans, pointers and `Option`.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{ClosedValue, Definitions, Reader, Refused, Schema, Value, Written, json};

const NOT_A_BOOLEAN: &str = "must be true or false";

impl<'a: 'text, 'text> ClosedValue<'a> for Cow<'text, str> {
    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        reader.text()
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "string"})
    }
}

macro_rules! owned_text {
    ($($text:ty),*) => {$(
        impl ClosedValue<'_> for $text {
            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
                reader.owned_text().map(Self::from)
            }

            fn schema(definitions: &mut Definitions) -> Value {
                Cow::schema(definitions)
            }
        }
    )*};
}

owned_text!(String, Box<str>, Arc<str>);

impl ClosedValue<'_> for bool {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        match reader.byte() {
            Some(b't') => reader.literal("true").map(|()| true),
            Some(b'f') => reader.literal("false").map(|()| false),
            _ if reader.is_at_parameter() => reader.formatted(NOT_A_BOOLEAN, |text| text.parse().ok()),
            _ => Err(reader.refuse(NOT_A_BOOLEAN)),
        }
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "boolean"})
    }
}

macro_rules! pointers {
    ($($pointer:ident),*) => {$(
        impl<'a, T: ClosedValue<'a>> ClosedValue<'a> for $pointer<T> {
            const IS_OBJECT: bool = T::IS_OBJECT;

            fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
                T::read(reader).map(Self::new)
            }

            fn schema(definitions: &mut Definitions) -> Value {
                T::schema(definitions)
            }

            fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                T::write_value(self, serializer)
            }
        }
    )*};
}

pointers!(Box, Arc);

/// A value or null, as in `Vec<Option<T>>`. An `Option` that is a field's own type stands for absence, and the derive
/// deals with that.
impl<'a, T: ClosedValue<'a>> ClosedValue<'a> for Option<T> {
    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        reader.nullable(T::read)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        Schema(T::schema(definitions)).nullable().finish()
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Written).serialize(serializer)
    }
}

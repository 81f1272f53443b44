//! The standard library's text, booleans and containers.

use std::borrow::Cow;

use super::{Closed, ClosedValue, Definitions, JsonType, Reader, Refused, Value, json};
use crate::Entry;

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
                reader.text().map(Self::from)
            }

            fn schema(definitions: &mut Definitions) -> Value {
                Cow::schema(definitions)
            }
        }
    )*};
}

owned_text!(String, Box<str>);

impl ClosedValue<'_> for bool {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        match reader.byte() {
            Some(b't') => reader.literal("true").map(|()| true),
            Some(b'f') => reader.literal("false").map(|()| false),
            _ => Err(reader.refuse("must be true or false")),
        }
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "boolean"})
    }
}

impl<'a, T: ClosedValue<'a>> ClosedValue<'a> for Vec<T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        reader.list(T::read)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({"type": "array", "items": T::schema(definitions)})
    }
}

impl<'a, T: Closed<'a>> Closed<'a> for Vec<T> {
    fn code() -> &'static Entry {
        T::code()
    }
}

impl<'a, T: ClosedValue<'a>> ClosedValue<'a> for Box<T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        T::read(reader).map(Box::new)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        T::schema(definitions)
    }
}

impl Reader<'_> {
    /// Reads an array, each item with `read`. A refused item does not keep the rest from being examined.
    #[inline]
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Refused>) -> Result<Vec<T>, Refused> {
        if self.peek() != Some(JsonType::Array) {
            return Err(self.refuse("must be an array"));
        }
        let (mut items, mut result) = (Vec::new(), Ok(()));
        self.each_item(|reader| match read(reader) {
            Ok(item) => items.push(item),
            Err(refused) => result = Err(refused),
        });
        result.map(|()| items)
    }
}

//! Any `Serialize` value, in the shape that serde_json gives it, through the same writer as parsed text.

use serde::Serialize;
use serde::ser::{self, Error, Serializer};

use super::writer::Object;
use super::{CanonicalError, ErrorKind, Writer, number};

type Written = Result<(), CanonicalError>;

/// serde_json's `RawValue`, and its `Number` under `arbitrary_precision`, serialise as a struct with such a name, whose
/// one field is JSON text.
const JSON_TEXT: &str = "$serde_json::private::";

pub(super) fn write(writer: &mut Writer, value: &(impl Serialize + ?Sized)) -> Written {
    value.serialize(ValueSerializer(writer))
}

struct ValueSerializer<'a>(&'a mut Writer);

impl<'a> ValueSerializer<'a> {
    fn array(self, variant: Option<&'static str>) -> Result<Elements<'a>, CanonicalError> {
        open_variant(self.0, variant)?;
        self.0.enter()?;
        self.0.raw(b"[");
        Ok(Elements { writer: self.0, variant, count: 0 })
    }

    fn object(self, variant: Option<&'static str>) -> Result<Members<'a>, CanonicalError> {
        open_variant(self.0, variant)?;
        let object = self.0.open_object()?;
        self.0.raw(b"{");
        Ok(Members { first: self.0.text.len(), writer: self.0, variant, object, name: None })
    }
}

/// A variant with data is an object with one member, which needs no sorting.
fn open_variant(writer: &mut Writer, variant: Option<&str>) -> Written {
    if let Some(name) = variant {
        writer.enter()?;
        writer.raw(b"{");
        writer.string(name);
        writer.raw(b":");
    }
    Ok(())
}

fn close_variant(writer: &mut Writer, variant: Option<&str>) {
    if variant.is_some() {
        writer.leave();
        writer.raw(b"}");
    }
}

macro_rules! integers {
    ($($method:ident($integer:ty)),*) => {$(
        fn $method(self, integer: $integer) -> Written {
            Ok(number::write_integer(&mut self.0.text, integer)?)
        }
    )*};
}

impl<'a> Serializer for ValueSerializer<'a> {
    type Ok = ();
    type Error = CanonicalError;
    type SerializeSeq = Elements<'a>;
    type SerializeTuple = Elements<'a>;
    type SerializeTupleStruct = Elements<'a>;
    type SerializeTupleVariant = Elements<'a>;
    type SerializeMap = Members<'a>;
    type SerializeStruct = Struct<'a>;
    type SerializeStructVariant = Members<'a>;

    integers!(serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128));
    integers!(serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128));

    fn serialize_bool(self, value: bool) -> Written {
        self.0.raw(if value { b"true" } else { b"false" });
        Ok(())
    }

    /// By way of its shortest text, as when it is sent: `0.1_f32` is `0.1`, not `0.10000000149011612`.
    fn serialize_f32(self, single: f32) -> Written {
        self.serialize_f64(zmij::Buffer::new().format(single).parse().map_err(|_| ErrorKind::NotFinite)?)
    }

    fn serialize_f64(self, double: f64) -> Written {
        Ok(number::write_double(&mut self.0.text, double)?)
    }

    fn serialize_char(self, character: char) -> Written {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Written {
        self.0.string(text);
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Written {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Written {
        self.0.raw(b"null");
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &'static str, _: u32, variant: &'static str, value: &T) -> Written
    where
        T: Serialize + ?Sized,
    {
        open_variant(self.0, Some(variant))?;
        write(self.0, value).map_err(|error| error.within(variant))?;
        close_variant(self.0, Some(variant));
        Ok(())
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Elements<'a>, CanonicalError> {
        self.array(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Elements<'a>, CanonicalError> {
        self.array(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Elements<'a>, CanonicalError> {
        self.array(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Elements<'a>, CanonicalError> {
        self.array(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Members<'a>, CanonicalError> {
        self.object(None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Struct<'a>, CanonicalError> {
        if name.starts_with(JSON_TEXT) { Ok(Struct::JsonText(self.0)) } else { self.object(None).map(Struct::Object) }
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Members<'a>, CanonicalError> {
        self.object(Some(variant))
    }
}

struct Elements<'a> {
    writer: &'a mut Writer,
    variant: Option<&'static str>,
    count: usize,
}

impl Elements<'_> {
    fn element(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        if self.count > 0 {
            self.writer.raw(b",");
        }
        write(self.writer, value).map_err(|error| {
            self.variant.into_iter().fold(error.within(&self.count.to_string()), CanonicalError::within)
        })?;
        self.count += 1;
        Ok(())
    }

    fn close(self) -> Written {
        self.writer.leave();
        self.writer.raw(b"]");
        close_variant(self.writer, self.variant);
        Ok(())
    }
}

macro_rules! elements {
    ($($kind:ident::$method:ident),*) => {$(
        impl ser::$kind for Elements<'_> {
            type Ok = ();
            type Error = CanonicalError;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
                self.element(value)
            }

            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}

elements!(SerializeSeq::serialize_element, SerializeTuple::serialize_element);
elements!(SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);

struct Members<'a> {
    writer: &'a mut Writer,
    variant: Option<&'static str>,
    object: Object,
    /// Where the first member starts.
    first: usize,
    /// Where the name starts that still waits for its value.
    name: Option<usize>,
}

impl Members<'_> {
    fn start_name(&mut self) -> usize {
        if self.writer.text.len() > self.first {
            self.writer.raw(b",");
        }
        self.writer.text.len()
    }

    fn value(&mut self, name_start: usize, value: &(impl Serialize + ?Sized)) -> Written {
        let name_end = self.writer.text.len();
        self.writer.raw(b":");
        write(self.writer, value).map_err(|error| {
            let name: String = serde_json::from_slice(&self.writer.text[name_start..name_end]).unwrap_or_default();
            self.variant.into_iter().fold(error.within(&name), CanonicalError::within)
        })?;
        Ok(self.writer.member(name_start..self.writer.text.len())?)
    }

    fn field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Written {
        let start = self.start_name();
        self.writer.string(name);
        self.value(start, value)
    }

    fn close(self) -> Written {
        self.writer.raw(b"}");
        self.writer.close_object(self.object).map_err(|_| {
            self.variant.into_iter().fold(CanonicalError::from(ErrorKind::RepeatedName), CanonicalError::within)
        })?;
        close_variant(self.writer, self.variant);
        Ok(())
    }
}

impl ser::SerializeMap for Members<'_> {
    type Ok = ();
    type Error = CanonicalError;

    /// serde_json's escapes are the canonical ones. A number or boolean keeps the text that it has as a key there, and
    /// never passes through a double, which could merge two keys.
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        let start = self.start_name();
        let text = &mut self.writer.text;
        serde_json::to_writer(&mut *text, key).map_err(CanonicalError::custom)?;
        match text.get(start) {
            Some(b'"') => {}
            Some(b'-' | b'0'..=b'9' | b't' | b'f') => {
                text.insert(start, b'"');
                text.push(b'"');
            }
            _ => return Err(CanonicalError::custom("a map key must be text, a finite number or a boolean")),
        }
        self.name = Some(start);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        match self.name.take() {
            Some(start) => self.value(start, value),
            None => Err(CanonicalError::custom("a map value came without a key")),
        }
    }

    fn end(self) -> Written {
        self.close()
    }
}

impl ser::SerializeStructVariant for Members<'_> {
    type Ok = ();
    type Error = CanonicalError;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        self.field(name, value)
    }

    fn end(self) -> Written {
        self.close()
    }
}

enum Struct<'a> {
    Object(Members<'a>),
    JsonText(&'a mut Writer),
}

impl ser::SerializeStruct for Struct<'_> {
    type Ok = ();
    type Error = CanonicalError;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        match self {
            Self::Object(members) => members.field(name, value),
            Self::JsonText(writer) => match serde_json::to_value(value) {
                Ok(serde_json::Value::String(json)) => {
                    writer.document(json.as_bytes()).map_err(|error| error.kind().into())
                }
                _ => Err(CanonicalError::custom("serde_json gave raw JSON in an unknown form")),
            },
        }
    }

    fn end(self) -> Written {
        match self {
            Self::Object(members) => members.close(),
            Self::JsonText(_) => Ok(()),
        }
    }
}

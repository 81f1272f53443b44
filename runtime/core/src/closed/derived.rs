//! What only the derive's output uses. Not part of the public API.
#![allow(missing_docs)]

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{ClosedValue, Definitions, FaultKind, Member, Reader, Refused, Schema, Value};

/// A derived struct, whose members can share an object with an enum's tag.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no members to put beside the tag",
    label = "not a struct with named fields and `#[derive(Closed)]`",
    note = "give the value a name, as in `Variant {{ value: {Self} }}`"
)]
pub trait ReadObject<'a>: Sized {
    const MEMBERS: &'static [Member];

    fn read_object(reader: &mut Reader<'a>, tag: Option<&'static str>) -> Result<Self, Refused>;

    fn object_schema(definitions: &mut Definitions) -> Schema;
}

/// The writing half of [`ReadObject`]. `tag` is a name and its value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no members to put beside the tag",
    label = "not a struct with named fields and `#[derive(Closed)]`",
    note = "give the value a name, as in `Variant {{ value: {Self} }}`"
)]
pub trait WriteObject {
    fn write_object<S: Serializer>(&self, serializer: S, tag: Option<[&'static str; 2]>) -> Result<S::Ok, S::Error>;
}

impl<'a, T: ReadObject<'a>> ReadObject<'a> for Box<T> {
    const MEMBERS: &'static [Member] = T::MEMBERS;

    fn read_object(reader: &mut Reader<'a>, tag: Option<&'static str>) -> Result<Self, Refused> {
        T::read_object(reader, tag).map(Box::new)
    }

    fn object_schema(definitions: &mut Definitions) -> Schema {
        T::object_schema(definitions)
    }
}

impl<T: WriteObject> WriteObject for Box<T> {
    fn write_object<S: Serializer>(&self, serializer: S, tag: Option<[&'static str; 2]>) -> Result<S::Ok, S::Error> {
        T::write_object(self, serializer, tag)
    }
}

/// Starts an object that has `length` members after its tag.
#[inline]
pub fn begin_object<S: Serializer>(
    serializer: S,
    type_name: &'static str,
    tag: Option<[&'static str; 2]>,
    length: usize,
) -> Result<S::SerializeStruct, S::Error> {
    let mut object = serializer.serialize_struct(type_name, length + usize::from(tag.is_some()))?;
    if let Some([name, variant]) = tag {
        object.serialize_field(name, variant)?;
    }
    Ok(object)
}

/// Serialises a value in its closed form.
#[derive(Debug)]
pub struct Written<'v, T>(pub &'v T);

impl<'a, T: ClosedValue<'a>> Serialize for Written<'_, T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write_value(serializer)
    }
}

impl<'a> Reader<'a> {
    /// The derive's `with`: reads the closed `Wire` form, and has a serde function convert it. That function's error
    /// is not passed on, since it may quote the value.
    #[doc(hidden)]
    pub fn converted<Wire: ClosedValue<'a>, T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Wire, Refused>,
        convert: impl FnOnce(&Value) -> serde_json::Result<T>,
    ) -> Result<T, Refused> {
        let start = self.offset();
        let converted = serde_json::to_value(Written(&read(self)?)).and_then(|wire| convert(&wire));
        converted.map_err(|_| self.fault(start, None, FaultKind::Invalid, "is not in the expected format"))
    }
}

//! Closed JSON objects: types that accept exactly the members they declare, and name every member that is wrong.
//!
//! Derive [`Closed`] for your own types. Implement [`ClosedValue`] on a [`Reader`] only for a type whose wire form the
//! derive cannot describe.

mod bridge;
mod check;
mod collections;
mod constraint;
mod definitions;
mod derived;
mod error;
mod extensions;
mod foreign;
mod from_str;
mod map;
mod number;
mod object;
mod parameters;
#[cfg(feature = "pattern")]
mod pattern;
mod reader;
mod report;
mod schema;
#[cfg(feature = "schemars")]
mod schemars;
mod tolerant;
mod values;

#[cfg(feature = "schemars")]
#[doc(hidden)]
pub use self::schemars::schemars_schema;
pub use bridge::deserialize;
pub use check::Check;
#[doc(hidden)]
pub use constraint::{Length, List, Ranged, Text};
pub use definitions::Definitions;
#[cfg(feature = "utoipa")]
pub(crate) use definitions::name_with_arguments;
#[doc(hidden)]
pub use definitions::schema_name;
#[doc(hidden)]
pub use derived::{ReadObject, WriteObject, Written, begin_object};
#[doc(hidden)]
pub use error::Fragment;
pub use error::{Fault, FaultKind, Refused, ValidationError};
#[doc(hidden)]
pub use extensions::read_any;
pub use extensions::{Extensions, NamespaceError};
#[doc(hidden)]
pub use from_str::{ChronoProbe, Displayed, refuse_chrono};
#[doc(hidden)]
pub use map::{Map, WrittenMap};
pub use object::{Member, Name, Object};
pub use parameters::{Parameters, PathParameters};
#[cfg(feature = "pattern")]
#[doc(hidden)]
pub use pattern::Pattern;
#[cfg(feature = "events")]
pub(crate) use reader::quoted;
pub use reader::{JsonType, Reader};
pub use report::MAX_FAULTS;
#[doc(hidden)]
pub use schema::Schema;
#[doc(hidden)]
pub use serde_json::to_value;
#[doc(no_inline)]
pub use serde_json::{Value, json};
pub use tolerant::Tolerant;

use serde::ser::SerializeStruct;

use crate::Entry;

/// A type that is parsed from a JSON document, strictly. `#[derive(Closed)]` implements it.
///
/// `'a` is the lifetime of the input, which `Cow<'a, str>` members borrow. Bound a type parameter by [`ClosedOwned`]
/// where the value must outlive the input.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a closed type",
    note = "add `#[derive(Closed)]` to it, or wrap it in a struct that has the derive"
)]
pub trait Closed<'a>: ClosedValue<'a> {
    /// The code of a failure, unless it lies in a nested type that has a code of its own.
    fn code() -> &'static Entry;

    /// Parses and validates a whole document in one pass.
    fn from_json<J: AsRef<[u8]> + ?Sized>(json: &'a J) -> Result<Self, ValidationError> {
        read_document(Reader::new(json.as_ref()))
    }

    /// A JSON Schema (2020-12) of the documents that [`from_json`](Self::from_json) accepts.
    fn json_schema() -> Value {
        Definitions::document(Self::schema)
    }
}

fn read_document<'a, T: Closed<'a>>(mut reader: Reader<'a>) -> Result<T, ValidationError> {
    let value = T::read(&mut reader);
    reader.finish(value, T::code())
}

/// A [`Closed`] type that borrows nothing from its input.
pub trait ClosedOwned: for<'a> Closed<'a> {}

impl<T: for<'a> Closed<'a>> ClosedOwned for T {}

/// A type that can be a member of a closed object. Open maps and `serde_json::Value` are deliberately not.
///
/// ```
/// use hephkit_core::closed::{ClosedValue, Definitions, Reader, Refused, Value, json};
///
/// #[derive(serde::Serialize)]
/// struct Pin(String);
///
/// impl ClosedValue<'_> for Pin {
///     fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
///         reader.parse_text(|text| match text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit()) {
///             true => Ok(Pin(text.to_owned())),
///             false => Err("must be four digits"),
///         })
///     }
///
///     fn schema(_: &mut Definitions) -> Value {
///         json!({"type": "string", "pattern": "^[0-9]{4}$"})
///     }
/// }
///
/// assert!(Pin::read(&mut Reader::new(br#""0042""#)).is_ok());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of a closed object",
    label = "not closed",
    note = "for a type of your own, add `#[derive(Closed)]` to it",
    note = "for a type of uuid, chrono, time, jiff, url or rust_decimal, turn on hephkit's feature of that name",
    note = "for another crate's type, mark the field `#[closed(from_str)]` or `#[closed(with = ..., wire = ...)]`",
    note = "for a map, mark the field `#[closed(map(entries = ..=50))]`"
)]
pub trait ClosedValue<'a>: Sized + serde::Serialize {
    /// Whether the value is an object. The parameters of a path then fill it by name, and not in order.
    const IS_OBJECT: bool = false;

    /// Reads the next value. It must consume that whole value even when it refuses it, so that the members after it
    /// are still examined. Each method of [`Reader`] does.
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused>;

    /// The JSON Schema of the values that [`read`](Self::read) accepts.
    fn schema(definitions: &mut Definitions) -> Value;

    /// Writes the form that [`read`](Self::read) accepts, which by default is what `Serialize` writes. A type that
    /// holds other closed values calls this on them, since their `Serialize` may belong to another crate.
    #[inline]
    fn write_value<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    /// The derive names this, so that rustc reports a field that is not closed once, and not again for writing.
    #[doc(hidden)]
    #[inline]
    fn write_member<O: SerializeStruct>(value: &Self, name: &'static str, object: &mut O) -> Result<(), O::Error> {
        object.serialize_field(name, &Written(value))
    }
}

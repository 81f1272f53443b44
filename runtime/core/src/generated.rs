//! What a generated crate calls on. It is here, and not in the generator's output, so that it can follow this crate's
//! features.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Code;
use crate::closed::{FaultKind, JsonType, Reader, Refused};
use crate::problem::PeerProblem;

/// Ties a generated enum, which has `ALL`, `as_str`, `FromStr` and `Serialize`, to the runtime.
///
/// `numbers` marks one that has values which are numbers on the wire, and so has `number` too.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_generated_enum {
    ($type:ty, $name:literal) => {
        $crate::__impl_generated_enum!(@ $type, $name, "string", |reader| $crate::__private::read_text(reader));
    };
    ($type:ty, $name:literal, numbers) => {
        $crate::__impl_generated_enum!(@ $type, $name, ["string", "integer"], |reader| {
            $crate::__private::read_text_or_number(reader, |value: &$type| value.number().is_some())
        });
    };
    (@ $type:ty, $name:literal, $json_type:tt, |$reader:ident| $read:expr) => {
        impl $crate::CallerSafe for $type {}
        $crate::__private::impl_text_interop!($type);

        impl $crate::closed::ClosedValue<'_> for $type {
            fn read($reader: &mut $crate::closed::Reader<'_>) -> ::core::result::Result<Self, $crate::closed::Refused> {
                $read
            }

            fn schema(definitions: &mut $crate::closed::Definitions) -> $crate::closed::Value {
                definitions.define::<Self>($name, |_| $crate::closed::json!({"type": $json_type, "enum": Self::ALL}))
            }
        }
    };
}

pub use crate::__impl_generated_enum as impl_generated_enum;

/// Reads a generated enum from its text.
#[inline]
pub fn read_text<T: FromStr<Err: Display>>(reader: &mut Reader<'_>) -> Result<T, Refused> {
    reader.parse_text(|text| text.parse().map_err(|error| format!("is {error}")))
}

/// Reads a generated enum, each of whose values must come as the JSON type that it is sent as.
pub fn read_text_or_number<T: FromStr<Err: Display>>(
    reader: &mut Reader<'_>,
    is_number: fn(&T) -> bool,
) -> Result<T, Refused> {
    let start = reader.offset();
    let came_as_number = reader.peek() == Some(JsonType::Number);
    let parsed = match came_as_number {
        true => reader.read::<i64>()?.to_string().parse(),
        false => reader.text()?.parse(),
    };
    let detail = match parsed {
        Ok(value) if is_number(&value) == came_as_number => return Ok(value),
        Ok(_) if came_as_number => "must be a string".to_owned(),
        Ok(_) => "must be a number".to_owned(),
        Err(error) => format!("is {error}"),
    };
    Err(reader.fault(start, None, FaultKind::Invalid, detail))
}

/// The generated struct of `code`'s members. One of the wrong type reads as absent (RFC 9457, 3.1), so this fails only
/// for a required one.
pub fn read_members<T: DeserializeOwned>(problem: &PeerProblem, code: impl Code) -> Option<T> {
    let members = code.entry().members().iter().filter_map(|member| {
        let mut value = problem.extension(member.name())?.clone();
        member.value_type().conform(&mut value).then_some((member.name(), value))
    });
    T::deserialize(Value::from_iter(members)).ok()
}

/// The kit's `Money`, for a generated crate that depends only on this one.
pub trait Amount {
    /// Its `amount` and its `currency`.
    fn to_wire(self) -> (String, String);
}

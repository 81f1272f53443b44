//! The values that event data is built from, whatever the registry. Each is checked when it is made.
//!
//! There is no type for free text, so no event has room for a name or a message.

#[doc(hidden)]
#[allow(missing_docs)]
pub mod rules;
mod text;
mod time;

use std::fmt;

pub use self::text::{ForeignId, Id, Keyword, MinorUnits, Pseudonym, StaffPseudonym, Uri, Uuid};
pub use self::time::{Date, Instant, Timestamp};
#[doc(hidden)]
pub use crate::__wire_text as wire_text;

/// Text that is not of the form that its type needs. It says what the form is, and never quotes the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidText(#[doc(hidden)] pub &'static str);

impl fmt::Display for InvalidText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for InvalidText {}

/// Makes a string on the wire of a type that has `as_str` and a `FromStr` that fails with [`InvalidText`].
#[doc(hidden)]
#[macro_export]
macro_rules! __wire_text {
    ($name:ident, $schema:tt $(, $rule:expr)?) => {
        $crate::__private::impl_text_interop!($name);

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(self.as_str(), f)
            }
        }

        $crate::__wire_text!(@without_fmt $name, $schema $(, $rule)?);
    };
    (@without_fmt $name:ident, $schema:tt $(, $rule:expr)?) => {
        impl $crate::__private::serde::Serialize for $name {
            fn serialize<S: $crate::__private::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$crate::__private::String as $crate::__private::serde::Deserialize>::deserialize(deserializer)?.parse().map_err($crate::__private::serde::de::Error::custom)
            }
        }

        impl<'a> $crate::closed::ClosedValue<'a> for $name {
            #[inline]
            fn read(reader: &mut $crate::closed::Reader<'a>) -> Result<Self, $crate::closed::Refused> {
                let read = |reader: &mut $crate::closed::Reader<'a>| {
                    reader.parse_text(str::parse)
                };
                $(let read = |reader: &mut $crate::closed::Reader<'a>| reader.labelled($rule, read);)?
                read(reader)
            }

            fn schema(_: &mut $crate::closed::Definitions) -> $crate::closed::Value {
                $crate::closed::json!($schema)
            }
        }
    };
}

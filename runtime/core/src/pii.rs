//! A wrapper that keeps a value out of formatted text (heph-spec 6.2).

use std::fmt;
use std::ops::RangeBounds;

use serde::{Deserialize, Serialize, Serializer};

use crate::Entry;
use crate::closed::{Closed, ClosedValue, Definitions, Length, List, Ranged, Reader, Refused, Text, Value};

/// What stands in for a personal value in a log or a span.
pub const REDACTED: &str = "[redacted]";

/// Personal data. It is read and written as `T`, and its `Debug` and `Display` say `[redacted]`.
///
/// Redaction by name cannot see into a struct that is logged whole, as `#[instrument]` logs a handler's arguments.
/// A field of this type is safe there. The value itself is `.0`.
///
/// ```
/// use hephkit_core::Pii;
///
/// #[derive(Debug, serde::Deserialize)]
/// struct Guest {
///     email: Pii<String>,
/// }
///
/// let guest: Guest = serde_json::from_str(r#"{"email":"ada@example.com"}"#)?;
///
/// assert_eq!(format!("{guest:?}"), "Guest { email: [redacted] }");
/// assert_eq!(guest.email.0, "ada@example.com");
/// # Ok::<(), serde_json::Error>(())
/// ```
// It has no `FromStr`, so that `#[closed(from_str)]`, which writes through `Display`, cannot store `[redacted]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pii<T>(pub T);

impl<T> From<T> for Pii<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> fmt::Debug for Pii<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REDACTED)
    }
}

impl<T> fmt::Display for Pii<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REDACTED)
    }
}

impl<'a, T: ClosedValue<'a>> ClosedValue<'a> for Pii<T> {
    const IS_OBJECT: bool = T::IS_OBJECT;

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        T::read(reader).map(Self)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        T::schema(definitions)
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write_value(serializer)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Closed<'a>> Closed<'a> for Pii<T> {
    fn code() -> &'static Entry {
        T::code()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Length> Length for Pii<T> {
    const KEYWORDS: [&'static str; 2] = T::KEYWORDS;

    #[inline]
    fn has_length(&self, allowed: &impl RangeBounds<usize>) -> bool {
        self.0.has_length(allowed)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Text> Text for Pii<T> {
    fn text(&self) -> &str {
        self.0.text()
    }
}

#[diagnostic::do_not_recommend]
impl<T: List> List for Pii<T> {
    type Item = T::Item;

    fn items(&self) -> &[T::Item] {
        self.0.items()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Ranged> Ranged for Pii<T> {
    type Limit = T::Limit;

    fn as_limit(&self) -> T::Limit {
        self.0.as_limit()
    }

    fn limit_value(limit: &T::Limit) -> Value {
        T::limit_value(limit)
    }

    fn limit_text(limit: &T::Limit) -> String {
        T::limit_text(limit)
    }
}

/// A schema is that of `T`, since the wrapper does not show on the wire.
#[cfg(feature = "schemars")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Pii<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<T>()
    }
}

#[cfg(feature = "utoipa")]
impl<T: utoipa::PartialSchema> utoipa::__dev::ComposeSchema for Pii<T> {
    fn compose(arguments: crate::openapi::SchemaList) -> crate::openapi::SchemaOrRef {
        arguments.into_iter().next().unwrap_or_else(T::schema)
    }
}

#[cfg(feature = "utoipa")]
impl<T: utoipa::ToSchema> utoipa::ToSchema for Pii<T> {
    fn schemas(components: &mut crate::openapi::Components) {
        T::schemas(components);
    }
}

/// A column has the type and the value that it has for `T`.
#[cfg(feature = "sqlx")]
mod sql {
    use sqlx::encode::IsNull;
    use sqlx::error::BoxDynError;
    use sqlx::{Database, Decode, Encode, Type};

    use super::Pii;

    impl<DB: Database, T: Type<DB>> Type<DB> for Pii<T> {
        fn type_info() -> DB::TypeInfo {
            T::type_info()
        }

        fn compatible(column: &DB::TypeInfo) -> bool {
            T::compatible(column)
        }
    }

    impl<'q, DB: Database, T: Encode<'q, DB>> Encode<'q, DB> for Pii<T> {
        fn encode_by_ref(&self, arguments: &mut DB::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
            self.0.encode_by_ref(arguments)
        }

        fn produces(&self) -> Option<DB::TypeInfo> {
            self.0.produces()
        }
    }

    impl<'r, DB: Database, T: Decode<'r, DB>> Decode<'r, DB> for Pii<T> {
        fn decode(value: DB::ValueRef<'r>) -> Result<Self, BoxDynError> {
            T::decode(value).map(Self)
        }
    }
}

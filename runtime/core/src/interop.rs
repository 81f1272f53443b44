//! Macros that implement other crates' traits, for the derives and for generated enums.
//!
//! A `#[cfg]` in a macro's output would test the features of the user's crate. So `if_FEATURE!({ on } else { off })` has
//! two definitions here, and keeps one of its blocks by this crate's features.

pub use std::borrow::Cow;

#[cfg(feature = "schemars")]
pub use schemars;
#[cfg(feature = "sqlx")]
pub use sqlx;
#[cfg(feature = "utoipa")]
pub use utoipa;

#[cfg(feature = "utoipa")]
pub use crate::openapi;
pub use crate::{
    __if_schemars as if_schemars, __if_sqlx as if_sqlx, __if_utoipa as if_utoipa,
    __impl_json_schema as impl_json_schema, __impl_schemas as impl_schemas, __impl_sql_text as impl_sql_text,
    __impl_text_interop as impl_text_interop, __impl_to_schema as impl_to_schema,
};

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_schemars {
    ({ $($on:tt)* } else $off:tt) => { $($on)* };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_schemars {
    ($on:tt else { $($off:tt)* }) => { $($off)* };
}

#[cfg(feature = "utoipa")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_utoipa {
    ({ $($on:tt)* } else $off:tt) => { $($on)* };
}

#[cfg(not(feature = "utoipa"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_utoipa {
    ($on:tt else { $($off:tt)* }) => { $($off)* };
}

#[cfg(feature = "sqlx")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_sqlx {
    ({ $($on:tt)* } else $off:tt) => { $($on)* };
}

#[cfg(not(feature = "sqlx"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_sqlx {
    ($on:tt else { $($off:tt)* }) => { $($off)* };
}

/// Every trait here whose feature is on, for a closed value that has `as_str` and `FromStr`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_text_interop {
    ($type:ty) => {
        $crate::__private::impl_schemas!($type);
        $crate::__private::impl_sql_text!($type);
    };
}

/// The traits of schemars and of utoipa, as far as their features are on, for a closed value with no parameters.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_schemas {
    ($type:ty) => {
        $crate::__private::if_schemars!({ $crate::__private::impl_json_schema!([] [$type] []); } else {});
        $crate::__private::if_utoipa!({ $crate::__private::impl_to_schema!([] [$type] []); } else {});
    };
}

/// schemars' `JsonSchema` for a closed value.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    ([$($generics:tt)*] [$type:ty] [$($where:tt)*]) => {
        #[automatically_derived]
        impl $($generics)* $crate::__private::schemars::JsonSchema for $type $($where)* {
            fn schema_name() -> $crate::__private::Cow<'static, ::core::primitive::str> {
                $crate::closed::schema_name::<Self>().into()
            }

            fn schema_id() -> $crate::__private::Cow<'static, ::core::primitive::str> {
                ::core::any::type_name::<Self>().into()
            }

            fn json_schema(
                generator: &mut $crate::__private::schemars::SchemaGenerator,
            ) -> $crate::__private::schemars::Schema {
                $crate::closed::schemars_schema(<Self as $crate::closed::ClosedValue<'_>>::schema, generator)
            }
        }
    };
}

/// utoipa's `ToSchema` for a closed value. utoipa's macros call `ComposeSchema` on any type that is an argument of
/// another, as in `Vec<Money>`, and `PartialSchema` follows from it.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_to_schema {
    ([$($generics:tt)*] [$type:ty] [$($where:tt)*]) => {
        #[automatically_derived]
        impl $($generics)* $crate::__private::utoipa::__dev::ComposeSchema for $type $($where)* {
            fn compose(_: $crate::openapi::SchemaList) -> $crate::openapi::SchemaOrRef {
                $crate::openapi::root_schema(<Self as $crate::closed::ClosedValue<'_>>::schema)
            }
        }

        #[automatically_derived]
        impl $($generics)* $crate::__private::utoipa::ToSchema for $type $($where)* {
            fn name() -> $crate::__private::Cow<'static, ::core::primitive::str> {
                $crate::openapi::name_without_arguments::<Self>().into()
            }

            fn schemas(components: &mut $crate::openapi::Components) {
                $crate::openapi::nested_schemas(<Self as $crate::closed::ClosedValue<'_>>::schema, components);
            }
        }
    };
}

/// Lets sqlx bind and decode, as text, a type that has `as_str` and `FromStr`. Nothing if the feature is off.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_sql_text {
    ($type:ty) => {
        $crate::__private::if_sqlx!({
            const _: () = {
                use ::core::primitive::{bool, str};
                use ::core::result::Result;

                use $crate::__private::sqlx::encode::IsNull;
                use $crate::__private::sqlx::error::BoxDynError;
                use $crate::__private::sqlx::{Database, Decode, Encode, Type};

                impl<DB: Database> Type<DB> for $type
                where
                    str: Type<DB>,
                {
                    fn type_info() -> DB::TypeInfo {
                        <str as Type<DB>>::type_info()
                    }

                    fn compatible(column: &DB::TypeInfo) -> bool {
                        <str as Type<DB>>::compatible(column)
                    }
                }

                impl<'q, DB: Database> Encode<'q, DB> for $type
                where
                    for<'text> &'text str: Encode<'q, DB>,
                {
                    fn encode_by_ref(&self, arguments: &mut DB::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
                        self.as_str().encode(arguments)
                    }
                }

                impl<'r, DB: Database> Decode<'r, DB> for $type
                where
                    &'r str: Decode<'r, DB>,
                {
                    fn decode(value: DB::ValueRef<'r>) -> Result<Self, BoxDynError> {
                        <&str as Decode<'r, DB>>::decode(value)?.parse().map_err(BoxDynError::from)
                    }
                }
            };
        } else {});
    };
}

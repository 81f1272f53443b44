//! The one description of each code's members, which `ErrorCode::members`, the runtime and the derive all read.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::runtime_link::RuntimeLink;
use super::{names, print};
use crate::model::{Catalogue, Member, Scalar, ValueType};

/// The module `member`: the types of the table, and a constant for each set of values and each object.
pub(super) fn emit(catalogue: &Catalogue) -> String {
    let types = match RuntimeLink::of(catalogue) {
        None => own_types(None),
        Some(RuntimeLink { runtime, feature: None }) => quote!(pub use #runtime::{Member, MemberType};),
        Some(RuntimeLink { runtime, feature: Some(feature) }) => {
            let own = own_types(Some(quote!(#[cfg(not(#feature))])));
            quote!(#[cfg(#feature)] pub use #runtime::{Member, MemberType}; #own)
        }
    };
    let head = print::items(quote! {
        //! What describes an extension member.
        #![allow(non_upper_case_globals)]
        #types
    });
    head + &print::many_items(&catalogue.member_types, constant)
}

/// `members` as a `&'static [Member]`.
pub(super) fn members(members: &[Member]) -> TokenStream {
    let members = members.iter().map(|Member { name, value_type, required, description, .. }| {
        let type_name = value_type.name();
        let value_type = member_type(value_type);
        let required = required.then(|| quote!(.required()));
        quote!(Member::new(#name, #type_name, #value_type, #description) #required)
    });
    quote!(&[#(#members),*])
}

/// The name of the constant that describes the set of values or the object called `type_name`.
pub(super) fn constant_name(type_name: &str) -> Ident {
    format_ident!("TYPE_{type_name}")
}

fn constant(value_type: &ValueType) -> TokenStream {
    let name = constant_name(value_type.type_name().unwrap_or_default());
    let description = match value_type {
        ValueType::Object(object) => {
            let members = members(&object.members);
            quote!(Object(#members))
        }
        _ => {
            let values = value_type.values().iter().map(|value| &value.value);
            quote!(Values(&[#(#values),*]))
        }
    };
    quote! {
        #[allow(dead_code, reason = "a shared type may be unused")]
        pub const #name: MemberType = MemberType::#description;
    }
}

fn member_type(value_type: &ValueType) -> TokenStream {
    match value_type {
        ValueType::Scalar(scalar) => {
            let variant = names::ident(match scalar {
                Scalar::Integer => "Integer",
                Scalar::Number => "Number",
                Scalar::Boolean => "Boolean",
                Scalar::Date => "Date",
                Scalar::Timestamp => "Timestamp",
                Scalar::Uri => "Uri",
                Scalar::Uuid => "Uuid",
                Scalar::Money => "Money",
                _ => "String",
            });
            quote!(MemberType::#variant)
        }
        ValueType::List(item) => {
            let item = member_type(item);
            quote!(MemberType::List(&#item))
        }
        named => {
            let constant = constant_name(named.type_name().unwrap_or_default());
            quote!(#constant)
        }
    }
}

/// What stands in for the runtime's two types in a crate that depends on nothing.
fn own_types(condition: Option<TokenStream>) -> TokenStream {
    quote! {
        /// An extension member that an error code declares, or a member of an object inside one.
        #condition
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Member {
            name: &'static str,
            type_name: &'static str,
            value_type: MemberType,
            is_required: bool,
            description: &'static str,
        }

        /// What a [`Member`] holds.
        #condition
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum MemberType {
            /// Any text.
            String,
            /// A whole number.
            Integer,
            /// Any number.
            Number,
            /// `true` or `false`.
            Boolean,
            /// A day, such as `2026-07-30`.
            Date,
            /// An RFC 3339 time with an offset.
            Timestamp,
            /// A URI with a scheme.
            Uri,
            /// A UUID with its hyphens.
            Uuid,
            /// An `amount` of minor units and a `currency`.
            Money,
            /// One of these texts.
            Values(&'static [&'static str]),
            /// An object with these members.
            Object(&'static [Member]),
            /// A list of this type.
            List(&'static MemberType),
        }

        #condition
        impl Member {
            #[doc(hidden)]
            #[must_use]
            pub const fn new(name: &'static str, type_name: &'static str, value_type: MemberType, description: &'static str) -> Self {
                Self { name, type_name, value_type, is_required: false, description }
            }

            #[doc(hidden)]
            #[must_use]
            pub const fn required(self) -> Self {
                Self { is_required: true, ..self }
            }

            /// Its name in the problem's body.
            #[must_use]
            pub const fn name(&self) -> &'static str {
                self.name
            }

            /// Its type.
            #[must_use]
            pub const fn value_type(&self) -> MemberType {
                self.value_type
            }

            /// Its type as people read it, such as `integer[]`.
            #[must_use]
            pub const fn type_name(&self) -> &'static str {
                self.type_name
            }

            /// Whether it is always present.
            #[must_use]
            pub const fn is_required(&self) -> bool {
                self.is_required
            }

            /// What it holds.
            #[must_use]
            pub const fn description(&self) -> &'static str {
                self.description
            }
        }
    }
}

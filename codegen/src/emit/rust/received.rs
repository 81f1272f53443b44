//! `ReceivedProblem`, the enum that a client matches on.

use proc_macro2::Ident;
use quote::quote;
use syn::{Fields, ItemEnum, parse_quote};

use super::print::{self, code_span};
use super::runtime_link::RuntimeLink;
use super::{names, syntax};
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let runtime = RuntimeLink::of(catalogue).map(|link| link.runtime);
    let head = print::items(quote! {
        //! What a client makes of a problem.
        #![allow(deprecated, non_camel_case_types, clippy::large_enum_variant)]
        use #runtime::problem::PeerProblem;
        use super::ErrorCode;
    });

    let mut declaration: ItemEnum = parse_quote! {
        /// A problem that a peer sent, by its code, with that code's members.
        ///
        /// A variant gains a field when its code gains its first member. The pattern `Variant { .. }` fits both.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum ReceivedProblem {
            /// The code is not in this catalogue, or a member that it requires could not be read.
            Unknown,
        }
    };
    declaration.variants.extend(catalogue.all_errors().map(|entry| {
        let mut variant = syntax::unit_variant(syntax::doc(&code_span(&entry.code)), variant(entry));
        if !entry.members.is_empty() {
            let members = names::type_name(&entry.variant);
            variant.fields = Fields::Unnamed(parse_quote!((super::members::#members)));
        }
        variant
    }));

    let arms = catalogue.all_errors().map(|entry| {
        let code = names::variant(&entry.variant);
        let variant = variant(entry);
        match entry.members.is_empty() {
            true => quote!(ErrorCode::#code => Self::#variant,),
            false => quote! {
                ErrorCode::#code => #runtime::__private::read_members(problem, code).map_or(Self::Unknown, Self::#variant),
            },
        }
    });
    let conversion = print::items(quote! {
        impl From<&PeerProblem> for ReceivedProblem {
            fn from(problem: &PeerProblem) -> Self {
                let Some(code) = problem.known_code::<ErrorCode>() else { return Self::Unknown };
                match code { #(#arms)* }
            }
        }
    });
    [head, print::item(syn::Item::Enum(declaration)), conversion].concat()
}

pub(crate) fn variant(entry: &ErrorEntry) -> Ident {
    names::apart_from(&["Self", "Unknown"], &entry.variant)
}

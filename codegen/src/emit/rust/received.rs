//! `ReceivedProblem`, the enum that a client matches on.

use proc_macro2::Ident;
use quote::quote;
use syn::{Fields, Item, ItemEnum, parse_quote};

use super::print::{self, code_span};
use super::runtime_link::RuntimeLink;
use super::{names, syntax};
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let runtime = RuntimeLink::of(catalogue).map(|link| link.runtime);
    let head = print::items(quote! {
        //! What a client makes of a problem.
        #![allow(deprecated, non_camel_case_types, unused_imports, unused_variables, clippy::large_enum_variant)]
        use #runtime::__private::read_members;
        use #runtime::problem::PeerProblem;
        use super::ErrorCode;

        impl From<&PeerProblem> for ReceivedProblem {
            fn from(problem: &PeerProblem) -> Self {
                problem.known_code().map_or(Self::Unknown, |code| read(code, problem))
            }
        }
    });

    let entries = Vec::from_iter(catalogue.all_errors());
    let variants = Vec::from_iter([None].into_iter().chain(entries.iter().copied().map(Some)));
    [head, print::long_item(&variants, 1, declaration), print::long_item(&entries, 2, conversion)].concat()
}

/// `None` stands for the variant `Unknown`.
fn declaration(entries: &[Option<&ErrorEntry>]) -> Item {
    let mut declaration: ItemEnum = parse_quote! {
        /// A problem that a peer sent, by its code, with that code's members.
        ///
        /// A variant gains a field when its code gains its first member. The pattern `Variant { .. }` fits both.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum ReceivedProblem {}
    };
    declaration.variants.extend(entries.iter().map(|entry| {
        let Some(entry) = entry else {
            return parse_quote! {
                /// The code is not in this catalogue, or a member that it requires could not be read.
                Unknown
            };
        };
        let mut variant = syntax::unit_variant(syntax::doc(&code_span(&entry.code)), variant(entry));
        if !entry.members.is_empty() {
            let members = names::type_name(&entry.variant);
            variant.fields = Fields::Unnamed(parse_quote!((super::members::#members)));
        }
        variant
    }));
    Item::Enum(declaration)
}

fn conversion(entries: &[&ErrorEntry]) -> Item {
    let arms = entries.iter().map(|entry| {
        let code = names::variant(&entry.variant);
        let variant = variant(entry);
        match entry.members.is_empty() {
            true => quote!(ErrorCode::#code => ReceivedProblem::#variant,),
            false => quote!(ErrorCode::#code => read_members(problem, code).map_or(ReceivedProblem::Unknown, ReceivedProblem::#variant),),
        }
    });
    parse_quote! {
        fn read(code: ErrorCode, problem: &PeerProblem) -> ReceivedProblem {
            match code { #(#arms)* }
        }
    }
}

pub(crate) fn variant(entry: &ErrorEntry) -> Ident {
    names::apart_from(&["Self", "Unknown"], &entry.variant)
}

//! Tests that codes of a team's own shape come through unchanged, where there is no runtime to test responses with.

use proc_macro2::TokenStream;
use quote::quote;

use super::test_name;
use crate::emit::rust::names::{self, ident};
use crate::emit::rust::print::{self, number};
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue) -> Option<String> {
    let settings = &catalogue.settings;
    let entries = Vec::from_iter(catalogue.all_errors());
    if settings.code_pattern.is_none() || settings.kit.is_some() || entries.is_empty() {
        return None;
    }
    let generated = ident(&settings.crate_path());
    let head = print::items(quote! {
        //! Each code as it is on the wire, against literals.
        #![allow(deprecated, non_snake_case)]
        use #generated::ErrorCode;

        /// `texts` are the code and then its aliases.
        #[track_caller]
        fn assert_code(code: ErrorCode, texts: &[&str], number: Option<i64>, statuses: &[u16]) {
            assert_eq!(code.as_str(), texts[0]);
            assert_eq!(code.number(), number);
            assert_eq!(code.statuses(), statuses);
            for text in texts {
                assert_eq!(text.parse(), Ok(code));
            }
        }
    });
    Some(head + &print::many_items(&entries, |entry| test(catalogue, entry)))
}

fn test(catalogue: &Catalogue, entry: &ErrorEntry) -> TokenStream {
    let name = test_name(catalogue, entry);
    let variant = names::variant(&entry.variant);
    let texts = [&entry.code].into_iter().chain(entry.aliases.iter().map(|alias| &alias.code));
    let as_number = entry.code_json().as_i64().map(number).map_or(quote!(None), |number| quote!(Some(#number)));
    let statuses = entry.statuses.iter().copied().map(number);
    quote! {
        #[test]
        fn #name() {
            assert_code(ErrorCode::#variant, &[#(#texts),*], #as_number, &[#(#statuses),*]);
        }
    }
}

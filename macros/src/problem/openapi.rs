//! `#[problem(utoipa)]`: lists the problems of each case.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::generics;
use super::model::{Case, Field, Input};

pub fn impls(input: &Input) -> TokenStream {
    let Some(key) = &input.utoipa else { return TokenStream::new() };
    let Input { ident, private, .. } = input;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    let declared = where_clause.iter().flat_map(|clause| &clause.predicates);
    let delegates = input.cases.iter().filter(|case| case.coded.is_none()).map(|case| case.fields[0].ty);
    let generic_delegates = delegates.filter(|ty| generics::is_generic(ty, input.generics));
    let where_clause = quote!(where #(#declared,)* #(#generic_delegates: __openapi::Problems,)*);
    let cases = input.cases.iter().map(list);
    let is_off = quote_spanned!(key.span()=> ::core::compile_error!("turn on hephkit's feature `utoipa`"););
    quote! {
        #private::if_utoipa!({
            const _: () = {
                use #private::{closed as __closed, openapi as __openapi, utoipa as __utoipa};

                #[automatically_derived]
                impl #impl_generics __openapi::Problems for #ident #type_generics #where_clause {
                    #[allow(deprecated)]
                    fn list(__problems: &mut __openapi::ProblemList) {
                        use __openapi::UndescribedMember as _;
                        #(#cases)*
                    }
                }

                #[automatically_derived]
                impl #impl_generics __utoipa::IntoResponses for #ident #type_generics #where_clause {
                    fn responses() -> ::std::collections::BTreeMap<
                        ::std::string::String,
                        __utoipa::openapi::RefOr<__utoipa::openapi::Response>,
                    > {
                        __openapi::ProblemList::of::<Self>().to_responses()
                    }
                }
            };
        } else { #is_off });
    }
}

fn list(Case { coded, fields, .. }: &Case) -> TokenStream {
    let Some(coded) = coded else {
        let ty = fields[0].ty;
        return quote!(<#ty as __openapi::Problems>::list(__problems););
    };
    let code = &coded.code;
    let fixed_headers = coded.headers.iter().map(|(name, value)| quote!(.fixed_header(#name, #value)));
    let headers = fields.iter().filter_map(|field| field.header.as_ref());
    let members = fields.iter().filter_map(|Field { ty, extension, as_string, .. }| {
        let name = extension.as_ref()?;
        let schema = if *as_string {
            quote!(__closed::Schema::text().0)
        } else {
            quote!(__openapi::MemberProbe::<#ty>::schema())
        };
        Some(quote!(.member(#name, #schema)))
    });
    quote!(__problems.add(#code) #(#fixed_headers)* #(.header(#headers))* #(#members)*;)
}

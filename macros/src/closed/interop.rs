//! `#[closed(schemars)]` and `#[closed(utoipa)]`. The impls themselves are macros of hephkit-core.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Path};

use super::attr::TypeAttrs;
use super::expand::{impl_generics, impl_header};
use super::model::TypeShape;

pub fn impls(input: &DeriveInput, attrs: &TypeAttrs, shape: &TypeShape) -> TokenStream {
    let private = &attrs.private;
    let name = &input.ident;
    let generics = impl_generics(input);
    let (parameters, _, where_clause) = generics.split_for_impl();
    let (_, arguments, _) = input.generics.split_for_impl();
    let header = quote!([#parameters] [#name #arguments] [#where_clause]);

    let schemars = attrs.schemars.iter().map(|key| {
        let is_off = turn_on(key, "schemars");
        quote!(#private::if_schemars!({ #private::impl_json_schema!(#header); } else { #is_off });)
    });
    let utoipa = attrs.utoipa.iter().map(|key| {
        let is_off = turn_on(key, "utoipa");
        let into_params =
            matches!(shape, TypeShape::Object(_) | TypeShape::Tagged(..)).then(|| into_params(input, attrs));
        quote!(#private::if_utoipa!({ #private::impl_to_schema!(#header); #into_params } else { #is_off });)
    });
    schemars.chain(utoipa).collect()
}

fn into_params(input: &DeriveInput, attrs: &TypeAttrs) -> TokenStream {
    let private = &attrs.private;
    let header = impl_header(input, &quote!(#private::utoipa::IntoParams));
    quote! {
        #header {
            fn into_params(
                __place: impl ::core::ops::Fn() -> ::core::option::Option<#private::utoipa::openapi::path::ParameterIn>,
            ) -> ::std::vec::Vec<#private::utoipa::openapi::path::Parameter> {
                #private::openapi::inline_parameters(<Self as __closed::ClosedValue<'__de>>::schema, __place())
            }
        }
    }
}

fn turn_on(key: &Path, feature: &str) -> TokenStream {
    let message = format!("turn on hephkit's feature `{feature}`");
    quote_spanned!(key.span()=> ::core::compile_error!(#message);)
}

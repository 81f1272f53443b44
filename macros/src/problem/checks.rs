//! The refusals that need the catalogue or core's rules, which a macro cannot read. Constants make them.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

use super::generics;
use super::model::{Coded, Field, Input};

pub fn constants(input: &Input, coded: &Coded, fields: &[Field]) -> TokenStream {
    let private = &input.private;
    let extensions = || fields.iter().filter_map(|field| Some((field, field.extension.as_ref()?)));

    let fixed_headers = coded.headers.iter().map(|(name, _)| name);
    let headers = Vec::from_iter(fixed_headers.chain(fields.iter().flat_map(|field| &field.header)));
    let names = (extensions().map(|(_, name)| refuse(name.span(), quote!(#private::rules::member_name(#name)))))
        .chain(headers.iter().map(|name| refuse(name.span(), quote!(#private::rules::header_name(#name)))));

    let code = &coded.code;
    let code_span = code.segments.last().map_or(code.span(), |segment| segment.ident.span());
    let present = extensions().map(|(_, name)| name);
    let presence = refuse(code_span, quote!(#private::rules::member_presence(__member, &[#(#present),*])));
    let promise = refuse(code_span, quote!(#private::rules::promised_header(__header, &[#(#headers),*])));
    let types = extensions().map(|(field, name)| {
        let ty = if field.as_string {
            quote!(&'static ::core::primitive::str)
        } else if generics::is_generic(field.ty, input.generics) {
            quote!(())
        } else {
            generics::with_static_lifetimes(field.ty.to_token_stream())
        };
        let shape = quote!({
            #[allow(unused_imports)]
            use #private::rules::UnknownShape as _;
            #private::rules::ShapeOf::<#ty>::SHAPE
        });
        refuse(field.ty.span(), quote!(#private::rules::member_type(__member, #name, #shape)))
    });

    quote! {
        #(const _: () = #names;)*

        // A retired code warns once, where the problem is made.
        #[allow(deprecated)]
        const _: () = {
            let mut __members = #code.members();
            while let [__member, __rest @ ..] = __members {
                #presence
                #(#types)*
                __members = __rest;
            }
            let mut __headers = #code.headers();
            while let [__header, __rest @ ..] = __headers {
                #promise
                __headers = __rest;
            }
        };
    }
}

/// Fails at `span` if `verdict` is a refusal. A panic inside core would underline core instead.
fn refuse(span: Span, verdict: TokenStream) -> TokenStream {
    let refusal = quote!(__refusal);
    let fail = quote_spanned!(span=> ::core::panic!("{}", #refusal.as_str()));
    quote!(if let ::core::option::Option::Some(#refusal) = #verdict { #fail })
}

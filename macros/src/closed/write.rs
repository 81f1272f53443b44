//! The body of `serialize`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

use super::field::{Field, Form, Null, Presence, located};
use super::model::{Content, Shape, Variant};

pub fn body(ident: &Ident, shape: &Shape) -> TokenStream {
    let type_name = ident.unraw().to_string();
    match shape {
        Shape::Object(fields) => {
            let arm = object_arm(&quote!(Self), &type_name, fields, &quote!(__tag));
            quote!(match self { #arm })
        }
        Shape::Newtype(field) => {
            let (local, value) = (&field.local, value(field));
            quote!({ let #local = &self.0; __serde::Serialize::serialize(#value, __serializer) })
        }
        Shape::Choice(variants) => {
            let arms = variants.iter().map(|Variant { ident, name, .. }| quote!(Self::#ident {} => #name));
            quote!(__serde::Serializer::serialize_str(__serializer, match self { #(#arms),* }))
        }
        Shape::Tagged(tag, variants) => {
            let arms = variants.iter().map(|Variant { ident, name, content, .. }| {
                let tag = quote!(::core::option::Option::Some([#tag, #name]));
                match content {
                    Content::Fields(fields) => object_arm(&quote!(Self::#ident), &type_name, fields, &tag),
                    Content::Struct(ty) => quote! {
                        Self::#ident(__inner) => <#ty as __closed::WriteObject>::write_object(__inner, __serializer, #tag)
                    },
                }
            });
            quote!(match self { #(#arms,)* })
        }
    }
}

fn object_arm(path: &TokenStream, type_name: &str, fields: &[Field], tag: &TokenStream) -> TokenStream {
    let bindings = fields.iter().map(|Field { member, local, .. }| quote!(#member: #local));
    let (mut always, mut sometimes, mut writes) = (0_usize, Vec::new(), Vec::new());
    for field in fields {
        let (name, local, value) = (&field.name, &field.local, value(field));
        let write = quote!(__serde::ser::SerializeStruct::serialize_field(&mut __object, #name, #value)?;);
        if let Presence::Optional = field.presence {
            sometimes.push(quote!(#local.is_some()));
            writes.push(quote!(if let ::core::option::Option::Some(#local) = #local { #write }));
        } else if field.form == Form::Extensions && field.null == Null::Refused {
            sometimes.push(quote!(!#local.is_empty()));
            writes.push(quote!(if !#local.is_empty() { #write }));
        } else {
            always += 1;
            writes.push(write);
        }
    }
    quote! {
        #path { #(#bindings),* } => {
            let __length = #always #(+ (#sometimes) as ::core::primitive::usize)*;
            let mut __object = __closed::begin_object(__serializer, #type_name, #tag, __length)?;
            #(#writes)*
            __serde::ser::SerializeStruct::end(__object)
        }
    }
}

/// A reference to what is serialised for the field's local, which is a reference too.
fn value(field: &Field) -> TokenStream {
    let (ty, mut local) = (field.ty, field.local.clone());
    local.set_span(located(ty));
    match (&field.form, &field.null) {
        (Form::FromStr, Null::Kept) => quote_spanned!(located(ty)=> &#local.as_ref().map(__closed::Displayed)),
        (Form::FromStr, _) => quote_spanned!(located(ty)=> &__closed::Displayed(#local)),
        (Form::Closed | Form::Extensions, _) => quote!(#local),
    }
}

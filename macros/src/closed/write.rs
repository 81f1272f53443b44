//! The body of `serialize`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

use super::field::{Field, Form, Null, Presence, located};
use super::model::{Content, TypeShape, Variant};

pub fn body(ident: &Ident, shape: &TypeShape) -> TokenStream {
    let type_name = ident.unraw().to_string();
    match shape {
        TypeShape::Object(fields) => {
            let arm = object_arm(&quote!(Self), &type_name, fields, &quote!(__tag));
            quote!(match self { #arm })
        }
        TypeShape::Newtype(field) if field.form == Form::Closed && field.null != Null::Kept => {
            let write_value = field.function("write_value");
            quote!(#write_value(&self.0, __serializer))
        }
        TypeShape::Newtype(field) => {
            let local = &field.local;
            let value = value(field);
            quote!({ let #local = &self.0; __serde::Serialize::serialize(#value, __serializer) })
        }
        TypeShape::Choice(variants) => {
            let arms = variants.iter().map(|Variant { ident, name, .. }| quote!(Self::#ident {} => #name));
            quote!(__serde::Serializer::serialize_str(__serializer, match self { #(#arms),* }))
        }
        TypeShape::Tagged(tag, variants) => {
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
    let mut always = 0_usize;
    let mut sometimes = Vec::new();
    let mut writes = Vec::new();
    for field in fields {
        let Field { name, local, .. } = field;
        let write = if field.form == Form::Closed && field.null != Null::Kept {
            let write_member = field.function("write_member");
            quote!(#write_member(#local, #name, &mut __object)?;)
        } else {
            let value = value(field);
            quote!(__serde::ser::SerializeStruct::serialize_field(&mut __object, #name, #value)?;)
        };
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
pub fn value(field: &Field) -> TokenStream {
    let ty = field.ty;
    let span = located(field.wire_type());
    let mut local = field.local.clone();
    local.set_span(span);
    let wrap = |wrapper: TokenStream| match field.null {
        Null::Kept => quote_spanned!(span=> #local.as_ref().map(#wrapper)),
        Null::Refused | Null::AsAbsent => quote_spanned!(span=> #wrapper(#local)),
    };
    let wrapped = match field.form {
        Form::Extensions => return quote!(#local),
        Form::Closed => wrap(quote_spanned!(span=> __closed::Written)),
        Form::FromStr => wrap(quote_spanned!(span=> __closed::Displayed)),
        Form::Map => wrap(quote_spanned!(span=> __closed::WrittenMap)),
        Form::With => {
            let module = &field.attrs.with;
            let wrapped = wrap(quote!(__With));
            quote!({
                struct __With<'__value>(&'__value #ty);
                impl __serde::Serialize for __With<'_> {
                    fn serialize<__S: __serde::Serializer>(&self, __to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                        #module::serialize(self.0, __to)
                    }
                }
                #wrapped
            })
        }
    };
    quote_spanned!(span=> &#wrapped)
}

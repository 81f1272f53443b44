//! The expression that builds a type's JSON Schema.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::DeriveInput;

use super::attr::{self, MapBounds, TypeAttrs};
use super::expand::variant_table;
use super::field::{Field, Form, Null, Presence, located};
use super::model::{Content, TypeShape};
use super::pattern::Pattern;
use super::write;

pub fn body(input: &DeriveInput, attrs: &TypeAttrs, shape: &TypeShape) -> TokenStream {
    let schema = match shape {
        TypeShape::Object(fields) => object(&quote!(<Self as __closed::ReadObject<'__de>>::MEMBERS), fields),
        TypeShape::Newtype(field) => value(field),
        TypeShape::Choice(_) => quote!(__closed::Schema::choice(__NAMES)),
        TypeShape::Tagged(tag, variants) => {
            let variants = variants.iter().enumerate().map(|(index, variant)| {
                let table = variant_table(index);
                let schema = match &variant.content {
                    Content::Fields(fields) => object(&quote!(#table), fields),
                    Content::Struct(ty) => quote!(<#ty as __closed::ReadObject<'__de>>::object_schema(__definitions)),
                };
                described(&schema, variant.docs.as_deref())
            });
            quote!(__closed::Schema::tagged(#tag, __NAMES, &mut [#(#variants),*]))
        }
    };
    let schema = described(&schema, attr::docs(&input.attrs).as_deref());
    let amend = attrs.schema.iter();
    let note_code =
        attrs.code.as_ref().map(|_| quote!(__definitions.note_code(<Self as __closed::Closed<'__de>>::code());));
    quote!({ #note_code #schema #(.amend(#amend))* })
}

fn object(table: &TokenStream, fields: &[Field]) -> TokenStream {
    let members = fields.iter().map(value);
    quote!(__closed::Schema::object(#table, &mut [#(#members),*]))
}

fn value(field: &Field) -> TokenStream {
    let ty = field.wire_type();
    let attrs = &field.attrs;
    let function = field.function("schema");
    let mut schema = match field.form {
        Form::FromStr => quote!(__closed::Schema::text()),
        Form::Closed | Form::With | Form::Map | Form::Extensions => quote!(__closed::Schema(#function(__definitions))),
    };
    if let Some(MapBounds { entries, key_length, value_length, .. }) = &attrs.map {
        let keywords = quote!(<<#ty as __closed::Map>::Value as __closed::Length>::KEYWORDS);
        schema.extend(value_length.iter().map(|range| quote!(.length(#keywords, #range))));
        schema.extend(quote!(.map(#entries, #key_length)));
    }
    schema.extend(attrs.length.iter().map(|range| quote!(.length(<#ty as __closed::Length>::KEYWORDS, #range))));
    schema.extend(attrs.range.iter().map(|range| quote_spanned!(located(ty)=> .range::<#ty>(#range))));
    schema.extend(attrs.pattern.iter().map(|Pattern { written, .. }| quote!(.pattern(#written))));
    schema.extend(attrs.unique.iter().map(|_| quote!(.unique())));
    schema.extend(attrs.schema.iter().map(|amend| quote!(.amend(#amend))));
    schema.extend((field.null != Null::Refused).then(|| quote!(.nullable())));
    if let (Presence::Default(function), Some(_)) = (&field.presence, &attrs.default) {
        let Field { local, ty, .. } = field;
        let written = write::value(field);
        schema.extend(quote!(.default_value(|| { let #local: &#ty = &#function(); __closed::to_value(#written) })));
    }
    described(&schema, field.docs.as_deref())
}

fn described(schema: &TokenStream, docs: Option<&str>) -> TokenStream {
    let docs = docs.iter();
    quote!(#schema #(.description(#docs))*)
}

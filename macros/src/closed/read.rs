//! The body of `read`.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Generics, LitStr, Type};

use super::attr::{MapBounds, TypeAttrs};
use super::expand::variant_table;
use super::field::{Field, Form, Null, Presence, located};
use super::model::{Content, TypeShape, Variant};
use super::pattern::Pattern;

pub fn body(attrs: &TypeAttrs, shape: &TypeShape) -> TokenStream {
    let mut read = match shape {
        TypeShape::Object(fields) => {
            object(&quote!(Self), fields, &quote!(<Self as __closed::ReadObject<'__de>>::MEMBERS), &quote!(__tag))
        }
        TypeShape::Newtype(field) => {
            let value = value(field);
            quote!(#value.map(Self))
        }
        TypeShape::Choice(variants) => choice(variants),
        TypeShape::Tagged(tag, variants) => tagged(tag, variants),
    };
    if let Some(check) = &attrs.check {
        read = quote!(__reader.checked(|__reader| #read, #check));
    }
    if matches!(shape, TypeShape::Object(_) | TypeShape::Tagged(..)) {
        // An unknown or repeated member refuses the object only now, so that `check` still has its say.
        read = quote!({
            let mut __names = ::core::result::Result::Ok(());
            let __value = #read;
            __names.and(__value)
        });
    }
    if attrs.code.is_some() {
        read = quote!(__reader.with_code(<Self as __closed::Closed<'__de>>::code(), |__reader| #read));
    }
    labelled(read, attrs.label.as_ref())
}

/// Refuses a variant's struct that has a member named like the tag, which the derive cannot see but the compiler can.
/// A type with parameters is checked where they are in scope, in `read`.
pub fn tag_checks(shape: &TypeShape, generics: &Generics) -> TokenStream {
    let (TypeShape::Tagged(tag, variants), true) = (shape, generics.params.is_empty()) else {
        return TokenStream::new();
    };
    let checks = variants.iter().filter_map(|variant| match variant.content {
        Content::Struct(ty) => Some(tag_check(tag, ty)),
        Content::Fields(_) => None,
    });
    quote!(#(const _: () = #checks;)*)
}

fn tag_check(tag: &LitStr, ty: &Type) -> TokenStream {
    quote_spanned! {located(ty)=>
        ::core::assert!(
            !__closed::Member::any_named(<#ty as __closed::ReadObject<'_>>::MEMBERS, #tag),
            "this struct has a member with the name of the tag; rename one of them",
        )
    }
}

fn choice(variants: &[Variant]) -> TokenStream {
    let arms = variants
        .iter()
        .map(|Variant { ident, name, .. }| quote!(#name => ::core::option::Option::Some(Self::#ident {})));
    quote!(__reader.choice(__NAMES, |__text| match __text { #(#arms,)* _ => ::core::option::Option::None }))
}

fn tagged(tag: &LitStr, variants: &[Variant]) -> TokenStream {
    let some_tag = quote!(::core::option::Option::Some(#tag));
    let arms = variants.iter().enumerate().map(|(index, Variant { ident, content, .. })| {
        let read = match content {
            Content::Fields(fields) => {
                let table = variant_table(index);
                object(&quote!(Self::#ident), fields, &quote!(#table), &some_tag)
            }
            Content::Struct(ty) => {
                let check = tag_check(tag, ty);
                quote!({
                    const { #check };
                    <#ty as __closed::ReadObject<'__de>>::read_object(__reader, #some_tag).map(Self::#ident)
                })
            }
        };
        let index = Literal::usize_unsuffixed(index);
        quote!(::core::result::Result::Ok(#index) => #read)
    });
    quote!(match __reader.variant(#tag, __NAMES) { #(#arms,)* _ => ::core::result::Result::Err(__closed::Refused) })
}

/// Each field has a local that is `Err` while a required member is absent, and after any member is refused.
fn object(path: &TokenStream, fields: &[Field], table: &TokenStream, tag: &TokenStream) -> TokenStream {
    let ok = quote!(::core::result::Result::Ok);
    let refused = quote!(::core::result::Result::Err(__closed::Refused));
    let locals: Vec<_> = fields.iter().map(|field| &field.local).collect();
    let initial = fields.iter().map(|field| match field.presence {
        Presence::Required => refused.clone(),
        Presence::Optional | Presence::Default(_) => quote!(#ok(::core::option::Option::None)),
    });
    let indices = (0..fields.len()).map(Literal::usize_unsuffixed);
    let reads = fields.iter().map(|field| match (&field.presence, &field.null, value(field)) {
        (Presence::Required, _, value) | (_, Null::AsAbsent, value) => value,
        (_, _, value) => quote!(#value.map(::core::option::Option::Some)),
    });
    let values = fields.iter().map(|Field { member, local, presence, .. }| match presence {
        Presence::Default(function) => quote!(#member: #local.unwrap_or_else(#function)),
        Presence::Required | Presence::Optional => quote!(#member: #local),
    });
    quote! {
        match __reader.tagged_object(#table, #tag) {
            #ok(mut __object) => {
                #(let mut #locals = #initial;)*
                while let ::core::option::Option::Some(__index) = __object.next(__reader) {
                    match __index {
                        #(#indices => #locals = #reads,)*
                        _ => {}
                    }
                }
                __names = __object.finish(__reader);
                match (#(#locals,)*) {
                    (#(#ok(#locals),)*) => #ok(#path { #(#values),* }),
                    _ => #refused,
                }
            }
            _ => #refused,
        }
    }
}

/// Reads a value that is present: its form, its constraints and then its check, all skipped for an allowed null.
fn value(field: &Field) -> TokenStream {
    let attrs = &field.attrs;
    let mut read = checked(form(field), &constraints(field));
    if let Some(module) = &attrs.with {
        read = quote!(__reader.converted(|__reader| #read, |__wire| #module::deserialize(__wire)));
    }
    if let Some(check) = &attrs.check {
        let ty = field.ty;
        read = quote!(__reader.checked(|__reader| #read, |__value: &#ty, __check| #check(__value, __check)));
    }
    if field.null != Null::Refused {
        read = quote!(__reader.nullable(|__reader| #read));
    }
    labelled(read, attrs.label.as_ref())
}

fn form(field: &Field) -> TokenStream {
    let ty = field.ty;
    if field.form == Form::FromStr {
        let probe = quote_spanned!(located(ty)=> __closed::refuse_chrono((<#ty>::MIN_UTC, <#ty>::checked_add_offset)));
        return quote! {
            __reader.parse_text(|__text| {
                use __closed::ChronoProbe as _;
                #probe;
                <#ty as ::core::str::FromStr>::from_str(__text).map_err(|_| "is not in the expected format")
            })
        };
    }
    let function = field.function("read");
    let read = quote!(#function(__reader));
    let Some(MapBounds { entries, key_length, value_length, .. }) = &field.attrs.map else { return read };
    let length = value_length.iter().map(|range| quote!(__closed::Length::check(__value, #range, __check)));
    let read = checked(read, &Vec::from_iter(length));
    quote!(__reader.map::<#ty>(#entries, #key_length, |__reader| #read))
}

/// The schema names these traits in the same way, so that rustc reports a type that lacks one only once.
fn constraints(field: &Field) -> Vec<TokenStream> {
    let ty = field.wire_type();
    let attrs = &field.attrs;
    let length = attrs.length.iter().map(|range| quote!(<#ty as __closed::Length>::check(__value, #range, __check)));
    let range = attrs
        .range
        .iter()
        .map(|range| quote_spanned!(located(ty)=> <#ty as __closed::Ranged>::check(__value, #range, __check)));
    let pattern = attrs.pattern.iter().map(|Pattern { written, translated }| {
        quote!({
            static __PATTERN: __closed::Pattern = __closed::Pattern::new(#written, #translated);
            __PATTERN.check(<#ty as __closed::Text>::text(__value), __check)
        })
    });
    let unique = attrs.unique.iter().map(|key| quote_spanned!(located(key)=> __check.unique::<#ty>(__value)));
    length.chain(range).chain(pattern).chain(unique).collect()
}

fn checked(read: TokenStream, rules: &[TokenStream]) -> TokenStream {
    if rules.is_empty() {
        return read;
    }
    quote!(__reader.checked(|__reader| #read, |__value, __check| { #(#rules;)* }))
}

fn labelled(read: TokenStream, label: Option<&LitStr>) -> TokenStream {
    match label {
        Some(label) => quote!(__reader.labelled(#label, |__reader| #read)),
        None => read,
    }
}

//! The impls and their generics.
//!
//! Emitted code is kept small, since compile time grows with it: the work is done by `hephkit_core::closed`, which the
//! code knows as `__closed`. Functions are `#[inline]` so that one that is never called is never compiled.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{DeriveInput, Generics, Ident, LitStr, parse_quote};

use super::attr::TypeAttrs;
use super::field::{Field, Form, Presence, located};
use super::model::{Content, TypeShape, Variant};
use super::{interop, read, schema, write};

/// The bodies of the functions that depend on a type's shape.
struct Bodies {
    /// An expression for `ClosedValue::IS_OBJECT`.
    is_object: TokenStream,
    read: TokenStream,
    write: TokenStream,
    /// An expression of type `Schema`.
    schema: TokenStream,
}

pub fn impls(input: &DeriveInput, attrs: &TypeAttrs, shape: &TypeShape) -> TokenStream {
    let bodies = Bodies {
        is_object: match shape {
            TypeShape::Object(_) | TypeShape::Tagged(..) => quote!(true),
            TypeShape::Newtype(field) if field.form == Form::Closed => field.function("IS_OBJECT"),
            TypeShape::Newtype(_) | TypeShape::Choice(_) => quote!(false),
        },
        read: read::body(attrs, shape),
        write: write::body(&input.ident, shape),
        schema: schema::body(input, attrs, shape),
    };
    let items = match shape {
        TypeShape::Object(fields) => object_impls(input, attrs, &member_table(fields), bodies),
        TypeShape::Newtype(_) => value_impls(input, attrs, bodies),
        TypeShape::Choice(variants) => [name_table(variants), value_impls(input, attrs, bodies)].into_iter().collect(),
        TypeShape::Tagged(_, variants) => {
            let tables = variants.iter().enumerate().filter_map(|(index, variant)| {
                let Content::Fields(fields) = &variant.content else { return None };
                let name = variant_table(index);
                let table = member_table(fields);
                Some(quote!(const #name: &[__closed::Member] = #table;))
            });
            let tag_checks = read::tag_checks(shape, &input.generics);
            tables.chain([tag_checks, name_table(variants), value_impls(input, attrs, bodies)]).collect()
        }
    };
    let interop = interop::impls(input, attrs, shape);
    scoped(attrs, &quote!(#items #interop))
}

/// Impls to go beside an error, so that each use of the type does not raise another.
pub fn stubs(input: &DeriveInput, attrs: &TypeAttrs) -> TokenStream {
    let never = || quote!(::core::unreachable!());
    let bodies = Bodies { is_object: quote!(true), read: never(), write: never(), schema: never() };
    scoped(attrs, &object_impls(input, attrs, &quote!(&[]), bodies))
}

/// The name of the constant that lists the members of a variant.
pub fn variant_table(index: usize) -> Ident {
    format_ident!("__MEMBERS_{index}")
}

fn scoped(attrs: &TypeAttrs, items: &TokenStream) -> TokenStream {
    let private = &attrs.private;
    quote! {
        const _: () = {
            use #private::{closed as __closed, serde as __serde};
            #items
        };
    }
}

fn member_table(fields: &[Field]) -> TokenStream {
    let members = fields.iter().map(|Field { name, presence, .. }| match presence {
        Presence::Required => quote!(__closed::Member::required(#name)),
        Presence::Optional | Presence::Default(_) => quote!(__closed::Member::optional(#name)),
    });
    quote!(&[#(#members),*])
}

fn name_table(variants: &[Variant]) -> TokenStream {
    let names = variants.iter().map(|variant| &variant.name);
    quote!(const __NAMES: &[&::core::primitive::str] = &[#(#names),*];)
}

/// A struct's bodies go in `ReadObject` and `WriteObject`, through which a tagged enum can use them too.
fn object_impls(input: &DeriveInput, attrs: &TypeAttrs, members: &TokenStream, bodies: Bodies) -> TokenStream {
    let Bodies { is_object, read, write, schema } = bodies;
    let read_object = impl_header(input, &quote!(__closed::ReadObject<'__de>));
    let write_object = impl_header(input, &quote!(__closed::WriteObject));
    let delegates = Bodies {
        is_object,
        read: quote!(__closed::ReadObject::read_object(__reader, ::core::option::Option::None)),
        write: quote!(__closed::WriteObject::write_object(self, __serializer, ::core::option::Option::None)),
        schema: quote!(<Self as __closed::ReadObject<'__de>>::object_schema(__definitions)),
    };
    let value_impls = value_impls(input, attrs, delegates);
    quote! {
        #read_object {
            const MEMBERS: &'static [__closed::Member] = #members;

            #[inline]
            fn read_object(
                __reader: &mut __closed::Reader<'__de>,
                __tag: ::core::option::Option<&'static ::core::primitive::str>,
            ) -> ::core::result::Result<Self, __closed::Refused> {
                #read
            }

            #[inline]
            fn object_schema(__definitions: &mut __closed::Definitions) -> __closed::Schema {
                #schema
            }
        }

        #write_object {
            fn write_object<__S: __serde::Serializer>(
                &self,
                __serializer: __S,
                __tag: ::core::option::Option<[&'static ::core::primitive::str; 2]>,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                #write
            }
        }

        #value_impls
    }
}

fn value_impls(input: &DeriveInput, attrs: &TypeAttrs, bodies: Bodies) -> TokenStream {
    let Bodies { is_object, read, write, schema } = bodies;
    let closed_value = impl_header(input, &quote!(__closed::ClosedValue<'__de>));
    let closed = impl_header(input, &quote!(__closed::Closed<'__de>));
    let deserialize = impl_header(input, &quote!(__serde::Deserialize<'__de>));
    let serialize = impl_header(input, &quote!(__serde::Serialize));
    let private = &attrs.private;
    let name = schema_name(input, attrs);
    let is_generic = input.generics.params.len() > input.generics.lifetimes().count();
    let define = if is_generic { quote!(define_generic) } else { quote!(define) };
    let code = match &attrs.code {
        Some(code) => {
            let private = private.at(located(code));
            quote_spanned!(located(code)=> #private::Code::entry(#code))
        }
        None => quote!(#private::Code::entry(#private::VALIDATION_FAILED)),
    };
    quote! {
        #closed_value {
            const IS_OBJECT: ::core::primitive::bool = #is_object;

            #[inline]
            fn read(__reader: &mut __closed::Reader<'__de>) -> ::core::result::Result<Self, __closed::Refused> {
                #read
            }

            #[inline]
            fn schema(__definitions: &mut __closed::Definitions) -> __closed::Value {
                __definitions.#define::<Self>(#name, |__definitions| __closed::Schema::finish(#schema))
            }
        }

        #closed {
            #[inline]
            fn code() -> &'static #private::Entry {
                #code
            }
        }

        #deserialize {
            fn deserialize<__D: __serde::Deserializer<'__de>>(__from: __D) -> ::core::result::Result<Self, __D::Error> {
                __closed::deserialize(__from)
            }
        }

        #serialize {
            fn serialize<__S: __serde::Serializer>(&self, __serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                #write
            }
        }
    }
}

/// `impl ... for ...` with the input's lifetime `'__de`, which outlives every lifetime of the type. Writing needs it
/// too, since members are written through `ClosedValue<'__de>`.
pub fn impl_header(input: &DeriveInput, implemented: &TokenStream) -> TokenStream {
    let name = &input.ident;
    let generics = impl_generics(input);
    let (parameters, _, where_clause) = generics.split_for_impl();
    let (_, arguments, _) = input.generics.split_for_impl();
    quote!(#[automatically_derived] impl #parameters #implemented for #name #arguments #where_clause)
}

pub fn impl_generics(input: &DeriveInput) -> Generics {
    let mut generics = input.generics.clone();
    for name in input.generics.type_params().map(|param| &param.ident) {
        generics.make_where_clause().predicates.push(parse_quote!(#name: __closed::ClosedValue<'__de>));
    }
    let lifetimes = input.generics.lifetimes().map(|param| &param.lifetime);
    generics.params.insert(0, parse_quote!('__de: #(#lifetimes)+*));
    generics
}

fn schema_name(input: &DeriveInput, attrs: &TypeAttrs) -> String {
    attrs.schema_name.as_ref().map_or_else(|| input.ident.unraw().to_string(), LitStr::value)
}

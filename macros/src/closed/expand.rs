//! The impls and their generics.
//!
//! Emitted code is kept small, since compile time grows with it: the work is done by `hephkit_core::closed`, which the
//! code knows as `__closed`. Functions are `#[inline]` so that one that is never called is never compiled.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{DeriveInput, Generics, Ident, parse_quote};

use super::attr::TypeAttrs;
use super::field::{Field, Presence, located};
use super::model::{Content, Shape, Variant};
use super::{read, schema, write};

/// The bodies of the functions that depend on a type's shape.
struct Bodies {
    read: TokenStream,
    write: TokenStream,
    /// An expression of type `Schema`.
    schema: TokenStream,
}

pub fn impls(input: &DeriveInput, attrs: &TypeAttrs, shape: &Shape) -> TokenStream {
    let bodies = Bodies {
        read: read::body(attrs, shape),
        write: write::body(&input.ident, shape),
        schema: schema::body(input, attrs, shape),
    };
    let items = match shape {
        Shape::Object(fields) => object_impls(input, attrs, &member_table(fields), bodies),
        Shape::Newtype(_) => value_impls(input, attrs, bodies),
        Shape::Choice(variants) => [name_table(variants), value_impls(input, attrs, bodies)].into_iter().collect(),
        Shape::Tagged(_, variants) => {
            let tables = variants.iter().enumerate().filter_map(|(index, variant)| {
                let Content::Fields(fields) = &variant.content else { return None };
                let (name, table) = (variant_table(index), member_table(fields));
                Some(quote!(const #name: &[__closed::Member] = #table;))
            });
            let tag_checks = read::tag_checks(shape, &input.generics);
            tables.chain([tag_checks, name_table(variants), value_impls(input, attrs, bodies)]).collect()
        }
    };
    scoped(attrs, &items)
}

/// Impls to go beside an error, so that each use of the type does not raise another.
pub fn stubs(input: &DeriveInput, attrs: &TypeAttrs) -> TokenStream {
    let never = || quote!(::core::unreachable!());
    scoped(attrs, &object_impls(input, attrs, &quote!(&[]), Bodies { read: never(), write: never(), schema: never() }))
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
    let Bodies { read, write, schema } = bodies;
    let read_object = reading_header(input, &quote!(__closed::ReadObject<'__de>));
    let write_object = writing_header(input, &quote!(__closed::WriteObject));
    let delegates = Bodies {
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
    let Bodies { read, write, schema } = bodies;
    let closed_value = reading_header(input, &quote!(__closed::ClosedValue<'__de>));
    let closed = reading_header(input, &quote!(__closed::Closed<'__de>));
    let deserialize = reading_header(input, &quote!(__serde::Deserialize<'__de>));
    let serialize = writing_header(input, &quote!(__serde::Serialize));
    let (private, name) = (&attrs.private, syn::ext::IdentExt::unraw(&input.ident).to_string());
    let code = match &attrs.code {
        Some(code) => {
            let private = private.at(located(code));
            quote_spanned!(located(code)=> #private::Code::entry(#code))
        }
        None => quote!(#private::Code::entry(#private::VALIDATION_FAILED)),
    };
    quote! {
        #closed_value {
            #[inline]
            fn read(__reader: &mut __closed::Reader<'__de>) -> ::core::result::Result<Self, __closed::Refused> {
                #read
            }

            #[inline]
            fn schema(__definitions: &mut __closed::Definitions) -> __closed::Value {
                __definitions.define::<Self>(#name, |__definitions| __closed::Schema::finish(#schema))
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

/// `impl ... for ...` with the input's lifetime `'__de`, which outlives every lifetime of the type.
fn reading_header(input: &DeriveInput, implemented: &TokenStream) -> TokenStream {
    let mut generics = bounded(&input.generics, &quote!(__closed::ClosedValue<'__de>));
    let lifetimes = input.generics.lifetimes().map(|param| &param.lifetime);
    generics.params.insert(0, parse_quote!('__de: #(#lifetimes)+*));
    header(input, &generics, implemented)
}

fn writing_header(input: &DeriveInput, implemented: &TokenStream) -> TokenStream {
    header(input, &bounded(&input.generics, &quote!(__serde::Serialize)), implemented)
}

fn bounded(generics: &Generics, bound: &TokenStream) -> Generics {
    let mut bounded = generics.clone();
    for name in generics.type_params().map(|param| &param.ident) {
        bounded.make_where_clause().predicates.push(parse_quote!(#name: #bound));
    }
    bounded
}

fn header(input: &DeriveInput, generics: &Generics, implemented: &TokenStream) -> TokenStream {
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let (parameters, _, where_clause) = generics.split_for_impl();
    quote!(#[automatically_derived] impl #parameters #implemented for #name #arguments #where_clause)
}

//! A struct for each code's members, and the types inside those. They need `alloc` and nothing else.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rayon::prelude::*;

use super::print::{self, code_span, doc, prose};
use super::runtime_link::RuntimeLink;
use super::{names, string_enum};
use crate::emit::markdown;
use crate::model::{Catalogue, DetailTemplate, ErrorEntry, Member, Runtime, Scalar, TemplatePart, ValueType};

/// The codes that have a struct.
pub(crate) fn entries(catalogue: &Catalogue) -> impl Iterator<Item = &ErrorEntry> {
    catalogue.all_errors().filter(|entry| !entry.members.is_empty())
}

/// Whether a member is money, and the crate cannot name the kit's type for it.
pub(super) fn has_own_money(catalogue: &Catalogue) -> bool {
    let of_objects = catalogue.member_types.iter().flat_map(ValueType::members);
    let mut members = entries(catalogue).flat_map(|entry| &entry.members).chain(of_objects);
    catalogue.settings.kit != Some(Runtime::Kit)
        && members.any(|member| matches!(member.value_type.item(), ValueType::Scalar(Scalar::Money)))
}

pub(crate) fn field(member: &Member) -> Ident {
    names::field(&member.constant.to_lowercase())
}

/// The module `members`.
pub(super) fn emit(catalogue: &Catalogue) -> String {
    let about = "A struct for each code that has extension members.";
    let structs = print::many_items(&Vec::from_iter(entries(catalogue)), |entry| {
        let name = names::type_name(&entry.variant);
        let about = doc(&format!("The members of {}: {}", code_span(&entry.code), markdown::escape(&entry.title)));
        let definition = structure(catalogue, &name, about, &entry.members);
        let detail = entry.detail_template.as_ref().map(|template| detail(&name, template, &entry.members));
        quote!(#definition #detail)
    });
    head(catalogue, about) + &structs
}

/// The module `member_types`.
pub(super) fn emit_types(catalogue: &Catalogue) -> String {
    let about = "The sets of values and the objects that extension members hold.";
    let definition = |value_type: &ValueType| match value_type {
        ValueType::Choice(choice) => string_enum::of_choice(choice, &markdown::normalise(&choice.description)),
        ValueType::Object(object) => {
            let name = names::type_name(&object.name);
            print::items(structure(catalogue, &name, prose(&object.description), &object.members))
        }
        _ => String::new(),
    };
    let types: String = catalogue.member_types.par_iter().map(definition).collect();
    let money = has_own_money(catalogue).then(|| print::items(money(catalogue)));
    head(catalogue, about) + &money.unwrap_or_default() + &types
}

fn head(catalogue: &Catalogue, about: &str) -> String {
    let about = print::module_doc(about);
    let serde = RuntimeLink::of(catalogue).map(|link| {
        let cfg = link.cfg();
        let runtime = link.runtime;
        quote!(#cfg use #runtime::__private::serde;)
    });
    print::items(quote! {
        #about
        #![allow(deprecated, non_camel_case_types, unused_imports, clippy::useless_format)]
        extern crate alloc;
        use alloc::string::String;
        use alloc::vec::Vec;
        #serde
    })
}

fn serde_derives(link: Option<&RuntimeLink>) -> Option<TokenStream> {
    let derive = link?.attribute(quote!(derive(serde::Serialize, serde::Deserialize)));
    let path = link?.attribute(quote!(serde(crate = "self::serde")));
    Some(quote!(#derive #path))
}

fn structure(catalogue: &Catalogue, name: &Ident, about: TokenStream, members: &[Member]) -> TokenStream {
    let link = RuntimeLink::of(catalogue);
    let fields = members.iter().map(|member| {
        let field = field(member);
        let mut rust_type = rust_type(catalogue, &member.value_type);
        let mut options = Vec::new();
        let wire_name = &member.name;
        if field != wire_name {
            options.push(quote!(rename = #wire_name));
        }
        if !member.required {
            rust_type = quote!(Option<#rust_type>);
            options.push(quote!(skip_serializing_if = "Option::is_none"));
        }
        let options =
            link.as_ref().filter(|_| !options.is_empty()).map(|it| it.attribute(quote!(serde(#(#options),*))));
        let about = prose(&member.description);
        let form = text_form(&member.value_type).map(|form| doc(&format!("\n{form}")));
        quote!(#about #form #options pub #field: #rust_type)
    });
    let default = members.iter().all(|member| !member.required).then(|| quote!(Default,));
    let serde = serde_derives(link.as_ref());
    quote! {
        #about
        #[derive(Clone, Debug, #default PartialEq)]
        #serde
        pub struct #name { #(#fields),* }
    }
}

fn rust_type(catalogue: &Catalogue, value_type: &ValueType) -> TokenStream {
    match value_type {
        ValueType::Scalar(Scalar::Integer) => quote!(i64),
        ValueType::Scalar(Scalar::Number) => quote!(f64),
        ValueType::Scalar(Scalar::Boolean) => quote!(bool),
        ValueType::Scalar(Scalar::Money) if catalogue.settings.kit == Some(Runtime::Kit) => quote!(hephkit::Money),
        ValueType::Scalar(Scalar::Money) => quote!(super::member_types::Money),
        ValueType::Scalar(_) => quote!(String),
        ValueType::List(item) => {
            let item = rust_type(catalogue, item);
            quote!(Vec<#item>)
        }
        named => {
            let name = names::type_name(named.type_name().unwrap_or_default());
            quote!(super::member_types::#name)
        }
    }
}

/// What a `String` must look like to be of this type.
fn text_form(value_type: &ValueType) -> Option<&'static str> {
    match value_type.item() {
        ValueType::Scalar(Scalar::Date) => Some("Written as a day, such as `2026-07-30`."),
        ValueType::Scalar(Scalar::Timestamp) => Some("Written as an RFC 3339 time, such as `2026-07-30T09:40:00Z`."),
        ValueType::Scalar(Scalar::Uri) => Some("Written as a URI with a scheme."),
        ValueType::Scalar(Scalar::Uuid) => Some("Written as a UUID with its hyphens."),
        _ => None,
    }
}

fn money(catalogue: &Catalogue) -> TokenStream {
    let serde = serde_derives(RuntimeLink::of(catalogue).as_ref());
    quote! {
        /// An amount of money, as it is on the wire.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #serde
        pub struct Money {
            /// A whole number of the currency's minor units, such as `1999`.
            pub amount: String,
            /// An ISO 4217 code, such as `USD`.
            pub currency: String,
        }
    }
}

/// The loader admits only required members as places, and only types whose `Display` is their text in a template.
fn detail(name: &Ident, template: &DetailTemplate, members: &[Member]) -> TokenStream {
    let mut format = String::new();
    let mut fields = Vec::new();
    for part in &template.parts {
        match part {
            TemplatePart::Text(text) => format += &text.replace('{', "{{").replace('}', "}}"),
            TemplatePart::Member(place) => {
                format += "{}";
                fields.extend(members.iter().find(|member| member.name == *place).map(field));
            }
        }
    }
    quote! {
        impl #name {
            /// The code's `detail_template`, filled from these members.
            #[must_use]
            pub fn detail(&self) -> String {
                alloc::format!(#format #(, self.#fields)*)
            }
        }
    }
}

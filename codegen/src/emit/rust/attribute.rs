//! `Attribute`, and an enum for each attribute that has `values`.

use std::collections::{HashMap, HashSet};

use proc_macro2::TokenStream;
use quote::quote;
use rayon::prelude::*;
use syn::Expr;

use super::print::{self, code_span};
use super::string_enum::{self, deprecation, described};
use super::table::{self, Column, Row, Table};
use super::{names, syntax};
use crate::model::{Attribute, Catalogue, Choice, ValueType};

struct AttributeRow<'a> {
    attribute: &'a Attribute,
    /// The variant of the attribute that replaces it, if the registry has that.
    replacement: Option<&'a str>,
}

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let attributes = &catalogue.attributes;
    let variants: HashMap<_, _> = attributes.iter().map(|it| (&it.name, it.variant.as_str())).collect();
    let rows = attributes.iter().map(|attribute| AttributeRow {
        attribute,
        replacement: attribute.replaced_by.as_ref().and_then(|name| variants.get(name).copied()),
    });
    let table = Table::new("Attribute", rows);
    let columns = [
        Column::text("type_name", "Its type as the registry spells it, such as `integer[]`."),
        Column::flag("is_pii", "Whether values are personal data, to be kept out of logs and metric labels."),
        Column::flag("is_template", "Whether the name is a prefix, to which a `.` and a key are added."),
        Column::text("description", "What the attribute records."),
        Column::optional("deprecated", quote!(&'static str), "Why it should no longer be used."),
        Column::optional("replaced_by", quote!(Attribute), "The attribute to use in place of this deprecated one."),
    ];
    let mut items = table.parse_by_search("UnknownAttribute", "not a registered attribute", None);
    items.extend(attributes.iter().any(|attribute| attribute.is_template).then(with_key));
    table.print("A registered telemetry attribute.", &columns, TokenStream::new(), items)
}

fn with_key() -> TokenStream {
    quote! {
        impl Attribute {
            /// The name of one attribute of a [template](Self::is_template), such as `http.request.header.accept`.
            #[must_use]
            pub fn with_key(self, key: &str) -> alloc::string::String {
                alloc::format!("{self}.{key}")
            }
        }

        extern crate alloc;
    }
}

/// Each set of values, once, with the first attribute that has it.
pub(super) fn choices(catalogue: &Catalogue) -> impl Iterator<Item = (&Attribute, &Choice)> {
    let mut seen = HashSet::new();
    catalogue.attributes.iter().filter_map(move |attribute| match attribute.value_type.item() {
        ValueType::Choice(choice) if seen.insert(&choice.name) => Some((attribute, &**choice)),
        _ => None,
    })
}

/// The module `attribute_values`.
pub(super) fn emit_values(catalogue: &Catalogue) -> String {
    let head = print::items(quote! {
        //! The known values of each attribute that lists them.
        #![allow(deprecated, non_camel_case_types)]
    });
    let enums = Vec::from_iter(choices(catalogue))
        .into_par_iter()
        .map(|(attribute, choice)| string_enum::of_choice(choice, &format!("A value of `{}`.", attribute.name)));
    head + &enums.collect::<String>()
}

impl Row for AttributeRow<'_> {
    fn text(&self) -> &str {
        &self.attribute.name
    }

    fn variant(&self) -> &str {
        &self.attribute.variant
    }

    fn attributes(&self) -> Vec<syn::Attribute> {
        let attribute = self.attribute;
        let pii = if attribute.pii { ", personal data" } else { "" };
        let heading = format!("`{}` (`{}`{pii})", attribute.name, attribute.type_name());
        let mut about = described(heading, &attribute.description);
        if let ValueType::Choice(choice) = attribute.value_type.item() {
            let name = names::type_name(&choice.name);
            about += &format!("\n\nIts values are [`{name}`](super::attribute_values::{name}).");
        }
        if !attribute.examples.is_empty() {
            let examples = attribute.examples.iter().map(|example| match example.as_str() {
                Some(text) => code_span(text),
                None => code_span(&example.to_string()),
            });
            about += &format!("\n\nFor example: {}", Vec::from_iter(examples).join(", "));
        }
        let mut attributes = syntax::doc(&about);
        attributes.extend(attribute.deprecated.as_deref().map(deprecation));
        attributes
    }

    fn facts(&self) -> impl IntoIterator<Item = (&'static str, Option<Expr>)> {
        let attribute = self.attribute;
        [
            ("type_name", Some(syntax::text(&attribute.type_name()))),
            ("is_pii", table::flag(attribute.pii)),
            ("is_template", table::flag(attribute.is_template)),
            ("description", Some(syntax::text(&attribute.description))),
            ("deprecated", table::optional_text(attribute.deprecated.as_deref())),
            ("replaced_by", table::optional_variant("Attribute", self.replacement)),
        ]
    }
}

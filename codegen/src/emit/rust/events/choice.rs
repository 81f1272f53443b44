//! `EventType`, and the sets of values in event data.

use proc_macro2::TokenStream;
use quote::quote;

use super::{doc, name, variant};
use crate::diagnostic::listed;
use crate::emit::markdown;
use crate::emit::rust::string_enum::{self, EnumValue};
use crate::emit::rust::{print, syntax};
use crate::model::{Choice, Events};

pub(super) fn event_type(events: &Events) -> String {
    let values = events.types.iter().map(|event| EnumValue {
        text: &event.name,
        variant: variant(&event.name),
        attributes: syntax::doc(&markdown::normalise(&event.delta.description)),
    });
    let attributes = quote! {
        /// The type of an event.
        #[non_exhaustive]
    };
    let snapshots =
        Vec::from_iter(events.types.iter().filter(|event| event.snapshot.is_some()).map(|event| variant(&event.name)));
    let has_snapshots =
        if snapshots.is_empty() { quote!(false) } else { quote!(matches!(self, #(Self::#snapshots)|*)) };
    closed_enum("EventType", attributes, values.collect())
        + &print::items(quote! {
            impl EventType {
                /// Whether its data may be a snapshot.
                pub const fn has_snapshots(self) -> bool {
                    #has_snapshots
                }
            }
        })
}

pub(super) fn choice(choice: &Choice) -> String {
    let values = choice.values.iter().map(|value| EnumValue { variant: variant(&value.value), ..EnumValue::of(value) });
    if !choice.cases.is_empty() {
        return union(choice, values.collect());
    }
    let description = doc(&choice.description);
    let label = choice.rule.iter();
    closed_enum(&choice.name, quote!(#description #(#[closed(label = #label)])*), values.collect())
}

fn closed_enum(rust_name: &str, attributes: TokenStream, mut values: Vec<EnumValue<'_>>) -> String {
    for EnumValue { text, attributes, .. } in &mut values {
        attributes.push(syn::parse_quote!(#[closed(rename = #text)]));
    }
    let attributes = quote! {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Closed)]
        #[closed(crate = "runtime")]
        #attributes
    };
    let refusal = format!("must be one of {}", listed(values.iter().map(|value| value.text)));
    let name = name(rust_name);
    string_enum::short(&name, attributes, values, quote!(InvalidText = InvalidText(#refusal)))
        + &print::items(quote!(runtime::__private::impl_text_interop!(#name);))
}

/// Not derived, since the derive's message would offer every value, where only those of one case will do.
fn union(choice: &Choice, values: Vec<EnumValue<'_>>) -> String {
    let union = name(&choice.name);
    let description = doc(&choice.description);
    let attributes = quote! {
        #description
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    };
    let cases = choice.cases.iter().map(|(case, part)| format!("{} for `{case}`", listed(part.texts())));
    let refusal = format!("must be one of {}", Vec::from_iter(cases).join("; "));

    let mut parts = Vec::from_iter(choice.cases.iter().map(|(_, part)| part));
    parts.sort_by_key(|part| &part.name);
    parts.dedup_by_key(|part| &part.name);
    let conversions = parts.into_iter().map(|part| {
        let variants = part.values.iter().map(|value| variant(&value.value));
        let part = name(&part.name);
        quote! {
            impl ::core::convert::From<#part> for #union {
                fn from(value: #part) -> Self {
                    match value { #(#part::#variants => Self::#variants,)* }
                }
            }
        }
    });
    let texts = choice.texts();
    let rule = choice.rule.iter();
    string_enum::short(&union, attributes, values, quote!(InvalidText = InvalidText(#refusal)))
        + &print::items(quote! {
            runtime::__private::events::wire_text!(@without_fmt #union, { "enum": [#(#texts),*] } #(, #rule)*);
            #(#conversions)*
        })
}

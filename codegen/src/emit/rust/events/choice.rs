//! Enums that are strings on the wire.

use proc_macro2::TokenStream;
use quote::quote;

use super::{doc, name, variant};
use crate::diagnostic::listed;
use crate::model::Choice;
use crate::model::events::Events;

pub(super) fn event_type(events: &Events) -> TokenStream {
    let values = Vec::from_iter(events.names());
    let docs = events.types.iter().map(|event| doc(&event.delta.description));
    let attributes = quote! {
        /// The type of an event.
        #[non_exhaustive]
    };
    let definition = string_enum("EventType", attributes, &values, docs.collect());
    let snapshots =
        Vec::from_iter(events.types.iter().filter(|event| event.snapshot.is_some()).map(|event| variant(&event.name)));
    let has_snapshots =
        if snapshots.is_empty() { quote!(false) } else { quote!(matches!(self, #(Self::#snapshots)|*)) };
    quote! {
        #definition

        impl EventType {
            /// Whether its data may be a snapshot.
            pub const fn has_snapshots(self) -> bool {
                #has_snapshots
            }
        }
    }
}

pub(super) fn choice(choice: &Choice) -> TokenStream {
    let values = choice.texts();
    if !choice.cases.is_empty() {
        return union(choice, &values);
    }
    let (description, label) = (doc(&choice.description), choice.rule.iter());
    let docs = values.iter().map(|value| doc(&format!("`{value}`")));
    string_enum(&choice.name, quote!(#description #(#[closed(label = #label)])*), &values, docs.collect())
}

/// Not derived, since the derive's message would offer every value, where only those of one case will do.
fn union(choice: &Choice, values: &[&str]) -> TokenStream {
    let (description, rule) = (doc(&choice.description), choice.rule.iter());
    let docs = values.iter().map(|value| doc(&format!("`{value}`")));
    let variants = values.iter().map(|value| variant(value));
    let cases = choice.cases.iter().map(|(case, part)| format!("{} for `{case}`", listed(part.texts())));
    let accessors = accessors(&choice.name, values, &format!("must be one of {}", Vec::from_iter(cases).join("; ")));
    let union = name(&choice.name);
    let mut parts = Vec::from_iter(choice.cases.iter().map(|(_, part)| part));
    parts.sort_by_key(|part| &part.name);
    parts.dedup_by_key(|part| &part.name);
    let conversions = parts.into_iter().map(|part| {
        let (variants, part) = (part.texts().into_iter().map(variant), name(&part.name));
        quote! {
            impl From<#part> for #union {
                fn from(value: #part) -> Self {
                    match value { #(#part::#variants => Self::#variants,)* }
                }
            }
        }
    });
    quote! {
        #description
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum #union {
            #(#docs #variants,)*
        }

        runtime::__private::events::wire_text!(#union, { "enum": [#(#values),*] } #(, #rule)*);

        #accessors
        #(#conversions)*
    }
}

fn string_enum(rust_name: &str, attributes: TokenStream, values: &[&str], docs: Vec<TokenStream>) -> TokenStream {
    let name = name(rust_name);
    let variants = values.iter().map(|value| variant(value));
    let accessors = accessors(rust_name, values, &format!("must be one of {}", listed(values.iter().copied())));
    quote! {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Closed)]
        #[closed(crate = "runtime")]
        #attributes
        pub enum #name {
            #(#docs #[closed(rename = #values)] #variants,)*
        }

        impl core::fmt::Display for #name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        #accessors
    }
}

/// `refusal` is what parsing says of any other text.
fn accessors(rust_name: &str, values: &[&str], refusal: &str) -> TokenStream {
    let name = name(rust_name);
    let variants = Vec::from_iter(values.iter().map(|value| variant(value)));
    quote! {
        impl #name {
            /// Every value, in the registry's order.
            pub const ALL: &'static [Self] = &[#(Self::#variants),*];

            /// The value as it is written on the wire.
            pub const fn as_str(self) -> &'static str {
                match self { #(Self::#variants => #values,)* }
            }
        }

        impl core::str::FromStr for #name {
            type Err = InvalidText;

            fn from_str(text: &str) -> Result<Self, InvalidText> {
                Self::ALL.iter().copied().find(|value| value.as_str() == text).ok_or(InvalidText(#refusal))
            }
        }
    }
}

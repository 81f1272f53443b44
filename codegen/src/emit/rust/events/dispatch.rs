//! `Data`: any event's data, and what can be asked of it without knowing its type.

use proc_macro2::TokenStream;
use quote::quote;

use super::{doc, field, name, variant};
use crate::model::events::{Events, Form};
use crate::model::{Member, Scalar, ValueType};

pub(super) fn data(events: &Events) -> TokenStream {
    let names = Vec::from_iter(events.forms().map(|form| name(&form.data.name)));
    let docs = events
        .forms()
        .map(|form| doc(&format!("`{}`{}", form.event.name, if form.is_snapshot { ", as a snapshot" } else { "" })));
    let types = events.forms().map(|form| variant(&form.event.name));
    let snapshots = Vec::from_iter(events.forms().filter(|form| form.is_snapshot).map(|form| name(&form.data.name)));
    let is_snapshot =
        if snapshots.is_empty() { quote!(false) } else { quote!(matches!(self, #(Self::#snapshots(_))|*)) };
    let reads = events.forms().map(|form| {
        let pattern = type_and_mode(form);
        let name = name(&form.data.name);
        quote!(#pattern => reader.read().map(Self::#name),)
    });
    let subjects = events.forms().map(|form| gather(form, form.data.members.iter().filter_map(subject)));
    let reversed =
        events.forms().map(|form| gather(form, form.data.members.iter().filter_map(|end| reversal(form, end))));

    quote! {
        /// The data of an event of any type.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for each event")]
        pub enum Data {
            #(#docs #names(#names),)*
        }

        impl Data {
            /// The type of the event that carries it.
            pub const fn event_type(&self) -> EventType {
                match self { #(Self::#names(_) => EventType::#types,)* }
            }

            /// Whether it is a whole state, not a change.
            pub const fn is_snapshot(&self) -> bool {
                #is_snapshot
            }

            /// The kind and identifier of each entity that it names.
            pub fn subjects(&self) -> Vec<(&'static str, &str)> {
                match self { #(#subjects)* }
            }

            /// The names of the start and the end of each period that ends before it starts.
            pub fn reversed_periods(&self) -> Vec<(&'static str, &'static str)> {
                match self { #(#reversed)* }
            }

            /// Reads the data of an event of this type. A type that has no snapshots ignores `is_snapshot`.
            pub fn read(event_type: EventType, is_snapshot: bool, reader: &mut closed::Reader<'_>) -> Result<Self, closed::Refused> {
                match (event_type, is_snapshot) { #(#reads)* }
            }
        }

        impl serde::Serialize for Data {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self { #(Self::#names(data) => serde::Serialize::serialize(data, serializer),)* }
            }
        }

        #(
            impl ::core::convert::From<#names> for Data {
                fn from(data: #names) -> Self {
                    Self::#names(data)
                }
            }
        )*
    }
}

/// The pattern of `(event_type, is_snapshot)` for `form`.
fn type_and_mode(form: Form<'_>) -> TokenStream {
    let event_type = variant(&form.event.name);
    let is_snapshot = form.is_snapshot;
    let mode = if form.event.snapshot.is_some() { quote!(#is_snapshot) } else { quote!(_) };
    quote!((EventType::#event_type, #mode))
}

/// A match arm that collects those of `options`, each an `Option` computed from `data`, that are there.
fn gather(form: Form<'_>, options: impl Iterator<Item = TokenStream>) -> TokenStream {
    let name = name(&form.data.name);
    let options = Vec::from_iter(options);
    if options.is_empty() {
        return quote!(Self::#name(_) => Vec::new(),);
    }
    quote!(Self::#name(data) => [#(#options),*].into_iter().flatten().collect(),)
}

fn subject(member: &Member) -> Option<TokenStream> {
    let kind = member.subject?;
    let field = field(&member.name);
    Some(if member.may_lack_value() {
        quote!(data.#field.as_deref().map(|id| (#kind, id)))
    } else {
        quote!(Some((#kind, data.#field.as_str())))
    })
}

fn reversal(form: Form<'_>, end: &Member) -> Option<TokenStream> {
    let start = form.data.member(end.after.as_ref()?)?;
    let [start_value, end_value] = [start, end].map(|member| {
        let field = field(&member.name);
        if member.may_lack_value() { quote!(data.#field.as_ref()) } else { quote!(Some(&data.#field)) }
    });
    let is_reversed = match end.value_type {
        ValueType::Scalar(Scalar::Timestamp) => quote!(end.instant() < start.instant()),
        _ => quote!(end < start),
    };
    let start = &start.name;
    let end = &end.name;
    Some(quote!(#start_value.zip(#end_value).is_some_and(|(start, end)| #is_reversed).then_some((#start, #end))))
}

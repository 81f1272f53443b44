//! The generated crate's `events` module, and its tests.

mod choice;
mod dispatch;
mod object;
mod tests;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rayon::prelude::*;

use super::names::{self, field, ident as name};
use super::print::{self, prose as doc};
use crate::emit::File;
use crate::model::{Catalogue, Runtime, Scalar, ValueType};

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let events = &catalogue.events;
    let (runtime, derive) = match catalogue.settings.kit {
        Some(Runtime::Core) => (quote!(crate), quote!(hephkit_macros::Closed)),
        _ => (quote!(hephkit), quote!(hephkit::Closed)),
    };
    let more_scalars = more_scalars(catalogue);
    let head = quote! {
        //! The event types, their data, and the values that the data is built from.
        #![allow(deprecated, non_camel_case_types)]

        extern crate alloc;

        use alloc::vec::Vec;
        use #runtime as runtime;
        use runtime::__private::{closed, serde};
        use #derive;

        pub use runtime::__private::closed::Extensions;
        pub use runtime::__private::events::{
            Date, ForeignId, Id, Instant, InvalidText, Keyword, Pseudonym, StaffPseudonym, Timestamp, Uri,
        };

        #more_scalars
    };
    [
        print::items(head),
        choice::event_type(events),
        print::items(dispatch::data(events)),
        print::many_items(&Vec::from_iter(events.forms()), |&form| object::object(form.data, Some(form))),
        print::many_items(&events.objects, |it| object::object(it, None)),
        events.choices.par_iter().map(|it| choice::choice(it)).collect(),
    ]
    .concat()
}

/// The tests of that module, if the crate has it.
pub(crate) fn tests_file(catalogue: &Catalogue) -> Option<File> {
    let Catalogue { events, settings, .. } = catalogue;
    let runtime = settings.kit.filter(|_| settings.targets.iter().any(|target| target == "rust"))?;
    let tests = print::items(tests::file(events, &settings.crate_path(), runtime));
    Some(print::file("tests/events.rs", settings, &tests))
}

/// A registry may have its own types called `Money` and `Uuid`, so the built-in ones have a module to themselves.
fn more_scalars(catalogue: &Catalogue) -> Option<TokenStream> {
    let events = &catalogue.events;
    let objects = events.forms().map(|form| form.data).chain(events.objects.iter().map(|object| &**object));
    let mut types = objects.flat_map(|object| &object.members).map(|member| member.value_type.item());
    types.find(|value_type| matches!(value_type, ValueType::Scalar(Scalar::Money | Scalar::Uuid)))?;

    let money = if catalogue.settings.kit == Some(Runtime::Core) {
        // The kit's `Money` is built on this crate, so it cannot be named here.
        let currency =
            if super::has_currencies(catalogue) { quote!(crate::Currency) } else { quote!(super::ForeignId) };
        quote! {
            /// An amount of money, as it is on the wire.
            #[derive(Clone, Debug, PartialEq, super::Closed)]
            #[closed(crate = "crate")]
            pub struct Money {
                /// A whole number of the currency's minor units.
                pub amount: super::runtime::__private::events::MinorUnits,
                /// The currency.
                pub currency: #currency,
            }
        }
    } else {
        quote!(
            pub use hephkit::Money;
        )
    };
    Some(quote! {
        /// The built-in types `money` and `uuid`.
        pub mod scalars {
            pub use super::runtime::__private::events::Uuid;
            #money
        }
    })
}

fn variant(value: &str) -> Ident {
    names::variant(&value.to_upper_camel_case())
}

fn rust_type(value_type: &ValueType) -> TokenStream {
    let named = |rust_name| {
        let name = name(rust_name);
        quote!(#name)
    };
    let list = |item| quote!(Vec<#item>);
    match value_type {
        ValueType::Scalar(scalar) => scalar_type(*scalar),
        ValueType::Choice(choice) => named(&choice.name),
        ValueType::Object(object) => named(&object.name),
        ValueType::List(item) => list(rust_type(item)),
        ValueType::Listing(choice) => list(named(&choice.name)),
    }
}

fn scalar_type(scalar: Scalar) -> TokenStream {
    match scalar {
        Scalar::Id => quote!(Id),
        Scalar::Pseudonym => quote!(Pseudonym),
        Scalar::StaffPseudonym => quote!(StaffPseudonym),
        Scalar::ForeignId => quote!(ForeignId),
        Scalar::Keyword => quote!(Keyword),
        Scalar::Uri => quote!(Uri),
        Scalar::Date => quote!(Date),
        Scalar::Timestamp => quote!(Timestamp),
        Scalar::Uuid => quote!(scalars::Uuid),
        Scalar::Money => quote!(scalars::Money),
        Scalar::Ratio | Scalar::Number => quote!(f64),
        Scalar::Count => quote!(u32),
        Scalar::Integer => quote!(i64),
        Scalar::Boolean => quote!(bool),
        Scalar::String | Scalar::Any => unreachable!("the loader keeps free text out of events"),
    }
}

/// JSON as a literal that can be read. It must hold only names from the registry, not prose.
fn raw(json: &str) -> TokenStream {
    let literal = if json.contains('"') { format!("r#\"{json}\"#") } else { format!("{json:?}") };
    literal.parse().expect("a string literal")
}

//! The generated crate's `events` module, and its tests.

mod choice;
mod dispatch;
mod object;
mod tests;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::emit::rust::print::{self, ident as name};
use crate::emit::{File, markdown};
use crate::model::events::Events;
use crate::model::{Catalogue, Runtime};
use crate::model::{Scalar, ValueType};

/// The generated crate's `events` module.
pub(crate) fn module_file(catalogue: &Catalogue) -> Option<File> {
    let items = module(&catalogue.events, runtime(catalogue)?);
    Some(print::file("src/events.rs", &catalogue.settings, &items))
}

/// The tests of that module.
pub(crate) fn tests_file(catalogue: &Catalogue) -> Option<File> {
    let Catalogue { events, settings, .. } = catalogue;
    let runtime = runtime(catalogue).filter(|_| settings.targets.iter().any(|target| target == "rust"))?;
    let tests = print::items(tests::file(events, &settings.crate_path(), runtime));
    Some(print::file("tests/events.rs", settings, &tests))
}

/// The crate that the generated event types are built on, if the catalogue has any.
fn runtime(catalogue: &Catalogue) -> Option<Runtime> {
    catalogue.settings.kit.filter(|_| !catalogue.events.is_empty())
}

fn module(events: &Events, runtime: Runtime) -> String {
    let (runtime, derive) = match runtime {
        Runtime::Kit => (quote!(hephkit), quote!(hephkit::Closed)),
        Runtime::Core => (quote!(crate), quote!(hephkit_macros::Closed)),
    };
    let imports = quote! {
        //! The event types, their data, and the values that the data is built from.

        use #runtime as runtime;
        use runtime::__private::{closed, serde};
        use #derive;

        pub use runtime::__private::closed::Extensions;
        pub use runtime::__private::events::{
            Date, ForeignId, Id, Instant, InvalidText, Keyword, Pseudonym, StaffPseudonym, Timestamp, Uri,
        };
    };
    [
        print::items(imports),
        print::items(choice::event_type(events)),
        print::items(dispatch::data(events)),
        print::many_items(&Vec::from_iter(events.forms()), |&form| object::object(form.data, Some(form))),
        print::many_items(&events.objects, |it| object::object(it, None)),
        print::many_items(&events.choices, |it| choice::choice(it)),
    ]
    .concat()
}

fn doc(markdown: &str) -> TokenStream {
    print::doc(&markdown::normalise(markdown))
}

fn variant(value: &str) -> Ident {
    name(&value.to_upper_camel_case())
}

/// A member's field, which is raw if its name is a keyword.
fn field(member: &str) -> Ident {
    match syn::parse_str(member) {
        Ok(plain) if member != "gen" => plain,
        _ => Ident::new_raw(member, Span::call_site()),
    }
}

fn rust_type(shape: &ValueType) -> TokenStream {
    let named = |rust_name| {
        let name = name(rust_name);
        quote!(#name)
    };
    let list = |item| quote!(Vec<#item>);
    match shape {
        ValueType::Scalar(primitive) => match primitive {
            Scalar::Ratio | Scalar::Number => quote!(f64),
            Scalar::Count => quote!(u32),
            Scalar::Integer => quote!(i64),
            Scalar::Boolean => quote!(bool),
            other => {
                let name = name(&other.name().to_upper_camel_case());
                quote!(#name)
            }
        },
        ValueType::Choice(choice) => named(&choice.name),
        ValueType::Object(object) => named(&object.name),
        ValueType::List(item) => list(rust_type(item)),
        ValueType::Listing(choice) => list(named(&choice.name)),
    }
}

/// JSON as a literal that can be read. It must hold only names from the registry, not prose.
fn raw(json: &str) -> TokenStream {
    let literal = if json.contains('"') { format!("r#\"{json}\"#") } else { format!("{json:?}") };
    literal.parse().expect("a string literal")
}

//! The generated crate's src/.

mod attribute;
mod currency;
mod error_code;
pub(super) mod events;
pub(crate) mod print;
mod table;
mod ties;

use quote::quote;
use rayon::prelude::*;

use self::print::{doc, ident, module_doc};
use super::{File, Templates, markdown};
use crate::diagnostic::Failure;
use crate::model::{Catalogue, Runtime};

/// A file under src/, and the items of it that the crate's root exports.
struct Module {
    name: &'static str,
    exports: &'static [&'static str],
    is_needed: fn(&Catalogue) -> bool,
    emit: fn(&Catalogue) -> String,
}

const MODULES: &[Module] = &[
    Module {
        name: "attribute",
        exports: &["Attribute", "UnknownAttribute"],
        is_needed: |catalogue| !catalogue.attributes.is_empty(),
        emit: attribute::emit,
    },
    Module {
        name: "currency",
        exports: &["Currency", "ParseCurrencyError"],
        is_needed: |catalogue| catalogue.accepted_currencies().next().is_some(),
        emit: currency::emit,
    },
    Module {
        name: "error_code",
        exports: &["ErrorCode", "Member", "UnknownErrorCode"],
        is_needed: |catalogue| catalogue.all_errors().next().is_some(),
        emit: error_code::emit,
    },
    Module {
        name: "withdrawn_currency",
        exports: &["WithdrawnCurrency", "UnknownWithdrawnCurrency"],
        is_needed: |catalogue| !catalogue.withdrawn_currencies.is_empty(),
        emit: currency::emit_withdrawn,
    },
    Module {
        name: "runtime_impls",
        exports: &[],
        is_needed: |catalogue| catalogue.settings.kit.is_some() && enums(catalogue).next().is_some(),
        emit: ties::runtime,
    },
    Module {
        name: "serde_impls",
        exports: &[],
        is_needed: |catalogue| {
            (catalogue.settings.kit.is_some() || catalogue.settings.serde) && enums(catalogue).next().is_some()
        },
        emit: ties::serde,
    },
];

pub(super) fn emit(catalogue: &Catalogue, _: &Templates) -> Result<Vec<File>, Failure> {
    let modules: Vec<_> = MODULES.iter().filter(|module| (module.is_needed)(catalogue)).collect();
    let file = |name: &str, items: String| print::file(format!("src/{name}.rs"), &catalogue.settings, &items);
    let mut files: Vec<_> = modules.par_iter().map(|module| file(module.name, (module.emit)(catalogue))).collect();
    let events = events::module_file(catalogue);
    files.push(file("lib", root(catalogue, &modules, events.is_some())));
    files.extend(events);
    Ok(files)
}

/// The names of the enums that the crate has.
fn enums(catalogue: &Catalogue) -> impl Iterator<Item = &'static str> {
    MODULES.iter().filter_map(|module| module.exports.first().filter(|_| (module.is_needed)(catalogue)).copied())
}

fn root(catalogue: &Catalogue, modules: &[&Module], has_events: bool) -> String {
    let settings = &catalogue.settings;
    let about =
        module_doc(&format!("The types generated from the registries of {}.", markdown::escape(&settings.name)));
    let names = modules.iter().map(|module| ident(module.name));
    let exports = modules.iter().filter(|module| !module.exports.is_empty()).map(|module| {
        let (name, items) = (ident(module.name), module.exports.iter().map(|item| ident(item)));
        quote!(pub use #name::{#(#items),*};)
    });
    let version = settings.version.to_string();
    let version_doc = doc("The version of the catalogue that these types were generated from.");
    let private = (settings.kit == Some(Runtime::Core)).then(|| ties::private_module(catalogue));
    let events = has_events.then(|| {
        quote!(
            #[cfg(feature = "events")]
            pub mod events;
        )
    });
    print::items(quote! {
        #about
        #(mod #names;)*
        #events
        #(#exports)*
        #version_doc
        pub const VERSION: &str = #version;
        #private
    })
}

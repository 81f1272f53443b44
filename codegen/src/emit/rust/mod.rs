//! The generated crate's src/.

mod attribute;
mod body;
mod currency;
mod error_code;
pub(super) mod events;
mod member_table;
pub(super) mod members;
pub(super) mod names;
pub(crate) mod print;
pub(super) mod received;
mod runtime_impls;
pub(super) mod runtime_link;
mod serde_impls;
mod string_enum;
pub(super) mod syntax;
mod table;

use proc_macro2::TokenStream;
use quote::quote;
use rayon::prelude::*;

use self::names::ident;
use self::print::module_doc;
use self::runtime_link::RuntimeLink;
use super::{File, Templates, markdown, notice};
use crate::diagnostic::Failure;
use crate::model::{Catalogue, Role, Runtime, ValueType};

/// A file under src/.
struct Module {
    name: &'static str,
    exports: Exports,
    needs: Needs,
    is_wanted: fn(&Catalogue) -> bool,
    emit: fn(&Catalogue) -> String,
}

/// What the crate's root shows of a module.
enum Exports {
    Items(&'static [&'static str]),
    Itself,
    /// A macro, to the modules after it, and these items.
    MacroAnd(&'static [&'static str]),
}

/// What a module depends on, which may be behind a Cargo feature.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    Serde,
    Runtime,
    Events,
}

const MODULES: &[Module] = &[
    Module {
        name: "string_enum",
        exports: Exports::MacroAnd(&["UnknownValue"]),
        needs: Needs::Nothing,
        is_wanted: |_| true,
        emit: string_enum::emit,
    },
    Module {
        name: "attribute",
        exports: Exports::Items(&["Attribute", "UnknownAttribute"]),
        needs: Needs::Nothing,
        is_wanted: |catalogue| !catalogue.attributes.is_empty(),
        emit: attribute::emit,
    },
    Module {
        name: "attribute_values",
        exports: Exports::Itself,
        needs: Needs::Nothing,
        is_wanted: |catalogue| attribute::choices(catalogue).next().is_some(),
        emit: attribute::emit_values,
    },
    Module {
        name: "body",
        exports: Exports::Itself,
        needs: Needs::Nothing,
        is_wanted: |catalogue| catalogue.settings.body.is_custom,
        emit: body::emit,
    },
    Module {
        name: "currency",
        exports: Exports::Items(&["Currency", "ParseCurrencyError"]),
        needs: Needs::Nothing,
        is_wanted: has_currencies,
        emit: currency::emit,
    },
    Module {
        name: "error_code",
        exports: Exports::Items(&["ErrorCode", "UnknownErrorCode"]),
        needs: Needs::Nothing,
        is_wanted: has_errors,
        emit: error_code::emit,
    },
    Module {
        name: "member",
        exports: Exports::Items(&["Member", "MemberType"]),
        needs: Needs::Nothing,
        is_wanted: has_errors,
        emit: member_table::emit,
    },
    Module {
        name: "member_types",
        exports: Exports::Itself,
        needs: Needs::Nothing,
        is_wanted: |catalogue| !catalogue.member_types.is_empty() || members::has_own_money(catalogue),
        emit: members::emit_types,
    },
    Module {
        name: "members",
        exports: Exports::Itself,
        needs: Needs::Nothing,
        is_wanted: |catalogue| members::entries(catalogue).next().is_some(),
        emit: members::emit,
    },
    Module {
        name: "withdrawn_currency",
        exports: Exports::Items(&["WithdrawnCurrency", "UnknownWithdrawnCurrency"]),
        needs: Needs::Nothing,
        is_wanted: |catalogue| !catalogue.withdrawn_currencies.is_empty(),
        emit: currency::emit_withdrawn,
    },
    Module {
        name: "received",
        exports: Exports::Items(&["ReceivedProblem"]),
        needs: Needs::Runtime,
        is_wanted: has_errors,
        emit: received::emit,
    },
    Module {
        name: "runtime_impls",
        exports: Exports::Items(&[]),
        needs: Needs::Runtime,
        is_wanted: |catalogue| !wire_enums(catalogue).is_empty(),
        emit: runtime_impls::emit,
    },
    Module {
        name: "serde_impls",
        exports: Exports::Items(&[]),
        needs: Needs::Serde,
        is_wanted: |catalogue| !wire_enums(catalogue).is_empty(),
        emit: serde_impls::emit,
    },
    Module {
        name: "events",
        exports: Exports::Itself,
        needs: Needs::Events,
        is_wanted: |catalogue| !catalogue.events.is_empty(),
        emit: events::emit,
    },
];

/// The target `rust`: the src/ of a crate.
pub(super) fn emit(catalogue: &Catalogue, _: &Templates) -> Result<Vec<File>, Failure> {
    let settings = &catalogue.settings;
    let about = format!("The types generated from the registries of {}.", markdown::escape(&settings.name));
    let about = module_doc(&about);
    let items = root_items(catalogue, Root::OfCrate);
    let private = (settings.kit == Some(Runtime::Core)).then(|| private_module(catalogue));
    let root = print::items(quote!(#about #![no_std] #items #private));
    let mut files = module_files(catalogue, "src/");
    files.push(print::file("src/lib.rs", settings, &root));
    Ok(files)
}

/// The same modules under the root `catalogue.rs`, which any module of any crate can `include!`.
pub fn includable(catalogue: &Catalogue) -> Vec<File> {
    let root = print::items(root_items(catalogue, Root::Included));
    let mut files = module_files(catalogue, "");
    files.push(File::new("catalogue.rs", format!("// {}\n{root}", notice(&catalogue.settings))));
    files
}

fn modules(catalogue: &Catalogue) -> impl Iterator<Item = &'static Module> {
    let settings = &catalogue.settings;
    let is_possible = |module: &&Module| match module.needs {
        Needs::Nothing => true,
        Needs::Serde => settings.kit.is_some() || settings.serde,
        Needs::Runtime | Needs::Events => settings.kit.is_some(),
    };
    MODULES.iter().filter(is_possible).filter(|module| (module.is_wanted)(catalogue))
}

fn module_files(catalogue: &Catalogue, folder: &str) -> Vec<File> {
    let file = |module: &Module| {
        print::file(format!("{folder}{}.rs", module.name), &catalogue.settings, &(module.emit)(catalogue))
    };
    Vec::from_iter(modules(catalogue)).into_par_iter().map(file).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Root {
    OfCrate,
    /// Inside a program, which need not use everything.
    Included,
}

fn root_items(catalogue: &Catalogue, root: Root) -> TokenStream {
    let with_runtime = RuntimeLink::of(catalogue).and_then(|link| link.cfg());
    let may_be_unused = (root == Root::Included).then(|| quote!(#[allow(dead_code, unused_imports, clippy::all)]));
    let mut declarations = TokenStream::new();
    let mut exports = TokenStream::new();
    for module in modules(catalogue) {
        let name = ident(module.name);
        let cfg = match module.needs {
            Needs::Events if root == Root::OfCrate => Some(quote!(#[cfg(feature = "events")])),
            Needs::Serde if catalogue.settings.serde => None,
            Needs::Runtime | Needs::Serde => with_runtime.clone(),
            Needs::Nothing | Needs::Events => None,
        };
        let (prefix, items) = match module.exports {
            Exports::Items(items) => (quote!(), items),
            Exports::Itself => (quote!(pub), &[][..]),
            Exports::MacroAnd(items) => (quote!(#[macro_use]), items),
        };
        declarations.extend(quote!(#cfg #may_be_unused #prefix mod #name;));
        if !items.is_empty() {
            let items = items.iter().map(|item| ident(item));
            exports.extend(quote!(#cfg #may_be_unused pub use self::#name::{#(#items),*};));
        }
    }
    let version = catalogue.settings.version.to_string();
    quote! {
        #declarations
        #exports
        /// The version of the catalogue that these types were generated from.
        #may_be_unused
        pub const VERSION: &str = #version;
    }
}

/// What the derives name. Only the catalogue that the kit is built on has it.
fn private_module(catalogue: &Catalogue) -> TokenStream {
    let validation = catalogue.entry_for(Role::Validation).map(|entry| {
        let variant = names::variant(&entry.variant);
        quote! {
            pub use crate::ErrorCode;
            pub const VALIDATION_FAILED: ErrorCode = ErrorCode::#variant;
        }
    });
    quote! {
        #[doc(hidden)]
        pub mod __private {
            pub use hephkit_core::__private::*;
            #validation
        }
    }
}

fn has_errors(catalogue: &Catalogue) -> bool {
    catalogue.all_errors().next().is_some()
}

fn has_currencies(catalogue: &Catalogue) -> bool {
    catalogue.accepted_currencies().next().is_some()
}

/// An enum that can be in a JSON document, and so gets serde's traits and the runtime's.
struct WireEnum {
    name: String,
    is_member_type: bool,
    /// Whether any of its values is a number on the wire.
    has_numbers: bool,
}

impl WireEnum {
    /// Its path from a module just below the root.
    fn path(&self) -> TokenStream {
        let name = names::type_name(&self.name);
        if self.is_member_type { quote!(super::member_types::#name) } else { quote!(super::#name) }
    }
}

fn wire_enums(catalogue: &Catalogue) -> Vec<WireEnum> {
    let has_numeric_codes =
        catalogue.all_errors().any(|entry| entry.is_number || entry.aliases.iter().any(|alias| alias.is_number));
    let tables = [
        ("Attribute", !catalogue.attributes.is_empty(), false),
        ("Currency", has_currencies(catalogue), false),
        ("ErrorCode", has_errors(catalogue), has_numeric_codes),
        ("WithdrawnCurrency", !catalogue.withdrawn_currencies.is_empty(), false),
    ];
    let tables = tables.into_iter().filter(|(_, is_there, _)| *is_there);
    let tables =
        tables.map(|(name, _, has_numbers)| WireEnum { name: name.to_owned(), is_member_type: false, has_numbers });
    let choices = catalogue.member_types.iter().filter_map(|value_type| match value_type {
        ValueType::Choice(choice) => {
            Some(WireEnum { name: choice.name.clone(), is_member_type: true, has_numbers: false })
        }
        _ => None,
    });
    tables.chain(choices).collect()
}

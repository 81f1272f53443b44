//! A registry's names as Rust identifiers. One that Rust or the generated code has a use for ends in `_`.

use proc_macro2::{Ident, Span};

/// A name of ours, or one that the loader has shown to be an identifier and no keyword.
pub(crate) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// `name`, unless it is among those `taken`.
pub(super) fn apart_from(taken: &[&str], name: &str) -> Ident {
    if taken.contains(&name) { ident(&format!("{name}_")) } else { ident(name) }
}

/// A variant of an enum that has the constant `ALL`.
pub(crate) fn variant(name: &str) -> Ident {
    apart_from(&["Self", "ALL"], name)
}

/// A struct or an enum of an error's members, or of an attribute's values.
pub(crate) fn type_name(name: &str) -> Ident {
    apart_from(&["Self", "Money", "Option", "String", "Vec"], name)
}

/// A struct's field, from a name in `snake_case`. A keyword is raw, where Rust allows that.
pub(crate) fn field(name: &str) -> Ident {
    if ["crate", "self", "super"].contains(&name) {
        return ident(&format!("{name}_"));
    }
    // syn takes `gen` for a name, as editions before 2024 do.
    match syn::parse_str(name) {
        Ok(plain) if name != "gen" => plain,
        _ => Ident::new_raw(name, Span::call_site()),
    }
}

//! `#[derive(Closed)]`: `attr` reads the attributes, `model` checks the type against them, and `expand` emits the impls
//! whose bodies come from `read`, `write` and `schema`.

mod attr;
mod case;
mod expand;
mod field;
mod interop;
mod model;
mod pattern;
mod read;
mod schema;
mod write;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::support::Errors;

pub fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let attrs = attr::TypeAttrs::read(&input.attrs, &mut errors);
    let shape = model::TypeShape::of(input, &attrs, &mut errors);
    match errors.finish() {
        Ok(()) => expand::impls(input, &attrs, &shape),
        Err(error) => [error.into_compile_error(), expand::stubs(input, &attrs)].into_iter().collect(),
    }
}

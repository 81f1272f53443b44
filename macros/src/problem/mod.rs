//! `#[derive(Problem)]`: read the attributes into a model, refusing misuse, then expand the model.

mod attr;
mod checks;
mod detail;
mod expand;
mod generics;
mod model;
mod openapi;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use self::model::Input;
use crate::support::Errors;

pub fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let input = Input::read(input, &mut errors);
    match errors.finish() {
        Ok(()) => [expand::conversion(&input), openapi::impls(&input)].into_iter().collect(),
        Err(error) => expand::fallback(&input, &error),
    }
}

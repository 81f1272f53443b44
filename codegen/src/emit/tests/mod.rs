//! The generated crate's tests/: one named test for each error code and each currency.

mod codes;
mod currencies;
mod responses;

use proc_macro2::Ident;

use super::rust::names::ident;
use super::rust::print;
use super::{File, Templates};
use crate::diagnostic::Failure;
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue, _: &Templates) -> Result<Vec<File>, Failure> {
    let files = [
        ("error_codes", codes::emit(catalogue)),
        ("error_responses", responses::emit(catalogue)),
        ("currency_codes", currencies::emit(catalogue)),
    ];
    let file = |(name, items): (_, Option<String>)| {
        Some(print::file(format!("tests/{name}.rs"), &catalogue.settings, &items?))
    };
    Ok(files.into_iter().filter_map(file).collect())
}

/// The name of a code's test. Only heph-spec's grammar makes the code itself a name that no other has.
fn test_name(catalogue: &Catalogue, entry: &ErrorEntry) -> Ident {
    let has_any_shape =
        catalogue.settings.code_pattern.is_some() || crate::model::HephCode::parse(&entry.code).is_none();
    match has_any_shape {
        true => ident(&format!("code_{}_conforms", entry.constant.to_lowercase())),
        false => ident(&entry.code.to_lowercase().replace('-', "_")),
    }
}

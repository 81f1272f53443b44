//! The generated crate's tests/: one named test for each error code and each currency.

mod currencies;
mod responses;

use super::rust::print;
use super::{File, Templates};
use crate::diagnostic::Failure;
use crate::model::Catalogue;

pub(super) fn emit(catalogue: &Catalogue, _: &Templates) -> Result<Vec<File>, Failure> {
    let files = [("error_responses", responses::emit(catalogue)), ("currency_codes", currencies::emit(catalogue))];
    let file = |(name, items): (_, Option<String>)| {
        Some(print::file(format!("tests/{name}.rs"), &catalogue.settings, &items?))
    };
    Ok(files.into_iter().filter_map(file).collect())
}

//! A currency as ISO 4217 List One gives it, and the forms of the values in the list and its pin.

use std::fmt::Write;

use sha2::{Digest, Sha256};

use super::Currency;

/// What the list says about one code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CurrencyRow {
    pub code: String,
    pub numeric: String,
    pub name: String,
    pub exponent: Option<u8>,
}

impl CurrencyRow {
    pub fn minor_units(&self) -> String {
        self.exponent.map_or_else(|| "N.A.".to_owned(), |exponent| exponent.to_string())
    }

    /// Each fact beside the code, under its key in the registry.
    pub fn facts(&self) -> [(&'static str, String); 3] {
        [("minor_units", self.minor_units()), ("numeric", self.numeric.clone()), ("name", self.name.clone())]
    }
}

impl From<&Currency> for CurrencyRow {
    fn from(Currency { code, numeric, name, exponent, .. }: &Currency) -> Self {
        Self { code: code.clone(), numeric: numeric.clone(), name: name.clone(), exponent: *exponent }
    }
}

/// The pin's `registry_sha256` for sorted rows. Pins store it, so this form can never change.
pub(crate) fn digest(rows: &[CurrencyRow]) -> String {
    let line = |row: &CurrencyRow| format!("{}\t{}\t{}\t{}\n", row.code, row.numeric, row.minor_units(), row.name);
    sha256(rows.iter().map(line).collect::<String>().as_bytes())
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// Names are published with stray spaces and line breaks.
pub(crate) fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn is_code(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_uppercase())
}

pub(crate) fn is_numeric(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2]) && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

/// `name==version` and nothing else, so that pip can never take it for an option, a path or a URL.
pub(crate) fn is_mirror(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.len() <= 100
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    let is_version = |version: &str| is_word(version) && version.ends_with(|c: char| c.is_ascii_digit());
    text.split_once("==").is_some_and(|(name, version)| is_word(name) && is_version(version))
}

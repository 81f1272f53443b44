//! ISO 4217 List One: reading an edition, transcribing it, and holding the registry to it (heph-spec 3.3).

mod compare;
mod edition;
mod fetch;
mod transcribe;

use std::fmt::Write;

pub(crate) use compare::verify;
pub(crate) use fetch::pinned_bytes;
use sha2::{Digest, Sha256};
pub(crate) use transcribe::{Provenance, transcribe};

use crate::load::is_run;
use crate::model::Currency;

/// What the list says about one code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    code: String,
    numeric: String,
    name: String,
    exponent: Option<u8>,
}

impl Row {
    fn minor_units(&self) -> String {
        self.exponent.map_or_else(|| "N.A.".to_owned(), |exponent| exponent.to_string())
    }

    /// Each fact beside the code, under its key in the registry.
    fn facts(&self) -> [(&'static str, String); 3] {
        [("minor_units", self.minor_units()), ("numeric", self.numeric.clone()), ("name", self.name.clone())]
    }
}

impl From<&Currency> for Row {
    fn from(Currency { code, numeric, name, exponent, .. }: &Currency) -> Self {
        Self { code: code.clone(), numeric: numeric.clone(), name: name.clone(), exponent: *exponent }
    }
}

/// The pin's `registry_sha256` for sorted rows. Pins store it, so this form can never change.
pub(crate) fn digest(rows: &[Row]) -> String {
    let line = |row: &Row| format!("{}\t{}\t{}\t{}\n", row.code, row.numeric, row.minor_units(), row.name);
    sha256(rows.iter().map(line).collect::<String>().as_bytes())
}

fn sha256(bytes: &[u8]) -> String {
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
    is_run(text, 3..=3, u8::is_ascii_uppercase)
}

pub(crate) fn is_numeric(text: &str) -> bool {
    is_run(text, 3..=3, u8::is_ascii_digit)
}

pub(crate) fn is_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2]) && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

/// `name==version` and nothing else, so that pip can never take it for an option, a path or a URL.
pub(crate) fn is_mirror(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && is_run(word, 1..=100, |byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
    };
    let is_version = |version: &str| is_word(version) && version.ends_with(|c: char| c.is_ascii_digit());
    text.split_once("==").is_some_and(|(name, version)| is_word(name) && is_version(version))
}

//! Holds the registry and its pin to the bytes of an edition.

use std::collections::BTreeMap;
use std::path::Path;

use super::edition::Edition;
use crate::diagnostic::{Diagnostic, Failure, Place};
use crate::load::currencies::Files;
use crate::model::Pin;
use crate::model::currency_row::{CurrencyRow, sha256};

/// How two lists differ in one code.
pub(super) enum Difference<'a> {
    OnlyBefore(&'a CurrencyRow),
    OnlyAfter(&'a CurrencyRow),
    Fact { code: &'a str, key: &'static str, before: String, after: String },
}

/// The differences, by code.
pub(super) fn differences<'a>(before: &'a [CurrencyRow], after: &'a [CurrencyRow]) -> Vec<Difference<'a>> {
    let mut pairs = BTreeMap::<&str, (Option<&CurrencyRow>, Option<&CurrencyRow>)>::new();
    before.iter().for_each(|row| pairs.entry(&row.code).or_default().0 = Some(row));
    after.iter().for_each(|row| pairs.entry(&row.code).or_default().1 = Some(row));
    let compare = |(code, pair): (&'a str, (Option<&'a CurrencyRow>, Option<&'a CurrencyRow>))| match pair {
        (Some(before), Some(after)) => std::iter::zip(before.facts(), after.facts())
            .filter(|(before, after)| before != after)
            .map(|((key, before), (_, after))| Difference::Fact { code, key, before, after })
            .collect(),
        (before, after) => {
            before.map(Difference::OnlyBefore).into_iter().chain(after.map(Difference::OnlyAfter)).collect::<Vec<_>>()
        }
    };
    pairs.into_iter().flat_map(compare).collect()
}

/// Checks that `bytes` are the pinned ones and that the registry is exactly what they derive to.
pub(crate) fn verify(files: &Files, pin: &Pin, path: &Path, bytes: &[u8], command: &str) -> Result<(), Failure> {
    let mut faults = Vec::from_iter(wrong_bytes(pin, bytes, command));
    let is_pinned_file = faults.is_empty();
    let edition = match Edition::parse(path, bytes) {
        Ok(edition) => edition,
        Err(failure) => return Err(Failure::Invalid([&faults, failure.diagnostics()].concat())),
    };
    let help = format!("run `{command} transcribe FILE`: the registry and its pin are never edited by hand");
    let mut disagree = |message: String, place: Place| {
        faults.push(Diagnostic::error(message).at(place, "").help(&help));
    };
    if is_pinned_file && pin.bytes != bytes.len() as u64 {
        disagree(
            format!("the pin says {} bytes, and the file has {}", pin.bytes, bytes.len()),
            pin.origin.key("bytes"),
        );
    }
    if is_pinned_file && pin.published != edition.published {
        let message = format!("the pin says {}, and the file is dated {}", pin.published, edition.published);
        disagree(message, pin.origin.key("published"));
    }
    let place = |code: &str, key| {
        let currency = files.currencies.iter().find(|currency| currency.code == code);
        currency.map_or_else(|| pin.origin.key("sha256"), |currency| currency.origin.key(key))
    };
    let rows = files.rows();
    let differences = differences(&rows, &edition.rows);
    if differences.is_empty() && files.is_edited() {
        disagree("`registry_sha256` is not the hash of the entries".to_owned(), pin.origin.key("registry_sha256"));
    }
    for difference in differences {
        match difference {
            Difference::OnlyBefore(row) => disagree(
                format!("{}: in the registry (minor_units {}), but not in List One", row.code, row.minor_units()),
                place(&row.code, "code"),
            ),
            Difference::OnlyAfter(row) => disagree(
                format!("{}: in List One (minor_units {}), but not in the registry", row.code, row.minor_units()),
                place(&row.code, "code"),
            ),
            Difference::Fact { code, key, before, after } => disagree(
                format!("{code}: {key} is `{before}` in the registry and `{after}` in List One"),
                place(code, key),
            ),
        }
    }
    Failure::unless_empty(faults)
}

fn wrong_bytes(pin: &Pin, bytes: &[u8], command: &str) -> Option<Diagnostic> {
    let found = sha256(bytes);
    if found == pin.sha256 {
        return None;
    }
    let with_crlf = bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let help = if sha256(&with_crlf) == pin.sha256 {
        "its line ends were converted from CRLF to LF; use the file as it was downloaded".to_owned()
    } else {
        format!("use the edition of {}, or move to this one with `{command} transcribe FILE`", pin.published)
    };
    let message = format!("the file does not match the pin: its sha256 is {found} ({} bytes)", bytes.len());
    let label = format!("the pin is {} ({} bytes)", pin.sha256, pin.bytes);
    Some(Diagnostic::error(message).at(pin.origin.key("sha256"), label).help(help))
}

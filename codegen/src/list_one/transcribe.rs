//! Derives the currency registry, its pin and the withdrawn currencies from an edition.

use std::collections::BTreeMap;
use std::path::Path;

use super::compare::{Difference, differences};
use super::edition::Edition;
use super::pin_file;
use crate::diagnostic::{Diagnostic, Failure};
use crate::emit::File;
use crate::load::currencies::{Files, Paths};
use crate::model::currency_row::{CurrencyRow, digest, sha256};
use crate::model::{Pin, Settings};
use crate::yaml::quoted;

const STANDARD: &str = "ISO 4217 List One";
const PUBLISHER: &str = "SIX Group";
const URL: &str =
    "https://www.six-group.com/dam/download/financial-information/data-center/iso-currrency/lists/list-one.xml";

/// What the user says about an edition that its bytes do not.
pub(crate) struct Provenance<'a> {
    pub mirror: Option<&'a str>,
    pub amendment: Option<&'a str>,
    /// Whether the user means to go back to an edition from before the pinned one.
    pub may_be_older: bool,
}

pub(crate) struct Transcript {
    /// In the order to write them: stopping after any one loses no withdrawn currency.
    pub files: Vec<File>,
    pub changes: Vec<String>,
    pub summary: String,
}

pub(crate) fn transcribe(
    settings: &Settings,
    old: &Files,
    path: &Path,
    bytes: &[u8],
    provenance: &Provenance<'_>,
) -> Result<Transcript, Failure> {
    let edition = Edition::parse(path, bytes)?;
    // Dates are in ISO 8601, so they sort as text.
    if let Some(pin) = old.pin.as_ref().filter(|pin| edition.published < pin.published && !provenance.may_be_older) {
        return Err(Diagnostic::error(format!("this edition, of {}, is older than the pinned one", edition.published))
            .at(pin.origin.key("published"), "")
            .help("going back would withdraw every currency added since; if you mean to, pass `--allow-older`")
            .into());
    }
    let old_rows = old.rows();
    let same_edition = old.pin.as_ref().filter(|pin| pin.sha256 == sha256(bytes));
    if let Some(pin) = &old.pin
        && old.is_edited()
        && same_edition.is_none()
        && old_rows != edition.rows
    {
        return Err(Diagnostic::error("the registry was edited by hand, so what this edition withdraws is unknown")
            .at(pin.origin.key("registry_sha256"), "its entries no longer have this hash")
            .help("undo the edit, or transcribe the pinned edition first")
            .into());
    }
    // With the same edition, a code that only the old registry has was typed in, and was never a currency.
    let once_listed = if same_edition.is_some() { &[][..] } else { &old_rows };
    let withdrawn = withdrawn(old, once_listed, &edition);

    let paths = Paths::of(settings);
    let note = format!("Written by `{} transcribe`", settings.command);
    let registry: String = edition.rows.iter().map(entry).collect();
    let mut files = Vec::new();
    if !withdrawn.is_empty() || !old.withdrawn.is_empty() {
        let header = format!("# Currencies that List One once accepted, each with its last exponent. {note}.\n");
        files.push(File::new(paths.withdrawn, header + &withdrawn.values().cloned().collect::<String>()));
    }
    files.push(File::new(paths.registry, format!("# {STANDARD}. {note}: do not edit.\n{registry}")));
    let new_pin = format!(
        "# The edition that the currency registry derives from. {note}.\n\
         # The file itself is not kept here: its terms do not clearly allow redistribution (heph-spec 3.3).\n"
    );
    let values = pin_values(old.pin.as_ref(), same_edition, &edition, bytes, provenance);
    let old_pin = old.pin.as_ref().map(|pin| pin.origin.entry());
    let pin_text = pin_file::with_values(old_pin.as_ref().map_or(&new_pin, |place| place.source().text()), &values);
    files.push(File::new(paths.pin, pin_text));

    let describe = |difference| match difference {
        Difference::OnlyAfter(row) => format!("added {} ({}), minor_units {}", row.code, row.name, row.minor_units()),
        Difference::OnlyBefore(row) if withdrawn.contains_key(&row.code) => {
            format!("withdrew {} ({}), kept with minor_units {}", row.code, row.name, row.minor_units())
        }
        Difference::OnlyBefore(row) => format!("removed {} ({})", row.code, row.name),
        Difference::Fact { code, key, before, after } => format!("changed {code}: {key} `{before}` to `{after}`"),
    };
    let changes = differences(&old_rows, &edition.rows).into_iter().map(describe).collect();
    let accepted = edition.rows.iter().filter(|row| row.exponent.is_some()).count();
    let summary = format!("List One of {}: {} codes, {accepted} accepted", edition.published, edition.rows.len());
    Ok(Transcript { files, changes, summary })
}

/// The entry of each currency that was once accepted and that `edition` does not accept, by code.
fn withdrawn(old: &Files, once_listed: &[CurrencyRow], edition: &Edition) -> BTreeMap<String, String> {
    let dated = |row: &CurrencyRow, last_listed: Option<&String>| {
        let date = last_listed.map(|date| format!("  last_listed: {}\n", quoted(date))).unwrap_or_default();
        (row.code.clone(), entry(row) + &date)
    };
    let earlier = old.withdrawn.iter().map(|currency| {
        let code = currency.code.clone();
        let numeric = currency.numeric.clone();
        let name = currency.name.clone();
        dated(&CurrencyRow { code, numeric, name, exponent: Some(currency.exponent) }, currency.last_listed.as_ref())
    });
    let last_edition = old.pin.as_ref().map(|pin| &pin.published);
    let lately = once_listed.iter().filter(|row| row.exponent.is_some()).map(|row| dated(row, last_edition));
    let mut withdrawn: BTreeMap<_, _> = earlier.chain(lately).collect();
    for row in edition.rows.iter().filter(|row| row.exponent.is_some()) {
        withdrawn.remove(&row.code);
    }
    withdrawn
}

fn entry(row: &CurrencyRow) -> String {
    let minor_units = row.exponent.map_or_else(|| "'N.A.'".to_owned(), |exponent| exponent.to_string());
    // YAML 1.1 readers take a bare `YES` or `OFF` for a boolean.
    let code = if matches!(row.code.as_str(), "YES" | "OFF") { quoted(&row.code) } else { row.code.clone() };
    format!(
        "- code: {code}\n  numeric: '{}'\n  name: {}\n  minor_units: {minor_units}\n",
        row.numeric,
        quoted(&row.name)
    )
}

/// What describes the standard carries over from `old`. What describes an edition carries over only from `same`.
fn pin_values(
    old: Option<&Pin>,
    same: Option<&Pin>,
    edition: &Edition,
    bytes: &[u8],
    given: &Provenance<'_>,
) -> Vec<(&'static str, Option<String>)> {
    let kept = |field: fn(&Pin) -> &Option<String>| same.and_then(|pin| field(pin).as_deref());
    let is_same_amendment = given.amendment.is_none() || given.amendment == kept(|pin| &pin.amendment);
    vec![
        ("standard", Some(quoted(old.map_or(STANDARD, |pin| &pin.standard)))),
        ("publisher", Some(quoted(old.map_or(PUBLISHER, |pin| &pin.publisher)))),
        ("url", Some(quoted(old.map_or(URL, |pin| &pin.url)))),
        ("published", Some(quoted(&edition.published))),
        ("sha256", Some(quoted(&sha256(bytes)))),
        ("bytes", Some(bytes.len().to_string())),
        ("retrieved", kept(|pin| &pin.retrieved).map(quoted)),
        ("amendment", given.amendment.or(kept(|pin| &pin.amendment)).map(quoted)),
        ("amendment_date", kept(|pin| &pin.amendment_date).filter(|_| is_same_amendment).map(quoted)),
        ("archive_url", kept(|pin| &pin.archive_url).map(quoted)),
        ("mirror", given.mirror.or(kept(|pin| &pin.mirror)).map(quoted)),
        ("registry_sha256", Some(quoted(&digest(&edition.rows)))),
    ]
}

//! Reads the XML of one edition.

use std::collections::BTreeMap;
use std::path::Path;

use roxmltree::{Document, Node};

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::currency_row::{CurrencyRow, is_code, is_date, is_numeric, tidy};

const NOT_LIST_ONE: &str = "give the XML form of List One, as its publisher serves it";

pub(super) struct Edition {
    pub published: String,
    /// One row for each code, sorted.
    pub rows: Vec<CurrencyRow>,
}

impl Edition {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        let source = Source::decode(path, bytes)?.without_conflict()?;
        let document = Document::parse(source.text())
            .map_err(|error| Diagnostic::error(format!("invalid XML: {error}")).in_file(path).help(NOT_LIST_ONE))?;
        let root = document.root_element();
        let published = root.attribute("Pblshd").filter(|date| root.has_tag_name("ISO_4217") && is_date(date));

        let mut faults = Vec::new();
        let mut rows = BTreeMap::<String, (CurrencyRow, Node<'_, '_>)>::new();
        // A territory without a currency has an entry but no code.
        for entry in root.descendants().filter(|node| node.has_tag_name("CcyNtry") && child(*node, "Ccy").is_some()) {
            match row(&source, entry) {
                Ok(row) => {
                    let (first, first_entry) = rows.entry(row.code.clone()).or_insert_with(|| (row.clone(), entry));
                    faults.extend(disagreement(&source, (&row, entry), (first, *first_entry)));
                }
                Err(fault) => faults.push(fault),
            }
        }
        Failure::unless_empty(faults)?;
        match published {
            Some(published) if !rows.is_empty() => {
                Ok(Self { published: published.to_owned(), rows: rows.into_values().map(|(row, _)| row).collect() })
            }
            _ => Err(Diagnostic::error("this is not ISO 4217 List One")
                .at(source.place(root.range()), "expected `<ISO_4217 Pblshd=\"YYYY-MM-DD\">` holding `<CcyNtry>` rows")
                .help(NOT_LIST_ONE)
                .into()),
        }
    }
}

fn row(source: &Source, entry: Node<'_, '_>) -> Result<CurrencyRow, Diagnostic> {
    let field = |tag: &str, is_valid: fn(&str) -> bool, expected: &str| {
        let node = child(entry, tag);
        let texts = node.iter().flat_map(Node::children).filter(Node::is_text).filter_map(|text| text.text());
        Some(tidy(&texts.collect::<String>())).filter(|text| is_valid(text)).ok_or_else(|| {
            Diagnostic::error(format!("`<{tag}>` must hold {expected}"))
                .at(source.place(node.unwrap_or(entry).range()), "")
                .help(NOT_LIST_ONE)
        })
    };
    let is_minor_units = |text: &str| matches!(text.as_bytes(), b"N.A." | [b'0'..=b'9']);
    Ok(CurrencyRow {
        code: field("Ccy", is_code, "three capital letters")?,
        numeric: field("CcyNbr", is_numeric, "three digits")?,
        name: field("CcyNm", |name| !name.is_empty() && !name.contains(char::is_control), "a name")?,
        exponent: field("CcyMnrUnts", is_minor_units, "a digit or `N.A.`")?.parse().ok(),
    })
}

/// A code has a row for each territory that uses it. Their spelling of the name may differ; their numbers may not.
fn disagreement(
    source: &Source,
    (row, entry): (&CurrencyRow, Node<'_, '_>),
    (first, first_entry): (&CurrencyRow, Node<'_, '_>),
) -> Option<Diagnostic> {
    let (tag, fact, value, first_value) = if row.exponent != first.exponent {
        ("CcyMnrUnts", "minor units", row.minor_units(), first.minor_units())
    } else if row.numeric != first.numeric {
        ("CcyNbr", "numeric code", row.numeric.clone(), first.numeric.clone())
    } else {
        return None;
    };
    let place = |entry| source.place(child(entry, tag).unwrap_or(entry).range());
    let fault = Diagnostic::error(format!("the rows of `{}` disagree on its {fact}", row.code))
        .at(place(entry), format!("{value} here"))
        .at(place(first_entry), format!("{first_value} here"));
    Some(fault.help(NOT_LIST_ONE))
}

fn child<'a, 'input>(parent: Node<'a, 'input>, tag: &str) -> Option<Node<'a, 'input>> {
    parent.children().find(|node| node.has_tag_name(tag))
}

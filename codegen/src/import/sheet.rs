//! Finds the table of error codes in a CSV file, as spreadsheets save one.

use std::ops::Range;

use super::headings::{DOUBTFUL_CODE_HEADINGS, EntryKey, plain};
use super::table::{SourceRow, Table};
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::yaml::Data;

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_ROWS_ABOVE_HEADINGS: usize = 100;

/// The separator is the one that yields a row of headings.
pub(super) fn read(source: &Source) -> Result<Table, Failure> {
    let found = SEPARATORS.into_iter().find_map(|separator| {
        let mut records = records(source.text(), separator);
        let (headings, _) =
            records.by_ref().take(MAX_ROWS_ABOVE_HEADINGS + 1).find(|(cells, _)| are_headings(cells))?;
        Some((char::from(separator), headings, records))
    });
    let Some((separator, headings, records)) = found else {
        let fault = Diagnostic::error("no row has the headings `code` and `title`");
        let help = "save the sheet as CSV with those headings; `status`, `detail_hint` and `guidance` are read too";
        let label = format!("up to {MAX_ROWS_ABOVE_HEADINGS} rows may come before them");
        return Err(fault.at(source.place(0..0), label).help(help).into());
    };

    let mut table = Table { has_types: false, ..Table::default() };
    let mut open_quotes = Vec::new();
    for (cells, span) in records.filter(|(cells, _)| !cells.is_empty() && *cells != headings) {
        let written = source.text()[span.clone()].trim_start_matches('\n');
        let place = source.place(span.end - written.len()..span.end);
        if written.trim_end().contains('\n')
            && (!is_well_quoted(written, separator) || cells.iter().any(|cell| holds_row(cell, separator, &headings)))
        {
            let fault = Diagnostic::error("a quote in this row is not closed, so the rows below run into it");
            open_quotes.push(fault.at(place, "").help("close it, and write a quote inside a cell as `\"\"`"));
        } else if cells.len() > headings.len() {
            let fault = Diagnostic::error("this row has more cells than there are headings");
            table.refused.push(fault.at(place, "").help("quote any cell that holds the separator"));
        } else {
            let name = |(heading, number): (&String, usize)| match heading.as_str() {
                "" => format!("column {number}"),
                _ => heading.clone(),
            };
            // One row of full width is enough to show which columns there are, and a sheet may have thousands.
            let padding = if table.rows.is_empty() { headings.len() } else { 0 };
            let cells = cells.into_iter().chain(std::iter::repeat_n(String::new(), padding));
            let fields = headings.iter().zip(1..).map(name).zip(cells.map(|cell| Data::text_at(cell, &place)));
            table.push(SourceRow { fields: fields.collect(), key: None, place })?;
        }
    }
    // Nobody can tell where the rows after such a quote begin, so none is imported.
    Failure::unless_empty(open_quotes).map(|()| table)
}

/// The cells of each record, trimmed and without the empty ones at the end.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (Vec<String>, Range<usize>)> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // A flexible reader over text in memory has no way to fail.
        reader.read_record(&mut record).ok().filter(|is_record| *is_record)?;
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Some((cells, start..reader.position().byte() as usize))
    })
}

/// Whether the cells name something that identifies an error, and something that describes it.
fn are_headings(cells: &[String]) -> bool {
    let has =
        |keys: &[EntryKey]| cells.iter().filter_map(|cell| EntryKey::of_heading(cell)).any(|key| keys.contains(&key));
    let may_have_code = cells.iter().any(|cell| DOUBTFUL_CODE_HEADINGS.contains(&plain(cell).as_str()));
    (may_have_code || has(&[EntryKey::Code, EntryKey::Type]))
        && has(&[EntryKey::Status, EntryKey::Title, EntryKey::DetailHint, EntryKey::Guidance])
}

/// RFC 4180, section 2: a quoted cell ends where its quote closes. The `csv` crate lets it go on, so it takes the
/// opening quote of a later row for the closing one.
fn is_well_quoted(record: &str, separator: char) -> bool {
    let mut rest = record;
    loop {
        if rest.starts_with('"') {
            // A doubled quote reads as one quoted stretch after another.
            while let Some(inside) = rest.strip_prefix('"') {
                let Some((_, after)) = inside.split_once('"') else { return false };
                rest = after;
            }
            if !rest.split(separator).next().unwrap_or_default().trim().is_empty() {
                return false;
            }
        }
        let Some((_, next)) = rest.split_once(separator) else { return true };
        rest = next;
    }
}

/// Whether a later line of a cell is a row of the table. A stray quote at the end of a cell, as in `5"`, closes an open
/// one without breaking RFC 4180.
fn holds_row(cell: &str, separator: char, headings: &[String]) -> bool {
    let fits = |(heading, cell): (&String, &str)| match EntryKey::of_heading(heading) {
        Some(EntryKey::Code) => !cell.is_empty() && !cell.contains(' '),
        Some(EntryKey::Status) => cell.is_empty() || cell.starts_with(|digit: char| digit.is_ascii_digit()),
        _ => true,
    };
    // Prose has a space after a comma, and a spreadsheet writes none.
    let is_row = |line: &str| {
        let cells = || line.split(separator);
        cells().count() >= headings.len().min(3)
            && !cells().take(2).any(|cell| cell.starts_with(' '))
            && headings.iter().zip(cells()).all(fits)
    };
    cell.lines().skip(1).any(is_row)
}

//! Finds the table of error codes in a CSV file, as spreadsheets save one.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Place, Source};

/// Each registry key and the headings that mean it, best first, in lower case and without spaces or punctuation.
///
/// A description may be written for colleagues, so it becomes guidance, which never goes on the wire.
const COLUMNS: [(&str, &[&str]); 8] = [
    ("code", &["errorcode", "code", "errorid", "id"]),
    ("status", &["httpstatus", "httpstatuscode", "statuscode", "httpcode", "http", "status"]),
    ("title", &["title", "errortitle", "summary", "name", "errorname"]),
    ("detail_hint", &["detailhint", "hint", "detail", "message", "errormessage", "usermessage"]),
    ("guidance", &["guidance", "description", "explanation", "resolution", "howtofix", "fix", "notes"]),
    ("retryable", &["retryable", "retriable", "retry"]),
    ("retired", &["retired", "retiredin"]),
    ("replaced_by", &["replacedby", "replacement"]),
];
const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_ROWS_ABOVE_HEADINGS: usize = 100;
const MAX_ROWS: usize = 100_000;

pub(super) struct Sheet {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub(super) struct Column {
    pub heading: String,
    /// The registry key that it fills, if any.
    pub key: Option<&'static str>,
}

pub(super) struct Row {
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    pub place: Place,
}

impl Sheet {
    /// The separator is the one that yields a row of headings.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let found = SEPARATORS.into_iter().find_map(|separator| {
            let mut records = records(source.text(), separator);
            let with_columns = |(cells, _): (Vec<String>, _)| Some((columns(&cells)?, cells));
            let (columns, headings) = records.by_ref().take(MAX_ROWS_ABOVE_HEADINGS + 1).find_map(with_columns)?;
            Some((columns, headings, records))
        });
        let Some((columns, headings, records)) = found else {
            let fault = Diagnostic::error("no row has the headings `code`, `status` and `title`");
            let help = "save the sheet as CSV with those headings; `detail_hint` and `guidance` are read too";
            let label = format!("up to {MAX_ROWS_ABOVE_HEADINGS} rows may come before them");
            return Err(fault.at(source.place(0..0), label).help(help));
        };
        let mut rows = Vec::new();
        for (cells, span) in records.filter(|(cells, _)| !cells.is_empty() && *cells != headings) {
            let written = source.text()[span.clone()].trim_matches('\n');
            let place = source.place(span.end - source.text()[span.clone()].trim_start_matches('\n').len()..span.end);
            if written.contains('\n') && written.matches('"').count() % 2 == 1 {
                let fault = Diagnostic::error("a quote in this row is not closed, so the rows below run into it");
                return Err(fault.at(place, "").help("close it, and write a quote inside a cell as `\"\"`"));
            }
            if rows.len() == MAX_ROWS {
                let fault = Diagnostic::error(format!("the sheet has more than {MAX_ROWS} rows"));
                return Err(fault.at(place, "").help("split it into catalogues, and join those with `include`"));
            }
            rows.push(Row { cells, place });
        }
        Ok(Self { columns, rows })
    }

    /// The text of `row` under `key`, unless it is empty.
    pub fn cell<'a>(&self, row: &'a Row, key: &str) -> Option<&'a str> {
        let index = self.columns.iter().position(|column| column.key == Some(key))?;
        row.cells.get(index).map(String::as_str).filter(|text| !text.is_empty())
    }
}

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

/// What `headings` mean, if they name a code, a status and something to use as a title.
fn columns(headings: &[String]) -> Option<Vec<Column>> {
    let plain = |heading: &String| heading.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let names: Vec<_> = headings.iter().map(plain).collect();
    let mut columns: Vec<_> = headings.iter().map(|heading| Column { heading: heading.clone(), key: None }).collect();
    for (key, synonyms) in COLUMNS {
        if let Some(index) = synonyms.iter().find_map(|synonym| names.iter().position(|name| name == synonym)) {
            columns[index].key = Some(key);
        }
    }
    let has = |key| columns.iter().any(|column| column.key == Some(key));
    (has("code") && has("status") && (has("title") || has("detail_hint"))).then_some(columns)
}

//! Reads rows of named fields, from CSV, JSON or YAML, as errors.

use std::collections::{BTreeMap, BTreeSet};

use super::headings::{DOUBTFUL_CODE_HEADINGS, EntryKey, HEADINGS, plain};
use super::record::{BodyLayout, FoundCode, FoundError, FoundErrors, Retired, is_absolute_uri, is_error_status, prose};
use crate::diagnostic::{Diagnostic, Place, listed};
use crate::model::Version;
use crate::model::formats::is_identifier;
use crate::yaml::{Content, Data};

const MAX_ROWS: usize = 100_000;

#[derive(Default)]
pub(super) struct Table {
    pub rows: Vec<SourceRow>,
    /// Whether the format tells a number from text.
    pub has_types: bool,
    pub refused: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

pub(super) struct SourceRow {
    pub fields: Vec<(String, Data)>,
    /// What it stands under, in a map.
    pub key: Option<String>,
    pub place: Place,
}

/// For each key, the source's headings that fill it, best first.
struct Columns<'a>(BTreeMap<EntryKey, Vec<&'a str>>);

impl Table {
    pub fn push(&mut self, row: SourceRow) -> Result<(), Diagnostic> {
        if self.rows.len() == MAX_ROWS {
            let fault = Diagnostic::error(format!("the file has more than {MAX_ROWS} rows"));
            return Err(fault.at(row.place, "").help("split it into catalogues, and join those with `include`"));
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn into_findings(self) -> FoundErrors {
        let columns = Columns::choose(&self.rows);
        let mut findings = FoundErrors { refused: self.refused, notes: self.notes, ..FoundErrors::default() };
        let has_texts = [EntryKey::Title, EntryKey::DetailHint, EntryKey::Guidance].iter().any(|key| columns.has(*key));
        let is_identified_by_type = columns.has(EntryKey::Type) && !columns.has(EntryKey::Code);
        for row in &self.rows {
            match read_row(row, &columns, self.has_types) {
                Ok(error) if has_texts && !has_text(&error) => {
                    let fault = Diagnostic::error(format!("`{}` has no title or message", error.code.text));
                    findings.refused.push(fault.at(error.place, "").help("give it one in the source"));
                }
                Ok(error) => findings.errors.push(error),
                Err(fault) => findings.refused.push(fault.at(row.place.clone(), "")),
            }
        }
        if is_identified_by_type && self.rows.iter().all(|row| row.key.is_none()) {
            findings.name_by_whole_type_where_ends_meet();
            findings.body = Some(BodyLayout::problem(&["type", "title", "status", "detail"]));
            findings.notes.push("there are no codes, so each entry is named by the end of its `type`".to_owned());
        }
        findings.notes.extend(columns.notes());
        let kept: BTreeSet<_> = findings.errors.iter().flat_map(|error| error.annotations.keys()).collect();
        if !kept.is_empty() {
            findings.notes.push(format!("kept {} as annotations", listed(kept.into_iter().map(String::as_str))));
        }
        findings
    }
}

impl<'a> Columns<'a> {
    fn choose(rows: &'a [SourceRow]) -> Self {
        let headings: BTreeSet<_> = rows.iter().flat_map(|row| &row.fields).map(|(name, _)| name.as_str()).collect();
        let plain_headings: Vec<_> = headings.into_iter().map(|heading| (plain(heading), heading)).collect();
        let values = |heading| rows.iter().filter_map(move |row| row.get(heading));
        let spelt = |synonym: &'static &'static str| {
            plain_headings.iter().filter(move |(plain, _)| plain == synonym).map(|(_, heading)| *heading)
        };
        let mut columns = BTreeMap::new();
        for (key, synonyms) in HEADINGS {
            let mut found: Vec<_> = synonyms.iter().flat_map(spelt).collect();
            // A `status` may be "active", and a `type` "card_error".
            found.retain(|heading| match key {
                EntryKey::Status => {
                    values(*heading).any(|value| statuses(value).is_some_and(|found| !found.is_empty()))
                }
                EntryKey::Type => values(*heading).filter_map(Data::scalar).any(is_absolute_uri),
                // The key of a map says more than a database's `id`.
                EntryKey::Code => plain(heading) != "id" || rows.iter().all(|row| row.key.is_none()),
                _ => true,
            });
            // A row that lacks its `code` must not get its `id` for one.
            if let (EntryKey::Code, Some(best)) = (key, found.first().map(|best| plain(best))) {
                found.retain(|heading| plain(heading) == best);
            }
            columns.insert(key, found);
        }
        let mut columns = Self(columns);

        if !columns.has(EntryKey::Code) && !columns.has(EntryKey::Type) && rows.iter().all(|row| row.key.is_none()) {
            let is_one_word = |value: &Data| value.scalar().is_some_and(|text| !text.contains(' '));
            let mut doubtful = DOUBTFUL_CODE_HEADINGS.iter().flat_map(spelt);
            columns
                .0
                .insert(EntryKey::Code, Vec::from_iter(doubtful.find(|heading| values(*heading).all(is_one_word))));
        }

        // In `NOT_FOUND: { code: 404 }` it is the key that tells one error from another.
        let is_status =
            |value: &Data| value.scalar().and_then(|text| text.parse().ok()).is_some_and(|it| is_error_status(&it));
        let is_keyed_status =
            |row: &SourceRow| row.key.is_some() && columns.first(EntryKey::Code, row).is_some_and(is_status);
        if !columns.has(EntryKey::Status) && rows.iter().all(is_keyed_status) {
            let headings = columns.0.insert(EntryKey::Code, Vec::new()).unwrap_or_default();
            columns.0.insert(EntryKey::Status, headings);
        }
        columns
    }

    fn has(&self, key: EntryKey) -> bool {
        !self.0[&key].is_empty()
    }

    fn first<'r>(&self, key: EntryKey, row: &'r SourceRow) -> Option<&'r Data> {
        self.0[&key].iter().find_map(|heading| row.get(heading))
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let best = self.0.iter().filter_map(|(key, headings)| Some((key.name(), *headings.first()?)));
        let renamed = best.filter(|(key, heading)| !heading.eq_ignore_ascii_case(key));
        renamed.map(|(key, heading)| format!("read `{heading}` as `{key}`"))
    }
}

impl SourceRow {
    fn get(&self, heading: &str) -> Option<&Data> {
        self.fields.iter().find(|(name, value)| name == heading && !is_blank(value)).map(|(_, value)| value)
    }

    /// The `name` field, if it is written as programs write one: `InvalidToken`, `invalid_token` or `EPERM`.
    fn symbol(&self) -> Option<&str> {
        let (_, name) =
            self.fields.iter().find(|(heading, _)| ["name", "errorname"].contains(&plain(heading).as_str()))?;
        let is_compound = |name: &str| name.bytes().skip(1).any(|byte| byte == b'_' || byte.is_ascii_uppercase());
        name.scalar().filter(|name| is_identifier(name, 64) && is_compound(name))
    }
}

/// A row whose fields are taken one by one. Those that are left become annotations.
struct Unclaimed<'a> {
    columns: &'a Columns<'a>,
    fields: Vec<(&'a str, &'a Data)>,
}

impl<'a> Unclaimed<'a> {
    /// Takes the first field for `key` that `read` can make sense of.
    fn take<T>(&mut self, key: EntryKey, read: impl Fn(&'a Data) -> Option<T>) -> Option<T> {
        self.columns.0[&key].iter().find_map(|heading| {
            let index = self.fields.iter().position(|(name, _)| name == heading)?;
            let value = read(self.fields[index].1)?;
            self.fields.remove(index);
            Some(value)
        })
    }

    /// Of translations the English is read, and all stay as an annotation.
    fn take_text(&mut self, key: EntryKey, separator: &str) -> Option<String> {
        self.take(key, |value| prose(value, separator)).or_else(|| prose(self.peek(key)?.get("en")?, separator))
    }

    fn peek(&self, key: EntryKey) -> Option<&'a Data> {
        let field = |heading| self.fields.iter().find(|(name, _)| name == heading);
        self.columns.0[&key].iter().find_map(field).map(|(_, value)| *value)
    }
}

fn read_row(row: &SourceRow, columns: &Columns<'_>, has_types: bool) -> Result<FoundError, Diagnostic> {
    let filled = row.fields.iter().filter(|(_, value)| !is_blank(value));
    let mut fields = Unclaimed { columns, fields: filled.map(|(name, value)| (name.as_str(), value)).collect() };

    let type_uri = fields.take(EntryKey::Type, |value| value.scalar().filter(|text| is_absolute_uri(text)));
    let found_statuses = match (fields.take(EntryKey::Status, statuses), fields.peek(EntryKey::Status)) {
        (None, Some(other)) if !is_status_class(other) => {
            let fault = Diagnostic::error(format!("{} is not an HTTP status", other.to_json()));
            return Err(fault.help("write one such as `404`, several such as `400 or 422`, or none"));
        }
        (found, _) => found.unwrap_or_default(),
    };
    let own_code = fields.take(EntryKey::Code, FoundCode::typed);
    let own_code = own_code.map(|code| FoundCode { is_number: code.is_number.filter(|_| has_types), ..code });
    let code = own_code
        .or_else(|| row.key.clone().map(|text| FoundCode { text, is_number: None }))
        .or_else(|| {
            type_uri.filter(|_| !columns.has(EntryKey::Code)).map(|uri| FoundCode::from_type(uri, &found_statuses))
        })
        .ok_or_else(|| Diagnostic::error("this row has no code").help("give it one, in a field called `code`"))?;

    let mut error = FoundError::new(code, &row.place);
    error.type_uri = type_uri.map(str::to_owned);
    error.statuses = found_statuses;
    error.title = fields.take_text(EntryKey::Title, " ");
    error.detail_hint = fields.take_text(EntryKey::DetailHint, " ");
    error.guidance = fields.take_text(EntryKey::Guidance, "\n");
    error.retryable = fields.take(EntryKey::Retryable, yes_or_no).unwrap_or(false);
    error.retired = fields
        .take(EntryKey::Retired, retired)
        .unwrap_or_else(|| fields.peek(EntryKey::Retired).map(|_| Retired::Already));
    if error.retired.is_some() {
        error.replaced_by = fields.take(EntryKey::ReplacedBy, Data::scalar).map(str::to_owned);
    }
    match row.key.clone().filter(|key| *key != error.code.text) {
        Some(key) if key.starts_with(|first: char| first.is_ascii_alphabetic()) => error.name = Some(key),
        key => error.annotations.extend(key.map(|key| ("key".to_owned(), key.into()))),
    }
    // `ErrorCode::InvalidAuthToken` reads better than `ErrorCode::E1000`.
    if error.name.is_none() && error.code.text.contains(|digit: char| digit.is_ascii_digit()) {
        error.name = row.symbol().map(str::to_owned);
    }

    for (heading, value) in fields.fields {
        // Two columns may have one heading.
        let mut names = std::iter::once(heading.to_owned()).chain((2..).map(|number| format!("{heading} {number}")));
        let name = names.find(|name| !error.annotations.contains_key(name)).unwrap_or_default();
        error.annotations.insert(name, value.to_json());
    }
    Ok(error)
}

fn has_text(error: &FoundError) -> bool {
    [&error.title, &error.detail_hint, &error.guidance, &error.name].iter().any(|text| text.is_some())
}

fn is_blank(value: &Data) -> bool {
    matches!(value.content, Content::Null) || value.scalar().is_some_and(|text| text.trim().is_empty())
}

/// `404`, `404.0` and `404 Not Found` are one status, `400 or 422` is two, and `n/a` or `0` is none.
fn statuses(value: &Data) -> Option<Vec<u16>> {
    if value.is_list() {
        return value.items().iter().map(statuses).collect::<Option<Vec<_>>>().map(|lists| lists.concat());
    }
    let text = value.scalar()?;
    if ["", "0", "na", "none", "null", "any"].contains(&plain(text).as_str()) {
        return Some(Vec::new());
    }
    // A spreadsheet may write 400 as `4.00E+02`.
    let whole = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && *number != 0.0);
    let text = &whole.map_or_else(|| text.to_owned(), |number| number.to_string());
    // `400-499` is a range, not two statuses.
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-' && letter != '–');
    let numbers = words.filter(|word| word.contains(char::is_numeric) && word.bytes().any(|digit| digit != b'0'));
    let status = |word: &str| word.parse().ok().filter(|number| (100..=599).contains(number));
    numbers.map(status).collect::<Option<Vec<_>>>().filter(|found| !found.is_empty())
}

/// `4xx` says too little to promise a status.
fn is_status_class(value: &Data) -> bool {
    value.scalar().is_some_and(|text| ["4xx", "5xx", "400499", "500599"].contains(&plain(text).as_str()))
}

fn yes_or_no(value: &Data) -> Option<bool> {
    match value.scalar()?.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" => Some(true),
        "false" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

fn retired(value: &Data) -> Option<Option<Retired>> {
    let version = value.scalar().filter(|text| text.parse::<Version>().is_ok());
    let since = || version.map(|version| Some(Retired::In(version.to_owned())));
    yes_or_no(value).map(|is_retired| is_retired.then_some(Retired::Already)).or_else(since)
}

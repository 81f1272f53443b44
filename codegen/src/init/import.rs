//! Turns the rows of a sheet into registry entries. The registry's own reader judges them.

use super::ERRORS;
use super::sheet::{Row, Sheet};
use crate::diagnostic::{Diagnostic, Place, Source, counted};
use crate::load;
use crate::model::{Settings, Version};
use crate::yaml::{self, quoted};

const NO_GUIDANCE: &str = "No guidance has been written for this code yet.";

/// Every cell of the sheet is kept: as a value, or as a comment where the registry has no place for it.
pub(crate) struct Import {
    /// YAML. A row that needs attention is commented out, so that the others generate at once.
    pub entries: String,
    /// How columns were read and gaps were filled.
    pub notes: Vec<String>,
    /// What is wrong with the rows that were commented out, pointing at the sheet.
    pub faults: Vec<Diagnostic>,
    pub imported: usize,
    pub rows: usize,
}

struct Draft<'a> {
    row: &'a Row,
    text: String,
    is_set_aside: bool,
}

impl Import {
    pub(super) fn new(source: &Source, settings: &Settings) -> Result<Self, Diagnostic> {
        let sheet = Sheet::read(source)?;
        if sheet.rows.is_empty() {
            return Err(Diagnostic::error("there are no rows below the headings").at(source.place(0..0), ""));
        }
        let draft = |row| Draft { row, text: entry(&sheet, row, settings), is_set_aside: false };
        let mut drafts: Vec<_> = sheet.rows.iter().map(draft).collect();

        let mut faults = Vec::new();
        for draft in drafts.iter_mut().filter(|draft| draft.row.cells.len() > sheet.columns.len()) {
            let fault = Diagnostic::error("this row has more cells than there are headings");
            faults.push(fault.at(draft.row.place.clone(), "").help("quote any cell that holds the separator"));
            draft.set_aside("it had more cells than headings, so they may be under the wrong keys");
        }
        // Setting a row aside can leave another's `replaced_by` naming nothing.
        while let found @ [_, ..] = set_aside_invalid(&mut drafts, settings)?.as_slice() {
            faults.extend_from_slice(found);
        }
        Diagnostic::sort(&mut faults);

        Ok(Self {
            entries: drafts.iter().map(|draft| draft.text.as_str()).collect(),
            notes: notes(&sheet, &settings.prefix),
            faults,
            imported: drafts.iter().filter(|draft| !draft.is_set_aside).count(),
            rows: drafts.len(),
        })
    }
}

impl Draft<'_> {
    fn set_aside(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.is_set_aside, true) {
            let lines: String = self.text.lines().skip(1).map(|line| format!("# {line}\n")).collect();
            self.text = format!("\n# Needs attention: {}\n{lines}", in_comment(reason));
        }
    }
}

fn set_aside_invalid(drafts: &mut [Draft<'_>], settings: &Settings) -> Result<Vec<Diagnostic>, Diagnostic> {
    let registry = Source::new(ERRORS, &drafts.iter().map(|draft| draft.text.as_str()).collect::<String>());
    let mut faults = Vec::new();
    let read = |root: yaml::Value<'_>| load::check_errors(root, settings);
    if yaml::read_up_to(usize::MAX, &registry, &mut faults, read).is_none() {
        // The registry as a whole is past a limit, so no one row is at fault.
        return Err(faults.remove(0));
    }

    let mut lines = 0;
    let last_lines = drafts.iter().map(|draft| {
        lines += draft.text.lines().count();
        lines
    });
    let last_lines: Vec<_> = last_lines.collect();
    let index = |place: &Place| last_lines.partition_point(|last| *last < place.line()).min(last_lines.len() - 1);
    let in_sheet = |fault: Diagnostic| {
        drafts[index(fault.place()?)].set_aside(fault.message());
        Some(fault.moved(|place| (place.path() == registry.path()).then(|| drafts[index(place)].row.place.clone())))
    };
    Ok(faults.into_iter().filter_map(in_sheet).collect())
}

fn entry(sheet: &Sheet, row: &Row, settings: &Settings) -> String {
    let prefix = &settings.prefix;
    let cell = |key| sheet.cell(row, key);
    let code = cell("code").map(|code| full_code(code, prefix));
    let area = code.as_deref().and_then(crate::model::HephCode::parse).map_or("AREA", |code| code.area);
    let title = cell("title").or(cell("detail_hint"));
    let hint = cell("detail_hint").or(title);
    let guidance = cell("guidance").filter(|guidance| Some(*guidance) != hint).unwrap_or(NO_GUIDANCE);

    let mut lines = vec![String::new()];
    for (index, text) in row.cells.iter().enumerate().filter(|(_, text)| !text.is_empty() && *text != area) {
        match sheet.columns.get(index) {
            Some(column) if column.key.is_some() => {}
            Some(column) => lines.push(format!("# {}: {}", in_comment(&column.heading), in_comment(text))),
            None => lines.push(format!("# {}", in_comment(text))),
        }
    }
    lines.push(format!("- code: {}", quoted(code.as_deref().unwrap_or_default())));
    let values = [
        ("status", cell("status").map(status)),
        ("title", title.map(quoted)),
        ("area", Some(quoted(area))),
        ("detail_hint", hint.map(quoted)),
        ("guidance", Some(quoted(guidance))),
        ("retryable", cell("retryable").map(boolean)),
        ("retired", cell("retired").and_then(|written| retired(written, settings.version))),
        ("replaced_by", cell("replaced_by").map(|code| quoted(&full_code(code, prefix)))),
    ];
    lines.extend(values.into_iter().filter_map(|(key, value)| Some(format!("  {key}: {}", value?))));
    lines.join("\n") + "\n"
}

/// `pay_402` is `ACME-PAY-402`. What makes no code either way stays as it was written.
fn full_code(written: &str, prefix: &str) -> String {
    let upper = written.to_ascii_uppercase().replace('_', "-");
    let candidates = [format!("{prefix}-{upper}"), upper];
    candidates
        .into_iter()
        .find(|code| crate::model::HephCode::parse(code).is_some())
        .unwrap_or_else(|| written.to_owned())
}

/// `404`, `404.0` and `404 Not Found` are one status. `400 or 422` is none.
fn status(written: &str) -> String {
    let (number, rest) = written.split_at(written.find(|c: char| !c.is_ascii_digit()).unwrap_or(written.len()));
    let is_zero_fraction =
        rest.strip_prefix(['.', ',']).is_some_and(|digits| digits.bytes().all(|digit| digit == b'0'));
    let is_phrase = !rest.contains(|c: char| c.is_numeric());
    number
        .parse::<u16>()
        .ok()
        .filter(|_| is_zero_fraction || is_phrase)
        .map_or_else(|| quoted(written), |n| n.to_string())
}

fn boolean(written: &str) -> String {
    match written.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" => "true".to_owned(),
        "false" | "no" | "n" | "0" => "false".to_owned(),
        _ => quoted(written),
    }
}

/// A sheet tends to say whether a code is retired, and not since when.
fn retired(written: &str, first_version: Version) -> Option<String> {
    match boolean(written).as_str() {
        "false" => None,
        "true" => Some(first_version.to_string()),
        _ => Some(quoted(written)),
    }
}

/// Text that stays on its comment's line.
fn in_comment(text: &str) -> String {
    let escaped = quoted(text);
    escaped[1..escaped.len() - 1].to_owned()
}

fn notes(sheet: &Sheet, prefix: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for column in sheet.columns.iter().filter(|column| !column.heading.is_empty() && column.heading != "area") {
        match column.key {
            Some(key) if key.eq_ignore_ascii_case(&column.heading) => {}
            Some(key) => notes.push(format!("read the column {} as `{key}`", quoted(&column.heading))),
            None => notes.push(format!("kept the column {} in comments", quoted(&column.heading))),
        }
    }
    let mut note = |applies: &dyn Fn(&Row) -> bool, what: &str| {
        let lines: Vec<_> = sheet.rows.iter().filter(|row| applies(row)).map(|row| row.place.line()).collect();
        if !lines.is_empty() {
            let first: Vec<_> = lines.iter().take(10).map(usize::to_string).collect();
            let more = if lines.len() > first.len() { ", ..." } else { "" };
            notes.push(format!("{what} in {} (line {}{more})", counted(lines.len(), "row"), first.join(", ")));
        }
    };
    let has = |row: &Row, key| sheet.cell(row, key).is_some();
    let is_respelt = |row: &Row| sheet.cell(row, "code").is_some_and(|code| full_code(code, prefix) != code);
    note(&is_respelt, &format!("wrote the code in capitals, with hyphens and after `{prefix}-`"));
    note(&|row| !has(row, "title") && has(row, "detail_hint"), "used `detail_hint` as the title");
    note(&|row| has(row, "title") && !has(row, "detail_hint"), "used the title as `detail_hint`");
    note(&|row| !has(row, "guidance"), "left a placeholder for `guidance`");
    notes
}

//! Adds the errors of a source to the catalogue.

use std::collections::HashMap;

use serde_json::Value;

use super::changes::Changes;
use super::draft::Draft;
use super::identifiers::Identifiers;
use super::record::{FoundError, FoundErrors, Retired, is_whole_number};
use super::registry::RegistryFile;
use super::{ImportReport, Options, fit};
use crate::diagnostic::{Diagnostic, Failure, counted};
use crate::model::{Catalogue, CodeIndex, CodeScheme, ErrorEntry, HephCode, Settings};

/// heph-spec 1.8 asks for guidance, which a source need not have.
const NO_GUIDANCE: &str = "No guidance has been written for this code yet.";

pub(super) fn add(
    changes: &mut Changes<'_>,
    catalogue: &Catalogue,
    mut found: FoundErrors,
    options: &Options,
) -> Result<ImportReport, Failure> {
    let mut outcome = ImportReport::new("code", found.errors.len() + found.refused.len());
    outcome.notes = std::mem::take(&mut found.notes);
    outcome.faults.append(&mut found.refused);
    outcome.faults.append(&mut found.unread);
    refuse_decimals(&found.errors, options)?;
    settle_numbers(&mut found.errors, catalogue, options, &mut outcome);
    keep_new(&mut found.errors, catalogue, &mut outcome);
    if found.errors.is_empty() {
        return Ok(outcome);
    }

    let mut fitted = changes.clone();
    fit::settings(&mut fitted, catalogue, &found, options.loosen)?;
    let settings = fitted.settings()?;
    let mut drafter = Drafter::new(&settings, catalogue);
    let mut drafts = Vec::new();
    for error in &found.errors {
        match fit::misfit(&settings, &error.code.text) {
            Some(fault) => outcome.faults.push(fault.at(error.place.clone(), "")),
            None => drafts.push(drafter.draft(error)),
        }
    }
    let file = RegistryFile::choose(&fitted, "errors", &settings.registries.errors, options.into.as_deref())?;
    outcome.imported = file.append(&mut fitted, &drafts, &mut outcome.faults)?;
    if outcome.imported > 0 {
        *changes = fitted;
        report_settings(&catalogue.settings, &settings, &found, &mut outcome);
    }
    Ok(outcome)
}

/// An export may have written 21211 as `21211.0`. Either reading could change a code.
fn refuse_decimals(errors: &[FoundError], options: &Options) -> Result<(), Diagnostic> {
    let is_decimal = |error: &FoundError| error.code.text.strip_suffix(".0").is_some_and(is_whole_number);
    match errors.first() {
        Some(first) if !options.text_codes && errors.iter().all(is_decimal) => {
            let fault = Diagnostic::error(format!("every code ends in `.0`, as `{}` does", first.code.text));
            let help = "save them as whole numbers or, if the API sends them so, pass `--text-codes`";
            Err(fault.at(first.place.clone(), "").help(help))
        }
        _ => Ok(()),
    }
}

/// Decides whether digits are a number where the format does not say.
fn settle_numbers(errors: &mut [FoundError], catalogue: &Catalogue, options: &Options, outcome: &mut ImportReport) {
    let mut untyped: Vec<_> =
        errors.iter_mut().map(|error| &mut error.code).filter(|it| it.is_number.is_none()).collect();
    let are_numbers = !options.text_codes
        && untyped.iter().all(|code| is_whole_number(&code.text))
        && catalogue.errors.iter().all(|entry| entry.is_number || !is_whole_number(&entry.code));
    untyped.iter_mut().for_each(|code| code.is_number = Some(are_numbers));
    if are_numbers && !untyped.is_empty() {
        outcome
            .notes
            .push("read the codes as numbers; if the API sends them in quotes, pass `--text-codes`".to_owned());
    }
}

/// Takes out the codes that the catalogue has, and those that the source has given before.
fn keep_new(errors: &mut Vec<FoundError>, catalogue: &Catalogue, outcome: &mut ImportReport) {
    let registered = CodeIndex::new(catalogue);
    let mut first_places = HashMap::new();
    errors.retain(|error| {
        let code = &error.code.text;
        if let Some(first) = first_places.get(code).cloned() {
            let fault = Diagnostic::error(format!("the code `{}` is written twice", code.escape_debug()));
            let fault = fault.at(error.place.clone(), "this one is left out").at(first, "first written here");
            outcome.faults.push(fault.help("give one of them another code, or remove it"));
            return false;
        }
        first_places.insert(code.clone(), error.place.clone());
        let Some(entry) = registered.find(code) else { return true };
        outcome.unchanged += 1;
        outcome.warnings.extend(difference(error, entry));
        false
    });
}

fn difference(error: &FoundError, entry: &ErrorEntry) -> Option<Diagnostic> {
    let key = if error.statuses.iter().any(|status| !entry.statuses.is_empty() && !entry.statuses.contains(status)) {
        "status"
    } else if error.type_uri.as_ref().is_some_and(|uri| *uri != entry.type_url && error.code.text == entry.code) {
        "type"
    } else {
        return None;
    };
    let warning = Diagnostic::warning(format!("the source gives `{}` another `{key}` than the registry", entry.code));
    let warning = warning.at(error.place.clone(), "").at(entry.origin.key(key), "this is left as it is");
    Some(warning.help("`import` never alters an entry, so mend whichever is wrong"))
}

fn report_settings(old: &Settings, new: &Settings, found: &FoundErrors, outcome: &mut ImportReport) {
    let pattern = |settings: &Settings| settings.code_pattern.as_ref().map(|pattern| pattern.as_str().to_owned());
    let new_pattern = pattern(new).filter(|_| pattern(new) != pattern(old));
    outcome.notes.extend(new_pattern.iter().map(|pattern| format!("set `code_pattern` to `{pattern}`")));
    match &found.body {
        Some(_) if new.body.is_custom && !old.body.is_custom => {
            outcome.notes.push("set `body` to the shape that the source shows".to_owned());
        }
        Some(body) if fit::disagrees(body, &new.body) => {
            let warning = Diagnostic::warning("the source's bodies have another shape than the catalogue's");
            outcome.warnings.push(warning.help("`audit` refuses what `body` does not describe; once that is released, another shape needs a new catalogue"));
        }
        None if new_pattern.is_some() && !new.body.is_custom => {
            let note = "the source does not show a body: unless the API sends RFC 9457 with a `code`, set `body`";
            outcome.notes.push(note.to_owned());
        }
        _ => {}
    }
    let untitled = found.errors.iter().filter(|error| title(error, new.code_pattern.is_none()) != error.title).count();
    if untitled > 0 {
        outcome.notes.push(format!("the source has no title for {}, so one was made up", counted(untitled, "code")));
    }
}

struct Drafter<'a> {
    settings: &'a Settings,
    identifiers: Identifiers,
}

impl<'a> Drafter<'a> {
    fn new(settings: &'a Settings, catalogue: &Catalogue) -> Self {
        Self {
            settings,
            identifiers: Identifiers::with_variants(catalogue.all_errors().map(|entry| entry.variant.as_str())),
        }
    }

    fn draft(&mut self, error: &FoundError) -> Draft {
        let code = &error.code.text;
        let scheme = CodeScheme::of(self.settings);
        // Without a `code_pattern`, an entry must have every key that heph-spec asks for.
        let is_strict = self.settings.code_pattern.is_none();
        let area = HephCode::parse(code).map(|code| code.area).filter(|_| is_strict);
        let title = title(error, is_strict);
        let detail_hint = error.detail_hint.clone().or(title.clone().filter(|_| is_strict));
        let guidance =
            error.guidance.as_deref().filter(|text| Some(*text) != detail_hint.as_deref().or(title.as_deref()));
        let as_written = |code: &str| match code.parse::<i64>() {
            Ok(number) if error.code.is_number == Some(true) && is_whole_number(code) => Value::from(number),
            _ => Value::from(code),
        };
        let mut annotations = error.annotations.clone();
        annotations.retain(|key, value| !key.eq_ignore_ascii_case("area") || value.as_str() != area);

        let mut draft = Draft::new(&error.place);
        draft.set("code", as_written(code));
        draft.set("name", self.identifiers.name(error.name.as_deref(), scheme.identifier(code), ""));
        draft.set(
            "status",
            if let [only] = error.statuses[..] { only.into() } else { Value::from(&error.statuses[..]) },
        );
        draft.set("title", title);
        draft.set("area", area);
        draft.set("type", error.type_uri.as_deref().filter(|uri| *uri != scheme.type_url(code)));
        draft.set("detail_hint", detail_hint);
        draft.set("guidance", guidance.or(is_strict.then_some(NO_GUIDANCE)));
        draft.set("headers", &error.headers[..]);
        draft.set("retryable", error.retryable.then_some(true));
        let since = |retired: &Retired| match retired {
            Retired::In(version) => version.clone(),
            Retired::Already => self.settings.version.to_string(),
        };
        draft.set("retired", error.retired.as_ref().map(since));
        draft.set("replaced_by", error.replaced_by.as_deref().map(as_written));
        draft.set("annotations", annotations);
        draft
    }
}

/// The source's title on one line or, where one is needed and there is none, one that is made up.
fn title(error: &FoundError, is_strict: bool) -> Option<String> {
    let on_one_line = |text: &String| text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match (&error.title, &error.detail_hint) {
        (Some(title), _) => Some(on_one_line(title)),
        (None, Some(hint)) if is_strict => Some(on_one_line(hint)),
        (None, Some(_)) => error.in_words().filter(|_| error.wants_title),
        (None, None) => Some(error.made_up_text()),
    }
}

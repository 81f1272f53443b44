//! Sets `code_pattern` and `body` so that the catalogue admits what a source has.

use super::changes::Changes;
use super::draft::scalar;
use super::pattern;
use super::record::{BodyLayout, FoundErrors};
use crate::diagnostic::{Diagnostic, Failure};
use crate::model::code::unsafe_part;
use crate::model::{Body, Catalogue, CodeScheme, HephCode, Settings};
use crate::permanence::LOCK;

/// Changes the settings of a catalogue that has no entries, or one that the user has asked to loosen.
pub(super) fn settings(
    changes: &mut Changes<'_>,
    catalogue: &Catalogue,
    found: &FoundErrors,
    loosen: bool,
) -> Result<(), Failure> {
    let settings = &catalogue.settings;
    // What the user has written stands, entries or not.
    let body = found.body.as_ref().filter(|body| !body.is_default() && !settings.body.is_custom);
    let may_change = catalogue.errors.is_empty() || loosen;
    // A release makes the body permanent, so another would only have `generate` refuse.
    let is_released = changes.root().join(LOCK).exists();
    if let Some(body) = body.filter(|_| may_change && !is_released) {
        let pairs =
            std::iter::once(("media_type", &body.media_type)).chain(body.pointers.iter().map(|(key, at)| (*key, at)));
        let lines: String = pairs.map(|(key, value)| format!("\n  {key}: {}", scalar(value))).collect();
        changes.set_setting("body", "Where the API puts each member of an error's body.", &lines)?;
    }

    // A code that is refused whatever the pattern must not widen that.
    let codes = found.errors.iter().map(|error| error.code.text.as_str()).filter(|code| unsafe_part(code).is_none());
    match &settings.code_pattern {
        Some(old) if loosen => {
            let others: Vec<_> = codes.filter(|code| !old.matches(code)).collect();
            if !others.is_empty() {
                set_pattern(changes, &format!("{}|{}", old.as_str(), pattern::fitting(&others, &settings.prefix)))?;
            }
        }
        None if may_change => {
            let lacks_one_status = settings.kit.is_none() && found.errors.iter().any(|it| it.statuses.len() != 1);
            let codes: Vec<_> = catalogue.errors.iter().map(|entry| entry.code.as_str()).chain(codes).collect();
            admit(changes, settings, &codes, lacks_one_status)?;
        }
        _ => {}
    }
    Ok(())
}

/// Writes a `code_pattern` for `codes`, unless heph-spec's own grammar will do.
pub(crate) fn admit(
    changes: &mut Changes<'_>,
    settings: &Settings,
    codes: &[&str],
    always: bool,
) -> Result<(), Failure> {
    let is_strict = |code: &&str| CodeScheme::of(settings).accepts(code) || is_standard(code);
    if codes.is_empty() || !always && codes.iter().all(is_strict) {
        return Ok(());
    }
    set_pattern(changes, &pattern::fitting(codes, &settings.prefix))
}

fn set_pattern(changes: &mut Changes<'_>, pattern: &str) -> Result<(), Failure> {
    let comment = "What every code looks like. It was made to fit the codes that were found.";
    changes.set_setting("code_pattern", comment, &format!(" '{}'", pattern.replace('\'', "''")))
}

/// The fault of a code that the settings do not admit. The loader's advice, to change the code, would be wrong here.
pub(super) fn misfit(settings: &Settings, code: &str) -> Option<Diagnostic> {
    let scheme = CodeScheme::of(settings);
    if let Some(part) = unsafe_part(code) {
        let fault = Diagnostic::error(format!("a code cannot have {part}"));
        return Some(fault.help("check that this is what the API sends"));
    }
    (!scheme.accepts(code) && !is_standard(code)).then(|| {
        let message = format!("`{}` does not fit the catalogue's codes, `{}`", code.escape_debug(), scheme.pattern());
        Diagnostic::error(message).help("pass `--loosen` to widen `code_pattern` until it does")
    })
}

/// Any catalogue may have its own entry for one of heph-spec's codes.
fn is_standard(code: &str) -> bool {
    HephCode::parse(code).is_some_and(|code| code.prefix == HephCode::STANDARD_PREFIX)
}

/// Whether the source puts the code somewhere else than the catalogue does, so that `audit` would not find it.
pub(super) fn disagrees(found: &BodyLayout, body: &Body) -> bool {
    let pointer = |wanted| found.pointers.iter().find(|(name, _)| *name == wanted).map(|(_, pointer)| pointer);
    !found.media_type.eq_ignore_ascii_case(&body.media_type)
        || pointer("code").or(pointer("type")) != Some(&body.identifier().text)
}

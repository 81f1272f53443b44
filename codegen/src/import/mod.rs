//! Adds what other tools' files say to a catalogue, with every code as it is.
//!
//! A reader for each format (`sheet`, `listing`, `openapi`, `semconv`) finds the entries. They become drafts of YAML,
//! and the loader judges those as it would any registry. Nothing is written here: the result is a set of [`Changes`].

mod changes;
mod draft;
mod errors;
mod fit;
mod headings;
mod identifiers;
mod listing;
mod openapi;
mod pattern;
mod record;
mod registry;
mod semconv;
mod sheet;
mod source;
mod table;

use std::collections::HashSet;
use std::path::Path;

pub(crate) use changes::Changes;
pub(crate) use draft::Draft;
pub(crate) use fit::admit;
use registry::RegistryFile;
use source::Contents;

use crate::diagnostic::{Diagnostic, Failure, counted};
use crate::model::Catalogue;
use crate::yaml::Data;

/// What the user asked for.
#[derive(Default)]
pub(crate) struct Options {
    /// Whether the settings of a catalogue that has entries may be changed to admit the new ones.
    pub loosen: bool,
    /// Whether digits are text, in a format that does not say.
    pub text_codes: bool,
    /// The registry file to add to, from the project's root.
    pub into: Option<String>,
}

/// What became of each row of the source.
pub(crate) struct ImportReport {
    /// `code` or `attribute`.
    pub noun: &'static str,
    pub found: usize,
    pub imported: usize,
    /// How many the catalogue had already.
    pub unchanged: usize,
    /// How the source was read, and what was done to the settings.
    pub notes: Vec<String>,
    /// Why each of the other rows is left out, at its place in the source.
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl ImportReport {
    fn new(noun: &'static str, found: usize) -> Self {
        Self { noun, found, imported: 0, unchanged: 0, notes: Vec::new(), faults: Vec::new(), warnings: Vec::new() }
    }

    pub fn left_out(&self) -> usize {
        self.found - self.imported - self.unchanged
    }
}

/// Adds the entries of the file or folder at `path` to `changes`.
pub(crate) fn run(changes: &mut Changes<'_>, path: &Path, options: &Options) -> Result<ImportReport, Failure> {
    let contents = source::read(path)?;
    let catalogue = changes.load()?;
    let mut outcome = match contents {
        Contents::Errors(found) => errors::add(changes, &catalogue, found, options)?,
        Contents::Conventions(files) => add_attributes(changes, &catalogue, &files, options)?,
    };
    Diagnostic::sort(&mut outcome.faults);
    Ok(outcome)
}

fn add_attributes(
    changes: &mut Changes<'_>,
    catalogue: &Catalogue,
    files: &[Data],
    options: &Options,
) -> Result<ImportReport, Failure> {
    let mut definitions = semconv::definitions(files);
    let mut outcome = ImportReport::new("attribute", definitions.len());
    let registered: HashSet<_> = catalogue.attributes.iter().map(|attribute| &attribute.name).collect();
    definitions.retain(|definition| !registered.contains(&definition.name));
    outcome.unchanged = outcome.found - definitions.len();
    if definitions.is_empty() {
        return Ok(outcome);
    }

    let registries = &catalogue.settings.registries;
    let file = RegistryFile::choose(changes, "attributes", &registries.attributes, options.into.as_deref())?;
    let drafts: Vec<_> = definitions.iter().map(semconv::Definition::draft).collect();
    outcome.imported = file.append(changes, &drafts, &mut outcome.faults)?;
    if outcome.imported > 0 {
        let personal = counted(definitions.iter().filter(|definition| definition.is_personal).count(), "attribute");
        let message = format!("set `pii` on {personal} whose text or name shows personal data; the rest need a review");
        let help = "OpenTelemetry's format has no such key, and only an attribute with `pii: true` is redacted";
        outcome.warnings.push(Diagnostic::warning(message).in_file(&changes.root().join(&file.path)).help(help));
    }
    Ok(outcome)
}

//! From a project's files to a validated [`Catalogue`], or to all of their faults.

mod attributes;
pub(crate) mod currencies;
pub(crate) mod errors;
pub(crate) mod events;
mod include;
pub(crate) mod keys;
pub(crate) mod settings;
pub(crate) mod targets;

use std::path::{Path, PathBuf};

pub use include::BuiltIn;

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::{Catalogue, Settings, ValueType, Version};
use crate::yaml::{self, Value};

/// A folder that holds spec/hephgen.yaml.
///
/// ```
/// let catalogue = hephkit_codegen::Project::new(env!("CARGO_MANIFEST_DIR")).load()?;
/// assert_eq!(catalogue.accepted_currencies().count(), 165);
/// # Ok::<(), hephkit_codegen::diagnostic::Failure>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    heph: Option<BuiltIn>,
}

impl Project {
    /// The project whose root is `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), heph: None }
    }

    /// Says where `include: [heph]` finds the heph catalogue.
    #[must_use]
    pub fn with_heph(self, heph: BuiltIn) -> Self {
        Self { heph: Some(heph), ..self }
    }

    /// The same generator on another folder.
    #[must_use]
    pub fn at(self, root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), ..self }
    }

    /// The folder that the settings' paths start from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads and validates the settings and every registry.
    pub fn load(&self) -> Result<Catalogue, Failure> {
        let mut faults = Vec::new();
        let (settings, includes) = self.read_settings(&mut faults)?;
        let included = include::read(self, &settings, includes, &mut faults)?;
        let registries = &settings.registries;
        let errors = self.read_registry(registries.errors.as_deref(), &mut faults, |root| {
            errors::read(root, &settings, &settings.prefix, &included)
        })?;
        let attributes = self.read_registry(registries.attributes.as_deref(), &mut faults, attributes::read)?;
        let events = self.read_registry(registries.events.as_deref(), &mut faults, events::read)?;
        let currency_files = currencies::Files::read(self, &settings, &mut faults)?;
        faults.extend(currency_files.hand_edit(&settings));

        Diagnostic::sort(&mut faults);
        Failure::unless_empty(faults)?;
        Ok(Catalogue {
            errors: errors.unwrap_or_default(),
            included,
            currencies: currency_files.currencies,
            withdrawn_currencies: currency_files.withdrawn,
            pin: currency_files.pin,
            attributes: attributes.unwrap_or_default(),
            events: events.unwrap_or_default(),
            settings,
        })
    }

    /// Reads and validates the settings alone.
    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut faults = Vec::new();
        let (settings, _) = self.read_settings(&mut faults)?;
        Failure::unless_empty(faults).map(|()| settings)
    }

    fn read_settings(&self, faults: &mut Vec<Diagnostic>) -> Result<(Settings, Vec<include::Request>), Failure> {
        let path = self.root.join(Settings::PATH);
        let source = Source::read(&path).map_err(|failure| match failure {
            Failure::Unusable(fault) if !path.exists() => Failure::Unusable(
                fault.help("run this in the folder that holds spec/, name it with `-C`, or `init` one"),
            ),
            other => other,
        })?;
        let read = yaml::read(&source, faults, |root| settings::read(root, &self.root)).flatten();
        read.ok_or_else(|| Failure::Invalid(std::mem::take(faults)))
    }

    /// Hands the file at `path`, if there is one, to `reader`. Only an unreadable file is an `Err`.
    pub(crate) fn read_registry<T>(
        &self,
        path: Option<&str>,
        faults: &mut Vec<Diagnostic>,
        reader: impl FnOnce(Value<'_>) -> T,
    ) -> Result<Option<T>, Failure> {
        match path.map(|path| Source::read(&self.root.join(path))).transpose() {
            // More likely a failed export than a wish to remove everything that the registry generates.
            Ok(Some(source)) if source.text().trim().is_empty() => {
                let fault = Diagnostic::error("the file is empty").at(source.place(0..0), "");
                faults.push(fault.help("restore it, remove it, or write `[]` for a registry with no entries"));
                Ok(None)
            }
            Ok(source) => Ok(source.and_then(|source| yaml::read(&source, faults, reader))),
            Err(Failure::Invalid(undecodable)) => {
                faults.extend(undecodable);
                Ok(None)
            }
            Err(unreadable) => Err(unreadable),
        }
    }
}

pub(crate) fn version(value: Value<'_>) -> Option<Version> {
    let help = "write up to three numbers, such as `1.4.0`";
    value.matching(|text| text.parse::<Version>().is_ok(), "a version", help)?.parse().ok()
}

fn value_type(value: Value<'_>) -> Option<ValueType> {
    ValueType::from_name(ValueType::NAMES[value.choice(&ValueType::NAMES)?])
}

/// An absolute web address that needs no escaping in Markdown, HTML, JSON or a command.
fn url(value: Value<'_>) -> Option<&str> {
    let is_url = |text: &str| {
        let rest = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://")).unwrap_or_default();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@!$&+,;=%[]".contains(c);
        !rest.is_empty() && !rest.starts_with('/') && rest.chars().all(is_allowed)
    };
    value.matching(is_url, "a web address", "start with `https://`, and percent-encode anything unusual")
}

/// Whether `text` has a length within `lengths` and only bytes that `is_allowed` accepts.
pub(crate) fn is_run(text: &str, lengths: std::ops::RangeInclusive<usize>, is_allowed: fn(&u8) -> bool) -> bool {
    lengths.contains(&text.len()) && text.as_bytes().iter().all(is_allowed)
}

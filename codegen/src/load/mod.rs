//! From a project's files to a validated [`Catalogue`], or to all of their faults.

mod attributes;
mod cross_check;
pub(crate) mod currencies;
pub(crate) mod entry_files;
mod errors;
pub(crate) mod events;
mod include;
mod locate;
mod replaces;
pub(crate) mod settings;
pub(crate) mod targets;
pub(crate) mod types;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use include::BuiltIn;
use replaces::Replacements;

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::{Catalogue, ErrorEntry, Runtime, Settings};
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
    /// Text that is read in place of the file at each path.
    unsaved: BTreeMap<String, String>,
}

impl Project {
    /// The project whose root is `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), heph: None, unsaved: BTreeMap::new() }
    }

    /// Says where `include: [heph]` finds the heph catalogue.
    #[must_use]
    pub fn with_heph(self, heph: BuiltIn) -> Self {
        Self { heph: Some(heph), ..self }
    }

    /// The same generator on another folder.
    #[must_use]
    pub fn at(self, root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), unsaved: BTreeMap::new(), ..self }
    }

    /// The project as it would be if the file at `path`, from its root, held `text`. The file need not exist.
    #[must_use]
    pub fn with_file(mut self, path: impl Into<String>, text: impl Into<String>) -> Self {
        self.unsaved.insert(path.into(), text.into());
        self
    }

    /// The folder that the settings' paths start from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads and validates the settings and every registry.
    pub fn load(&self) -> Result<Catalogue, Failure> {
        let mut faults = Vec::new();
        let settings = self.read_settings(&mut faults)?;
        let registries = &settings.registries;
        let (mut errors, mut included) = self.read_own_and_included_errors(&settings, &mut faults)?;
        cross_check::assign_pages(errors.iter_mut().chain(&mut included));
        faults.extend(cross_check::faults(&errors, &included, &settings));
        let member_types = cross_check::member_types(&Vec::from_iter(errors.iter().chain(&included)), &mut faults);
        let attributes = self.read_files(&registries.attributes, &mut faults, attributes::read)?;
        let events = self.read_registry(registries.events.as_deref(), &mut faults, events::read)?;
        let currency_files = currencies::Files::read(self, &settings, &mut faults)?;
        faults.extend(currency_files.hand_edit(&settings));

        Diagnostic::sort(&mut faults);
        Failure::unless_empty(faults)?;
        let mut warnings = locate::unread(self, &settings);
        warnings.extend(currency_files.unprotected(&settings));
        Ok(Catalogue {
            errors,
            included,
            member_types,
            currencies: currency_files.currencies,
            withdrawn_currencies: currency_files.withdrawn,
            pin: currency_files.pin,
            attributes: attributes.unwrap_or_default(),
            events: events.unwrap_or_default(),
            warnings,
            settings,
        })
    }

    /// Reads and validates the settings alone.
    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut faults = Vec::new();
        let settings = self.read_settings(&mut faults)?;
        Failure::unless_empty(faults).map(|()| settings)
    }

    fn read_settings(&self, faults: &mut Vec<Diagnostic>) -> Result<Settings, Failure> {
        let source = self.source(Settings::PATH).map_err(|failure| match failure {
            Failure::Unusable(fault) if !self.has_file(Settings::PATH) => Failure::Unusable(
                fault.help("run this in the folder that holds spec/, name it with `-C`, or `init` one"),
            ),
            other => other,
        })?;
        if let Some(conflict) = source.conflict() {
            let help = "resolve it; if both sides released, `hephgen join-lock` settles `version` and the lock";
            return Err(conflict.help(help).into());
        }
        let read = yaml::read(&source, faults, |root| settings::read(root, &self.root)).flatten();
        let mut settings = read.ok_or_else(|| Failure::Invalid(std::mem::take(faults)))?;
        locate::complete(self, &mut settings.registries)?;
        Ok(settings)
    }

    /// The catalogue's own entries, and the included ones without the HEPH codes that any entry replaces.
    fn read_own_and_included_errors(
        &self,
        settings: &Settings,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(Vec<ErrorEntry>, Vec<ErrorEntry>), Failure> {
        let include::Included { entries: mut included, heph_position } = include::read(self, settings, faults)?;
        let mut own = self.read_errors(settings, &settings.prefix, faults)?;
        let mut concerned =
            Vec::from_iter(own.iter_mut().chain(&mut included).filter(|it| replaces::concerns_heph(it)));
        // The catalogue that the kit is built on is the built-in one, and replaces nothing.
        let is_needed = heph_position.is_some() || !concerned.is_empty() && settings.kit != Some(Runtime::Core);
        let heph = self.heph.as_ref().filter(|_| is_needed).map(|heph| heph.read(&settings.prefix, faults));
        let heph = heph.transpose()?.unwrap_or_default();

        let mut replacements = Replacements::new(&heph, heph_position.is_some());
        concerned.iter_mut().for_each(|entry| replacements.apply(entry, settings, faults));
        if let Some(position) = heph_position {
            included.splice(position..position, heph.iter().filter(|entry| !replacements.has(&entry.code)).cloned());
        }
        Ok((own, included))
    }

    fn read_errors(
        &self,
        settings: &Settings,
        home_prefix: &str,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Vec<ErrorEntry>, Failure> {
        // Only a name that the errors do not define has it read. Its own faults are reported with the events.
        let event_types = LazyCell::new(|| {
            let read = self.read_registry(settings.registries.events.as_deref(), &mut Vec::new(), events::shared_types);
            read.ok().flatten().unwrap_or_default()
        });
        let event_type = |name: &str| (*event_types).get(name).cloned();
        let entries = self.read_files(&settings.registries.errors, faults, |roots| {
            errors::read(roots, settings, home_prefix, &event_type)
        })?;
        Ok(entries.unwrap_or_default())
    }

    /// Hands the file at `path`, if there is one, to `reader`. Only an unreadable file is an `Err`.
    pub(crate) fn read_registry<T>(
        &self,
        path: Option<&str>,
        faults: &mut Vec<Diagnostic>,
        reader: impl FnOnce(Value<'_>) -> T,
    ) -> Result<Option<T>, Failure> {
        Ok(self.read_files(path.as_slice(), faults, |roots| roots.first().copied().map(reader))?.flatten())
    }

    /// Hands the files at `paths` to `reader` together, unless one of them is not YAML.
    fn read_files<T>(
        &self,
        paths: &[impl AsRef<str>],
        faults: &mut Vec<Diagnostic>,
        reader: impl FnOnce(&[Value<'_>]) -> T,
    ) -> Result<Option<T>, Failure> {
        let mut sources = Vec::new();
        for path in paths {
            match self.source(path.as_ref()) {
                // More likely a failed export than a wish to remove everything that the registry generates.
                Ok(source) if source.text().trim().is_empty() => {
                    let fault = Diagnostic::error("the file is empty").at(source.place(0..0), "");
                    faults.push(fault.help("restore it, remove it, or write `[]` for a registry with no entries"));
                }
                Ok(source) => sources.push(source),
                Err(Failure::Invalid(undecodable)) => faults.extend(undecodable),
                Err(unreadable) => return Err(unreadable),
            }
        }
        // Whoever tries out a text wants to hear of every entry that it must leave out.
        let max_faults = if self.unsaved.is_empty() { yaml::MAX_FAULTS } else { usize::MAX };
        Ok(yaml::read_all(max_faults, &sources, faults, reader))
    }

    fn source(&self, path: &str) -> Result<Source, Failure> {
        let on_disk = self.root.join(path);
        self.unsaved.get(path).map_or_else(|| Source::read(&on_disk), |text| Ok(Source::new(&on_disk, text)))
    }

    fn has_folder(&self, path: &str) -> bool {
        let is_below = |file: &String| file != path && Path::new(file).starts_with(path);
        self.root.join(path).is_dir() || self.unsaved.keys().any(is_below)
    }

    fn has_file(&self, path: &str) -> bool {
        self.unsaved.contains_key(path) || self.root.join(path).exists()
    }
}

//! The error codes that a catalogue takes from others.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Project, errors, settings};
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::{ErrorEntry, Include, Settings};
use crate::yaml;

/// What `include` calls the built-in catalogue.
const HEPH: &str = "heph";
const MAX_DEPTH: usize = 32;

/// Where the heph catalogue is. The library embeds no registry, or each edit of one would rebuild its dependants.
#[derive(Clone, Debug)]
pub enum BuiltIn {
    /// Inside the program.
    Embedded {
        /// The text of its hephgen.yaml.
        settings: &'static str,
        /// The text of its errors.yaml.
        errors: &'static str,
    },
    /// In the project with this root.
    At(PathBuf),
}

impl BuiltIn {
    /// Its entries, named for a catalogue with `home_prefix`.
    pub(super) fn read(&self, home_prefix: &str, faults: &mut Vec<Diagnostic>) -> Result<Vec<ErrorEntry>, Failure> {
        match self {
            Self::Embedded { settings, errors } => {
                let source = Source::new("<heph>/hephgen.yaml", settings);
                let settings = yaml::read(&source, faults, |root| settings::read(root, "<heph>".as_ref()));
                let entries = settings.flatten().and_then(|settings| {
                    let source = Source::new("<heph>/errors.yaml", errors);
                    yaml::read(&source, faults, |root| errors::read(&[root], &settings, home_prefix, &|_| None))
                });
                Ok(entries.unwrap_or_default())
            }
            Self::At(root) => {
                let project = Project::new(root);
                project.read_errors(&project.read_settings(faults)?, home_prefix, faults)
            }
        }
    }
}

/// The entries of every catalogue that is included by its path.
#[derive(Default)]
pub(super) struct Included {
    pub entries: Vec<ErrorEntry>,
    /// Where among them those of the built-in catalogue belong, if it is included.
    pub heph_position: Option<usize>,
}

/// Follows the includes of `home`, and theirs in turn. A catalogue that is reached twice is read once.
pub(super) fn read(project: &Project, home: &Settings, faults: &mut Vec<Diagnostic>) -> Result<Included, Failure> {
    let seen = project.root.canonicalize().into_iter().collect();
    let mut walk = IncludeWalk { home_prefix: &home.prefix, seen, included: Included::default(), faults };
    home.include.iter().try_for_each(|include| walk.follow(project, include, 1))?;
    Ok(walk.included)
}

struct IncludeWalk<'a> {
    home_prefix: &'a str,
    seen: HashSet<PathBuf>,
    included: Included,
    faults: &'a mut Vec<Diagnostic>,
}

impl IncludeWalk<'_> {
    fn follow(&mut self, from: &Project, include: &Include, depth: usize) -> Result<(), Failure> {
        let mut refuse = |message: String, help: &str| {
            self.faults.push(Diagnostic::error(message).at(include.place.clone(), "").help(help));
            Ok(())
        };
        if include.name == HEPH {
            if from.heph.is_none() {
                return refuse("this program has no built-in catalogue".to_owned(), "include it by path");
            }
            self.included.heph_position.get_or_insert(self.included.entries.len());
            return Ok(());
        }
        let root = from.root.join(include.name.strip_suffix(Settings::PATH).unwrap_or(&include.name));
        let Some(identity) = root.canonicalize().ok().filter(|root| root.join(Settings::PATH).exists()) else {
            let help = format!("name `{HEPH}`, or a folder that holds {}", Settings::PATH);
            return refuse(format!("there is no catalogue at `{}`", include.name), &help);
        };
        if depth > MAX_DEPTH {
            return refuse(format!("includes nest more than {MAX_DEPTH} deep"), "include this one from higher up");
        }
        if !self.seen.insert(identity) {
            return Ok(());
        }
        let project = from.clone().at(root);
        let settings = project.read_settings(self.faults)?;
        settings.include.iter().try_for_each(|include| self.follow(&project, include, depth + 1))?;
        self.included.entries.extend(project.read_errors(&settings, self.home_prefix, self.faults)?);
        Ok(())
    }
}

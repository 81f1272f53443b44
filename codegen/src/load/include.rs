//! The error codes that a catalogue takes from others.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Project, errors, settings};
use crate::diagnostic::{Diagnostic, Failure, Place, Source};
use crate::model::{ErrorEntry, Settings};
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

/// An item of `include`.
pub(crate) struct Request {
    pub name: String,
    pub place: Place,
}

/// Follows `requests`, and theirs in turn. A catalogue that is reached twice is read once.
pub(super) fn read(
    project: &Project,
    home: &Settings,
    requests: Vec<Request>,
    faults: &mut Vec<Diagnostic>,
) -> Result<Vec<ErrorEntry>, Failure> {
    let seen = project.root.canonicalize().into_iter().collect();
    let mut includes = Includes { home_prefix: &home.prefix, seen, entries: Vec::new(), faults };
    requests.iter().try_for_each(|request| includes.follow(project, request, 1))?;
    Ok(includes.entries)
}

struct Includes<'a> {
    home_prefix: &'a str,
    seen: HashSet<PathBuf>,
    entries: Vec<ErrorEntry>,
    faults: &'a mut Vec<Diagnostic>,
}

impl Includes<'_> {
    fn follow(&mut self, from: &Project, request: &Request, depth: usize) -> Result<(), Failure> {
        let mut refuse = |message: String, help: &str| {
            self.faults.push(Diagnostic::error(message).at(request.place.clone(), "").help(help));
            Ok(())
        };
        let root = match (request.name.as_str(), &from.heph) {
            (HEPH, Some(BuiltIn::Embedded { settings, errors })) => return self.embedded(settings, errors),
            (HEPH, Some(BuiltIn::At(root))) => root.clone(),
            (HEPH, None) => return refuse("this program has no built-in catalogue".to_owned(), "include it by path"),
            (path, _) => from.root.join(path.strip_suffix(Settings::PATH).unwrap_or(path)),
        };
        let Some(identity) = root.canonicalize().ok().filter(|root| root.join(Settings::PATH).exists()) else {
            let help = format!("name `{HEPH}`, or a folder that holds {}", Settings::PATH);
            return refuse(format!("there is no catalogue at `{}`", request.name), &help);
        };
        if depth > MAX_DEPTH {
            return refuse(format!("includes nest more than {MAX_DEPTH} deep"), "include this one from higher up");
        }
        if !self.seen.insert(identity) {
            return Ok(());
        }
        let project = from.clone().at(root);
        let (settings, requests) = project.read_settings(self.faults)?;
        requests.iter().try_for_each(|request| self.follow(&project, request, depth + 1))?;
        let entries = project.read_registry(settings.registries.errors.as_deref(), self.faults, |root| {
            errors::read(root, &settings, self.home_prefix, &self.entries)
        })?;
        self.entries.extend(entries.into_iter().flatten());
        Ok(())
    }

    fn embedded(&mut self, settings: &str, errors: &str) -> Result<(), Failure> {
        if !self.seen.insert(HEPH.into()) {
            return Ok(());
        }
        let source = Source::new("<heph>/hephgen.yaml", settings);
        let read = yaml::read(&source, self.faults, |root| settings::read(root, Path::new("<heph>")));
        let entries = read.flatten().and_then(|(settings, _)| {
            yaml::read(&Source::new("<heph>/errors.yaml", errors), self.faults, |root| {
                errors::read(root, &settings, self.home_prefix, &self.entries)
            })
        });
        self.entries.extend(entries.into_iter().flatten());
        Ok(())
    }
}

//! Reads folders of templates.

use std::collections::BTreeMap;
use std::path::Path;

use super::{BUILT_IN, MANIFEST, OWN_TARGETS};
use crate::diagnostic::{Diagnostic, Failure, Source, files_under, listed};

type Sources = BTreeMap<String, Source>;

/// An override folder may hold files of its own here, for its templates to include.
const PARTIALS: &str = "partials/";

/// A file that overrides nothing is a fault, or a slip in its name would silently leave the built-in one in use.
pub(super) fn built_in(overrides: Option<&Path>, faults: &mut Vec<Diagnostic>) -> Result<Sources, Failure> {
    let templates = || BUILT_IN.iter().filter(|(name, _)| name.contains('/') && !name.starts_with("init/"));
    let source = |(name, text): &(&str, &str)| ((*name).to_owned(), Source::new(format!("<built-in>/{name}"), text));
    let mut sources: Sources = templates().map(source).collect();
    let Some(folder) = overrides else { return Ok(sources) };

    let known = || templates().map(|(name, _)| *name);
    let is_editor_file = |name: &String| name.ends_with('~') || name.split('/').any(|part| part.starts_with('.'));
    for name in list(folder)?.into_iter().filter(|name| !is_editor_file(name)) {
        let path = folder.join(&name);
        if name.starts_with(PARTIALS) || sources.contains_key(&name) {
            sources.insert(name, Source::read(&path)?.without_conflict()?);
        } else {
            let stem = known().find(|known| known.strip_suffix(".jinja") == Some(&name)).unwrap_or(&name);
            let help = format!(
                "move it to {PARTIALS} or to a target in {OWN_TARGETS}/, or name it one of {}",
                listed(known())
            );
            let fault = Diagnostic::error(format!("`{name}` overrides no built-in template")).in_file(&path);
            faults.push(fault.suggest(stem, known(), help));
        }
    }
    Ok(sources)
}

/// The text files of a project's own target. Its templates can reach these and nothing else.
pub(super) fn own(folder: &Path, faults: &mut Vec<Diagnostic>) -> Result<Sources, Failure> {
    let resolved = |path: &Path| path.canonicalize().map_err(|error| Failure::io("read", path, error));
    let inside = resolved(folder)?;
    let mut sources = Sources::new();
    // A target may be a checkout of its own, and an editor's lock file is a link that leads nowhere.
    for name in list(folder)?.into_iter().filter(|name| !name.starts_with(".git/")) {
        let path = folder.join(&name);
        if !path.exists() {
            continue;
        }
        if !resolved(&path)?.starts_with(&inside) {
            let fault = Diagnostic::error(format!("`{name}` is a link that leads out of its target's folder"));
            faults.push(fault.in_file(&path).help("put a copy in its place, or link the whole folder"));
        } else if path.is_file() {
            match Source::read(&path).and_then(Source::without_conflict) {
                Ok(source) => drop(sources.insert(name, source)),
                Err(Failure::Invalid(undecodable)) if name == MANIFEST || name.ends_with(".jinja") => {
                    faults.extend(undecodable);
                }
                // Such as a picture beside a README.
                Err(Failure::Invalid(_)) => {}
                Err(unreadable) => return Err(unreadable),
            }
        }
    }
    if !folder.join(MANIFEST).is_file() {
        let fault = Diagnostic::error(format!("this target has no {MANIFEST}")).in_file(folder);
        faults.push(fault.help("add one that lists its `files`, as `- { template: a.txt.jinja, path: a.txt }`"));
    }
    Ok(sources)
}

/// Faults for what is in spec/targets/ itself and looks like part of a target, since nothing would read it.
pub(super) fn strays(folder: &Path) -> Result<Vec<Diagnostic>, Failure> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = folder.read_dir().map_err(|error| Failure::io("read", folder, error))?;
    let is_stray = |path: &Path| path.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "jinja");
    let fault = |path: &Path| {
        let fault = Diagnostic::error("this file belongs to no target").in_file(path);
        fault.help(format!("a target is a folder, as in {OWN_TARGETS}/NAME/{MANIFEST}"))
    };
    Ok(entries.flatten().map(|entry| entry.path()).filter(|path| is_stray(path)).map(|path| fault(&path)).collect())
}

fn list(folder: &Path) -> Result<Vec<String>, Failure> {
    files_under(folder).map_err(|error| Failure::io("read", folder, error))
}

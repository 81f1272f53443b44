//! Finds the files of each registry, and names those that look like one and are not read.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::Project;
use super::currencies::Paths;
use crate::diagnostic::{Diagnostic, Failure, nearest};
use crate::model::{Registries, Settings};

/// Where the standard's authors keep their attributes.
const CONVENTIONS: &str = "conventions/attributes.yaml";
/// It also stops a link that leads back up.
const MAX_FOLDER_DEPTH: usize = 8;

/// Takes the usual paths for a registry that is not named, and puts the files of each folder in its place.
pub(super) fn complete(project: &Project, registries: &mut Registries) -> Result<(), Failure> {
    let Registries { errors, currencies, attributes, events, folders, .. } = registries;
    let usual_file = |name: &str| {
        ["yaml", "yml"].map(|end| format!("spec/{name}.{end}")).into_iter().find(|path| project.has_file(path))
    };
    for (name, paths) in [("errors", errors), ("attributes", &mut *attributes)] {
        let mut files = Vec::new();
        let is_named = !paths.is_empty();
        if !is_named {
            files.extend(usual_file(name));
            paths.push(format!("spec/{name}/"));
        }
        for path in paths.iter() {
            if !is_named || project.has_folder(path) {
                let folder = path.trim_end_matches('/');
                files.extend(yaml_files(project, folder)?);
                folders.push(folder.to_owned());
            } else {
                files.push(path.clone());
            }
        }
        let mut seen = BTreeSet::new();
        files.retain(|path| seen.insert(plain(path)));
        *paths = files;
    }
    if attributes.is_empty() && project.has_file(CONVENTIONS) {
        attributes.push(CONVENTIONS.to_owned());
    }
    *currencies = currencies.take().or_else(|| usual_file("currencies"));
    *events = events.take().or_else(|| usual_file("events"));
    Ok(())
}

/// A warning for each file whose name or folder says that it is a registry, and which no registry has.
pub(super) fn unread(project: &Project, settings: &Settings) -> Vec<Diagnostic> {
    let currencies = Paths::of(settings);
    let read = BTreeSet::from_iter(
        settings.registries.files().chain([&currencies.pin, &currencies.withdrawn]).map(|path| plain(path)),
    );
    // A folder that cannot be listed is not ours to complain of: no registry is in it.
    let candidates = ["spec", "conventions"].into_iter().flat_map(|folder| yaml_files(project, folder)).flatten();
    let warning = |path: String| {
        let registry = registry_of(&path).filter(|_| !read.contains(&plain(&path)))?;
        let help = match registry {
            "errors" | "attributes" => {
                format!("list all the files under `registries.{registry}` in the settings, or move this out of the way")
            }
            _ => format!("name it as `registries.{registry}` in the settings, or move it out of the way"),
        };
        let warning = Diagnostic::warning(format!("{path} looks like a registry of {registry}, and is not read"));
        Some(warning.in_file(&project.root.join(path)).help(help))
    };
    candidates.filter_map(warning).chain(misnamed(project, &settings.registries)).collect()
}

/// A warning for each absent registry that is there under an ending which we do not read.
fn misnamed(project: &Project, registries: &Registries) -> Vec<Diagnostic> {
    let Registries { errors, currencies, attributes, events, .. } = registries;
    let absent = [
        errors.is_empty().then_some("errors"),
        attributes.is_empty().then_some("attributes"),
        events.is_none().then_some("events"),
        currencies.is_none().then_some("currencies"),
    ];
    let warning = |registry: &str| {
        let paths = ["json", "yaml.txt", "yml.txt", "txt"].map(|end| format!("spec/{registry}.{end}"));
        let path = paths.into_iter().find(|path| project.has_file(path))?;
        let warning = Diagnostic::warning(format!("{path} looks like a registry of {registry}, and is not read"));
        Some(warning.in_file(&project.root.join(path)).help(format!("rename it to spec/{registry}.yaml")))
    };
    absent.into_iter().flatten().filter_map(warning).collect()
}

/// The registry that the first name below spec/ or conventions/ suggests, as in `spec/errors.shipping.yaml`.
fn registry_of(path: &str) -> Option<&'static str> {
    let mut steps = path.split('/').skip(1);
    let name = steps.next()?;
    // A folder with settings of its own is another project, which may be included.
    if steps.any(|step| step == "spec") {
        return None;
    }
    name.split(['.', '-', '_', ' ']).find_map(|word| nearest(word, ["errors", "attributes", "events", "currencies"]))
}

/// The YAML files in and below `folder`, sorted. Editors keep their own files under names that start with a dot.
fn yaml_files(project: &Project, folder: &str) -> Result<BTreeSet<String>, Failure> {
    let not_on_disk = project.unsaved.keys().filter(|path| plain(path).starts_with(plain(folder)));
    let mut files = BTreeSet::from_iter(not_on_disk.cloned());
    let mut pending = Vec::from_iter(project.root.join(folder).is_dir().then(|| (folder.to_owned(), 1)));
    while let Some((folder, depth)) = pending.pop() {
        let on_disk = project.root.join(&folder);
        let unreadable = |error| Failure::io("read", &on_disk, error);
        if depth > MAX_FOLDER_DEPTH {
            return Err(Failure::io("read", &on_disk, format!("folders nest more than {MAX_FOLDER_DEPTH} deep")));
        }
        for entry in on_disk.read_dir().map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name().display().to_string();
            match format!("{folder}/{name}") {
                _ if name.starts_with('.') => {}
                path if project.root.join(&path).is_dir() => pending.push((path, depth + 1)),
                path => drop(files.insert(path)),
            }
        }
    }
    let is_yaml = |end: &std::ffi::OsStr| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml");
    files.retain(|path| Path::new(path).extension().is_some_and(is_yaml) && path != Settings::PATH);
    Ok(files)
}

/// So that `./spec/errors.yaml` and `spec/errors.yaml` are one file.
fn plain(path: &str) -> PathBuf {
    Path::new(path).components().filter(|step| *step != Component::CurDir).collect()
}

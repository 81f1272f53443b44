//! The targets: the folders under templates/, which are built in, and a project's own under spec/targets/.

mod folder;
mod manifest;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::Project;
use crate::diagnostic::{Diagnostic, Failure};
use crate::model::{Settings, Target, TemplateFiles};
use crate::yaml::Value;

/// Where a project's own targets are, from its root.
pub(crate) const OWN_TARGETS: &str = "spec/targets";

const MANIFEST: &str = "target.yaml";

/// Each file under templates/, by its path there.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// The targets of a project whose settings name none.
pub(crate) fn default_names() -> Vec<&'static str> {
    let lines = include_str!("../../../../templates/default-targets.txt").lines();
    lines.filter(|line| !line.starts_with('#')).collect()
}

/// Every built-in target, the default ones first.
pub(crate) fn built_in_names() -> Vec<&'static str> {
    let defaults = default_names();
    let folders = BUILT_IN.iter().filter_map(|(path, _)| path.strip_suffix(MANIFEST)?.strip_suffix('/'));
    defaults.iter().copied().chain(folders.filter(|name| !defaults.contains(name))).collect()
}

/// The folders in spec/targets/, sorted. [`read`] reports one that cannot be listed.
pub(crate) fn own_names(root: &Path) -> Vec<String> {
    let entries = root.join(OWN_TARGETS).read_dir().into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().display().to_string());
    let mut names = Vec::from_iter(folders.filter(|name| !name.starts_with('.')));
    names.sort();
    names
}

/// Reads the setting `targets`. The project's own are on whether or not it names them.
pub(super) fn turned_on(setting: Option<Value<'_>>, root: &Path) -> Vec<String> {
    let own = own_names(root);
    let known = Vec::from_iter(built_in_names().into_iter().chain(own.iter().map(String::as_str)));
    let named = match setting {
        Some(list) if list.is_list() => list.each(|item| Some(known[item.choice(&known)?])),
        // A bare `targets:` would otherwise be an empty list, and remove all the output.
        Some(other) => {
            let help = "name the targets, or remove the key to generate the default ones";
            other.refuse("`targets` must be a list", help).unwrap_or_default()
        }
        None => default_names(),
    };
    let mut seen = HashSet::new();
    let names = named.into_iter().chain(own.iter().map(String::as_str));
    names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

/// The built-in templates with the project's overrides in their place, and the targets that are turned on.
pub(crate) fn read(project: &Project, settings: &Settings) -> Result<(TemplateFiles, Vec<Target>), Failure> {
    let mut faults = Vec::new();
    let overrides = settings.templates.as_ref().map(|folder| project.root().join(folder));
    let sources = Arc::new(folder::built_in(overrides.as_deref(), &mut faults)?);
    let built_in = |name: &str, faults: &mut Vec<Diagnostic>| {
        let templates = TemplateFiles { folder: format!("{name}/"), sources: Arc::clone(&sources) };
        manifest::read(name, templates, manifest::BUILT_IN_KEYS, faults)
    };

    let own_folder = project.root().join(OWN_TARGETS);
    faults.extend(folder::strays(&own_folder)?);
    let own_names = own_names(project.root());
    let mut targets = Vec::new();
    for name in &settings.targets {
        if !own_names.contains(name) {
            targets.extend(built_in(name, &mut faults));
            continue;
        }
        let path = own_folder.join(name);
        // Other targets count on what an emitter writes, so a folder takes the place only of one made of templates.
        let is_reserved = name == "site" || built_in(name, &mut Vec::new()).is_some_and(|it| it.emitter.is_some());
        if let Some(fault) = name_fault(name, is_reserved) {
            faults.push(fault.in_file(&path));
            continue;
        }
        let templates = TemplateFiles { folder: String::new(), sources: Arc::new(folder::own(&path, &mut faults)?) };
        targets.extend(manifest::read(name, templates, manifest::KEYS, &mut faults));
    }
    faults.extend(
        settings.packages.iter().filter_map(|(name, package)| package_fault(name, package, settings, &targets)),
    );
    Diagnostic::sort(&mut faults);
    Failure::unless_empty(faults)?;
    Ok((TemplateFiles { folder: String::new(), sources }, targets))
}

/// A built-in target that is turned off may keep its name in `packages`.
fn package_fault(name: &str, package: &str, settings: &Settings, targets: &[Target]) -> Option<Diagnostic> {
    let known = || built_in_names().into_iter().chain(settings.targets.iter().map(String::as_str));
    let place = settings.origin.key("packages");
    if known().all(|known| known != name) {
        let fault = Diagnostic::error(format!("`packages` names `{}`, which is no target", name.escape_debug()));
        return Some(fault.at(place, "").suggest(name, known(), "use a name from `targets`"));
    }
    let pattern = targets.iter().find(|target| target.name == name)?.package_pattern.as_ref()?;
    (!pattern.is_match(package)).then(|| {
        let fault = Diagnostic::error(format!("a package of the target `{name}` cannot have the name `{package}`"));
        fault.at(place, "").help(format!("choose one that matches `{pattern}`"))
    })
}

fn name_fault(name: &str, is_reserved: bool) -> Option<Diagnostic> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if is_reserved {
        Some(Diagnostic::error(format!("the name `{name}` belongs to a built-in target")).help("rename the folder"))
    } else if !name.chars().all(is_allowed) {
        let fault = Diagnostic::error(format!("`{}` is not a target's name", name.escape_debug()));
        Some(fault.help("name the folder with ASCII letters, digits, `-` and `_`"))
    } else {
        None
    }
}

//! The files that start a catalogue.

mod generic;

use std::path::Path;
use std::{fs, io};

use minijinja::{AutoEscape, Environment, Value, context};

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::import::{self, Changes};
use crate::model::{ErrorEntry, HephCode, Settings, Version};
use crate::yaml::{self, Data};
use crate::{Project, load};

const ERRORS: &str = "spec/errors.yaml";
const MANIFEST: &str = "generated/Cargo.toml";
const GITIGNORE: &str = ".gitignore";
/// Lets the loader answer questions before the real settings are known.
const LEAST_SETTINGS: &str = "prefix: NEW\ntype_base: https://new.example/\nversion: 0.1.0\n";

/// What the user asked for.
pub(crate) struct Request<'a> {
    /// `None` leaves it to the codes of the registries that are there.
    pub prefix: Option<&'a str>,
    pub type_base: Option<&'a str>,
    /// A checkout of hephkit, or its git URL.
    pub kit: Option<&'a str>,
    /// Whether the entries will come from an import, so that none is written here.
    pub is_for_import: bool,
}

/// A new catalogue. A registry that is there already is adopted as it is.
pub(crate) fn start<'a>(project: &'a Project, request: &Request<'_>) -> Result<Changes<'a>, Failure> {
    let root = project.root();
    refuse_to_overwrite(root)?;
    let mut changes = Changes::new(project);
    let codes = adopted_codes(project)?;
    let codes: Vec<_> = codes.iter().map(String::as_str).collect();

    let prefix = request.prefix.or_else(|| Some(HephCode::parse(codes.first()?)?.prefix));
    let type_base = match request.type_base {
        None if prefix == Some(HephCode::STANDARD_PREFIX) => standard_type_base(project)?,
        given => given.map(str::to_owned),
    };
    let Some((prefix, type_base)) = prefix.zip(type_base) else {
        let fault = Diagnostic::error(format!("there is no {}, and no way to guess it", Settings::PATH));
        return Err(Failure::Unusable(fault.help("pass `--prefix` and `--type-base`, and it will be written")));
    };
    let values = context! {
        generator => Version::of_generator().to_string(),
        prefix => yaml::quoted(prefix),
        type_base => yaml::quoted(&type_base),
        kit => request.kit.is_some(),
        package => prefix.to_lowercase(),
        targets => load::targets::built_in_names().join(", "),
    };
    changes.set(Settings::PATH, render(include_str!("../../../templates/init/hephgen.yaml.jinja"), values));
    // The flags are judged by the rules of the settings that they become. The user never saw that text.
    let settings =
        changes.settings().map_err(|failure| Failure::Unusable(failure.diagnostics()[0].clone().moved(|_| None)))?;
    import::admit(&mut changes, &settings, &codes, false)?;

    if settings.registries.errors.is_empty() {
        let is_starter = !request.is_for_import;
        let values = context! { prefix, starter => is_starter };
        let mut errors = render(include_str!("../../../templates/init/errors.yaml.jinja"), values);
        if is_starter {
            errors += &generic::entries(&standard_errors(project)?, prefix, request.kit.is_some());
        }
        changes.set(ERRORS, errors);
    }
    let kit = request.kit.map(|kit| dependency(root, kit)).transpose()?;
    let values = context! { name => &settings.crate_name, kit };
    changes.set(MANIFEST, render(include_str!("../../../templates/init/Cargo.toml.jinja"), values));
    if root.join(GITIGNORE).symlink_metadata().is_err() {
        changes.set(GITIGNORE, "/generated/target/\n/site/\n".to_owned());
    }
    Ok(changes)
}

fn refuse_to_overwrite(root: &Path) -> Result<(), Failure> {
    let in_the_way = [Settings::PATH, MANIFEST].map(|path| root.join(path));
    let faults = in_the_way.iter().filter(|path| path.symlink_metadata().is_ok()).map(|path| {
        let fault = Diagnostic::error("`init` never overwrites, and this file exists").in_file(path);
        fault.help("move it away, or start the catalogue in another folder with `-C`")
    });
    Failure::unless_empty(faults.collect())
}

/// The codes in the error registry's usual places. They cannot be loaded yet, since the settings depend on them.
fn adopted_codes(project: &Project) -> Result<Vec<String>, Failure> {
    let defaults = project.clone().with_file(Settings::PATH, LEAST_SETTINGS).settings()?;
    let mut codes = Vec::new();
    for path in &defaults.registries.errors {
        let file = Data::parse(&Source::read(&project.root().join(path))?)?;
        let entries = file.items().iter().chain(file.items_of("errors"));
        codes.extend(entries.filter_map(|entry| entry.text_of("code")).map(str::to_owned));
    }
    Ok(codes)
}

/// The entries of the built-in catalogue.
fn standard_errors(project: &Project) -> Result<Vec<ErrorEntry>, Failure> {
    let elsewhere = project.clone().at("<new>");
    Ok(elsewhere.with_file(Settings::PATH, format!("{LEAST_SETTINGS}include: [heph]\n")).load()?.included)
}

/// heph-spec 1.4 fixes it.
fn standard_type_base(project: &Project) -> Result<Option<String>, Failure> {
    Ok(standard_errors(project)?.first().and_then(|entry| entry.type_url.strip_suffix(&entry.code)).map(str::to_owned))
}

/// These templates cannot be overridden, since no settings exist yet to name a folder.
fn render(template: &str, values: Value) -> String {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.render_str(template, values).expect("a built-in template over text") + "\n"
}

/// Where Cargo finds hephkit, as the inside of a TOML table.
fn dependency(root: &Path, kit: &str) -> Result<String, Failure> {
    if kit.contains("://") {
        return Ok(format!("git = {}", yaml::quoted(kit)));
    }
    let package = Path::new(kit).join("runtime/kit");
    if !package.join("Cargo.toml").is_file() {
        let fault =
            Diagnostic::error(format!("`{kit}` is not a checkout of hephkit: it has no runtime/kit/Cargo.toml"));
        return Err(Failure::Unusable(
            fault.help("give the checkout's root, or a URL such as `ssh://git@host/hephkit`"),
        ));
    }
    // A relative path stays relative, so that the project still builds where both folders are checked out together.
    let from_manifest = || {
        fs::create_dir_all(root)?;
        let package = package.canonicalize()?;
        let folder = root.canonicalize()?.join("generated");
        Ok(pathdiff::diff_paths(&package, folder).unwrap_or(package))
    };
    let path = if package.is_absolute() { Ok(package.clone()) } else { from_manifest() };
    let path = path.map_err(|error: io::Error| Failure::io("find", &package, error))?;
    Ok(format!("path = {}", yaml::quoted(&path.to_string_lossy())))
}

//! The files that start a catalogue.

mod import;
mod sheet;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub(crate) use import::Import;
use minijinja::{AutoEscape, Environment, Value, context};

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::emit::File;
use crate::model::{Settings, Version};
use crate::{load, yaml};

const ERRORS: &str = "spec/errors.yaml";
const MANIFEST: &str = "generated/Cargo.toml";
const GITIGNORE: &str = ".gitignore";

/// What the user asked for.
pub(crate) struct Request<'a> {
    pub prefix: &'a str,
    pub type_base: &'a str,
    /// A checkout of hephkit, or its git URL.
    pub kit: Option<&'a str>,
    pub sheet: Option<&'a Source>,
}

/// A new catalogue that is not yet on disk.
pub(crate) struct Starter {
    pub files: Vec<File>,
    pub import: Option<Import>,
}

impl Starter {
    pub fn new(root: &Path, request: &Request<'_>) -> Result<Self, Failure> {
        let values = context! {
            generator => Version::of_generator().to_string(),
            prefix => yaml::quoted(request.prefix),
            type_base => yaml::quoted(request.type_base),
            kit => request.kit.is_some(),
        };
        let settings_text = render(include_str!("../../../templates/init/hephgen.yaml.jinja"), values);
        let settings = validated(root, &settings_text)?;

        let values = context! { prefix => &settings.prefix, starter => request.sheet.is_none() };
        let mut errors = render(include_str!("../../../templates/init/errors.yaml.jinja"), values);
        let import = request.sheet.map(|sheet| Import::new(sheet, &settings)).transpose()?;
        errors.extend(import.as_ref().map(|import| import.entries.as_str()));

        let kit = request.kit.map(|kit| dependency(root, kit)).transpose()?;
        let values = context! { name => &settings.crate_name, kit };
        let manifest = render(include_str!("../../../templates/init/Cargo.toml.jinja"), values);

        let mut files =
            vec![File::new(Settings::PATH, settings_text), File::new(ERRORS, errors), File::new(MANIFEST, manifest)];
        if root.join(GITIGNORE).symlink_metadata().is_err() {
            files.push(File::new(GITIGNORE, "/generated/target/\n/site/\n"));
        }
        Ok(Self { files, import })
    }

    /// Writes every file or none, and never over one that is there.
    pub fn write(&self, root: &Path) -> Result<(), Failure> {
        let paths = Vec::from_iter(self.files.iter().map(|file| root.join(&file.path)));
        let exists = |path: &Path| {
            let fault = Diagnostic::error("`init` never overwrites, and this file exists").in_file(path);
            fault.help("move it away, or start the catalogue in another folder with `-C`")
        };
        Failure::unless_empty(
            paths.iter().filter(|path| path.symlink_metadata().is_ok()).map(|p| exists(p)).collect(),
        )?;
        for (done, (file, path)) in self.files.iter().zip(&paths).enumerate() {
            if let Err(error) = create(path, &file.text) {
                // The first error is the one to report.
                paths[..done].iter().for_each(|written| drop(fs::remove_file(written)));
                return Err(Failure::io("write", path, error));
            }
        }
        Ok(())
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}

/// These templates cannot be overridden, since no settings exist yet to name a folder.
fn render(template: &str, values: Value) -> String {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.render_str(template, values).expect("a built-in template over text") + "\n"
}

/// The flags are judged by the rules of the settings that they become.
fn validated(root: &Path, text: &str) -> Result<Settings, Failure> {
    let mut faults = Vec::new();
    let read = yaml::read(&Source::new(Settings::PATH, text), &mut faults, |value| load::settings::read(value, root));
    match (faults.into_iter().next(), read.flatten()) {
        (None, Some(settings)) => Ok(settings),
        // The user never saw this text, so there is no place to show.
        (Some(fault), _) => Err(Failure::Unusable(fault.moved(|_| None))),
        (None, None) => Err(Failure::Unusable(Diagnostic::error("the flags make no settings"))),
    }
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
        let (package, folder) = (package.canonicalize()?, root.canonicalize()?.join("generated"));
        Ok(pathdiff::diff_paths(&package, folder).unwrap_or(package))
    };
    let path = if package.is_absolute() { Ok(package.clone()) } else { from_manifest() };
    let path = path.map_err(|error: io::Error| Failure::io("find", &package, error))?;
    Ok(format!("path = {}", yaml::quoted(&path.to_string_lossy())))
}

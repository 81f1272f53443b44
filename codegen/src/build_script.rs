//! The generator as a Cargo build script runs it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Failure};
use crate::emit::{self, Output};
use crate::model::Catalogue;
use crate::write::{Plan, RunLock, Scope};
use crate::{BuiltIn, Project, permanence};

/// Generates the Rust of the project at `root` into `OUT_DIR`, and has Cargo do so again when the project changes.
///
/// Call it from `build.rs`. If the catalogue has a fault, it prints that and ends the process, which fails the build.
///
/// ```no_run
/// hephkit_codegen::generate_into_out_dir(".");
/// ```
///
/// For the prefix `ACME`, any module can then `include!(concat!(env!("OUT_DIR"), "/acme/catalogue.rs"))`.
pub fn generate_into_out_dir(root: impl AsRef<Path>) {
    // Cargo keeps this library's source, spec/ included, wherever it builds a script that uses it.
    let project = Project::new(root.as_ref()).with_heph(BuiltIn::At(env!("CARGO_MANIFEST_DIR").into()));
    if let Err(failure) = generate(&project) {
        eprint!("{failure}");
        std::process::exit(failure.exit_code().into());
    }
}

fn generate(project: &Project) -> Result<(), Failure> {
    let out_dir = std::env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(|| {
        Failure::Unusable(Diagnostic::error("`OUT_DIR` is not set").help("call this from a build script"))
    })?;
    let _turn = RunLock::shared(project);
    let catalogue = project.load()?;
    permanence::check(project, &catalogue)?;
    for source in sources(project, &catalogue) {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    for warning in &catalogue.warnings {
        println!("cargo::warning={}", warning.message());
    }
    let outputs = [Output { target: "rust".to_owned(), files: emit::rust::includable(&catalogue) }];
    Plan::new(&out_dir.join(catalogue.settings.prefix.to_lowercase()), &outputs, Scope::Everything)?.apply()
}

/// Cargo watches a folder with all that is in it, which covers a registry or a lock that is added later.
fn sources(project: &Project, catalogue: &Catalogue) -> BTreeSet<PathBuf> {
    let registries = &catalogue.settings.registries;
    let named = [&registries.errors, &registries.attributes, &registries.folders].into_iter().flatten();
    let named = named.chain(&registries.events).chain(&registries.currencies).map(String::as_str);
    let mut sources: BTreeSet<_> = named.chain(["spec"]).map(|path| project.root().join(path)).collect();
    for entry in &catalogue.included {
        let registry = PathBuf::from(entry.origin.entry().path());
        sources.extend(registry.ancestors().find(|folder| folder.ends_with("spec")).map(Path::to_owned));
        sources.insert(registry);
    }
    // Cargo takes a missing path for a changed one, and would run the script on every build.
    sources.retain(|path| path.exists());
    sources
}

//! `diff`.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde_json::json;

use super::{Console, against};
use crate::diagnostic::files_under;
use crate::diagnostic::{Diagnostic, Failure, Format, Source};
use crate::emit::markdown::escape;
use crate::git::Git;
use crate::model::{Catalogue, Settings};
use crate::write::RunLock;
use crate::{Project, permanence};

#[derive(clap::Args, Debug)]
pub struct Diff {
    /// Show what this branch changed since it left a git revision, or compare with a lock file [default: spec/released.lock]
    #[arg(long, value_name = "REF|FILE")]
    against: Option<PathBuf>,
}

impl Diff {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let _turn = RunLock::shared(project);
        let catalogue = project.load()?;
        let summary = match &self.against {
            None => permanence::diff(project, &catalogue, None)?,
            Some(lock) if against::is_file(lock) => permanence::diff(project, &catalogue, Some(&Source::read(lock)?))?,
            Some(revision) => {
                let base = catalogue_at_branch_point(project, &catalogue, revision)?;
                Some(permanence::branch_diff(project, &catalogue, base.as_ref(), &revision.to_string_lossy())?)
            }
        };
        console.print(&match (console.format, summary) {
            (Format::Json, Some(summary)) => format!("{}\n", json!(summary)),
            (Format::Json, None) => format!("{}\n", json!({"changes": [], "released": null})),
            (_, Some(summary)) => summary.markdown(escape),
            (_, None) => "Nothing has been released yet.\n".to_owned(),
        })
    }
}

/// The catalogue as it was where this branch left `revision`, released or not. `None` if there was none yet.
///
/// That commit's registries are copied to a scratch folder, at their own absolute paths below it, so that every
/// relative path and link among them leads where it did.
fn catalogue_at_branch_point(
    project: &Project,
    now: &Catalogue,
    revision: &Path,
) -> Result<Option<Catalogue>, Failure> {
    let git = Git::in_folder(project.root());
    let Some(commit) = git.branch_point(&git.commit(revision.as_os_str())?) else {
        let fault = Diagnostic::error(format!("cannot tell where this branch left `{}`", revision.display()));
        return Err(Failure::Unusable(fault.help("fetch more history: `git fetch --unshallow`, or `fetch-depth: 0`")));
    };
    let cannot_copy = |reason: String| Failure::io("copy the registries of", revision, reason);
    let top = git.top().map_err(cannot_copy)?;
    let scratch = tempfile::tempdir().map_err(|error| cannot_copy(error.to_string()))?;
    let mirror = scratch.path().join("files");
    let is_registry = |path: &str| {
        path.split('/').any(|name| name == "spec") || [".yaml", ".yml", ".json"].iter().any(|end| path.ends_with(end))
    };
    let index = scratch.path().join("index");
    Git::in_folder(&top).export(&commit, is_registry, &index, &below(&mirror, &top)).map_err(cannot_copy)?;
    copy_foreign_includes(now, &top, &mirror).map_err(|error| cannot_copy(error.to_string()))?;

    let root = project.root().canonicalize().map_err(|error| Failure::io("read", project.root(), error))?;
    let then = project.clone().at(below(&mirror, &root));
    if !then.root().join(Settings::PATH).exists() {
        return Ok(None);
    }
    then.load().map(Some).map_err(|failure| {
        let first = failure.diagnostics().first().map_or("", Diagnostic::message);
        let fault = Diagnostic::error(format!("the catalogue at `{}` does not load: {first}", revision.display()));
        Failure::Unusable(fault.help("compare with another revision, or with the last release by leaving this out"))
    })
}

/// A catalogue that is included from another checkout or a submodule has no past in this one, so it is taken as it is.
fn copy_foreign_includes(catalogue: &Catalogue, top: &Path, mirror: &Path) -> io::Result<()> {
    let registries = BTreeSet::from_iter(catalogue.included.iter().map(|entry| entry.origin.entry().path().to_owned()));
    for registry in registries.iter().filter_map(|path| fs::canonicalize(path).ok()) {
        let Some(root) = registry.ancestors().find(|folder| folder.join(Settings::PATH).exists()) else { continue };
        if Git::in_folder(root).top().is_ok_and(|found| found == top) {
            continue;
        }
        let spec = root.join("spec");
        let files = files_under(&spec)?.into_iter().map(|name| spec.join(name)).chain([registry.clone()]);
        for file in files.filter(|file| file.is_file()) {
            let copy = below(mirror, &file);
            copy.parent().map_or(Ok(()), fs::create_dir_all)?;
            // The branch point may have had a link here, which a copy would write through.
            if copy.symlink_metadata().is_err() {
                fs::copy(file, copy)?;
            }
        }
    }
    Ok(())
}

fn below(mirror: &Path, absolute: &Path) -> PathBuf {
    mirror.join(PathBuf::from_iter(absolute.components().filter(|part| matches!(part, Component::Normal(_)))))
}

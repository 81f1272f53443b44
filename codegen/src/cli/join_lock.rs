//! `join-lock`.

use std::path::{Path, PathBuf};

use super::conflict::{Conflict, with_higher_version};
use super::{Console, against};
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::git::Git;
use crate::model::Settings;
use crate::permanence::{self, LOCK, Side, Sides};
use crate::write::{RunLock, replace_file};

#[derive(clap::Args, Debug)]
pub struct JoinLock {
    /// Join the lock of this git revision, or this lock file [default: the other side of the merge conflict]
    #[arg(value_name = "REF|FILE")]
    other: Option<PathBuf>,
    /// Where the two released one entry in ways that cannot both stand, keep this side's
    #[arg(long, value_name = "SIDE", value_parser = ["ours", "theirs"])]
    prefer: Option<String>,
}

impl JoinLock {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let _turn = RunLock::exclusive(project)?;
        let path = project.root().join(LOCK);
        let sides = match &self.other {
            Some(other) => with_other(project, Source::read(&path)?, other)?,
            None => of_conflict(project, &path)?,
        };
        let settings_path = project.root().join(Settings::PATH);
        let settings = Source::read(&settings_path)?;
        let resolved = with_higher_version(settings.text()).map(|text| settings.whole().replaced_with(&text));
        let readable = project.clone().with_file(Settings::PATH, resolved.as_deref().unwrap_or(settings.text()));
        // Settings that still have a conflict must not stop the lock from being joined.
        let command = readable.settings().map_or_else(|_| "hephgen".to_owned(), |settings| settings.command);

        let prefer = self.prefer.map(|side| if side == "ours" { Side::Ours } else { Side::Theirs });
        let joined = permanence::join(&sides, prefer, &command)?;
        let mut changes = joined.overruled;
        if let Some(text) = &resolved {
            replace_file(&settings_path, text.as_bytes())?;
            changes.push(format!("kept the higher `version` in {}", Settings::PATH));
        }
        replace_file(&path, joined.text.as_bytes())?;
        changes.push(format!("wrote {LOCK}"));
        let [ours, theirs] = joined.versions;
        let summary = format!(
            "joined the releases {ours} and {theirs}; resolve any other conflict in spec/, and run `{command} generate`"
        );
        console.succeed(&changes, &summary)
    }
}

/// Git's own copies are whole and have their checksums. The markers serve where those are gone, as after a commit.
fn of_conflict(project: &Project, path: &Path) -> Result<Sides, Failure> {
    let real = path.canonicalize().map_err(|error| Failure::io("read", path, error))?;
    let git = Git::in_folder(real.parent().unwrap_or(&real));
    let named = |side: &str| PathBuf::from(format!("{LOCK} ({side})"));
    if let [base, Some(ours), Some(theirs)] = git.merge_stages(real.file_name().unwrap_or_default()) {
        return Ok(Sides {
            base: base.map(|base| Source::decode(&named("base"), &base)).transpose()?,
            ours: Source::decode(&named("ours"), &ours)?,
            theirs: Source::decode(&named("theirs"), &theirs)?,
            are_whole: true,
        });
    }
    let lock = Source::read(path)?;
    if let Some(conflict) = Conflict::in_text(lock.text()) {
        return Ok(Sides {
            base: conflict.base.map(|base| Source::new(named("base"), &base)),
            ours: Source::new(named("ours"), &conflict.ours),
            theirs: Source::new(named("theirs"), &conflict.theirs),
            are_whole: false,
        });
    }
    // One side was taken and staged, and the merge is not yet committed.
    let merging = Path::new("MERGE_HEAD");
    if git.commit(merging.as_os_str()).is_ok() {
        return with_other(project, lock, merging);
    }
    let fault = Diagnostic::error("the lock has no merge conflict").in_file(path);
    Err(Failure::Unusable(fault.help("to join another lock to it, name that revision or file")))
}

fn with_other(project: &Project, ours: Source, other: &Path) -> Result<Sides, Failure> {
    if against::is_file(other) {
        return Ok(Sides { base: None, ours, theirs: Source::read(other)?, are_whole: true });
    }
    let git = Git::in_folder(project.root());
    let label = other.to_string_lossy();
    let Some(theirs) = git.file_at(&git.commit(other.as_os_str())?, LOCK, &label)? else {
        return Err(Failure::Unusable(Diagnostic::error(format!("`{label}` has no {LOCK}"))));
    };
    // No base: after a merge that dropped their side, the common ancestor is their side, and would drop it again.
    Ok(Sides { base: None, ours, theirs, are_whole: true })
}

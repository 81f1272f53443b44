//! Keeps what was released permanent (heph-spec 1.8 and 3.3).
//!
//! A release is a [`Snapshot`]: entries, each a name and its facts. Two snapshots differ by a list of [`Change`]s, and
//! `rules` gives each change its verdict. The gate refuses some of them; `diff` prints them all, and
//! the lock keeps those of each release as its [`History`].

mod change;
mod changelog;
mod events;
mod history;
mod join;
mod lock;
mod rules;
mod snapshot;
mod summary;

use change::Change;
pub(crate) use changelog::{Changelog, Release};
use history::{History, Start};
pub(crate) use join::{Side, Sides, join};
use snapshot::Snapshot;
pub(crate) use summary::Summary;

use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::{Catalogue, Settings, Version};

/// Where the last release is recorded, from the project's root.
pub(crate) const LOCK: &str = "spec/released.lock";

/// Fails if `catalogue` breaks the project's last release.
pub(crate) fn check(project: &Project, catalogue: &Catalogue) -> Result<(), Failure> {
    let Some(released) = last_release(project)? else { return Ok(()) };
    Failure::unless_empty(refusals(&released, &Snapshot::of(catalogue), &catalogue.settings))
}

/// As [`check`] and then [`changelog`], reading the lock once.
pub(crate) fn checked_changelog(project: &Project, catalogue: &Catalogue) -> Result<Option<Changelog>, Failure> {
    let Some(released) = last_release(project)? else { return Ok(None) };
    Failure::unless_empty(refusals(&released, &Snapshot::of(catalogue), &catalogue.settings))?;
    Ok(Some(Changelog::of(&released)))
}

/// Fails if the project's own lock has forgotten any of the lock `base`. With [`check`], that holds the catalogue
/// to `base` too.
pub(crate) fn check_against(project: &Project, catalogue: &Catalogue, base: &Source) -> Result<(), Failure> {
    let base = lock::parse(base)?;
    let faults = match last_release(project)? {
        Some(own) => {
            let mut faults = refusals(&base, &own, &catalogue.settings);
            faults.extend(lost_history(&base, &own));
            faults
        }
        None => {
            let missing = Diagnostic::error(format!("{LOCK} is missing"))
                .at(base.version_place.clone(), "this release was recorded in it")
                .help("restore the file from version control");
            [vec![missing], refusals(&base, &Snapshot::of(catalogue), &catalogue.settings)].concat()
        }
    };
    Failure::unless_empty(faults)
}

/// What changed since the last release, or since the lock `base`. `None` if nothing was released.
pub(crate) fn diff(
    project: &Project,
    catalogue: &Catalogue,
    base: Option<&Source>,
) -> Result<Option<Summary>, Failure> {
    let released = base.map_or_else(|| last_release(project), |base| lock::parse(base).map(Some))?;
    Ok(released.map(|released| Summary::new(&released, &Snapshot::of(catalogue), &catalogue.settings.waivers)))
}

/// What changed since `base`, which is the catalogue at the revision `name`, if it had one.
pub(crate) fn branch_diff(
    project: &Project,
    catalogue: &Catalogue,
    base: Option<&Catalogue>,
    name: &str,
) -> Result<Summary, Failure> {
    let next = Snapshot::of(catalogue);
    let settings_alone = || {
        let mut start = next.clone();
        start.entries.retain(|(kind, _), _| *kind == snapshot::EntryKind::Setting);
        start
    };
    let base = base.map_or_else(settings_alone, Snapshot::of);
    Ok(Summary::of_branch(name, &base, last_release(project)?.as_ref(), &next, &catalogue.settings.waivers))
}

/// What each release changed for callers. `None` if nothing was released.
pub(crate) fn changelog(project: &Project) -> Result<Option<Changelog>, Failure> {
    Ok(last_release(project)?.as_ref().map(Changelog::of))
}

/// The path and the text of each file that records `catalogue` as `version`, in the order to write them.
pub(crate) fn release(
    project: &Project,
    catalogue: &Catalogue,
    version: Version,
    time: String,
    allows_breaking: bool,
) -> Result<Vec<(&'static str, String)>, Failure> {
    let settings = &catalogue.settings;
    let mut next = Snapshot { version, history: History::starting(Start::First(version)), ..Snapshot::of(catalogue) };
    if let Some(released) = last_release(project)? {
        let is_repeat = version == released.version && Change::between(&released, &next).is_empty();
        if version <= released.version && !is_repeat {
            let fault = Diagnostic::error(format!("cannot release {version} after {}", released.version));
            return Err(fault.at(released.version_place, "the last release").help("choose a higher version").into());
        }
        Failure::unless_empty(refusals(&released, &next, settings))?;
        if !allows_breaking {
            Failure::unless_empty(unannounced_breaks(&released, &next, settings))?;
        }
        next.history = History::continued(&released, &next, &settings.waivers);
    }
    // Releasing the same version again changes nothing.
    next.history.times.entry(version).or_insert(time);
    let text = lock::text(&next, &settings.command);
    lock::check_readable(&project.root().join(LOCK), &text)?;
    // The settings go first: a version ahead of the lock passes the gate, and one behind it does not.
    let mut files = Vec::new();
    if version != settings.version {
        files.push((Settings::PATH, next.version_place.replaced_with(&version.to_string())));
    }
    files.push((LOCK, text));
    Ok(files)
}

fn last_release(project: &Project) -> Result<Option<Snapshot>, Failure> {
    let path = project.root().join(LOCK);
    // A link that leads nowhere is a lock that cannot be read, and must not open the gate.
    let exists = path.is_symlink() || path.try_exists().map_err(|error| Failure::io("read", &path, error))?;
    exists.then(|| lock::parse(&Source::read(&path)?)).transpose()
}

fn refusals(released: &Snapshot, next: &Snapshot, settings: &Settings) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    if next.version < released.version {
        let fault =
            Diagnostic::error(format!("the version {} is below the released {}", next.version, released.version))
                .at(next.version_place.clone(), "")
                .at(released.version_place.clone(), "released here");
        faults.push(fault.help(format!("set `version` to {} or higher", released.version)));
    }
    for change in Change::between(released, next) {
        if let rules::Verdict::Refused(help) = rules::verdict(&change, &settings.waivers) {
            faults.push(change.fault().help(help));
        }
    }
    faults
}

/// A lock that was deleted and made again has every entry, and no longer knows the earlier releases.
fn lost_history(base: &Snapshot, own: &Snapshot) -> Option<Diagnostic> {
    let release = own.history.first_forgotten(&base.history)?;
    let fault = Diagnostic::error(format!("{LOCK} has lost the history of the release {release}"))
        .at(own.version_place.clone(), "")
        .at(base.version_place.clone(), "this lock has it");
    Some(fault.help("run `hephgen join-lock` with the revision that has it, or `changelog` will leave it out"))
}

/// The breaking changes, if the version promises that there are none. A waived change has its reason already.
fn unannounced_breaks(released: &Snapshot, next: &Snapshot, settings: &Settings) -> Vec<Diagnostic> {
    let breaking_version = released.version.next_breaking();
    if next.version >= breaking_version {
        return Vec::new();
    }
    let help = format!(
        "this breaks some users of {}, and {} says that it is compatible; release {breaking_version}, or add \
         `--allow-breaking`",
        released.version, next.version
    );
    let changes = Change::between(released, next);
    let breaks = changes.iter().filter(|it| matches!(rules::verdict(it, &settings.waivers), rules::Verdict::Breaking));
    breaks.map(|change| change.fault().help(&help)).collect()
}

//! `generate` and `check`, which differ only in what they do with the plan.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use super::{Console, against};
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Source, counted, listed};
use crate::emit::{self, Templates};
use crate::load::settings::generator_mismatch;
use crate::load::targets::built_in_names;
use crate::model::Catalogue;
use crate::permanence;
use crate::write::{Change, Owner, Plan, RunLock, Scope, Sifted};

#[derive(clap::Args, Debug, Default)]
pub struct Generate {
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args, Debug)]
pub struct Check {
    /// Also hold the catalogue to the lock of this git revision, such as the base branch, or to this lock file
    #[arg(long, value_name = "REF|FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args, Debug, Default)]
struct Selection {
    /// Only these targets; the files of the others stay as they are
    #[arg(long, value_name = "TARGET", value_delimiter = ',', value_parser = TargetName)]
    only: Vec<String>,
}

/// Offers the built-in targets in help and completions, and accepts any name, since a project may have its own.
#[derive(Clone)]
struct TargetName;

impl TypedValueParser for TargetName {
    type Value = String;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, name: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(built_in_names().into_iter().map(PossibleValue::new)))
    }
}

impl Generate {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let _turn = RunLock::exclusive(project)?;
        let catalogue = admit(project, None)?;
        let (changes, summary) = self.write(project, &catalogue)?;
        console.succeed_despite(&catalogue.warnings, &changes, &summary)
    }

    /// Fails where writing would, and writes nothing.
    pub(super) fn dry_run(&self, project: &Project, catalogue: &Arc<Catalogue>) -> Result<(), Failure> {
        self.selection.plan(project, catalogue, &self.selection.emit(project, catalogue)?).map(drop)
    }

    /// Returns a line for each file that changed, and a summary.
    pub(super) fn write(self, project: &Project, catalogue: &Arc<Catalogue>) -> Result<(Vec<String>, String), Failure> {
        let outputs = self.selection.emit(project, catalogue)?;
        let plan = self.selection.plan(project, catalogue, &outputs)?;
        plan.apply()?;

        let is_removal = |change: &&Change<'_>| matches!(change, Change::Orphaned(_));
        let describe = |change| {
            let verb = if is_removal(&change) { "removed" } else { "wrote" };
            format!("{verb} {}/{}", catalogue.settings.output.trim_end_matches('/'), change.path())
        };
        let changes: Vec<_> = plan.changes().iter().map(describe).collect();
        let removed = plan.changes().iter().filter(is_removal).count();
        let written = changes.len() - removed;
        let unchanged = file_count(&outputs) - written;
        Ok((changes, format!("{written} written, {removed} removed, {unchanged} unchanged")))
    }
}

impl Check {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let _turn = RunLock::shared(project);
        let base = self.against.as_deref().map(|against| against::base_lock(project, against)).transpose()?;
        let catalogue = admit(project, base.as_ref().and_then(Option::as_ref))?;
        let outputs = self.selection.emit(project, &catalogue)?;
        let plan = self.selection.plan(project, &catalogue, &outputs)?;
        Failure::unless_empty(plan.drift(&format!("{} generate", catalogue.settings.command)))?;
        let mut summary = format!("{} up to date", counted(file_count(&outputs), "generated file"));
        if let (Some(revision), Some(None)) = (&self.against, base) {
            summary += &format!("; `{}` had no {} to hold them to", revision.display(), permanence::LOCK);
        }
        console.succeed_despite(&catalogue.warnings, &[], &summary)
    }
}

/// Everything that must hold before anything is emitted.
pub(super) fn admit(project: &Project, base: Option<&Source>) -> Result<Arc<Catalogue>, Failure> {
    let catalogue = load(project)?;
    base.map_or(Ok(()), |base| permanence::check_against(project, &catalogue, base))?;
    permanence::check(project, &catalogue)?;
    Ok(catalogue)
}

/// The catalogue, if this is the version of the generator that it asks for.
pub(super) fn load(project: &Project) -> Result<Arc<Catalogue>, Failure> {
    let catalogue = project.load()?;
    Failure::unless_empty(Vec::from_iter(generator_mismatch(&catalogue.settings)))?;
    Ok(Arc::new(catalogue))
}

impl Selection {
    fn emit(&self, project: &Project, catalogue: &Arc<Catalogue>) -> Result<Vec<Sifted>, Failure> {
        let settings = &catalogue.settings;
        if let Some(off) = self.only.iter().find(|name| !settings.targets.contains(name)) {
            if !built_in_names().contains(&off.as_str()) {
                let known = || settings.targets.iter().map(String::as_str);
                let fault = Diagnostic::error(format!("there is no target `{}`", off.escape_debug()));
                return Err(Failure::Unusable(fault.suggest(off, known(), format!("use {}", listed(known())))));
            }
            let fault = Diagnostic::error(format!("the target `{off}` is not turned on"));
            return Err(Failure::Unusable(fault.at(settings.origin.key("targets"), "").help("add it to this list")));
        }
        let mut targets = settings.targets.clone();
        targets.retain(|target| self.only.is_empty() || self.only.iter().any(|name| name == target));
        let folder = project.root().join(&settings.output);
        emit::run_shared(catalogue, &Templates::load(project, settings)?, &targets, |output| {
            Sifted::new(&folder, output)
        })
    }

    fn plan<'a>(&self, project: &Project, catalogue: &Catalogue, outputs: &'a [Sifted]) -> Result<Plan<'a>, Failure> {
        let scope = if self.only.is_empty() { Scope::Everything } else { Scope::GivenTargets };
        Plan::owned(Owner { project, catalogue }, &project.root().join(&catalogue.settings.output), outputs, scope)
    }
}

fn file_count(outputs: &[Sifted]) -> usize {
    outputs.iter().map(Sifted::file_count).sum()
}

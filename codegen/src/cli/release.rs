//! `release`.

use std::time::SystemTime;

use super::{Console, generate};
use crate::diagnostic::Failure;
use crate::model::Version;
use crate::write::{RunLock, replace_file};
use crate::{Project, permanence};

#[derive(clap::Args, Debug)]
pub struct Release {
    /// The version to release, such as 1.0.0; it becomes `version` in the settings
    version: Version,
    /// Release breaking changes, though the version says that it is compatible with the last
    #[arg(long)]
    allow_breaking: bool,
    /// The time in UTC to record for a new release, such as 2027-01-31T09:00:00Z [default: now]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_rfc3339)]
    at: Option<SystemTime>,
}

impl Release {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let _turn = RunLock::exclusive(project)?;
        let catalogue = generate::load(project)?;
        // A release is permanent, so one that is going to report failure must not be recorded.
        let regenerate = generate::Generate::default();
        regenerate.dry_run(project, &catalogue)?;
        let time = humantime::format_rfc3339_seconds(self.at.unwrap_or_else(SystemTime::now)).to_string();
        for (path, text) in permanence::release(project, &catalogue, self.version, time, self.allow_breaking)? {
            replace_file(&project.root().join(path), text.as_bytes())?;
        }

        // The generated files carry the version, so a release would otherwise leave `check` failing.
        let released = generate::admit(project, None)?;
        let (mut changes, _) = regenerate.write(project, &released).map_err(|failure| match failure {
            Failure::Unusable(fault) => Failure::Unusable(fault.help(format!(
                "the release is recorded in {}; run `{} generate` to finish it",
                permanence::LOCK,
                catalogue.settings.command
            ))),
            invalid => invalid,
        })?;
        changes.push(format!("wrote {}", permanence::LOCK));
        if self.version != catalogue.settings.version {
            changes.push(format!("set `version: {}` in the settings", self.version));
        }
        console.succeed_despite(&catalogue.warnings, &changes, &format!("released {}", self.version))
    }
}

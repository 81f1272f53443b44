//! `hos export` and `hos purge`.

use std::io::Write;

use hephkit_hos::data::Timestamp;
use hephkit_hos::store::{Period, Purged};

use crate::outcome::{Outcome, Verdict};
use crate::output::Output;
use crate::store::{Filter, Location, Retention};

#[derive(clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    filter: Filter,
    /// Only events whose time is this or later, such as 2027-03-01T00:00:00Z
    #[arg(long, value_name = "TIME")]
    from: Option<Timestamp>,
    /// Only events whose time is before this
    #[arg(long, value_name = "TIME")]
    until: Option<Timestamp>,
    /// Changes nothing: a replay is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn export(args: ExportArgs) -> Outcome {
    args.location.open_and(async |store| {
        let mut export = store.export(args.filter.scope(), Period { from: args.from, until: args.until });
        let mut out = Output::stdout();
        while !out.is_closed()
            && let Some(lines) = export.next_lines().await?
        {
            out.write_all(&lines)?;
        }
        out.flush()?;
        Ok(Verdict::Passed)
    })
}

#[derive(clap::Args)]
pub struct PurgeArgs {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    retention: Retention,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn purge(args: PurgeArgs) -> Outcome {
    args.location.open_and(async |store| {
        args.retention.save(store).await?;
        let purged @ Purged { events, kept, situations, .. } = store.purge().await?;
        let mut out = Output::stdout();
        if args.json {
            out.json(&purged)?;
        } else {
            writeln!(out, "Removed {events} events and {situations} situations; kept {kept} that the state rests on")?;
            out.flush()?;
        }
        Ok(Verdict::Passed)
    })
}

//! `hos purge`.

use std::io::Write;

use hephkit_hos::store::Purged;

use crate::outcome::{Outcome, Verdict};
use crate::output::Output;
use crate::store::{Location, Retention};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    retention: Retention,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    args.location.open_and(async |store| {
        args.retention.save(store).await?;
        let purged @ Purged { events, kept, situations, .. } = args.retention.purge(store).await?;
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

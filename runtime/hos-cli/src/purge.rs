//! `hos purge`.

use std::io::Write;

use hephkit_hos::store::Purged;

use crate::outcome::{Outcome, Verdict};
use crate::output::{Output, warn};
use crate::store::{Location, Retention};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    retention: Retention,
    /// Count the time that the clock has jumped between purges, as after the store lay unused
    #[arg(long)]
    trust_clock: bool,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    args.location.open_and(async |store| {
        args.retention.save(store).await?;
        if args.trust_clock {
            store.trust_clock().await?;
        }
        let purged = args.retention.purge(store).await?;
        let mut out = Output::stdout();
        if args.json {
            out.json(&purged)?;
        } else {
            writeln!(out, "Removed {}", amounts(purged))?;
            out.flush()?;
        }
        doubt(purged).into_iter().for_each(warn);
        Ok(Verdict::Passed)
    })
}

/// Says on standard error what a purge did in the course of another command, unless that is nothing.
pub fn report(purged: Purged) {
    if purged.events + purged.situations > 0 {
        warn(format_args!("the purge removed {}", amounts(purged)));
    }
    doubt(purged).into_iter().for_each(warn);
}

fn amounts(Purged { events, kept, situations, .. }: Purged) -> String {
    format!("{events} events and {situations} situations; kept {kept} that the state rests on")
}

/// The warning about a jump of the clock, if there was one that mattered.
pub fn doubt(Purged { doubted_days, .. }: Purged) -> Option<String> {
    (doubted_days > 0).then(|| {
        format!(
            "the clock has jumped {doubted_days} days between purges, which do not count towards any event's age; if it \
             is right, run `hos purge --trust-clock`"
        )
    })
}

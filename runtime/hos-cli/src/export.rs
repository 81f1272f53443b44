//! `hos export`.

use std::io::Write;

use hephkit_hos::data::Timestamp;
use hephkit_hos::store::Period;

use crate::outcome::{Outcome, Verdict};
use crate::output::Output;
use crate::store::{Filter, Location};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    filter: Filter,
    /// Only events whose time is this or later, such as 2026-03-01T00:00:00Z
    #[arg(long, value_name = "TIME")]
    from: Option<Timestamp>,
    /// Only events whose time is before this
    #[arg(long, value_name = "TIME")]
    until: Option<Timestamp>,
    /// Changes nothing: a replay is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    args.location.read_and(async |store| {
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

//! `hos export`.

use std::io::Write;
use std::path::PathBuf;

use hephkit_hos::data::Timestamp;
use hephkit_hos::store::Period;

use crate::files;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, warn};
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
    /// Also write all else that the store remembers to this file, for `hos import`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "until"])]
    state: Option<PathBuf>,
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
        match &args.state {
            Some(_) if out.is_closed() => return Err(Failure::new("the events were not all read, so no state is written")),
            Some(path) => {
                let mut state = Vec::new();
                export.write_state(&mut state).await?;
                files::replace_private(path, &state)?;
            }
            None if out.is_closed() => {}
            None => warn(
                "this is only the events, without the store's settings, retractions and situations; to copy a store, add \
                 --state FILE and then use `hos import`",
            ),
        }
        Ok(Verdict::Passed)
    })
}

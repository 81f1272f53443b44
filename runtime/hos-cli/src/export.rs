//! `hos export`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use hephkit_hos::data::Timestamp;
use hephkit_hos::store::{Export, Period, TransferError};

use crate::files;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, warn};
use crate::store::{Filter, Location};

const ONLY_EVENTS: &str = "this is only the events, without the store's settings, retractions and situations; to copy a \
    store, add --state FILE and then use `hos import`";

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
        if let Some(path) = &args.state {
            print_with_state(export, path).await?;
        } else if print_events(&mut export).await? {
            warn(ONLY_EVENTS);
        }
        Ok(Verdict::Passed)
    })
}

/// Tells whether standard output took them all.
async fn print_events(export: &mut Export) -> Result<bool, Failure> {
    let mut out = Output::stdout();
    while !out.is_closed()
        && let Some(lines) = export.next_lines().await?
    {
        out.write_all(&lines)?;
    }
    out.flush()?;
    Ok(!out.is_closed())
}

async fn print_with_state(mut export: Export, path: &Path) -> Result<(), Failure> {
    files::replace_private(path, async |file| {
        if !print_events(&mut export).await? {
            return Err(Failure::new("the events were not all read, so no state is written"));
        }
        export.write_state(BufWriter::new(file)).await.map_err(|error| match error {
            TransferError::Io(error) => files::unwritable(path, error),
            error => error.into(),
        })
    })
    .await
}

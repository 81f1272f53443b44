//! `hos export`.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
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
    // Before the store is open, since closing a file drops this process's locks on it.
    if let Some(path) = args.state.as_deref().filter(|path| path.is_file()) {
        check_is_replaceable(path)?;
    }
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

/// `--state` is easily typed for `--store`, so only an empty file or an earlier state file is replaced.
fn check_is_replaceable(path: &Path) -> Result<(), Failure> {
    let expected = Export::STATE_FILE_START.as_bytes();
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(expected.len() as u64).read_to_end(&mut start));
    read.map_err(|error| files::unwritable(path, error))?;
    if start.is_empty() || start == expected {
        Ok(())
    } else {
        Err(files::about(path, "exists and is no state file, so it is not replaced"))
    }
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

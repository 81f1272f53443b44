//! `hos send`: the journal, for a producer in any language.

mod append;
mod replay;
mod webhook;

use std::cell::Cell;
use std::future::pending;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use hephkit_hos::Manifest;
use hephkit_hos::journal::{Journal, JournalError, Sender};
use serde::Serialize;

use crate::input;
use crate::journal::{Location, check_has_no_other_producer, check_has_no_subscriber, describe};
use crate::outcome::{Failure, Outcome};
use crate::output::{Output, mark, warn};
use crate::serve::signals;

const PURGE_EVERY: Duration = Duration::from_hours(1);
const WAIT_AFTER_OUTAGE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("work").args(["files", "to", "listen"]).multiple(true).required(true))]
pub struct Args {
    /// JSON Lines files to add to the journal, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The producer's own manifest, which gives its source, its order of delivery and its replay window
    #[arg(short, long, value_name = "FILE")]
    manifest: PathBuf,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    webhook: webhook::Options,
    #[command(flatten)]
    replay: replay::Options,
    /// Keep running, and deliver what others add to the journal
    #[arg(long, requires = "to")]
    follow: bool,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Totals {
    #[serde(flatten)]
    input: append::Totals,
    acknowledged: u64,
    /// All of the destination's, also from earlier runs.
    set_aside: u64,
    waiting: u64,
}

pub fn run(args: Args) -> Outcome {
    let manifests = input::install_manifests(std::slice::from_ref(&args.manifest))?;
    let manifest = manifests.iter().next().expect("one was named").manifest();
    let destination = args.webhook.destination()?;
    let destination_name = destination.as_ref().map(|destination| destination.name().to_owned());
    let keeps_running = args.follow || args.replay.is_wanted();

    args.location.with(Journal::open, async |journal| {
        let stop = signals::stop()?;
        check_has_no_subscriber(journal).await?;
        check_has_no_other_producer(journal, &manifest.producer).await?;
        let sender = match destination {
            Some(destination) => Some(Sender::new(journal.clone(), destination, manifest.delivery.ordering).await?),
            None => None,
        };
        let replay = args.replay.listen(journal).await?;
        purge(journal, manifest).await?;

        let mut totals = Totals::default();
        let is_input_over = Cell::new(false);
        let appending = async {
            append::append_files(journal, &args.files, &manifests, &mut totals.input).await?;
            is_input_over.set(true);
            if keeps_running { pending().await } else { Ok::<_, Failure>(()) }
        };
        let delivering = async {
            let Some(sender) = sender else { return Ok(()) };
            deliver(sender, keeps_running, &is_input_over, &mut totals.acknowledged).await
        };
        let is_finished = tokio::select! {
            result = async { tokio::try_join!(appending, delivering) } => result.map(|_| true)?,
            () = replay => false,
            () = purge_regularly(journal, manifest) => false,
            () = stop => keeps_running,
        };

        let mut backlogs = journal.backlogs().await?.into_iter();
        if let Some(backlog) = backlogs.find(|backlog| Some(&backlog.destination) == destination_name.as_ref()) {
            totals.set_aside = backlog.set_aside;
            totals.waiting = backlog.waiting;
        }
        totals.report(is_finished, args.json)
    })
}

async fn deliver(
    mut sender: Sender,
    keeps_running: bool,
    is_input_over: &Cell<bool>,
    acknowledged: &mut u64,
) -> Result<(), Failure> {
    loop {
        match sender.next_round().await {
            Ok(round) => {
                *acknowledged += round.acknowledged;
                round.failures.iter().map(describe).for_each(warn);
            }
            Err(error @ JournalError::Database(_)) if keeps_running => {
                warn(error);
                tokio::time::sleep(WAIT_AFTER_OUTAGE).await;
            }
            Err(error) => return Err(error.into()),
        }
        if !keeps_running && is_input_over.get() && sender.is_done().await? {
            return Ok(());
        }
    }
}

async fn purge(journal: &Journal, manifest: &Manifest) -> Result<(), JournalError> {
    let removed = journal.purge(manifest).await?;
    if removed > 0 {
        warn(format_args!("removed {removed} events that are past the manifest's replay window and retention"));
    }
    Ok(())
}

async fn purge_regularly(journal: &Journal, manifest: &Manifest) {
    loop {
        tokio::time::sleep(PURGE_EVERY).await;
        purge(journal, manifest).await.unwrap_or_else(warn);
    }
}

impl Totals {
    fn report(&self, is_finished: bool, json: bool) -> Outcome {
        let Self { input, acknowledged, set_aside, waiting } = self;
        let append::Totals { appended, repeated, invalid, unreadable } = input;
        let passed = is_finished && invalid + set_aside == 0;
        let mut out = Output::stdout();
        if json {
            out.json(self)?;
        } else {
            writeln!(
                out,
                "{} appended {appended} · repeated {repeated} · invalid {invalid} · acknowledged {acknowledged} · \
                 set aside {set_aside} · waiting {waiting}",
                mark(passed && *unreadable == 0)
            )?;
            out.flush()?;
        }
        match unreadable {
            0 => Ok(passed.into()),
            _ => Err(Failure::new(format_args!("{unreadable} of the inputs could not be read"))),
        }
    }
}

//! `hos ingest`: one thread reads and validates while another commits.

mod queue;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use hephkit_hos::Intake;
use hephkit_hos::consumer::Disposition;
use hephkit_hos::intake::{Answer, Verdict};
use serde::Serialize;

use crate::config::{self, Purpose, Refreshers};
use crate::event_files::Skipped;
use crate::outcome::{Failure, Outcome};
use crate::output::{Output, mark, warn};
use crate::store::{Location, Settings};
use crate::{event_files, input, purge, report};
use queue::{InputGuard, PendingBatch, Queue};

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A producer's manifest, trusted as it is
    #[arg(short, long = "manifest", value_name = "FILE", required_unless_present = "config")]
    manifests: Vec<PathBuf>,
    /// The configuration of `hos serve`, whose producers, tenants and manifests then apply
    #[arg(long, value_name = "FILE", conflicts_with = "manifests")]
    config: Option<PathBuf>,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    settings: Settings,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Totals {
    applied: u64,
    non_authoritative: u64,
    superseded: u64,
    undeclared_capability: u64,
    duplicate: u64,
    /// Duplicates with other content.
    clashes: u64,
    /// Lines that are no event, and events that the intake refused.
    invalid: u64,
    situations: u64,
}

pub fn run(args: Args) -> Outcome {
    let manifests = input::install_manifests(&args.manifests)?;
    let config = args.config.as_deref().map(|path| config::load(path, Purpose::Ingesting)).transpose()?;
    args.location.create_and(async |store| {
        let (bindings, _refreshers) = match config {
            Some(config) => Some(config.into_bindings(&Refreshers::default(), warn).await),
            None => None,
        }
        .unzip();
        let start = async |consumer| match bindings {
            Some(bindings) => Intake::start(consumer, bindings).await,
            None => Intake::start_unbound(consumer, manifests).await,
        };
        let intake = args.settings.start(store, start).await?;
        let queue = Arc::new(Queue::default());
        // Not joined when the store fails, since it may be waiting for standard input.
        let reader = thread::spawn({
            let files = args.files.clone();
            let input = InputGuard(Arc::clone(&queue));
            move || event_files::read(&files, |delivery, origin| input.0.push(delivery, origin))
        });

        let mut totals = Totals::default();
        while let Some(pending) = queue.next().await {
            commit(&intake, pending, &args.files, &mut totals).await?;
        }
        let Skipped { invalid, unreadable } = reader.join().map_err(|_| Failure::new("the input could not be read"))?;
        totals.invalid += invalid;
        purge::report(args.settings.retention.purge(store).await?);

        let passed = totals.invalid + totals.clashes == 0;
        let mut out = Output::stdout();
        if args.json {
            out.json(&totals)?
        } else {
            totals.print(passed && unreadable == 0, &mut out)?
        }
        match unreadable {
            0 => Ok(passed.into()),
            _ => Err(Failure::new(format_args!("{unreadable} of {} inputs could not be read", args.files.len()))),
        }
    })
}

async fn commit(intake: &Intake, pending: PendingBatch, files: &[PathBuf], totals: &mut Totals) -> Result<(), Failure> {
    let answers = intake.submit_all(pending.batch).await;
    for (Answer { event, verdict, .. }, (file, line)) in answers.into_iter().zip(pending.origins) {
        let place = || format!("{}:{line}", input::label(&files[file]));
        let receipt = match verdict {
            Verdict::Stored(receipt) => receipt,
            Verdict::Refused(refusal) => {
                totals.invalid += 1;
                warn(format_args!("{}: {refusal}", place()));
                continue;
            }
            Verdict::Deferred(cause) => {
                let advice = format!("the events before {} are stored; it is safe to run this again", place());
                return Err(Failure::new(format_args!("{cause}\n{advice}")));
            }
        };
        *match receipt.disposition {
            Disposition::Applied => &mut totals.applied,
            Disposition::NonAuthoritative => &mut totals.non_authoritative,
            Disposition::Superseded => &mut totals.superseded,
            Disposition::UndeclaredCapability => &mut totals.undeclared_capability,
            Disposition::Duplicate => &mut totals.duplicate,
        } += 1;
        totals.situations += receipt.situations.len() as u64;
        if let Some(event) = event.filter(|_| receipt.clash) {
            totals.clashes += 1;
            warn(format_args!("{}: {}", place(), report::clash(&event)));
        }
    }
    Ok(())
}

impl Totals {
    fn print(&self, passed: bool, out: &mut Output) -> std::io::Result<()> {
        let Self {
            applied,
            non_authoritative,
            superseded,
            undeclared_capability,
            duplicate,
            clashes,
            invalid,
            situations,
        } = self;
        writeln!(
            out,
            "{} applied {applied} · non-authoritative {non_authoritative} · superseded {superseded} · undeclared \
             {undeclared_capability} · duplicate {duplicate} · clashes {clashes} · invalid {invalid} · situations {situations}",
            mark(passed)
        )?;
        out.flush()
    }
}

//! `hos ingest`: one thread reads and validates while another commits.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

use hephkit_hos::consumer::{Consumer, Delivery, Disposition};
use hephkit_hos::{Invalid, Rule};
use serde::Serialize;

use crate::input;
use crate::outcome::{Failure, Outcome};
use crate::output::{Output, mark, warn};
use crate::store::{Location, Settings};

/// How much JSON one transaction takes at most. Large ones write an entity once for many of its events.
const BATCH_BYTES: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A producer's manifest, trusted as it is
    #[arg(short, long = "manifest", value_name = "FILE", required = true)]
    manifests: Vec<PathBuf>,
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
    invalid: u64,
    situations: u64,
}

pub fn run(args: Args) -> Outcome {
    let manifests = input::install_manifests(&args.manifests)?;
    args.location.create_and(async |store| {
        let consumer = args.settings.start(store, manifests).await?;
        let queue = Arc::new(Queue::default());
        // Not joined when the store fails, since it may be waiting for standard input.
        let reader = thread::spawn({
            let (files, queue) = (args.files.clone(), Filling(Arc::clone(&queue)));
            move || read_all(&files, &queue)
        });

        let mut totals = Totals::default();
        while let Some(batch) = queue.take() {
            commit(&consumer, &batch, &args.files, &mut totals).await?;
        }
        let unreadable;
        (totals.invalid, unreadable) = reader.join().map_err(|_| Failure::new("the input could not be read"))?;
        store.purge().await?;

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

/// Queues the events of every file, and gives the numbers of invalid lines and of unreadable files.
fn read_all(files: &[PathBuf], Filling(queue): &Filling) -> (u64, usize) {
    let (mut invalid, mut unreadable) = (0, 0);
    let mut read = |file, path: &Path| -> Result<(), Failure> {
        let mut lines = input::lines(path)?;
        while let Some(line) = lines.next_line().map_err(|error| input::unreadable(path, error))? {
            match line.json.map_err(Invalid::from).and_then(Delivery::from_json) {
                Ok(delivery) => queue.push(delivery, (file, line.number)),
                Err(faults) => {
                    invalid += 1;
                    warn(format_args!("{}:{}: {faults}", input::label(path), line.number));
                }
            }
        }
        Ok(())
    };
    for (file, path) in files.iter().enumerate() {
        if let Err(failure) = read(file, path) {
            failure.report();
            unreadable += 1;
        }
    }
    (invalid, unreadable)
}

async fn commit(consumer: &Consumer, batch: &Batch, files: &[PathBuf], totals: &mut Totals) -> Result<(), Failure> {
    let receipts = consumer.deliver_all(&batch.deliveries).await?;
    for ((receipt, delivery), &(file, line)) in receipts.iter().zip(&batch.deliveries).zip(&batch.origins) {
        *match receipt.disposition {
            Disposition::Applied => &mut totals.applied,
            Disposition::NonAuthoritative => &mut totals.non_authoritative,
            Disposition::Superseded => &mut totals.superseded,
            Disposition::UndeclaredCapability => &mut totals.undeclared_capability,
            Disposition::Duplicate => &mut totals.duplicate,
        } += 1;
        totals.situations += receipt.situations.len() as u64;
        if receipt.clash {
            totals.clashes += 1;
            warn(format_args!("{}:{line}: {}", input::label(&files[file]), clash(delivery)));
        }
    }
    Ok(())
}

/// What to say of a known `source` and `id` that came with other content.
pub fn clash(delivery: &Delivery) -> String {
    let (source, id) = (&delivery.event().envelope().source, &delivery.event().envelope().id);
    format!("{source} sent the id {id} before with other content; the first version stays [{}]", Rule::IMMUTABLE_FACTS)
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

#[derive(Default)]
struct Batch {
    deliveries: Vec<Delivery>,
    /// The index of the file and the number of the line, for each delivery.
    origins: Vec<(usize, u64)>,
    bytes: usize,
}

/// Holds whatever was read during the last commit: a full batch from a file, a single event from a slow pipe.
#[derive(Default)]
struct Queue {
    /// The batch, and whether the input has ended.
    state: Mutex<(Batch, bool)>,
    changed: Condvar,
}

impl Queue {
    fn push(&self, delivery: Delivery, origin: (usize, u64)) {
        let (batch, _) = &mut *self.wait_while(|batch, _| batch.bytes >= BATCH_BYTES);
        if batch.bytes == 0 {
            self.changed.notify_all();
        }
        batch.bytes += delivery.json().len();
        batch.deliveries.push(delivery);
        batch.origins.push(origin);
    }

    fn take(&self) -> Option<Batch> {
        let batch = mem::take(&mut self.wait_while(|batch, has_ended| batch.bytes == 0 && !has_ended).0);
        self.changed.notify_all();
        (batch.bytes > 0).then_some(batch)
    }

    fn wait_while(&self, condition: impl Fn(&Batch, bool) -> bool) -> MutexGuard<'_, (Batch, bool)> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed
            .wait_while(state, |(batch, has_ended)| condition(batch, *has_ended))
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the queue's input when dropped, even by a panic.
struct Filling(Arc<Queue>);

impl Drop for Filling {
    fn drop(&mut self) {
        self.0.wait_while(|_, _| false).1 = true;
        self.0.changed.notify_all();
    }
}

//! Adds files to the journal: one thread reads and validates while another commits.

use std::path::PathBuf;
use std::thread;

use hephkit_hos::journal::{Appended, Entry, Journal, JournalError};
use hephkit_hos::{Event, Manifests, Standing};
use serde::Serialize;
use tokio::sync::mpsc;

use crate::outcome::Failure;
use crate::output::warn;
use crate::{event_files, input};

/// The most events in one transaction. A slow pipe's are committed one by one, as they come.
const MOST_TOGETHER: usize = 256;

#[derive(Default, Serialize)]
pub struct Totals {
    pub appended: u64,
    pub repeated: u64,
    pub invalid: u64,
    #[serde(skip)]
    pub unreadable: usize,
}

pub async fn append_files(
    journal: &Journal,
    files: &[PathBuf],
    manifests: &Manifests,
    totals: &mut Totals,
) -> Result<(), Failure> {
    let (sender, mut receiver) = mpsc::channel(MOST_TOGETHER);
    // Not joined after a failure or a signal, since it may be waiting for standard input.
    let reader = thread::spawn({
        let files = files.to_vec();
        move || event_files::read(&files, |delivery, origin| drop(sender.blocking_send((delivery, origin))))
    });
    let place = |(file, line): (usize, u64)| format!("{}:{line}", input::label(&files[file]));

    let mut read = Vec::new();
    while receiver.recv_many(&mut read, MOST_TOGETHER).await > 0 {
        let mut entries = Vec::new();
        let mut origins = Vec::new();
        for (delivery, origin) in read.drain(..) {
            if let Some(objection) = objection(delivery.event(), manifests) {
                totals.invalid += 1;
                warn(format_args!("{}: {objection}", place(origin)));
            } else {
                entries.push(Entry::from(&delivery));
                origins.push(origin);
            }
        }
        let Some(&first) = origins.first() else { continue };
        let outcomes = journal.append_all(&entries).await.map_err(|error| {
            let advice = format!("the events before {} are in the journal; it is safe to run this again", place(first));
            Failure::new(format_args!("{error}\n{advice}"))
        })?;
        for (outcome, origin) in outcomes.into_iter().zip(origins) {
            match outcome {
                Appended::New => totals.appended += 1,
                Appended::Repeated => totals.repeated += 1,
                Appended::Clash => {
                    totals.invalid += 1;
                    warn(format_args!("{}: {}", place(origin), JournalError::Clash));
                }
            }
        }
    }
    let skipped = reader.join().map_err(|_| Failure::new("the input could not be read"))?;
    totals.invalid += skipped.invalid;
    totals.unreadable = skipped.unreadable;
    Ok(())
}

/// Why the manifest's producer may not publish the event (delivery rule 3).
fn objection(event: &Event, manifests: &Manifests) -> Option<&'static str> {
    let mut dimensions: Vec<_> = event.statuses().map(|(dimension, _)| Some(dimension)).collect();
    if dimensions.is_empty() {
        dimensions.push(None);
    }
    if !manifests.iter().any(|trusted| trusted.manifest().producer == event.envelope().source) {
        Some("its source is not the manifest's producer")
    } else if dimensions.into_iter().all(|dimension| manifests.standing(event, dimension) == Standing::Denied) {
        Some("the manifest does not declare this event for its property")
    } else {
        None
    }
}

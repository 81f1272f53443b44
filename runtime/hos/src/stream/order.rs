//! Whether a recording keeps the order that its manifest declares.

use foldhash::HashMap;

use super::digest::Key;
use crate::data::Timestamp;
use crate::manifest::Ordering;
use crate::{Event, Fault, Rule};

/// The latest time so far, and its line, in each sequence that the producer promises to keep in order.
#[derive(Debug)]
pub(super) struct DeclaredOrder {
    ordering: Ordering,
    latest: HashMap<Key, (Timestamp, u64)>,
}

impl DeclaredOrder {
    pub(super) fn new(ordering: Ordering) -> Self {
        Self { ordering, latest: HashMap::default() }
    }

    /// Takes the first delivery of an event, and objects if a later one came before it.
    pub(super) fn note(&mut self, event: &Event, line: u64) -> Option<Fault> {
        let envelope = event.envelope();
        let mut overtaker = |sequence| {
            let latest = self.latest.entry(sequence).or_insert_with(|| (envelope.time.clone(), line));
            if latest.0.instant() > envelope.time.instant() {
                return Some(latest.1);
            }
            *latest = (envelope.time.clone(), line);
            None
        };
        let earlier_line = match self.ordering {
            Ordering::None => None,
            Ordering::Total => overtaker(Key::of("", "")),
            Ordering::PerSubject => {
                envelope.subjects.iter().filter_map(|subject| overtaker(Key::of(&envelope.tenant, subject))).max()
            }
        }?;
        let message = format!("is before that of line {earlier_line}, against the ordering that the manifest declares");
        Some(Fault::new("/time", message, Rule::NO_GLOBAL_ORDER))
    }
}

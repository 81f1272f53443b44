//! Which events have to wait for which, under the order that a manifest declares (delivery rule 2).

use foldhash::HashSet;

use super::queue::Queued;
use crate::manifest::Ordering;

/// The sequences in which some event is not yet acknowledged, so that later ones have to wait.
#[derive(Debug)]
pub(super) struct HeldSequences {
    ordering: Ordering,
    held: HashSet<String>,
}

impl HeldSequences {
    pub fn new(ordering: Ordering) -> Self {
        Self { ordering, held: HashSet::default() }
    }

    pub fn hold(&mut self, event: &Queued) {
        self.held.extend(sequences_of(self.ordering, event));
    }

    pub fn holds_back(&self, event: &Queued) -> bool {
        !self.held.is_empty() && sequences_of(self.ordering, event).iter().any(|sequence| self.held.contains(sequence))
    }

    pub fn holds_back_everything(&self) -> bool {
        self.ordering == Ordering::Total && !self.held.is_empty()
    }
}

/// For each event, the indices of the earlier ones that it directly follows.
pub(super) fn predecessors(ordering: Ordering, events: &[Queued]) -> Vec<Vec<usize>> {
    let mut latest = foldhash::HashMap::default();
    let predecessors_of = |(index, event)| {
        let earlier = sequences_of(ordering, event).into_iter().filter_map(|sequence| latest.insert(sequence, index));
        // An event may name a subject twice.
        earlier.filter(|&earlier| earlier != index).collect()
    };
    events.iter().enumerate().map(predecessors_of).collect()
}

/// A name for each sequence that the event is part of. Ids are unique only within their tenant.
fn sequences_of(ordering: Ordering, event: &Queued) -> Vec<String> {
    match ordering {
        Ordering::None => Vec::new(),
        Ordering::PerSubject => {
            event.subjects.split(' ').map(|subject| format!("{}/{subject}", event.tenant)).collect()
        }
        Ordering::Total => vec![String::new()],
    }
}

//! Sends one round's events, as many at once as their order allows.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hephkit::http_client::Connection;
use tokio::time::Instant;

use super::destination::{Destination, Setback, SetbackKind};
use super::order::predecessors;
use super::queue::{Message, Queued};
use crate::manifest::Ordering;

const MOST_IN_FLIGHT: usize = 16;
/// No request starts later than this, so that progress is recorded often and within the sender's turn.
const ROUND_TIME: Duration = Duration::from_secs(1);
/// So many failures in a row are not the fault of single events.
const MOST_FAILURES_IN_A_ROW: usize = 32;

/// The connections to a destination, and how it has been answering.
#[derive(Debug, Default)]
pub(super) struct Dispatcher {
    idle: Vec<Connection>,
    /// Until the destination has acknowledged something, it gets one request at a time.
    is_healthy: bool,
    failures_in_a_row: usize,
}

pub(super) struct Dispatched {
    /// For each event, `None` if it was not sent.
    pub answers: Vec<Option<Result<(), Setback>>>,
    /// Whether the destination needs a rest.
    pub should_pause: bool,
}

impl Dispatcher {
    pub async fn send(
        &mut self,
        destination: &Destination,
        ordering: Ordering,
        events: &[Queued],
        messages: &HashMap<i64, Message>,
    ) -> Dispatched {
        let mut readiness = Predecessors::new(&predecessors(ordering, events));
        let mut dispatched = Dispatched { answers: events.iter().map(|_| None).collect(), should_pause: false };
        let mut in_flight = FuturesUnordered::new();
        let deadline = Instant::now() + ROUND_TIME;
        loop {
            let room = if self.is_healthy { MOST_IN_FLIGHT } else { 1 };
            while in_flight.len() < room
                && !dispatched.should_pause
                && Instant::now() < deadline
                && let Some(index) = readiness.ready.pop_first()
            {
                let mut connection = self.idle.pop();
                in_flight.push(async move {
                    let answer = match messages.get(&events[index].ordinal) {
                        Some(message) => destination.post(&mut connection, &message.digest, &message.json).await,
                        // Another sender has delivered it, and it has been purged.
                        None => Ok(()),
                    };
                    (index, connection, answer)
                });
            }

            let Some((index, connection, answer)) = in_flight.next().await else { return dispatched };
            self.idle.extend(connection);
            match &answer {
                Ok(()) | Err(Setback { kind: SetbackKind::Refused, .. }) => {
                    self.is_healthy = true;
                    self.failures_in_a_row = 0;
                    readiness.finish(index);
                }
                Err(setback) => {
                    self.failures_in_a_row += 1;
                    if setback.kind == SetbackKind::Unavailable
                        || setback.retry_after.is_some()
                        || self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW
                    {
                        self.is_healthy = false;
                        self.failures_in_a_row = 0;
                        dispatched.should_pause = true;
                    }
                }
            }
            dispatched.answers[index] = Some(answer);
        }
    }
}

/// Which events have no unfinished predecessor.
struct Predecessors {
    ready: BTreeSet<usize>,
    unfinished_predecessors: Vec<usize>,
    successors: Vec<Vec<usize>>,
}

impl Predecessors {
    fn new(predecessors: &[Vec<usize>]) -> Self {
        let mut successors = vec![Vec::new(); predecessors.len()];
        for (index, earlier) in predecessors.iter().enumerate() {
            earlier.iter().for_each(|&earlier| successors[earlier].push(index));
        }
        Self {
            ready: (0..predecessors.len()).filter(|&index| predecessors[index].is_empty()).collect(),
            unfinished_predecessors: predecessors.iter().map(Vec::len).collect(),
            successors,
        }
    }

    fn finish(&mut self, index: usize) {
        for &successor in &self.successors[index] {
            self.unfinished_predecessors[successor] -= 1;
            if self.unfinished_predecessors[successor] == 0 {
                self.ready.insert(successor);
            }
        }
    }
}

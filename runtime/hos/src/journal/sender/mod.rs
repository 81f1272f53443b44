//! Delivers the journal to one consumer as signed webhooks.
//!
//! A sender sweeps its destination's queue from the oldest event on, a page to a round. It passes over an event that is
//! waiting for its next attempt, and over those that the declared order puts behind it. At the end of the queue it
//! stays and takes new events, until one that it passed over is due.

mod destination;
mod dispatch;
mod order;
mod queue;

use std::convert::Infallible;
use std::time::Duration;

use tokio::time::sleep;

pub use destination::{Destination, DestinationError};

use super::backlog::id_of;
use super::{FailedDelivery, Journal, JournalError};
use crate::manifest::Ordering;
use destination::{LONGEST_RETRY_AFTER, SetbackKind};
use dispatch::Dispatcher;
use order::HeldSequences;
use queue::{Progress, Queue, Queued, later_by};

/// How long a sender with nothing to do waits before it looks again.
const IDLE: Duration = Duration::from_millis(100);
/// Another process may put an event back in the queue, which only a new sweep finds.
const LONGEST_SWEEP: Duration = Duration::from_secs(5);
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const LONGEST_EVENT_BACKOFF: Duration = Duration::from_mins(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Delivers every event of a [`Journal`] to one [`Destination`] at least once.
///
/// Several processes may each run one for the same destination. They take turns.
///
/// ```
/// use hephkit::webhook::{Secret, Signer};
/// use hephkit_hos::Manifest;
/// use hephkit_hos::journal::{Destination, Journal, Sender, Tenants};
///
/// async fn start(journal: Journal, manifest: &Manifest, secret: Secret) -> Result<(), Box<dyn std::error::Error>> {
///     let destination = Destination::new("https://hos.example.com/events/pms", Signer::new(secret), Tenants::All)?;
///     tokio::spawn(Sender::new(journal, destination, manifest.delivery.ordering).await?.run());
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Sender {
    queue: Queue,
    destination: Destination,
    ordering: Ordering,
    dispatcher: Dispatcher,
    sweep: Option<Sweep>,
    paused_until: i64,
    pauses_in_a_row: i64,
}

/// What one round did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Round {
    /// How many events the consumer acknowledged.
    pub acknowledged: u64,
    /// The events that it did not.
    pub failures: Vec<FailedDelivery>,
}

#[derive(Debug)]
struct Sweep {
    /// Every queued event up to this ordinal has been sent or passed over.
    after: i64,
    held: HeldSequences,
    /// When to begin again, once the end of the queue has been reached.
    restart_at: i64,
    is_at_end: bool,
}

impl Sweep {
    fn pass_over(&mut self, event: &Queued, due: i64) {
        self.held.hold(event);
        self.restart_at = self.restart_at.min(due);
    }
}

impl Sender {
    /// Prepares to deliver in `ordering`, which is the manifest's. A destination that the journal does not know yet
    /// gets every event that it holds.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn new(journal: Journal, destination: Destination, ordering: Ordering) -> Result<Self, JournalError> {
        let queue = Queue::open(journal, &destination.name).await?;
        Ok(Self {
            queue,
            destination,
            ordering,
            dispatcher: Dispatcher::default(),
            sweep: None,
            paused_until: 0,
            pauses_in_a_row: 0,
        })
    }

    /// Delivers until it is dropped, and logs each failure. It outlasts outages of the consumer and of the database.
    pub async fn run(mut self) -> Infallible {
        loop {
            match self.next_round().await {
                Ok(round) => {
                    let destination = self.destination.name();
                    // The reason may quote the event, so it stays in the journal.
                    for FailedDelivery { id, attempts, set_aside, .. } in round.failures {
                        tracing::warn!(destination, event.id = id, attempts, set_aside, "a delivery failed");
                    }
                }
                Err(error) => {
                    tracing::error!("{error}");
                    sleep(FIRST_BACKOFF).await;
                }
            }
        }
    }

    /// Whether every committed event has been acknowledged or set aside.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn is_done(&self) -> Result<bool, JournalError> {
        let is_empty = self.queue.is_empty().await?;
        self.queue.check_known().await.map(|()| is_empty)
    }

    /// Sends some of the events that are due, or waits a moment if there are none. Dropping it loses nothing.
    ///
    /// # Errors
    ///
    /// If the database fails. The round's events are then sent again.
    pub async fn next_round(&mut self) -> Result<Round, JournalError> {
        let now = self.queue.clock().await?;
        if now < self.paused_until && self.paused_until <= later_by(now, LONGEST_RETRY_AFTER) {
            sleep(IDLE).await;
            return Ok(Round::default());
        }
        // Taken, so that a round that fails or is dropped is followed by a new sweep.
        let unfinished = self.sweep.take().filter(|sweep| {
            let is_over = now >= sweep.restart_at || sweep.restart_at > later_by(now, LONGEST_SWEEP);
            !(sweep.is_at_end && is_over)
        });
        if unfinished.is_none() {
            self.queue.check_known().await?;
        }
        let mut sweep = unfinished.unwrap_or_else(|| Sweep {
            after: 0,
            held: HeldSequences::new(self.ordering),
            restart_at: later_by(now, LONGEST_SWEEP),
            is_at_end: false,
        });

        let mut progress = Progress::default();
        let events = self.choose(&mut sweep, &mut progress, now).await?;
        let mut round = Round::default();
        if !events.is_empty() {
            let Some(acknowledged) = self.send(&events, &mut sweep, &mut progress, now).await? else {
                sleep(IDLE).await;
                return Ok(round);
            };
            round.acknowledged = acknowledged;
        }
        if !events.is_empty() || !progress.finished.is_empty() {
            self.queue.record(&progress).await?;
        } else if sweep.is_at_end {
            sleep(IDLE).await;
        }
        round.failures = progress.failed.into_iter().map(|(failure, _)| failure).collect();
        self.sweep = Some(sweep);
        Ok(round)
    }

    /// Moves the sweep on by a page, and gives the events of it that may be sent.
    async fn choose(&self, sweep: &mut Sweep, progress: &mut Progress, now: i64) -> sqlx::Result<Vec<Queued>> {
        let mut chosen = Vec::new();
        if sweep.held.holds_back_everything() {
            sweep.is_at_end = true;
            return Ok(chosen);
        }
        let (page, is_last) = self.queue.page(sweep.after).await?;
        sweep.is_at_end = is_last;
        for event in page {
            sweep.after = event.ordinal;
            // A time beyond the longest wait was written by a clock that was ahead.
            let is_due = event.due <= now || event.due > later_by(now, LONGEST_RETRY_AFTER);
            if !self.destination.tenants.includes(&event.tenant) {
                progress.finished.push(event.ordinal);
            } else if !is_due {
                sweep.pass_over(&event, event.due);
            } else if sweep.held.holds_back(&event) {
                sweep.held.hold(&event);
            } else {
                chosen.push(event);
            }
        }
        Ok(chosen)
    }

    /// Gives the number of acknowledgements, or `None` if it is not this sender's turn.
    async fn send(
        &mut self,
        events: &[Queued],
        sweep: &mut Sweep,
        progress: &mut Progress,
        now: i64,
    ) -> sqlx::Result<Option<u64>> {
        let Some(messages) = self.queue.take_turn(events, now).await? else { return Ok(None) };
        let dispatched = self.dispatcher.send(&self.destination, self.ordering, events, &messages).await;
        let now = self.queue.clock().await?;

        let mut acknowledged = 0;
        let mut longest_retry_after = Duration::ZERO;
        for (event, answer) in events.iter().zip(dispatched.answers) {
            match answer {
                Some(Ok(())) => {
                    acknowledged += 1;
                    progress.finished.push(event.ordinal);
                }
                Some(Err(setback)) => {
                    let retry_after = setback.retry_after.unwrap_or_default();
                    let due = later_by(now, backoff(event.attempts, LONGEST_EVENT_BACKOFF).max(retry_after));
                    let set_aside = setback.kind == SetbackKind::Refused;
                    if !set_aside {
                        sweep.pass_over(event, due);
                        longest_retry_after = longest_retry_after.max(retry_after);
                    }
                    let failure = FailedDelivery {
                        number: event.ordinal.unsigned_abs(),
                        id: messages.get(&event.ordinal).map(|message| id_of(&message.json)).unwrap_or_default(),
                        attempts: event.attempts.unsigned_abs() + 1,
                        set_aside,
                        reason: setback.reason,
                    };
                    progress.failed.push((failure, due));
                }
                None if sweep.held.holds_back(event) => sweep.held.hold(event),
                // The round ended before its turn, so the sweep goes on from here.
                None => {
                    sweep.after = sweep.after.min(event.ordinal - 1);
                    sweep.is_at_end = false;
                }
            }
        }

        if acknowledged > 0 {
            self.pauses_in_a_row = 0;
        }
        if dispatched.should_pause {
            let pause = backoff(self.pauses_in_a_row, LONGEST_PAUSE).max(longest_retry_after);
            self.paused_until = later_by(now, pause);
            progress.paused_until = Some(self.paused_until);
            self.pauses_in_a_row += 1;
        }
        Ok(Some(acknowledged))
    }
}

/// Doubles with each earlier failure. Up to half is taken off at random, so that producers do not come back together.
fn backoff(earlier_failures: i64, longest: Duration) -> Duration {
    let full = (FIRST_BACKOFF * (1 << earlier_failures.clamp(0, 16))).min(longest);
    let chance = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
    full.mul_f64(1.0 - chance / 2.0)
}

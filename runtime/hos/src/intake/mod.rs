//! The one way into a store for events from outside: it checks who may send what, and commits them in groups.
//!
//! Every transport is a loop that knows which producer it is talking to, and hands over that producer's bytes. It
//! acknowledges each event that is stored or refused, and leaves a deferred one to be sent again.
//!
//! ```
//! use hephkit_hos::intake::{Bindings, Producer, Refusal, Verdict};
//! use hephkit_hos::{Consumer, Intake, Manifest, Store, TrustedManifest};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let desk_json = br#"{
//! #     "hosmanifestversion": "0.1", "producer": "urn:example:desk", "name": "Desk",
//! #     "organization": { "name": "Harbour Hotels" }, "system_role": "pms", "property_ids": ["quay"],
//! #     "events": [{ "type": "reservation.cancelled", "authoritative": true }],
//! #     "delivery": { "mechanisms": ["stream"], "guarantee": "at-least-once", "ordering": "none" },
//! #     "replay": { "supported": false }, "retention": { "event_days": 30 }, "limitations": []
//! # }"#;
//! let manifest = TrustedManifest::install(Manifest::from_json(desk_json)?);
//! let bindings = Bindings::new([("quay".parse()?, "harbour".parse()?)])
//!     .with_producer(Producer::installed(manifest, ["harbour".parse()?]));
//! let intake = Intake::start(Consumer::builder(Store::memory()), bindings).await?;
//!
//! let desk = "urn:example:desk".parse()?;
//! assert!(matches!(intake.submit(&desk, b"{}").await, Verdict::Refused(Refusal::Invalid(_))));
//! # Ok(())
//! # }
//! ```

mod authorities;
mod batch;
mod bindings;
mod committer;
#[cfg(feature = "nats")]
mod jetstream;
mod job;
mod observer;
#[cfg(feature = "retrieval")]
mod polling;
mod screening;
mod store_clock;
mod verdict;

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

pub use batch::Batch;
pub use bindings::{Bindings, Producer};
#[cfg(feature = "nats")]
pub use jetstream::JetStreamReader;
pub use observer::Observer;
#[cfg(feature = "retrieval")]
pub use polling::{PollError, Poller};
pub use verdict::{Answer, Deferral, Refusal, Verdict};

use crate::consumer::{Builder, Error};
use crate::data::Uri;
use crate::{Consumer, Manifests, Store};
use committer::{Committer, Request};
use screening::Policy;
use store_clock::StoreClock;

/// How many batches may wait for the next commit.
const MOST_WAITING: usize = 256;
/// How often the log is searched for events that another consumer left undeclared.
const UPKEEP_EVERY: Duration = Duration::from_secs(1);

/// Takes events from producers into a [`Consumer`]. Clones share it, and it stops when the last is dropped.
///
/// It needs a tokio runtime with timers.
#[derive(Clone)]
pub struct Intake {
    consumer: Arc<Consumer>,
    requests: mpsc::Sender<Request>,
    observer: Arc<OnceLock<Arc<dyn Observer>>>,
}

impl Intake {
    /// Starts under an operator's bindings, and records their tenants and authorities in the store.
    ///
    /// Try once to retrieve each manifest before this, or the quicker producer would win a disputed authority.
    ///
    /// # Errors
    ///
    /// If two manifests claim one authority, or the store or a projection fails.
    pub async fn start(consumer: Builder, bindings: Bindings) -> Result<Self, Error> {
        let (policy, manifests) = Policy::bind(bindings, consumer.0.store()).await?;
        Self::spawn(consumer.start(manifests).await?, policy).await
    }

    /// Starts without bindings, for [files](Batch::from_operator) under manifests that an operator has installed.
    /// It keeps to the tenants and authorities that the store has recorded, and records none.
    ///
    /// # Errors
    ///
    /// As [`start`](Self::start), and if a manifest claims what the store records as another producer's.
    pub async fn start_unbound(consumer: Builder, manifests: Manifests) -> Result<Self, Error> {
        let policy = Policy::recorded(&manifests, consumer.0.store()).await?;
        Self::spawn(consumer.start(manifests).await?, policy).await
    }

    async fn spawn(consumer: Consumer, policy: Policy) -> Result<Self, Error> {
        let consumer = Arc::new(consumer);
        let clock = Arc::new(StoreClock::default());
        clock.set_by(consumer.store()).await?;
        let (requests, inbox) = mpsc::channel(MOST_WAITING);
        let observer = Arc::default();
        let committer = Committer::new(Arc::clone(&consumer), policy, Arc::clone(&clock), Arc::clone(&observer));
        let upkeep = keep_up(Arc::clone(&consumer), clock);
        tokio::spawn(async {
            tokio::select! {
                () = committer.run(inbox) => {}
                () = upkeep => {}
            }
        });
        Ok(Self { consumer, requests, observer })
    }

    /// Tells `observer` of each commit and answer from now on. An intake has one observer, so only the first counts.
    pub fn observe(&self, observer: Arc<dyn Observer>) {
        self.observer.get_or_init(|| observer);
    }

    /// Takes one event from a producer that [waits for the answer](Batch::from_request).
    ///
    /// `producer` is the source of whoever the transport has authenticated. Never take it from the event.
    pub async fn submit(&self, producer: &Uri, json: &[u8]) -> Verdict {
        let mut batch = Batch::from_request(producer.clone());
        batch.push(json);
        self.submit_all(batch).await.remove(0).verdict
    }

    /// Takes many events, and gives an answer for each, in order. One that is refused does not affect the others.
    pub async fn submit_all(&self, batch: Batch) -> Vec<Answer> {
        let count = batch.len();
        let (reply, answers) = oneshot::channel();
        // If the task has gone, the reply is dropped with the request.
        let _ = self.requests.send(Request::Submit(batch, reply)).await;
        let verdict = Verdict::Deferred(Deferral::Stopped);
        let stopped = Answer { event: None, tenant: None, id_of_invalid: None, verdict };
        answers.await.unwrap_or_else(|_| vec![stopped; count])
    }

    /// Replaces the bindings, between two commits.
    ///
    /// # Errors
    ///
    /// If two manifests claim one authority, or the store fails. The old bindings then stay.
    ///
    /// # Panics
    ///
    /// If the runtime that it was started on has shut down.
    pub async fn rebind(&self, bindings: Bindings) -> Result<(), Error> {
        let (reply, outcome) = oneshot::channel();
        let _ = self.requests.send(Request::Rebind(bindings, reply)).await;
        outcome.await.expect("the intake's task runs as long as its runtime")
    }

    /// Whether a manifest of this producer is in force. Without one, all that it sends is deferred.
    pub fn has_manifest(&self, producer: &Uri) -> bool {
        self.consumer.manifests().has_producer(producer)
    }

    /// The manifests in force.
    pub fn manifests(&self) -> Arc<Manifests> {
        self.consumer.manifests()
    }

    /// How many batches are waiting for the next commit.
    pub fn queue_depth(&self) -> usize {
        MOST_WAITING - self.requests.capacity()
    }

    /// The store, for reading.
    pub fn store(&self) -> &Store {
        self.consumer.store()
    }

    /// The cursor that was last [committed](Batch::move_cursor) under this name.
    ///
    /// # Errors
    ///
    /// If the store fails.
    pub async fn cursor(&self, name: &str) -> Result<Option<String>, Error> {
        Ok(self.store().setting(&batch::cursor_setting(name)).await?)
    }
}

impl fmt::Debug for Intake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Intake").field("consumer", &self.consumer).finish_non_exhaustive()
    }
}

/// Applies what another consumer, or this one under earlier manifests, left undeclared. It also reads the store's clock.
async fn keep_up(consumer: Arc<Consumer>, clock: Arc<StoreClock>) {
    let mut was_failing = false;
    loop {
        tokio::time::sleep(UPKEEP_EVERY).await;
        let outcome = committer::catching_panics(async {
            clock.set_by(consumer.store()).await?;
            consumer.apply_newly_declared().await
        });
        let outcome = outcome.await;
        match &outcome {
            Ok(0) => {}
            Ok(declared) => tracing::info!(declared, "applied stored events that were undeclared"),
            Err(_) if was_failing => {}
            Err(error) => tracing::error!("stored events that were undeclared cannot be judged for now: {error}"),
        }
        was_failing = outcome.is_err();
    }
}

/// Tells the operator what the producer of a feed cannot be told. It quotes no value, since those may be personal data.
#[cfg(any(feature = "nats", feature = "retrieval"))]
fn log_faults(producer: &Uri, answers: &[Answer]) {
    let refused = answers.iter().filter(|answer| matches!(answer.verdict, Verdict::Refused(_))).count();
    if refused > 0 {
        tracing::warn!(%producer, refused, "messages were refused and set aside");
    }
    for answer in answers {
        if let (Verdict::Stored(receipt), Some(event)) = (&answer.verdict, &answer.event)
            && receipt.clash
        {
            tracing::warn!(%producer, "the id {} came before with other content; the first version stays", event.id);
        }
    }
}

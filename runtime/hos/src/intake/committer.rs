//! The one task that writes: it commits all waiting events together, and changes manifests between commits.
//!
//! When a transaction fails because of some of its properties, it is halved until those are alone. The events of a
//! locked property then wait apart, so that they hold up nobody else's.

use std::mem;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use foldhash::HashSet;
use futures_util::FutureExt;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use super::job::Job;
use super::screening::Policy;
use super::store_clock::StoreClock;
use super::{Answer, Batch, Bindings, Deferral, MOST_WAITING, Observer, Verdict};
use crate::Consumer;
use crate::consumer::{Delivery, Error, OtherZones, Outcome};
use crate::state::Place;
use crate::store::{Bookkeeping, LOCK_WAIT};

/// How often a dispute, or a change of manifests that the store missed, is taken up again.
const SETTLE_EVERY: Duration = Duration::from_secs(5);
/// The wait for a lock while looking for the properties that are locked. The whole group has had a long one.
const BRIEF_LOCK_WAIT: Duration = Duration::from_millis(2);

pub(super) enum Request {
    Submit(Batch, oneshot::Sender<Vec<Answer>>),
    Rebind(Bindings, oneshot::Sender<Result<(), Error>>),
}

pub(super) struct Committer {
    consumer: Arc<Consumer>,
    policy: Policy,
    clock: Arc<StoreClock>,
    observer: Arc<OnceLock<Arc<dyn Observer>>>,
    manifest_changed: Arc<Notify>,
    /// Tasks that tell `manifest_changed` of each producer's changes.
    watchers: JoinSet<()>,
    next_settling: Option<Instant>,
    jobs: Vec<Job>,
    locked: HashSet<Place>,
    next_lock_try: Instant,
}

/// Which of the waiting events go into a transaction.
enum Part {
    NotLocked,
    /// Sorted.
    Only(Vec<Place>),
}

/// How a transaction ended, if nothing failed.
enum CommitOutcome {
    Done,
    /// Nothing was committed, and the events that were not refused are waiting again.
    SomeRefused,
}

impl Committer {
    pub fn new(
        consumer: Arc<Consumer>,
        policy: Policy,
        clock: Arc<StoreClock>,
        observer: Arc<OnceLock<Arc<dyn Observer>>>,
    ) -> Self {
        let mut committer = Self {
            consumer,
            policy,
            clock,
            observer,
            manifest_changed: Arc::default(),
            watchers: JoinSet::new(),
            next_settling: None,
            jobs: Vec::new(),
            locked: HashSet::default(),
            next_lock_try: Instant::now(),
        };
        committer.watch_manifests();
        committer
    }

    /// Runs until every handle of the intake is gone.
    pub async fn run(mut self, mut inbox: mpsc::Receiver<Request>) {
        let mut requests = Vec::new();
        loop {
            tokio::select! {
                // A manifest that has just been lost must not outlive its turn in the queue.
                biased;
                () = self.manifest_changed.notified() => self.follow_manifests(true).await,
                () = until(self.next_settling) => self.follow_manifests(false).await,
                count = inbox.recv_many(&mut requests, MOST_WAITING) => {
                    if count == 0 {
                        return;
                    }
                    for request in requests.drain(..) {
                        self.accept(request).await;
                    }
                    self.commit_jobs().await;
                }
                () = until((!self.jobs.is_empty()).then_some(self.next_lock_try)) => self.commit_jobs().await,
            }
        }
    }

    async fn accept(&mut self, request: Request) {
        match request {
            Request::Submit(batch, reply) => {
                let manifests = self.consumer.manifests();
                self.jobs.push(Job::screen(batch, reply, &self.policy, &manifests, self.clock.unix_seconds()));
            }
            Request::Rebind(bindings, reply) => {
                // What was screened under the old bindings is judged under the old manifests.
                self.commit_jobs().await;
                let _ = reply.send(self.rebind(bindings).await);
            }
        }
    }

    async fn rebind(&mut self, bindings: Bindings) -> Result<(), Error> {
        let (policy, manifests) = Policy::bind(bindings, self.consumer.store()).await?;
        self.consumer.replace_manifests(manifests)?;
        self.policy = policy;
        self.watch_manifests();
        Ok(())
    }

    fn watch_manifests(&mut self) {
        self.watchers = JoinSet::new();
        let Policy::Bound(bound) = &self.policy else { return };
        self.next_settling = bound.is_disputed().then(|| Instant::now() + SETTLE_EVERY);
        for producer in &bound.bindings.producers {
            let mut manifest = producer.manifest.clone();
            let changed = Arc::clone(&self.manifest_changed);
            self.watchers.spawn(async move {
                while manifest.changed().await.is_ok() {
                    changed.notify_one();
                }
            });
        }
    }

    /// Without a new offer, only another server can have changed anything, by deciding a dispute the other way.
    async fn follow_manifests(&mut self, has_new_offer: bool) {
        let Policy::Bound(bound) = &mut self.policy else { return };
        let settled = bound.settle(self.consumer.store()).await;
        self.next_settling = (settled.is_err() || bound.is_disputed()).then(|| Instant::now() + SETTLE_EVERY);
        if !has_new_offer && matches!(settled, Ok(false)) {
            return;
        }
        // Also when the store has failed, since a lost manifest must stop counting.
        let replaced = self.consumer.replace_manifests(bound.manifests());
        match settled.map_err(Error::from).and(replaced) {
            Ok(()) => tracing::info!("the manifests changed"),
            Err(error) => tracing::error!("the store has yet to follow a change of manifests: {error}"),
        }
    }

    async fn commit_jobs(&mut self) {
        self.commit_in_halves(Part::NotLocked).await;
        self.reply_to_finished();
        if Instant::now() >= self.next_lock_try && !self.locked.is_empty() {
            let mut places = Vec::from_iter(mem::take(&mut self.locked));
            places.sort_unstable();
            self.commit_in_halves(Part::Only(places)).await;
            self.reply_to_finished();
        }
    }

    fn reply_to_finished(&mut self) {
        let now = Instant::now();
        self.jobs
            .extract_if(.., |job| job.is_done() || job.deadline <= now)
            .for_each(|job| job.reply(self.observer.get()));
    }

    async fn commit_in_halves(&mut self, whole: Part) {
        let mut parts = vec![(whole, LOCK_WAIT)];
        while let Some((part, lock_wait)) = parts.pop() {
            let (error, mut places) = match self.commit(&part, lock_wait).await {
                Ok(CommitOutcome::Done) => continue,
                Ok(CommitOutcome::SomeRefused) => {
                    parts.push((part, lock_wait));
                    continue;
                }
                Err(failure) => failure,
            };
            let is_locked = matches!(&error, Error::Store(error) if error.is_locked());
            let is_of_the_database = matches!(&error, Error::Store(error) if !error.is_of_a_record());
            if places.len() > 1 && (is_locked || !is_of_the_database) {
                let second_half = places.split_off(places.len() / 2);
                parts.extend([second_half, places].map(|half| (Part::Only(half), BRIEF_LOCK_WAIT)));
            } else if is_locked {
                self.locked.extend(places);
                self.next_lock_try = Instant::now() + LOCK_WAIT;
            } else {
                self.fail(&part, &Deferral::Failed(Arc::new(error)));
            }
        }
    }

    /// One transaction. If it fails, the jobs are as they were, and the error comes with the places that were in it.
    async fn commit(&mut self, part: &Part, lock_wait: Duration) -> Result<CommitOutcome, (Error, Vec<Place>)> {
        let Self { jobs, locked, consumer, observer, .. } = self;
        let mut deliveries = Vec::with_capacity(jobs.iter().map(|job| job.pending.len()).sum());
        // For each delivery, the index of its job and that of its answer.
        let mut owners = Vec::with_capacity(deliveries.capacity());
        for (job_index, job) in jobs.iter_mut().enumerate() {
            for (answer_index, delivery) in job.pending.extract_if(.., |(_, delivery)| part.has(delivery, locked)) {
                owners.push((job_index, answer_index));
                deliveries.push(delivery);
            }
        }
        let mut bookkeeping = Bookkeeping::default();
        for job in jobs.iter().filter(|job| job.pending.is_empty()) {
            bookkeeping.refused.extend(job.refused.iter().map(|(_, refused)| refused));
            bookkeeping.settings.extend(job.cursor.iter().map(|(name, json)| (name.as_str(), json.as_str())));
        }
        if deliveries.is_empty() && bookkeeping.refused.is_empty() && bookkeeping.settings.is_empty() {
            return Ok(CommitOutcome::Done);
        }

        let start = Instant::now();
        let delivering = consumer.try_deliver_all(&deliveries, &bookkeeping, lock_wait, OtherZones::Refuse);
        match catching_panics(delivering).await {
            Ok(Outcome::Committed(receipts)) => {
                observer.get().inspect(|observer| observer.committed(start.elapsed()));
                for ((job, answer), receipt) in owners.into_iter().zip(receipts) {
                    jobs[job].answers[answer].verdict = Verdict::Stored(receipt);
                }
                for job in jobs.iter_mut().filter(|job| job.pending.is_empty()) {
                    job.refused.clear();
                    job.cursor = None;
                }
                Ok(CommitOutcome::Done)
            }
            Ok(Outcome::InOtherZones(mismatches)) => {
                let mut mismatches = mismatches.into_iter().peekable();
                for (index, ((job, answer), delivery)) in owners.into_iter().zip(deliveries).enumerate() {
                    match mismatches.next_if(|(refused, _)| *refused == index) {
                        Some((_, zone)) => jobs[job].refuse_time_zone(answer, &delivery, zone),
                        None => jobs[job].pending.push((answer, delivery)),
                    }
                }
                Ok(CommitOutcome::SomeRefused)
            }
            Err(error) => {
                let mut places = Vec::from_iter(deliveries.iter().map(Delivery::place));
                places.sort_unstable();
                places.dedup();
                for ((job, answer), delivery) in owners.into_iter().zip(deliveries) {
                    jobs[job].pending.push((answer, delivery));
                }
                Err((error, places))
            }
        }
    }

    /// Defers the events of a part, and the bookkeeping that was to be committed with them or after them.
    fn fail(&mut self, part: &Part, deferral: &Deferral) {
        for job in &mut self.jobs {
            let mut is_affected = job.pending.is_empty();
            for (index, _) in job.pending.extract_if(.., |(_, delivery)| part.has(delivery, &self.locked)) {
                job.answers[index].verdict = Verdict::Deferred(deferral.clone());
                is_affected = true;
            }
            if is_affected {
                job.defer_bookkeeping(deferral);
            }
        }
    }
}

impl Part {
    fn has(&self, delivery: &Delivery, locked: &HashSet<Place>) -> bool {
        match self {
            Self::NotLocked => locked.is_empty() || !locked.contains(&delivery.place()),
            Self::Only(places) => places.binary_search(&delivery.place()).is_ok(),
        }
    }
}

async fn until(moment: Option<Instant>) {
    match moment {
        Some(moment) => sleep_until(moment).await,
        None => std::future::pending().await,
    }
}

/// A projection that panics fails its transaction, which takes back its edits, and not the intake.
pub(super) async fn catching_panics<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let panicked = |_| Err(Error::Projection { name: "of this consumer".into(), cause: "it panicked".into() });
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(panicked)
}

//! One attempt's hold on its record, from the claim to completion or release.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, sleep};
use tracing::{Instrument, Span};

use super::Error;
use super::builder::Settings;
use super::engine::Engine;
use super::store::{Claim, Outcome, StoreError, StoreTransaction};

const FIRST_RETRY: Duration = Duration::from_millis(50);
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

/// While this exists the lease is renewed, and `Idempotency::drain` waits.
pub(super) struct Lease {
    engine: Arc<Engine>,
    pub lease_state: Arc<LeaseState>,
}

/// What a lease shares with its handler and with the task that renews it.
#[derive(Debug)]
pub(super) struct LeaseState {
    pub claim: Claim,
    pub since: Instant,
    pub span: Span,
    pub response_limit: usize,
    /// Whether the handler's own transaction completed the record, once it has tried.
    pub committed: OnceLock<bool>,
    renew_for: Duration,
    has_unstored_result: AtomicBool,
}

impl LeaseState {
    /// Whether the attempt keeps its lease. One that has finished is not stuck, however long the store makes it wait.
    pub fn is_alive(&self) -> bool {
        self.since.elapsed() < self.renew_for || self.has_unstored_result.load(Relaxed)
    }

    /// Commits the transaction with the record's completion in it, or rolls it back if the record is not ours any more.
    pub async fn commit(&self, transaction: impl StoreTransaction, outcome: &Outcome) -> Result<(), Error> {
        // If this fails after the database has committed, the release that follows finds nothing in flight to remove.
        let is_committed = transaction.commit_with(&self.claim, outcome).await.map_err(Error::Store)?;
        self.committed.get_or_init(|| is_committed);
        if is_committed { Ok(()) } else { Err(Error::Superseded) }
    }
}

impl Lease {
    pub fn new(engine: &Arc<Engine>, claim: Claim) -> Self {
        let Settings { response_limit, renew_for, .. } = engine.settings;
        let lease_state = Arc::new(LeaseState {
            claim,
            since: Instant::now(),
            span: Span::current(),
            response_limit,
            committed: OnceLock::new(),
            renew_for,
            has_unstored_result: AtomicBool::new(false),
        });
        engine.active_leases.ensure_upkeep(engine);
        engine.active_leases.add(&lease_state);
        Self { engine: Arc::clone(engine), lease_state }
    }

    pub fn claim(&self) -> &Claim {
        &self.lease_state.claim
    }

    /// Runs the operation, then completes the record with its outcome. Without one, or after a panic, releases it.
    pub async fn run<T>(self, operation: impl Future<Output = (T, Option<Outcome>)>) -> T {
        let (result, outcome) = match AssertUnwindSafe(operation).catch_unwind().await {
            Ok((output, outcome)) => (Ok(output), outcome),
            Err(panic) => (Err(panic), None),
        };
        self.finish(outcome).await;
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Completes the record with `outcome`, or releases it if there is none.
    pub async fn finish(self, outcome: Option<Outcome>) {
        match self.lease_state.committed.get() {
            Some(true) => {}
            // The outcome would only say that the transaction was refused.
            Some(false) => self.settle(None).await,
            None => self.settle(outcome).await,
        }
    }

    /// Tries once to undo a claim that failed, in case it reached the store. If it stays, its lease will expire.
    pub async fn withdraw(self) {
        let _ = self.engine.timed(self.engine.store.release(self.claim())).await;
    }

    /// The caller waits for the first try only, and gets its real result either way.
    async fn settle(self, outcome: Option<Outcome>) {
        match self.try_settle(outcome.as_ref()).await {
            Ok(true) => {}
            Ok(false) => tracing::warn!("the idempotency record is no longer this attempt's to complete or release"),
            Err(error) => {
                tracing::warn!({ exception.message = %error }, "could not settle an idempotency record; retrying");
                self.lease_state.has_unstored_result.store(outcome.is_some(), Relaxed);
                tokio::spawn(self.keep_settling(outcome).in_current_span());
            }
        }
    }

    async fn keep_settling(self, outcome: Option<Outcome>) {
        let mut pause = FIRST_RETRY;
        while self.lease_state.since.elapsed() < self.claim().retention {
            sleep(pause).await;
            if self.try_settle(outcome.as_ref()).await.is_ok() {
                return;
            }
            // Once the store is back, this must get there about as soon as a renewal would.
            pause = (pause * 2).min(SLOWEST_RETRY).min(self.claim().lease / 4);
        }
        tracing::error!("gave up on an idempotency record at the end of its retention");
    }

    async fn try_settle(&self, outcome: Option<&Outcome>) -> Result<bool, StoreError> {
        let call = match outcome {
            Some(outcome) => self.engine.store.complete(self.claim(), outcome),
            None => self.engine.store.release(self.claim()),
        };
        self.engine.timed(call).await
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.engine.active_leases.remove(self.claim().token);
    }
}

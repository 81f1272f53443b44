//! A request that holds its key while its handler runs.

use std::fmt;

use http::response::Parts;
use tokio::runtime::Handle;
use tracing::Instrument;

use super::{Attempt, WholeBody};
use crate::idempotency::detached::Detached;
use crate::idempotency::lease::Lease;
use crate::idempotency::store::Outcome;

/// The right to run a handler for one key. While it exists, the lease is renewed and retries get `HEPH-IDEMP-409`.
///
/// Dropping it, on any thread, releases the key in the background, so that a retry runs the handler again.
pub struct Execution {
    /// Present until the execution ends.
    lease: Option<Lease>,
    attempt: Attempt,
    runtime: Handle,
}

impl Execution {
    pub(super) fn new(lease: Lease, attempt: Attempt) -> Self {
        Self { lease: Some(lease), attempt, runtime: Handle::current() }
    }

    /// The handler's view of the record.
    pub fn attempt(&self) -> &Attempt {
        &self.attempt
    }

    /// Stores a response below 500, or releases the key for any other (heph-spec 2.4 and 2.8).
    ///
    /// The response must have been [settled](crate::http::Exchange::settle). `body` is `None` if it broke off, or is
    /// longer than [`Attempt::storable_bytes`]; a retry then gets `HEPH-HTTP-410`.
    ///
    /// This cannot fail. If the store is down, it goes on trying in the background, as it does if the future is dropped.
    pub async fn finish(self, response: &Parts, body: Option<WholeBody>) {
        let outcome = self.attempt.outcome(response, body);
        self.end(outcome).await;
    }

    /// Releases the key when the handler has failed without a response.
    pub async fn release(self) {
        self.end(None).await;
    }

    async fn end(mut self, outcome: Option<Outcome>) {
        if let Some(lease) = self.lease.take() {
            Detached::new(lease.finish(outcome)).await;
        }
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        if let Some(lease) = self.lease.take() {
            let span = lease.lease_state.span.clone();
            self.runtime.spawn(lease.finish(None).instrument(span));
        }
    }
}

impl fmt::Debug for Execution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Execution").field("attempt", &self.attempt).finish_non_exhaustive()
    }
}

//! The handler's view of its own idempotency record.

use std::fmt;
use std::sync::Arc;

use http::response::Parts;

use super::{Policy, WholeBody, outcome};
use crate::http::Exchange;
use crate::idempotency::lease::LeaseState;
use crate::idempotency::store::{Outcome, StoreTransaction};
use crate::idempotency::{Error, Key};

/// What a handler knows of its idempotency record. It is in the request's extensions, and is an axum extractor.
#[derive(Clone)]
pub struct Attempt(pub(super) Option<HeldRecord>);

#[derive(Clone)]
pub(super) struct HeldRecord {
    pub lease_state: Arc<LeaseState>,
    pub exchange: Exchange,
    pub policy: Policy,
}

impl Attempt {
    /// The request's key, to pass on to a service that takes one. Where keys are optional there may be none.
    pub fn key(&self) -> Option<&Key> {
        self.0.as_ref().map(|record| &record.lease_state.claim.key)
    }

    /// The exchange that must [settle](Exchange::settle) a response before it is stored. Without a key nothing is
    /// stored, and this one changes nothing.
    pub fn exchange(&self) -> Exchange {
        self.0.as_ref().map(|record| record.exchange.clone()).unwrap_or_default()
    }

    /// How much of this response's body can be stored. `None` if it will not be stored at all, and so need not be read.
    pub fn storable_bytes(&self, response: &Parts) -> Option<usize> {
        let lease_state = &self.0.as_ref()?.lease_state;
        (outcome::is_final(response.status) && lease_state.committed.get().is_none())
            .then_some(lease_state.response_limit)
    }

    /// Commits `transaction` together with the stored answer, which is given as to
    /// [`Execution::finish`](super::Execution::finish). With axum, `commit` is the shorter way.
    ///
    /// A response of 500 or above is not a result, so it rolls the transaction back. For a request without a key, the
    /// transaction commits alone.
    ///
    /// # Errors
    ///
    /// [`Error::Superseded`] if another attempt has taken over; the transaction is then rolled back.
    // Not an `async fn`: the compiler cannot prove that one `Send` when it is given a `Transaction<'static, _>`.
    pub fn commit_parts(
        self,
        transaction: impl StoreTransaction,
        response: &Parts,
        body: Option<WholeBody>,
    ) -> impl Future<Output = Result<(), Error>> + Send {
        let is_final = outcome::is_final(response.status);
        async move {
            match &self.0 {
                _ if !is_final => transaction.rollback().await.map_err(Error::Store),
                Some(record) => record.lease_state.commit(transaction, &record.outcome(response, body)).await,
                None => transaction.commit().await.map_err(Error::Store),
            }
        }
    }

    /// What to store of a response, if anything.
    pub(super) fn outcome(&self, response: &Parts, body: Option<WholeBody>) -> Option<Outcome> {
        self.storable_bytes(response)?;
        Some(self.0.as_ref()?.outcome(response, body))
    }
}

impl HeldRecord {
    fn outcome(&self, response: &Parts, body: Option<WholeBody>) -> Outcome {
        outcome::of_response(response, body, self.lease_state.response_limit, &self.policy.0.replayed_headers)
    }
}

impl fmt::Debug for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Attempt").field(&self.key()).finish()
    }
}

//! The handler's view of its own idempotency record.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use http::request::Parts;

use super::IdempotencyLayer;
use crate::http::Exchange;
use crate::idempotency::Key;
use crate::idempotency::lease::Tenure;
use crate::{ErrorCode, Problem};

/// An extractor for handlers inside an [`IdempotencyLayer`]. It is also in the request's extensions.
#[derive(Clone)]
pub struct Attempt(pub(super) Option<Keyed>);

#[derive(Clone)]
pub(super) struct Keyed {
    pub tenure: Arc<Tenure>,
    pub exchange: Exchange,
    pub layer: IdempotencyLayer,
}

impl Attempt {
    /// The request's key, to pass on to a service that takes one. Where keys are optional there may be none.
    pub fn key(&self) -> Option<&Key> {
        self.0.as_ref().map(|keyed| &keyed.tenure.claim.key)
    }

    /// Commits `transaction` together with `response` as the stored answer, and hands the response back to return.
    ///
    /// The transaction must be on the store's database. If another attempt has taken over, it is rolled back and this
    /// fails with [`Superseded`](crate::idempotency::Error::Superseded). A response of 500 or above is not a result,
    /// so it too rolls the transaction back. For a request without a key, the transaction commits alone.
    #[cfg(any(feature = "postgres", feature = "sqlite"))]
    pub async fn commit<DB: crate::idempotency::store::sql::Dialect>(
        self,
        transaction: sqlx::Transaction<'static, DB>,
        response: impl axum::response::IntoResponse,
    ) -> Result<axum::response::Response, crate::idempotency::Error> {
        use crate::idempotency::{Error, transaction};

        let response = response.into_response();
        let Some(keyed) = self.0 else {
            let end = match super::response::is_final(response.status()) {
                true => transaction.commit().await,
                false => transaction.rollback().await,
            };
            return end.map(|()| response).map_err(Error::store);
        };
        let (response, outcome) = super::response::capture(response, &keyed).await;
        match outcome {
            Some(outcome) => transaction::commit(&keyed.tenure, transaction, &outcome).await?,
            None => transaction.rollback().await.map_err(Error::store)?,
        }
        Ok(response)
    }
}

impl<S: Sync> FromRequestParts<S> for Attempt {
    type Rejection = Problem;

    async fn from_request_parts(head: &mut Parts, _: &S) -> Result<Self, Problem> {
        let outside = || Problem::new(ErrorCode::Gen500).with_cause("`Attempt` is used outside an IdempotencyLayer");
        head.extensions.get().cloned().ok_or_else(outside)
    }
}

impl std::fmt::Debug for Attempt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Attempt").field(&self.key()).finish()
    }
}

//! [`Attempt`] in an axum handler.

use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::response::{IntoResponse, Response};
use http::request::Parts;

use super::service::capture;
use crate::idempotency::store::StoreTransaction;
use crate::idempotency::{Attempt, Error};
use crate::{ErrorCode, Problem};

impl Attempt {
    /// Commits `transaction` together with `response` as the stored answer, and hands the response back to return.
    ///
    /// The transaction must be on the store's database. If another attempt has taken over, it is rolled back and this
    /// fails with [`Error::Superseded`]. A response of 500 or above is not a result, so it too rolls the transaction
    /// back. For a request without a key, the transaction commits alone.
    pub fn commit(
        self,
        transaction: impl StoreTransaction,
        response: impl IntoResponse,
    ) -> impl Future<Output = Result<Response, Error>> + Send {
        let response = response.into_response();
        async move {
            let (head, body, whole) = capture(response, &self).await;
            self.commit_parts(transaction, &head, whole).await?;
            Ok(Response::from_parts(head, Body::new(body)))
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Attempt {
    type Rejection = Problem;

    async fn from_request_parts(head: &mut Parts, _: &S) -> Result<Self, Problem> {
        let outside = || Problem::new(ErrorCode::Gen500).with_cause("`Attempt` is used outside an IdempotencyLayer");
        head.extensions.get().cloned().ok_or_else(outside)
    }
}

//! Whether a request with a key runs, is replayed or is refused.

use std::sync::Arc;

use http::Response;
use http::header::CONTENT_TYPE;
use http::request::Parts;

use super::attempt::HeldRecord;
use super::{Attempt, Execution, Policy, WholeBody, outcome};
use crate::http::Exchange;
use crate::idempotency::detached::Detached;
use crate::idempotency::{Fingerprint, Key, decision};
use crate::{Attribute, ErrorCode, Problem};

/// A request whose key and tenant are known. Nothing is stored for it yet, so it can simply be dropped.
#[derive(Debug)]
pub struct KeyedRequest {
    pub(super) policy: Policy,
    pub(super) exchange: Exchange,
    pub(super) scope: String,
    pub(super) key: Key,
}

/// What becomes of a request with a key.
#[derive(Debug)]
#[must_use]
pub enum Admission {
    /// The key is this request's. Run the handler, and then finish the execution.
    Run(Execution),
    /// Send this replay or refusal, and do not run the handler.
    Answer(Response<WholeBody>),
}

impl KeyedRequest {
    /// The longest body that [`admit`](Self::admit) takes. Stop reading once a body is longer.
    pub fn body_limit(&self) -> usize {
        self.policy.0.body_limit
    }

    /// Claims the key in the store. `request.uri` must have the path and query as the client sent them.
    ///
    /// If the request is to run, it now has an [`Attempt`] in its extensions. If this future is dropped, a claim that
    /// it has begun is released in the background.
    pub async fn admit(self, request: &mut Parts, body: &[u8]) -> Admission {
        let admission = match self.fingerprint(request, body) {
            Ok(fingerprint) => Detached::new(self.claim(fingerprint)).await,
            Err(problem) => Admission::Answer(problem.into()),
        };
        if let Admission::Run(execution) = &admission {
            request.extensions.insert(execution.attempt().clone());
        }
        admission
    }

    fn fingerprint(&self, request: &Parts, body: &[u8]) -> Result<Fingerprint, Problem> {
        if body.len() > self.body_limit() {
            return Err(Problem::new(ErrorCode::Http413));
        }
        let uri = &request.uri;
        // A nested router strips its prefix from the request's own URI.
        #[cfg(feature = "axum")]
        let uri = request.extensions.get().map_or(uri, |axum::extract::OriginalUri(uri)| uri);
        let target = uri.path_and_query().map_or("/", |target| target.as_str());
        let content_type = request.headers.get(CONTENT_TYPE).map(|value| value.as_bytes());
        Ok(Fingerprint::of(request.method.as_str(), target, content_type, body)?)
    }

    async fn claim(self, fingerprint: Fingerprint) -> Admission {
        let Self { policy, exchange, scope, key } = self;
        let decision = policy.0.idempotency.begin(scope, key, fingerprint).await;
        let is_replay = matches!(decision, Ok(decision::Admission::Replay(_)));
        exchange.span().record(Attribute::IdempotencyReplayed.as_str(), is_replay);
        match decision {
            Ok(decision::Admission::Run(lease)) => {
                let record = HeldRecord { lease_state: Arc::clone(&lease.lease_state), exchange, policy };
                Admission::Run(Execution::new(lease, Attempt(Some(record))))
            }
            Ok(decision::Admission::Replay(stored)) => Admission::Answer(outcome::replay(stored, &exchange)),
            Err(error) => Admission::Answer(Problem::from(error).into()),
        }
    }
}

//! Idempotency for work that is not an HTTP request.

use std::marker::PhantomData;
use std::sync::Arc;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::decision::Admission;
use super::detached::Detached;
use super::lease::LeaseState;
use super::store::{Outcome, StoreTransaction};
use super::{Error, Fingerprint, Idempotency, Key, scope};
use crate::Attribute;

const TENANT: &str = Attribute::TenantId.as_str();
const KEY: &str = Attribute::IdempotencyKey.as_str();
const REPLAYED: &str = Attribute::IdempotencyReplayed.as_str();
const CODE: &str = Attribute::HephErrorCode.as_str();

impl Idempotency {
    /// Runs `operation` unless it has already run for this scope and key, and gives the first result either way.
    ///
    /// An `Ok` value is stored as JSON. An `Err` or a panic releases the key, so that a retry runs. Once started, the
    /// operation runs to its end even if this future is dropped.
    ///
    /// `scope` is a tenant id or the name of a queue. It shares no keys with the requests of a tenant of that name.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// use hephkit::canonical::ContentHash;
    /// use hephkit::idempotency::{Error, Idempotency, Key, MemoryStore};
    ///
    /// let idempotency = Idempotency::builder(MemoryStore::new()).build()?;
    /// let key: Key = "message-17".parse()?;
    /// let payload = ContentHash::of_bytes(b"ship order 4");
    ///
    /// let first = idempotency.run("orders", &key, payload, |_| async { Ok::<_, Error>(1) }).await?;
    /// let again = idempotency.run("orders", &key, payload, |_| async { Ok::<_, Error>(2) }).await?;
    ///
    /// assert_eq!((first.value, first.replayed), (1, false));
    /// assert_eq!((again.value, again.replayed), (1, true));
    /// # Ok(()) }
    /// ```
    pub async fn run<T, E, F>(
        &self,
        scope: &str,
        key: &Key,
        fingerprint: impl Into<Fingerprint>,
        operation: impl FnOnce(Run<T>) -> F + Send + 'static,
    ) -> Result<Done<T>, E>
    where
        T: Serialize + DeserializeOwned + Send + 'static,
        E: From<Error> + Send + 'static,
        F: Future<Output = Result<T, E>> + Send,
    {
        let span = tracing::info_span!(
            "idempotency",
            { TENANT } = scope,
            { KEY } = key.as_str(),
            { REPLAYED } = Empty,
            { CODE } = Empty,
        );
        let this = self.clone();
        let scope = scope::of_work(scope);
        let key = key.clone();
        let fingerprint = fingerprint.into();
        let work = async move {
            let admission = async { this.begin(scope?, key, fingerprint).await }.await.inspect_err(record)?;
            Span::current().record(REPLAYED, matches!(admission, Admission::Replay(_)));
            let lease = match admission {
                Admission::Replay(outcome) => {
                    return Ok(Done { value: decode(outcome).inspect_err(record)?, replayed: true });
                }
                Admission::Run(lease) => lease,
            };
            let lease_state = Arc::clone(&lease.lease_state);
            let attempt = async move {
                let result = operation(Run { lease_state: Arc::clone(&lease_state), value: PhantomData }).await;
                let outcome = result.as_ref().ok().map(|value| encode(&lease_state, value));
                (result, outcome)
            };
            Ok(Done { value: lease.run(attempt).await?, replayed: false })
        };
        Detached::new(work.instrument(span)).await
    }
}

/// The result of [`Idempotency::run`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Done<T> {
    /// What the operation returned, now or earlier.
    pub value: T,
    /// Whether the value comes from an earlier run.
    pub replayed: bool,
}

/// What [`Idempotency::run`] gives an operation that will return a `T`.
#[derive(Debug)]
pub struct Run<T> {
    lease_state: Arc<LeaseState>,
    value: PhantomData<fn(T)>,
}

impl<T: Serialize> Run<T> {
    /// The operation's key, to pass on to a service that takes one.
    pub fn key(&self) -> &Key {
        &self.lease_state.claim.key
    }

    /// Commits `transaction` together with `value` as the stored result, and hands the value back.
    ///
    /// The transaction must be on the store's database. If another attempt has taken over, it is rolled back and this
    /// fails with [`Error::Superseded`].
    pub fn commit(self, transaction: impl StoreTransaction, value: T) -> impl Future<Output = Result<T, Error>> + Send
    where
        T: Send,
    {
        let outcome = encode(&self.lease_state, &value);
        async move { self.lease_state.commit(transaction, &outcome).await.map(|()| value) }
    }
}

/// Puts the code of a refusal on the operation's span (heph-spec 6.3).
fn record(error: &Error) {
    Span::current().record(CODE, error.code().as_str());
}

fn encode(lease_state: &LeaseState, value: &impl Serialize) -> Outcome {
    let json = serde_json::to_vec(value)
        .inspect_err(|error| tracing::error!({ exception.message = %error }, "the result is not JSON"));
    Outcome::within(lease_state.response_limit, 200, Bytes::new(), json.ok().map(Bytes::from))
}

fn decode<T: DeserializeOwned>(Outcome { status, body, .. }: Outcome) -> Result<T, Error> {
    // serde's own message would quote the stored value in the log.
    serde_json::from_slice(&body.ok_or(Error::NotKept { status })?)
        .map_err(|_| Error::Unreadable(format!("it is not a {}", std::any::type_name::<T>()).into()))
}

//! Idempotency as tower middleware.

mod attempt;
mod response;
mod service;

use std::any::type_name;
use std::fmt;
use std::sync::Arc;

use http::{Extensions, HeaderName};
use tower_layer::Layer;

pub use self::attempt::Attempt;
pub use self::service::IdempotencyService;
use super::{Idempotency, KeyPolicy};
use crate::{ErrorCode, Problem};

/// Makes routes safe to retry with an `Idempotency-Key` (heph-spec section 2).
///
/// Authentication, rate limits, timeouts and compression go outside this layer: whatever is answered inside it below
/// 500 is stored. `GET`, `HEAD`, `OPTIONS` and `TRACE` pass through.
///
/// ```
/// use axum::{Router, routing::post};
/// use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
///
/// /// What the authentication layer puts in the request's extensions.
/// #[derive(Clone)]
/// struct User {
///     tenant: String,
/// }
///
/// let idempotency = Idempotency::builder(MemoryStore::new()).build()?;
/// let keyed = IdempotencyLayer::per_tenant(&idempotency, |user: &User| user.tenant.clone());
///
/// let app: Router = Router::new()
///     .route("/orders", post(async || "ordered").route_layer(keyed.clone()))
///     .route("/notes", post(async || "noted").route_layer(keyed.with_optional_key()));
/// # Ok::<(), hephkit::idempotency::BuildError>(())
/// ```
#[derive(Clone)]
pub struct IdempotencyLayer(Arc<Policy>);

#[derive(Clone)]
struct Policy {
    idempotency: Idempotency,
    scope: Arc<Scope>,
    keys: KeyPolicy,
    body_limit: usize,
    replayed_headers: Vec<HeaderName>,
}

type Scope = dyn Fn(&Extensions) -> Result<String, Problem> + Send + Sync;

impl IdempotencyLayer {
    /// Keeps each tenant's keys apart (heph-spec 2.3).
    ///
    /// `P` is the principal that an outer layer has authenticated and put in the request's extensions, and `tenant`
    /// gives its tenant id, or `""` if it has none. A keyed request without a `P` is answered with `HEPH-GEN-500`.
    pub fn per_tenant<P: Send + Sync + 'static>(
        idempotency: &Idempotency,
        tenant: impl Fn(&P) -> String + Send + Sync + 'static,
    ) -> Self {
        let unauthenticated = || {
            let cause = format!("the request has no `{}`: authenticate outside IdempotencyLayer", type_name::<P>());
            Problem::new(ErrorCode::Gen500).with_cause(cause)
        };
        Self::new(idempotency, Arc::new(move |request| request.get().map(&tenant).ok_or_else(unauthenticated)))
    }

    /// Puts all callers in one scope, so that whoever repeats a key and its request gets the stored response.
    pub fn single_tenant(idempotency: &Idempotency) -> Self {
        Self::new(idempotency, Arc::new(|_| Ok(String::new())))
    }

    fn new(idempotency: &Idempotency, scope: Arc<Scope>) -> Self {
        let (idempotency, replayed_headers) = (idempotency.clone(), Vec::new());
        Self(Arc::new(Policy { idempotency, scope, keys: KeyPolicy::Required, body_limit: 2 << 20, replayed_headers }))
    }

    /// Lets a request through, unrecorded, when its key is missing or malformed. By default that is `HEPH-IDEMP-400`.
    #[must_use]
    pub fn with_optional_key(mut self) -> Self {
        Arc::make_mut(&mut self.0).keys = KeyPolicy::Optional;
        self
    }

    /// Sets the longest request body, in bytes. The default is 2 MiB, and a longer one is `HEPH-HTTP-413`.
    #[must_use]
    pub fn with_body_limit(mut self, bytes: usize) -> Self {
        Arc::make_mut(&mut self.0).body_limit = bytes;
        self
    }

    /// Stores and replays one more response header, beside those that describe the result, such as `Location`.
    /// `Set-Cookie` is never stored.
    #[must_use]
    pub fn with_replayed_header(mut self, name: HeaderName) -> Self {
        Arc::make_mut(&mut self.0).replayed_headers.push(name);
        self
    }
}

impl<S> Layer<S> for IdempotencyLayer {
    type Service = IdempotencyService<S>;

    fn layer(&self, inner: S) -> IdempotencyService<S> {
        IdempotencyService { inner, layer: self.clone() }
    }
}

impl fmt::Debug for IdempotencyLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Policy { idempotency, keys, .. } = &*self.0;
        f.debug_struct("IdempotencyLayer").field("idempotency", idempotency).field("keys", keys).finish_non_exhaustive()
    }
}

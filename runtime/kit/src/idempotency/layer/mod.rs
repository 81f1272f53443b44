//! Idempotency as tower middleware.

mod body;
#[cfg(feature = "axum")]
mod extractor;
mod service;

use http::HeaderName;
use tower_layer::Layer;

pub use self::body::BufferedBody;
pub use self::service::IdempotencyService;
use super::Idempotency;
use super::http::Policy;

/// Makes routes safe to retry with an `Idempotency-Key` (heph-spec section 2).
///
/// Authentication, rate limits, timeouts and compression go outside this layer: whatever is answered inside it below
/// 500 is stored. `GET`, `HEAD`, `OPTIONS` and `TRACE` pass through.
///
/// Requests and responses may have any [`Body`](http_body::Body). The inner service is given a [`BufferedBody`].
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
#[derive(Clone, Debug)]
pub struct IdempotencyLayer(pub(crate) Policy);

impl IdempotencyLayer {
    /// Keeps each tenant's keys apart (heph-spec 2.3).
    ///
    /// `P` is the principal that an outer layer has authenticated and put in the request's extensions, and `tenant`
    /// gives its tenant id, or `""` if it has none. A keyed request without a `P` is answered with `HEPH-GEN-500`.
    pub fn per_tenant<P: Send + Sync + 'static>(
        idempotency: &Idempotency,
        tenant: impl Fn(&P) -> String + Send + Sync + 'static,
    ) -> Self {
        Self(Policy::per_tenant(idempotency, tenant))
    }

    /// Puts all callers in one scope, so that whoever repeats a key and its request gets the stored response.
    pub fn single_tenant(idempotency: &Idempotency) -> Self {
        Self(Policy::single_tenant(idempotency))
    }

    /// Lets a request through, unrecorded, when its key is missing or malformed. By default that is `HEPH-IDEMP-400`.
    #[must_use]
    pub fn with_optional_key(self) -> Self {
        Self(self.0.with_optional_key())
    }

    /// Sets the longest request body, in bytes. The default is 2 MiB, and a longer one is `HEPH-HTTP-413`.
    #[must_use]
    pub fn with_body_limit(self, bytes: usize) -> Self {
        Self(self.0.with_body_limit(bytes))
    }

    /// Stores and replays one more response header or trailer, beside those that describe the result, such as
    /// `Location`. `Set-Cookie` is never stored.
    #[must_use]
    pub fn with_replayed_header(self, name: HeaderName) -> Self {
        Self(self.0.with_replayed_header(name))
    }
}

impl<S> Layer<S> for IdempotencyLayer {
    type Service = IdempotencyService<S>;

    fn layer(&self, inner: S) -> IdempotencyService<S> {
        IdempotencyService { inner, policy: self.0.clone() }
    }
}

//! Which requests need a key, and whose keys they are.

use std::any::type_name;
use std::fmt;
use std::sync::Arc;

use http::request::Parts;
use http::{Extensions, HeaderName, Method};

use super::{Attempt, KeyedRequest};
use crate::http::Exchange;
use crate::idempotency::{Idempotency, Key, KeyPolicy, scope};
use crate::{Attribute, ErrorCode, Problem};

const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
const DEFAULT_BODY_LIMIT: usize = 2 << 20;

/// How the requests to some routes are made idempotent. It is cheap to clone.
#[derive(Clone)]
pub struct Policy(pub(super) Arc<Rules>);

#[derive(Clone)]
pub(super) struct Rules {
    pub idempotency: Idempotency,
    pub body_limit: usize,
    pub replayed_headers: Vec<HeaderName>,
    tenant_of: Arc<TenantOf>,
    keys: KeyPolicy,
}

type TenantOf = dyn Fn(&Extensions) -> Result<String, Problem> + Send + Sync;

impl Policy {
    /// Keeps each tenant's keys apart (heph-spec 2.3).
    ///
    /// `P` is the principal that has been authenticated and put in the request's extensions, and `tenant` gives its
    /// tenant id, or `""` if it has none. A keyed request without a `P` is answered with `HEPH-GEN-500`.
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

    fn new(idempotency: &Idempotency, tenant_of: Arc<TenantOf>) -> Self {
        Self(Arc::new(Rules {
            idempotency: idempotency.clone(),
            body_limit: DEFAULT_BODY_LIMIT,
            replayed_headers: Vec::new(),
            tenant_of,
            keys: KeyPolicy::Required,
        }))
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

    /// Stores and replays one more response header or trailer, beside those that describe the result, such as
    /// `Location`. `Set-Cookie` is never stored.
    #[must_use]
    pub fn with_replayed_header(mut self, name: HeaderName) -> Self {
        Arc::make_mut(&mut self.0).replayed_headers.push(name);
        self
    }

    /// Finds the key and the tenant of a request, without touching its body or the store.
    ///
    /// `None` means that the request goes to its handler as it is: its method is safe, it may and does lack a key, or
    /// middleware further out holds its key already. It then has an [`Attempt`] in its extensions.
    ///
    /// # Errors
    ///
    /// The problem to answer with, if a required key or the principal is missing.
    pub fn identify(&self, request: &mut Parts) -> Result<Option<KeyedRequest>, Problem> {
        let key = match request.method {
            Method::GET | Method::HEAD | Method::OPTIONS | Method::TRACE => None,
            _ => self.0.keys.key(request.headers.get_all(IDEMPOTENCY_KEY))?,
        };
        let Some(key) = key else {
            request.extensions.insert(Attempt(None));
            return Ok(None);
        };
        // A second claim would be refused by the first, which would then store that refusal.
        if self.is_held_further_out(request, &key) {
            return Ok(None);
        }

        let scope = scope::of_requests((self.0.tenant_of)(&request.extensions)?)?;
        let exchange = Exchange::of(&request.extensions);
        exchange.span().record(Attribute::IdempotencyKey.as_str(), key.as_str());
        if !scope.is_empty() {
            exchange.span().record(Attribute::TenantId.as_str(), &*scope);
        }
        Ok(Some(KeyedRequest { policy: self.clone(), exchange, scope, key }))
    }

    fn is_held_further_out(&self, request: &Parts, key: &Key) -> bool {
        let Some(Attempt(Some(outer))) = request.extensions.get() else { return false };
        outer.lease_state.claim.key == *key
            && Arc::ptr_eq(&outer.policy.0.idempotency.engine, &self.0.idempotency.engine)
    }
}

#[cfg(feature = "utoipa")]
impl Policy {
    pub(crate) fn requires_key(&self) -> bool {
        matches!(self.0.keys, KeyPolicy::Required)
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules { idempotency, keys, .. } = &*self.0;
        f.debug_struct("Policy").field("idempotency", idempotency).field("keys", keys).finish_non_exhaustive()
    }
}

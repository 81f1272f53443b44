//! A request's way through the layer.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::{Body, HttpBody};
use axum::extract::OriginalUri;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http::header::{CONTENT_TYPE, HeaderName};
use http::request::Parts;
use http::{Method, Request};
use tower_service::Service;

use super::attempt::{Attempt, Keyed};
use super::{IdempotencyLayer, Policy, response};
use crate::body::BoxError;
use crate::http::Exchange;
use crate::idempotency::decision::Admission;
use crate::idempotency::detached::Detached;
use crate::idempotency::{Fingerprint, Key, scope};
use crate::{Attribute, Problem};

const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");

/// The service that [`IdempotencyLayer`] makes.
#[derive(Clone, Debug)]
pub struct IdempotencyService<S> {
    pub(super) inner: S,
    pub(super) layer: IdempotencyLayer,
}

impl<S, B> Service<Request<B>> for IdempotencyService<S>
where
    S: Service<Request<Body>, Response: IntoResponse, Error: Send, Future: Send> + Clone + Send + 'static,
    B: HttpBody<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        // The instance that was polled ready takes the request, and its clone stays behind.
        let Self { mut inner, layer } = std::mem::replace(self, self.clone());
        let mut request = request.map(Body::new);
        match layer.0.key_of(&request) {
            Err(problem) => Box::pin(async { Ok(problem.into()) }),
            Ok(None) => Box::pin(async move {
                request.extensions_mut().insert(Attempt(None));
                inner.call(request).await.map(IntoResponse::into_response)
            }),
            // A second claim would be refused by the first, which would then store that refusal.
            Ok(Some(key)) if layer.0.has_claimed(&request, &key) => {
                Box::pin(async move { inner.call(request).await.map(IntoResponse::into_response) })
            }
            Ok(Some(key)) => Box::pin(async move {
                match layer.0.read(request, key).await {
                    // Up to here, a client that hangs up leaves nothing behind.
                    Ok(request) => Detached::new(serve(layer, request, inner)).await,
                    Err(problem) => Ok(problem.into()),
                }
            }),
        }
    }
}

/// A request that has been read whole, and what identifies it.
struct KeyedRequest {
    head: Parts,
    body: Bytes,
    exchange: Exchange,
    scope: String,
    key: Key,
    fingerprint: Fingerprint,
}

impl Policy {
    fn key_of(&self, request: &Request<Body>) -> Result<Option<Key>, Problem> {
        match *request.method() {
            Method::GET | Method::HEAD | Method::OPTIONS | Method::TRACE => Ok(None),
            _ => Ok(self.keys.key(request.headers().get_all(IDEMPOTENCY_KEY))?),
        }
    }

    /// Whether a layer further out holds this key in the same store.
    fn has_claimed(&self, request: &Request<Body>, key: &Key) -> bool {
        let Some(Attempt(Some(outer))) = request.extensions().get() else { return false };
        outer.tenure.claim.key == *key && Arc::ptr_eq(&outer.layer.0.idempotency.engine, &self.idempotency.engine)
    }

    async fn read(&self, request: Request<Body>, key: Key) -> Result<KeyedRequest, Problem> {
        let (head, body) = request.into_parts();
        let scope = scope::of_requests((self.scope)(&head.extensions)?)?;
        let exchange = Exchange::of(&head.extensions);
        exchange.span().record(Attribute::IdempotencyKey.as_str(), key.as_str());
        if !scope.is_empty() {
            exchange.span().record(Attribute::TenantId.as_str(), &*scope);
        }

        let body = crate::body::read(body, self.body_limit).await?;
        // A nested router strips its prefix from the request's own URI.
        let uri = head.extensions.get().map_or(&head.uri, |OriginalUri(uri)| uri);
        let target = uri.path_and_query().map_or("/", |target| target.as_str());
        let content_type = head.headers.get(CONTENT_TYPE).map(|value| value.as_bytes());
        let fingerprint = Fingerprint::of(head.method.as_str(), target, content_type, &body)?;
        Ok(KeyedRequest { head, body, exchange, scope, key, fingerprint })
    }
}

async fn serve<S>(layer: IdempotencyLayer, request: KeyedRequest, mut inner: S) -> Result<Response, S::Error>
where
    S: Service<Request<Body>, Response: IntoResponse>,
{
    let KeyedRequest { mut head, body, exchange, scope, key, fingerprint } = request;
    let admission = layer.0.idempotency.begin(scope, key, fingerprint).await;
    exchange.span().record(Attribute::IdempotencyReplayed.as_str(), matches!(admission, Ok(Admission::Replay(_))));
    let lease = match admission {
        Ok(Admission::Run(lease)) => lease,
        Ok(Admission::Replay(outcome)) => return Ok(response::replay(outcome, &exchange)),
        Err(error) => return Ok(Problem::from(error).into()),
    };

    let keyed = Keyed { tenure: Arc::clone(&lease.tenure), exchange, layer };
    head.extensions.insert(Attempt(Some(keyed.clone())));
    let attempt = async move {
        let response = match inner.call(Request::from_parts(head, body.into())).await.map(IntoResponse::into_response) {
            Ok(response) if keyed.tenure.committed.get().is_none() => response,
            result => return (result, None),
        };
        let (response, outcome) = response::capture(response, &keyed).await;
        (Ok(response), outcome)
    };
    lease.run(attempt).await
}

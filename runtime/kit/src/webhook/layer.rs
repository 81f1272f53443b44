use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::{Request, Response};
use http_body::Body;
use tower_layer::Layer;
use tower_service::Service;

use super::Verifier;
use crate::Problem;

const DEFAULT_BODY_LIMIT: usize = 1 << 20;

/// Lets only verified messages through to a route.
///
/// The route gets the body byte for byte, and a [`Delivery`](super::Delivery) in the request's extensions. A message
/// that fails is answered with `HEPH-WH-401`, and a body over the limit with `HEPH-HTTP-413`.
///
/// ```
/// use axum::{Extension, Router, body::Bytes, routing::post};
/// use hephkit::webhook::{Delivery, Secret, Verifier, VerifyLayer};
///
/// async fn receive(Extension(delivery): Extension<Delivery>, body: Bytes) {
///     println!("{} holds {} bytes", delivery.id(), body.len());
/// }
///
/// let verified = VerifyLayer::new(Verifier::new(Secret::generate()?));
/// let app: Router = Router::new().route("/webhooks", post(receive).route_layer(verified));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VerifyLayer {
    verifier: Arc<Verifier>,
    body_limit: usize,
}

impl VerifyLayer {
    /// Verifies bodies of up to 1 MiB.
    pub fn new(verifier: Verifier) -> Self {
        Self { verifier: Arc::new(verifier), body_limit: DEFAULT_BODY_LIMIT }
    }

    /// Sets the longest body, in bytes, that is read.
    #[must_use]
    pub fn with_body_limit(self, body_limit: usize) -> Self {
        Self { body_limit, ..self }
    }

    /// The body is read before any check is made, so that 413 against 401 says nothing about the headers (5.6).
    async fn admit<B>(&self, request: Request<B>) -> Result<Request<B>, Problem>
    where
        B: Body<Error: Into<crate::body::BoxError>> + From<Bytes>,
    {
        let (mut head, body) = request.into_parts();
        let body = crate::body::read(body, self.body_limit).await?;
        let delivery = self.verifier.verify(&head.headers, &body)?;
        head.extensions.insert(delivery);
        Ok(Request::from_parts(head, body.into()))
    }
}

impl<S> Layer<S> for VerifyLayer {
    type Service = Verify<S>;

    fn layer(&self, inner: S) -> Verify<S> {
        Verify { inner, layer: self.clone() }
    }
}

/// The service that [`VerifyLayer`] makes.
#[derive(Clone, Debug)]
pub struct Verify<S> {
    inner: S,
    layer: VerifyLayer,
}

impl<S, B, R> Service<Request<B>> for Verify<S>
where
    S: Service<Request<B>, Response = Response<R>, Future: Send> + Clone + Send + 'static,
    B: Body<Data: Send, Error: Into<crate::body::BoxError>> + From<Bytes> + Send + 'static,
    R: From<Bytes>,
{
    type Response = Response<R>;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Response<R>, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        // The instance that was polled ready takes the request, and its clone stays behind.
        let Self { mut inner, layer } = std::mem::replace(self, self.clone());
        Box::pin(async move {
            match layer.admit(request).await {
                Ok(request) => inner.call(request).await,
                Err(problem) => Ok(problem.into()),
            }
        })
    }
}

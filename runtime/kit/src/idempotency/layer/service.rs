//! A request's way through the layer.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::FutureExt;
use http::{Request, Response, request, response};
use http_body::Body;
use tower_service::Service;

use super::BufferedBody;
use crate::body::BoxError;
use crate::http::BodyStart;
use crate::idempotency::detached::Detached;
use crate::idempotency::http::{Admission, Attempt, KeyedRequest, Policy, WholeBody};

/// The service that [`IdempotencyLayer`](super::IdempotencyLayer) makes.
#[derive(Clone, Debug)]
pub struct IdempotencyService<S> {
    pub(super) inner: S,
    pub(super) policy: Policy,
}

impl<S, B, R> Service<Request<B>> for IdempotencyService<S>
where
    S: Service<Request<BufferedBody>, Response = Response<R>, Error: Send, Future: Send> + Clone + Send + 'static,
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    R: Body<Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response<BufferedBody>;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        // The instance that was polled ready takes the request, and its clone stays behind.
        let Self { mut inner, policy } = std::mem::replace(self, self.clone());
        let (mut head, body) = request.into_parts();
        match policy.identify(&mut head) {
            Err(problem) => Box::pin(async { Ok(problem.into()) }),
            Ok(None) => Box::pin(async move {
                let response = inner.call(Request::from_parts(head, BufferedBody::new(body))).await?;
                Ok(response.map(BufferedBody::new))
            }),
            Ok(Some(keyed)) => Box::pin(async move {
                match crate::body::read(body, keyed.body_limit()).await {
                    // Up to here, a client that hangs up leaves nothing behind.
                    Ok(body) => Detached::new(serve(keyed, head, body, inner)).await,
                    Err(problem) => Ok(problem.into()),
                }
            }),
        }
    }
}

async fn serve<S, R>(
    keyed: KeyedRequest,
    mut head: request::Parts,
    body: Bytes,
    mut inner: S,
) -> Result<Response<BufferedBody>, S::Error>
where
    S: Service<Request<BufferedBody>, Response = Response<R>>,
    R: Body<Error: Into<BoxError>> + Send + 'static,
{
    let execution = match keyed.admit(&mut head, &body).await {
        Admission::Run(execution) => execution,
        Admission::Answer(response) => return Ok(response.map(BufferedBody::from)),
    };
    let handler = async move { inner.call(Request::from_parts(head, body.into())).await };
    let response = match AssertUnwindSafe(handler).catch_unwind().await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) => {
            execution.release().await;
            return Err(error);
        }
        Err(panic) => {
            execution.release().await;
            resume_unwind(panic);
        }
    };
    let (head, body, whole) = capture(response, execution.attempt()).await;
    execution.finish(&head, whole).await;
    Ok(Response::from_parts(head, body))
}

/// The response as the first caller gets it, and its whole body if that is to be stored and can be.
pub(super) async fn capture(
    response: Response<impl Body<Error: Into<BoxError>> + Send + 'static>,
    attempt: &Attempt,
) -> (response::Parts, BufferedBody, Option<WholeBody>) {
    let (mut head, mut body) = response.map(BufferedBody::new).into_parts();

    // An outer layer would turn an error into its problem too late for the replay to match, and might change its status.
    let exchange = attempt.exchange();
    if exchange.wants_body(&head) {
        let start = BodyStart::of(std::mem::take(&mut body)).await;
        exchange.inspect_body(&mut head, &start);
    }
    if let Some(problem) = exchange.settle(&mut head) {
        body = problem.into();
    }

    let whole = match attempt.storable_bytes(&head) {
        Some(limit) => body.read_whole(limit).await,
        None => None,
    };
    (head, body, whole)
}

use std::convert::Infallible;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, ready};

use http::{Request, Response};
use http_body::Body;
use tower_service::Service;

use super::future::{self, ResponseFuture};
use super::timer::Timer;
use super::{Exchange, ProblemLayer, ResponseBody};
use crate::Problem;

/// The service that [`ProblemLayer`] makes. It never fails: an error of the inner service becomes a response.
#[derive(Debug)]
pub struct ProblemService<S> {
    inner: S,
    settings: ProblemLayer,
    /// Why the inner service could not become ready, to be the answer to the next request.
    unready: Option<Box<Problem>>,
}

impl<S> ProblemService<S> {
    pub(super) fn new(inner: S, settings: ProblemLayer) -> Self {
        Self { inner, settings, unready: None }
    }
}

impl<S: Clone> Clone for ProblemService<S> {
    fn clone(&self) -> Self {
        Self::new(self.inner.clone(), self.settings.clone())
    }
}

impl<S, RequestBody, B> Service<Request<RequestBody>> for ProblemService<S>
where
    S: Service<Request<RequestBody>, Response = Response<B>>,
    S::Error: Into<Box<dyn Error + Send + Sync>>,
    B: Body,
{
    type Response = Response<ResponseBody<B>>;
    type Error = Infallible;
    type Future = ResponseFuture<S::Future, B>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        if self.unready.is_none()
            && let Err(error) = ready!(self.inner.poll_ready(cx))
        {
            self.unready = Some(Box::new(future::failed(error.into())));
        }
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<RequestBody>) -> Self::Future {
        let (mut head, body) = request.into_parts();
        let exchange = Exchange::begin(&mut head, self.settings.codes.clone());
        let request = Request::from_parts(head, body);
        let timer = Timer::start(self.settings.timeout);
        let started = match self.unready.take() {
            Some(problem) => Err(problem),
            None => exchange
                .in_scope(|| catch_unwind(AssertUnwindSafe(|| self.inner.call(request))))
                .map_err(|_| Box::new(future::panicked())),
        };
        ResponseFuture::new(started, exchange, timer)
    }
}

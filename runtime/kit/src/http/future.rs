use std::convert::Infallible;
use std::error::Error;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hephkit_core::__private::Refusal;
use http::{Response, header};
use http_body_util::LengthLimitError;
use pin_project_lite::pin_project;

use super::timer::{self, Timer};
use super::{Exchange, ResponseBody};
use crate::body::BoxError;
use crate::{ErrorCode, Problem};

pin_project! {
    /// The future of [`ProblemService`](super::ProblemService).
    pub struct ResponseFuture<F> {
        #[pin]
        inner: Option<F>,
        // The answer when the inner service could not be called.
        unstarted: Option<Box<Problem>>,
        exchange: Exchange,
        refusal: Refusal,
        timer: Timer,
        is_head: bool,
    }

    // When the caller hangs up, whatever the abandoned work does as it is dropped still belongs to the request.
    impl<F> PinnedDrop for ResponseFuture<F> {
        fn drop(this: Pin<&mut Self>) {
            let mut this = this.project();
            if this.inner.is_some() {
                this.exchange.in_scope(|| this.inner.set(None));
            }
        }
    }
}

impl<F> ResponseFuture<F> {
    pub(super) fn new(started: Result<F, Box<Problem>>, exchange: Exchange, timer: Timer, is_head: bool) -> Self {
        let (inner, unstarted) = match started {
            Ok(inner) => (Some(inner), None),
            Err(problem) => (None, Some(problem)),
        };
        Self { inner, unstarted, exchange, refusal: Refusal::default(), timer, is_head }
    }
}

impl<F, B, E> Future for ResponseFuture<F>
where
    F: Future<Output = Result<Response<B>, E>>,
    E: Into<BoxError>,
{
    type Output = Result<Response<ResponseBody<B>>, Infallible>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        let step = || {
            let outcome = match this.inner.as_mut().as_pin_mut() {
                Some(inner) => ready!(poll_guarded(inner, this.timer, cx)),
                None => Err(*this.unstarted.take().expect("a future is not polled once it is ready")),
            };
            this.inner.set(None);

            let (mut head, mut body) = match outcome {
                Ok(response) => response.map(ResponseBody::passed).into_parts(),
                Err(problem) => Response::from(problem).map(ResponseBody::problem).into_parts(),
            };
            if let Some(problem) = this.exchange.end(&mut head) {
                head.headers.insert(header::CONTENT_LENGTH, problem.len().into());
                body = ResponseBody::problem(if *this.is_head { Bytes::new() } else { problem });
            }
            Poll::Ready(Ok(Response::from_parts(head, body)))
        };
        this.exchange.in_scope(|| this.refusal.watch(step))
    }
}

fn poll_guarded<T, E: Into<BoxError>>(
    inner: Pin<&mut impl Future<Output = Result<T, E>>>,
    timer: &mut Timer,
    cx: &mut Context<'_>,
) -> Poll<Result<T, Problem>> {
    match catch_unwind(AssertUnwindSafe(|| inner.poll(cx))) {
        Ok(Poll::Ready(result)) => Poll::Ready(result.map_err(|error| failed(error.into()))),
        Ok(Poll::Pending) => timer.poll(cx).map(|()| Err(timed_out())),
        Err(_) => Poll::Ready(Err(panicked())),
    }
}

/// The message of a panic may quote a secret. The panic hook has reported what it may.
pub(super) fn panicked() -> Problem {
    Problem::new(ErrorCode::Gen500).with_cause("the handler panicked")
}

/// Not 408, which blames the caller, nor 504, which speaks of another server.
fn timed_out() -> Problem {
    Problem::new(ErrorCode::Http503).with_cause("the handler ran out of time")
}

/// The problem for an error of the inner service. Middleware such as a buffer wraps errors, so sources count too.
pub(super) fn failed(error: BoxError) -> Problem {
    let recognise = |error: &(dyn Error + 'static)| {
        (error.downcast_ref().cloned())
            .or_else(|| timer::is_elapsed(error).then(timed_out))
            .or_else(|| error.is::<LengthLimitError>().then(|| Problem::new(ErrorCode::Http413)))
    };
    let known = iter::successors(Some(&*error as &dyn Error), |&error| error.source()).find_map(recognise);
    known.unwrap_or_else(|| Problem::new(ErrorCode::Gen500).with_cause(error))
}

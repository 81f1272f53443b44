use std::convert::Infallible;
use std::error::Error;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use http::Response;
use http::response::Parts;
use http_body::Body;
use http_body_util::LengthLimitError;
use pin_project_lite::pin_project;

use super::error_text::BodyStart;
use super::timer::{self, Timer};
use super::{Exchange, ResponseBody};
use crate::body::BoxError;
use crate::{ErrorCode, Problem};

pin_project! {
    /// The future of [`ProblemService`](super::ProblemService).
    pub struct ResponseFuture<F, B> {
        #[pin]
        inner: Option<F>,
        // The answer when the inner service could not be called.
        unstarted: Option<Box<Problem>>,
        // An error whose body is being read before it is replaced.
        reading: Option<Box<(Parts, BodyStart<B>)>>,
        exchange: Exchange,
        timer: Timer,
    }

    // When the caller hangs up, whatever the abandoned work does as it is dropped still belongs to the request.
    impl<F, B> PinnedDrop for ResponseFuture<F, B> {
        fn drop(this: Pin<&mut Self>) {
            let mut this = this.project();
            if this.inner.is_some() {
                this.exchange.in_scope(|| this.inner.set(None));
            }
        }
    }
}

impl<F, B> ResponseFuture<F, B> {
    pub(super) fn new(started: Result<F, Box<Problem>>, exchange: Exchange, timer: Timer) -> Self {
        let (inner, unstarted) = match started {
            Ok(inner) => (Some(inner), None),
            Err(problem) => (None, Some(problem)),
        };
        Self { inner, unstarted, reading: None, exchange, timer }
    }
}

impl<F, B, E> Future for ResponseFuture<F, B>
where
    F: Future<Output = Result<Response<B>, E>>,
    B: Body,
    E: Into<BoxError>,
{
    type Output = Result<Response<ResponseBody<B>>, Infallible>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        let exchange = &*this.exchange;
        let end = |mut head, body| {
            let body = exchange.end(&mut head).map_or(body, ResponseBody::problem);
            Poll::Ready(Ok(Response::from_parts(head, body)))
        };
        exchange.in_scope(|| {
            let mut reading = match this.reading.take() {
                Some(reading) => reading,
                None => {
                    let outcome = match this.inner.as_mut().as_pin_mut() {
                        Some(inner) => ready!(poll_guarded(inner, this.timer, cx)),
                        None => Err(*this.unstarted.take().expect("a future is not polled once it is ready")),
                    };
                    this.inner.set(None);
                    match outcome.map(Response::into_parts) {
                        Ok((head, body)) if exchange.wants_body(&head) => Box::new((head, BodyStart::of(body))),
                        Ok((head, body)) => return end(head, ResponseBody::passed(body)),
                        Err(problem) => {
                            let (head, body) = Response::from(problem).into_parts();
                            return end(head, ResponseBody::problem(body));
                        }
                    }
                }
            };
            let Poll::Ready(start) = Pin::new(&mut reading.1).poll(cx) else {
                *this.reading = Some(reading);
                return Poll::Pending;
            };
            exchange.inspect_body(&mut reading.0, &start);
            end(reading.0, ResponseBody::default())
        })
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

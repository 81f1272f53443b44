use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;

pin_project! {
    /// The body of a response from [`ProblemService`](super::ProblemService): the inner service's, or a problem.
    #[derive(Debug)]
    pub struct ResponseBody<B> {
        #[pin]
        passed: Option<B>,
        problem: Bytes,
    }
}

impl<B> ResponseBody<B> {
    pub(super) fn passed(body: B) -> Self {
        Self { passed: Some(body), problem: Bytes::new() }
    }

    pub(super) fn problem(problem: Bytes) -> Self {
        Self { passed: None, problem }
    }
}

// Middleware further out, such as CORS, makes empty responses of the same type.
impl<B> Default for ResponseBody<B> {
    fn default() -> Self {
        Self::problem(Bytes::new())
    }
}

impl<B: Body<Data = Bytes>> Body for ResponseBody<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let this = self.project();
        match this.passed.as_pin_mut() {
            Some(body) => body.poll_frame(cx),
            None if this.problem.is_empty() => Poll::Ready(None),
            None => Poll::Ready(Some(Ok(Frame::data(std::mem::take(this.problem))))),
        }
    }

    fn is_end_stream(&self) -> bool {
        self.passed.as_ref().map_or(self.problem.is_empty(), B::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.passed.as_ref().map_or_else(|| SizeHint::with_exact(self.problem.len() as u64), B::size_hint)
    }
}

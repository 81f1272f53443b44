//! A body of which the layer may have read some or all.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use futures_util::FutureExt;
use http_body::{Body, Frame, SizeHint};
use http_body_util::BodyExt;
use http_body_util::combinators::UnsyncBoxBody;

use crate::body::BoxError;
use crate::idempotency::http::WholeBody;

/// The body that [`IdempotencyService`](super::IdempotencyService) hands on, with a request and with a response. It
/// yields what the original would have.
#[derive(Default)]
pub struct BufferedBody {
    read: Bytes,
    /// What made the reading stop: trailers, a frame past the limit or an error.
    next: Option<Result<Frame<Bytes>, BoxError>>,
    unread: Option<UnsyncBoxBody<Bytes, BoxError>>,
}

impl BufferedBody {
    pub(super) fn new(body: impl Body<Error: Into<BoxError>> + Send + 'static) -> Self {
        let body = body.map_frame(|frame| frame.map_data(|mut data| data.copy_to_bytes(data.remaining())));
        Self { unread: Some(body.map_err(plain_error).boxed_unsync()), ..Self::default() }
    }

    /// Reads ahead, and gives all of the body if it ends well before passing `limit`.
    pub(super) async fn read_whole(&mut self, limit: usize) -> Option<WholeBody> {
        if self.size_hint().lower() > limit as u64 {
            return None;
        }
        let mut content = Vec::new();
        let stop = loop {
            // The handler has done its work, so a panic in its body must not release the record.
            let frame = AssertUnwindSafe(self.frame()).catch_unwind().await;
            let frame = frame.unwrap_or_else(|_| Some(Err("the response body panicked".into())));
            match frame.map(|frame| frame.map(Frame::into_data)) {
                None => return Some(self.keep(Bytes::from(content).into())),
                Some(Ok(Err(trailers))) => {
                    return Some(
                        self.keep(WholeBody { data: content.into(), trailers: trailers.into_trailers().ok() }),
                    );
                }
                Some(Ok(Ok(data))) if content.is_empty() && self.is_end_stream() => {
                    return Some(self.keep(data.into()));
                }
                Some(Ok(Ok(data))) if content.len() + data.len() <= limit => content.extend_from_slice(&data),
                Some(Ok(Ok(excess))) => break Ok(Frame::data(excess)),
                Some(Err(error)) => {
                    self.unread = None;
                    break Err(error);
                }
            }
        };
        self.read = content.into();
        self.next = Some(stop);
        None
    }

    fn keep(&mut self, whole: WholeBody) -> WholeBody {
        *self = whole.clone().into();
        whole
    }
}

/// axum wraps a body's error each time that it wraps the body, and looks only two deep for a length limit.
fn plain_error(error: impl Into<BoxError>) -> BoxError {
    let error = error.into();
    #[cfg(feature = "axum")]
    let error = error.downcast::<axum::Error>().map_or_else(|other| other, |wrapped| wrapped.into_inner());
    error
}

impl From<Bytes> for BufferedBody {
    fn from(read: Bytes) -> Self {
        Self { read, ..Self::default() }
    }
}

impl From<WholeBody> for BufferedBody {
    fn from(WholeBody { data, trailers }: WholeBody) -> Self {
        Self { read: data, next: trailers.map(Frame::trailers).map(Ok), unread: None }
    }
}

impl Body for BufferedBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        if !self.read.is_empty() {
            return Poll::Ready(Some(Ok(Frame::data(std::mem::take(&mut self.read)))));
        }
        match (self.next.take(), &mut self.unread) {
            (None, Some(unread)) => Pin::new(unread).poll_frame(cx),
            (next, _) => Poll::Ready(next),
        }
    }

    fn is_end_stream(&self) -> bool {
        self.read.is_empty() && self.next.is_none() && self.unread.as_ref().is_none_or(Body::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        match (&self.next, &self.unread) {
            (None, None) => SizeHint::with_exact(self.read.len() as u64),
            (None, Some(unread)) if self.read.is_empty() => unread.size_hint(),
            // Given an exact length, an HTTP/1 server would neither send trailers nor show that the body broke off.
            _ => SizeHint::default(),
        }
    }
}

impl fmt::Debug for BufferedBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BufferedBody").finish_non_exhaustive()
    }
}

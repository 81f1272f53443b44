//! What an error that is not a problem had to say. Its body is about to be replaced, and may be the only record of why.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::{Buf, BufMut};
use hephkit_core::__private::Refusal;
use http::{HeaderMap, StatusCode, header};
use http_body::Body;
use tracing::Level;

use super::timer::Timer;

const TARGET: &str = "hephkit::problem";

/// How much of a body is looked at, before decompression and after.
pub(super) const READ_BYTES: usize = 4096;
const LOGGED_BYTES: usize = 1024;

/// How long an answer is held up for a body that is still on its way, as one from an upstream server is.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// The start of an error's body. It travels in the extensions of the response.
#[derive(Clone, Debug)]
pub(super) enum ErrorText {
    Readable(String),
    /// It is compressed in a way that the kit cannot undo.
    Encoded {
        coding: String,
    },
}

impl ErrorText {
    pub fn decode(headers: &HeaderMap, start: &[u8]) -> Self {
        let start = &start[..start.len().min(READ_BYTES)];
        let coding = headers.get(header::CONTENT_ENCODING).map_or(&b"identity"[..], |coding| coding.as_bytes());
        let coding = String::from_utf8_lossy(coding).to_ascii_lowercase();
        let mut text = Vec::new();
        // The input may be cut short. What was decoded before that is kept.
        match decoder(&coding, start).and_then(|decoder| decoder.take(READ_BYTES as u64).read_to_end(&mut text)) {
            Err(_) if text.is_empty() => Self::Encoded { coding },
            _ => Self::Readable(String::from_utf8_lossy(&text).into_owned()),
        }
    }

    /// Whether the error is about something else than `refusal`, as far as can be seen.
    pub fn rules_out(&self, refusal: &Refusal) -> bool {
        matches!(self, Self::Readable(text) if !refusal.is_reported_in(text))
    }

    pub fn is_logged_for(status: StatusCode) -> bool {
        !status.is_client_error() || tracing::enabled!(target: TARGET, Level::TRACE)
    }

    /// The body of a 4xx tends to quote the request, so it is logged only at the finest level.
    pub fn log_as_cause(&self, status: StatusCode, code: &str) {
        let cause = match self {
            Self::Readable(text) => text[..text.floor_char_boundary(LOGGED_BYTES)].trim(),
            Self::Encoded { coding } => &format!("a body in {coding}; to log it, compress outside ProblemLayer"),
        };
        if cause.is_empty() {
            return;
        }
        if status.is_client_error() {
            tracing::trace!(target: TARGET, { exception.message = cause }, "cause of {code}");
        } else {
            tracing::error!(target: TARGET, { exception.message = cause }, "cause of {code}");
        }
    }
}

/// These are the codings of tower-http's `CompressionLayer`. A browser asks for the last two.
fn decoder<'a>(coding: &str, bytes: &'a [u8]) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match coding {
        "identity" => Box::new(bytes),
        #[cfg(feature = "axum")]
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(bytes)),
        #[cfg(feature = "axum")]
        "deflate" => Box::new(flate2::bufread::ZlibDecoder::new(bytes)),
        #[cfg(feature = "axum")]
        "br" => Box::new(brotli_decompressor::Decompressor::new(bytes, READ_BYTES)),
        #[cfg(feature = "axum")]
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(io::Error::other)?),
        _ => return Err(io::ErrorKind::Unsupported.into()),
    })
}

/// Reads the start of a body that is then thrown away. However the body behaves, this ends soon.
pub(crate) struct BodyStart<B> {
    body: Pin<Box<B>>,
    bytes: Vec<u8>,
    /// A body could yield empty frames for ever.
    frames_left: usize,
    timer: Option<Timer>,
}

impl<B: Body> BodyStart<B> {
    pub fn of(body: B) -> Self {
        let timer = Timer::start_if_possible(LONGEST_WAIT);
        Self { body: Box::pin(body), bytes: Vec::new(), frames_left: READ_BYTES, timer }
    }

    fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        while self.bytes.len() < READ_BYTES && self.frames_left > 0 {
            let frame = match self.body.as_mut().poll_frame(cx) {
                Poll::Ready(Some(Ok(frame))) => frame,
                Poll::Ready(_) => break,
                Poll::Pending => return self.timer.as_mut().map_or(Poll::Ready(()), |timer| timer.poll(cx)),
            };
            if let Ok(data) = frame.into_data() {
                self.bytes.put(data.take(READ_BYTES - self.bytes.len()));
            }
            self.frames_left -= 1;
        }
        Poll::Ready(())
    }
}

impl<B: Body> Future for BodyStart<B> {
    type Output = Vec<u8>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Vec<u8>> {
        let read = catch_unwind(AssertUnwindSafe(|| self.poll_read(cx))).unwrap_or(Poll::Ready(()));
        read.map(|()| std::mem::take(&mut self.bytes))
    }
}

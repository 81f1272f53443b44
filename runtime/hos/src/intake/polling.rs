//! Fetches a producer's replay again and again.

use std::mem;
use std::time::Duration;

use http::StatusCode;
use http::header::CONTENT_TYPE;
use sha2::{Digest, Sha256};
use tokio::time::sleep;

use super::{Batch, Deferral, Intake, Verdict, log_faults};
use crate::MAX_DOCUMENT_BYTES;
use crate::consumer::{Disposition, Error};
use crate::data::Uri;
use crate::retrieval::{Address, Client, FetchError, Response, next_link};
use crate::stream::{Line, Lines};

/// How much of a response is held before it is committed.
const PART_BYTES: usize = 4 * MAX_DOCUMENT_BYTES;
const PART_LINES: usize = 10_000;
/// The pause after a page with nothing new, so that links which go round in a circle do not spin.
const AFTER_A_KNOWN_PAGE: Duration = Duration::from_millis(50);

/// Reads one producer's replay, which is JSON Lines over HTTPS, into an [`Intake`].
///
/// HOS defines no cursor. Ours is a `Link` header with `rel="next"`, which is committed with the page's last events and
/// fetched next. A page without one is read again, and deduplicated.
#[derive(Debug)]
pub struct Poller {
    client: Client,
    producer: Uri,
    start: Address,
    interval: Duration,
}

/// Why a poll ended before the replay did. The next one goes on from the last whole page.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PollError {
    /// A page could not be had.
    #[error(transparent)]
    Unreadable(#[from] FetchError),
    /// Its events cannot be taken now.
    #[error(transparent)]
    Deferred(#[from] Deferral),
    /// The cursor could not be read.
    #[error(transparent)]
    Store(#[from] Error),
}

/// What has become of the events of one page so far.
#[derive(Default)]
struct PageProgress {
    messages: usize,
    has_news: bool,
    has_met_a_lock: bool,
}

impl Poller {
    /// Whatever is served from `start` counts as sent by `producer`.
    pub fn new(client: Client, producer: Uri, start: Address) -> Self {
        Self { client, producer, start, interval: Duration::from_secs(30) }
    }

    /// Sets the pause between polls. The default is 30 seconds.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Polls now and then at intervals, logging failures. It ends when it is dropped.
    pub async fn run(self, intake: Intake) {
        loop {
            if let Err(error) = self.poll(&intake).await {
                tracing::warn!(producer = %self.producer, "the poll failed: {error}");
            }
            sleep(self.interval).await;
        }
    }

    /// Reads from the cursor on, until a page is empty or links to no other.
    pub async fn poll(&self, intake: &Intake) -> Result<(), PollError> {
        if !intake.has_manifest(&self.producer) {
            return Err(Deferral::NoManifest.into());
        }
        let mut response = self.open_at_cursor(intake).await?;
        // Past a locked property the events of the others are still taken, but the cursor stays.
        let mut has_met_a_lock = false;
        loop {
            check_is_a_replay(&response)?;
            let next = next_link(&response.headers).map(|link| response.address.join_within_origin(link)).transpose();
            let mut page = PageProgress { has_met_a_lock, ..PageProgress::default() };
            let cursor = next.as_ref().ok().and_then(Option::as_ref);
            self.read_page(intake, &mut response, cursor, &mut page).await?;
            has_met_a_lock = page.has_met_a_lock;

            let elsewhere = |place| FetchError::new(&response.address, format_args!("its next link leads to {place}"));
            let next = next.map_err(elsewhere)?.filter(|next| page.messages > 0 && *next != response.address);
            let Some(next) = next else {
                return if has_met_a_lock { Err(Deferral::Locked.into()) } else { Ok(()) };
            };
            if !page.has_news {
                sleep(AFTER_A_KNOWN_PAGE).await;
            }
            response = self.client.open(&next).await?;
        }
    }

    async fn open_at_cursor(&self, intake: &Intake) -> Result<Response, PollError> {
        let cursor = intake.cursor(&self.cursor_name()).await?;
        if let Some(address) = cursor.and_then(|cursor| self.start.join_within_origin(&cursor).ok()) {
            let response = self.client.open(&address).await?;
            if !matches!(response.status, StatusCode::NOT_FOUND | StatusCode::GONE) {
                return Ok(response);
            }
            tracing::warn!(producer = %self.producer, "the cursor is no longer known, so the replay is read from its start");
        }
        Ok(self.client.open(&self.start).await?)
    }

    /// Another URL starts afresh. The name holds only a digest of it, since its query may be a secret.
    fn cursor_name(&self) -> String {
        let digest = Sha256::digest(self.start.with_query());
        format!("{} {}", self.producer, String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}"))))
    }

    async fn read_page(
        &self,
        intake: &Intake,
        response: &mut Response,
        next: Option<&Address>,
        page: &mut PageProgress,
    ) -> Result<(), PollError> {
        let origin = response.address.to_string();
        let new_batch = || Batch::from_feed(self.producer.clone(), &origin);
        let mut batch = new_batch();
        let mut unread = Vec::new();
        let mut lines_before = 0;
        loop {
            let piece = self.client.read_more(response).await?;
            unread.extend_from_slice(piece.as_deref().unwrap_or_default());
            let whole_lines = match piece {
                None => unread.len(),
                Some(_) if unread.len() < PART_BYTES => continue,
                Some(_) => memchr::memrchr(b'\n', &unread).map_or(0, |at| at + 1),
            };
            let mut lines = Lines::new(&unread[..whole_lines]);
            while let Some(line) = lines.next_line().expect("reading from memory cannot fail") {
                if batch.len() == PART_LINES || batch.bytes() >= PART_BYTES {
                    self.submit(intake, mem::replace(&mut batch, new_batch()), page).await?;
                }
                batch.push_line(&Line { number: lines_before + line.number, ..line });
            }
            if piece.is_none() {
                break;
            }
            lines_before += memchr::memchr_iter(b'\n', &unread[..whole_lines]).count() as u64;
            unread.drain(..whole_lines);
            // What is left is the start of one line. If it is cut here, it is still too long, and is refused as that.
            unread.truncate(2 * MAX_DOCUMENT_BYTES);
        }
        if let Some(next) = next.filter(|next| !page.has_met_a_lock && **next != response.address) {
            batch.move_cursor(&self.cursor_name(), &next.with_query());
        }
        self.submit(intake, batch, page).await
    }

    async fn submit(&self, intake: &Intake, batch: Batch, page: &mut PageProgress) -> Result<(), PollError> {
        let answers = intake.submit_all(batch).await;
        log_faults(&self.producer, &answers);
        page.messages += answers.len();
        for answer in answers {
            match answer.verdict {
                Verdict::Stored(receipt) => page.has_news |= receipt.disposition != Disposition::Duplicate,
                Verdict::Refused(_) => {}
                Verdict::Deferred(Deferral::Locked) => page.has_met_a_lock = true,
                Verdict::Deferred(deferral) => return Err(deferral.into()),
            }
        }
        Ok(())
    }
}

fn check_is_a_replay(response: &Response) -> Result<(), FetchError> {
    let content_type = response.headers.get(CONTENT_TYPE).map(|value| value.as_bytes().to_ascii_lowercase());
    if !matches!(response.status, StatusCode::OK | StatusCode::NO_CONTENT) {
        Err(FetchError::new(&response.address, format_args!("the server answered {}", response.status)))
    } else if content_type.is_some_and(|value| value.starts_with(b"text/html")) {
        // A maintenance or sign-in page is the server being away, and no statement by the producer.
        Err(FetchError::new(&response.address, "it is a web page, and not JSON Lines"))
    } else {
        Ok(())
    }
}

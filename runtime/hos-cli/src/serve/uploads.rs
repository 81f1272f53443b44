//! Reads request bodies within one budget of memory.
//!
//! A signature can be checked only once the whole body is there, so anyone can start an upload and never finish it.
//! When the budget is spent, the oldest unfinished upload is dropped. Stalled ones thus cannot keep a producer out.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::body::{Body, HttpBody};
use futures_util::StreamExt;
use hephkit::{ErrorCode, Problem};

const BUDGET_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Uploads(Mutex<Buffers>);

#[derive(Default)]
struct Buffers {
    /// By ticket, so the oldest is first. They are kept here so that dropping one frees its memory at once.
    unfinished: BTreeMap<u64, Vec<u8>>,
    last_ticket: u64,
    /// The capacity of the unfinished buffers, and of the finished ones that are still in use.
    spent: usize,
}

/// A body, which counts against the budget until it is dropped.
pub struct Upload<'a> {
    uploads: &'a Uploads,
    ticket: u64,
    pub bytes: Vec<u8>,
}

impl Uploads {
    pub async fn read(&self, body: Body, limit: usize) -> Result<Upload<'_>, Problem> {
        if body.size_hint().lower() > limit as u64 {
            return Err(ErrorCode::Http413.into());
        }
        let mut upload = Upload { uploads: self, ticket: self.buffers().open(), bytes: Vec::new() };
        let mut chunks = body.into_data_stream();
        while let Some(chunk) = chunks.next().await {
            let incomplete = |error| {
                Problem::new(ErrorCode::Http400).with_detail("The request body is incomplete.").with_cause(error)
            };
            let chunk = chunk.map_err(incomplete)?;
            self.buffers().append(upload.ticket, &chunk, limit)?;
        }
        upload.bytes = self.buffers().unfinished.remove(&upload.ticket).ok_or_else(crowded_out)?;
        Ok(upload)
    }

    fn buffers(&self) -> MutexGuard<'_, Buffers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Buffers {
    fn open(&mut self) -> u64 {
        self.last_ticket += 1;
        self.unfinished.insert(self.last_ticket, Vec::new());
        self.last_ticket
    }

    fn append(&mut self, ticket: u64, chunk: &[u8], limit: usize) -> Result<(), Problem> {
        let buffer = self.unfinished.get_mut(&ticket).ok_or_else(crowded_out)?;
        let length = buffer.len() + chunk.len();
        if length > limit {
            return Err(ErrorCode::Http413.into());
        }
        let capacity = buffer.capacity();
        if length > capacity {
            buffer.reserve_exact(length.next_power_of_two().min(limit) - buffer.len());
        }
        buffer.extend_from_slice(chunk);
        self.spent += buffer.capacity() - capacity;
        while self.spent > BUDGET_BYTES
            && let Some((_, oldest)) = self.unfinished.pop_first()
        {
            self.spent -= oldest.capacity();
        }
        Ok(())
    }
}

impl Drop for Upload<'_> {
    fn drop(&mut self) {
        let mut buffers = self.uploads.buffers();
        let unfinished = buffers.unfinished.remove(&self.ticket).unwrap_or_default();
        buffers.spent -= unfinished.capacity() + self.bytes.capacity();
    }
}

fn crowded_out() -> Problem {
    Problem::new(ErrorCode::Http503).with_detail("Too many uploads are in progress.").with_header("retry-after", 1_u64)
}

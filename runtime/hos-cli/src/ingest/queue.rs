//! Hands the committing thread whatever was read during its last commit: a full batch from a file, a single event from
//! a slow pipe.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use hephkit_hos::consumer::Delivery;
use hephkit_hos::intake::Batch;
use tokio::sync::Notify;

/// How much JSON one transaction takes at most. Large ones write an entity once for many of its events.
const BATCH_BYTES: usize = 16 << 20;

pub struct PendingBatch {
    pub batch: Batch,
    /// The index of the file and the number of the line, for each event.
    pub origins: Vec<(usize, u64)>,
}

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    has_room: Condvar,
    has_news: Notify,
}

#[derive(Default)]
struct State {
    pending: Option<PendingBatch>,
    has_ended: bool,
}

impl Queue {
    /// Blocks while the next portion is full.
    pub fn push(&self, delivery: Delivery, origin: (usize, u64)) {
        let is_full = |state: &mut State| state.pending.as_ref().is_some_and(|it| it.batch.bytes() >= BATCH_BYTES);
        let mut state = self.has_room.wait_while(self.state(), is_full).unwrap_or_else(PoisonError::into_inner);
        let pending = state.pending.get_or_insert_with(|| {
            self.has_news.notify_one();
            PendingBatch { batch: Batch::from_operator(), origins: Vec::new() }
        });
        pending.batch.push_delivery(delivery);
        pending.origins.push(origin);
    }

    /// The next portion, or `None` at the end of the input.
    pub async fn next(&self) -> Option<PendingBatch> {
        loop {
            {
                let mut state = self.state();
                if state.pending.is_some() || state.has_ended {
                    self.has_room.notify_one();
                    return state.pending.take();
                }
            }
            self.has_news.notified().await;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the queue's input when dropped, even by a panic.
pub struct InputGuard(pub Arc<Queue>);

impl Drop for InputGuard {
    fn drop(&mut self) {
        self.0.state().has_ended = true;
        self.0.has_news.notify_one();
    }
}

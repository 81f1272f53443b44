//! Hands the committing thread whatever was read during its last commit: a full batch from a file, a single event from
//! a slow pipe.

use std::mem;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use hephkit_hos::consumer::Delivery;

/// How much JSON one transaction takes at most. Large ones write an entity once for many of its events.
const BATCH_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Batch {
    pub deliveries: Vec<Delivery>,
    /// The index of the file and the number of the line, for each delivery.
    pub origins: Vec<(usize, u64)>,
}

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// While `bytes` is 0, one that is already committed. The reader empties it, having more time to spare.
    batch: Batch,
    bytes: usize,
    has_ended: bool,
}

impl Queue {
    pub fn push(&self, delivery: Delivery, origin: (usize, u64)) {
        let State { batch, bytes, .. } = &mut *self.wait_while(|state| state.bytes >= BATCH_BYTES);
        if *bytes == 0 {
            batch.deliveries.clear();
            batch.origins.clear();
            self.changed.notify_all();
        }
        *bytes += delivery.json().len();
        batch.deliveries.push(delivery);
        batch.origins.push(origin);
    }

    /// Swaps a committed batch for the next. At the end of the input there is none, and this gives false.
    pub fn exchange(&self, batch: &mut Batch) -> bool {
        let mut state = self.wait_while(|state| state.bytes == 0 && !state.has_ended);
        mem::swap(&mut state.batch, batch);
        self.changed.notify_all();
        mem::take(&mut state.bytes) > 0
    }

    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed.wait_while(state, condition).unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the queue's input when dropped, even by a panic.
pub struct Filling(pub Arc<Queue>);

impl Drop for Filling {
    fn drop(&mut self) {
        self.0.wait_while(|_| false).has_ended = true;
        self.0.changed.notify_all();
    }
}

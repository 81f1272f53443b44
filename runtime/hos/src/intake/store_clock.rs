//! The store's clock, without a question to the database for each event.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use crate::Store;
use crate::store::StoreError;

/// Runs on from the last reading, whatever this machine's own clock does.
pub(super) struct StoreClock {
    started: Instant,
    /// What the store's clock showed at `started`, in seconds since the epoch.
    seconds_at_start: AtomicI64,
}

impl Default for StoreClock {
    fn default() -> Self {
        Self { started: Instant::now(), seconds_at_start: AtomicI64::new(0) }
    }
}

impl StoreClock {
    pub async fn set_by(&self, store: &Store) -> Result<(), StoreError> {
        let seconds = store.clock().await? / 1_000_000;
        self.seconds_at_start.store(seconds - self.elapsed_seconds(), Ordering::Relaxed);
        Ok(())
    }

    pub fn unix_seconds(&self) -> i64 {
        self.seconds_at_start.load(Ordering::Relaxed) + self.elapsed_seconds()
    }

    fn elapsed_seconds(&self) -> i64 {
        self.started.elapsed().as_secs().cast_signed()
    }
}

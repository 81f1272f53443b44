//! What the templates of one target may use, so that one that runs away is stopped.
//!
//! Work is counted in the engine's steps and not by the clock, so a target that passes on one machine passes on all.

use std::sync::atomic::{AtomicU64, Ordering};

/// The deepest nesting of blocks, macros and includes. A macro counts as about 6, and an include as 10.
pub(super) const MAX_DEPTH: usize = 250;

const BASE_STEPS: u64 = 5_000_000;
const STEPS_PER_ENTRY: u64 = 10_000;
/// The engine pays a step for 64 bytes, so this also bounds the memory that one template can take.
const STEPS_PER_ENTRY_IN_ONE_FILE: u64 = 2_000;
const BASE_BYTES: u64 = 64 << 20;
const BYTES_PER_ENTRY: u64 = 32 << 10;

pub(super) struct Budget {
    pub steps_for_one_file: u64,
    pub steps: Allowance,
    pub bytes: Allowance,
}

impl Budget {
    /// For a catalogue of this many entries.
    pub fn new(entries: u64) -> Self {
        Self {
            steps_for_one_file: BASE_STEPS + STEPS_PER_ENTRY_IN_ONE_FILE * entries,
            steps: Allowance::new(BASE_STEPS + STEPS_PER_ENTRY * entries),
            bytes: Allowance::new(BASE_BYTES + BYTES_PER_ENTRY * entries),
        }
    }
}

pub(super) struct Allowance {
    pub limit: u64,
    used: AtomicU64,
}

impl Allowance {
    fn new(limit: u64) -> Self {
        Self { limit, used: AtomicU64::new(0) }
    }

    /// Whether the allowance covers `amount` as well.
    pub fn spend(&self, amount: u64) -> bool {
        self.used.fetch_add(amount, Ordering::Relaxed) + amount <= self.limit
    }

    pub fn is_spent(&self) -> bool {
        self.used.load(Ordering::Relaxed) > self.limit
    }
}

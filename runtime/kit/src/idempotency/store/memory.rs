//! Records in this process's memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::future::ready;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use tokio::time::Instant;

use super::{Claim, Insertion, Outcome, Record, State, Store, StoreError, StoreFuture, Token};
use crate::idempotency::Fingerprint;

/// Enough that growing or sweeping one holds nobody up for long.
const SHARDS: usize = 1024;

/// A store for tests and for one process that may forget its keys when it stops. Clones share their records.
///
/// It never forgets a record early. When full, it refuses new keys, which callers see as `HEPH-DB-503`.
#[derive(Clone)]
pub struct MemoryStore(Arc<Shared>);

struct Shared {
    shards: Box<[Mutex<Shard>]>,
    hasher: RandomState,
    capacity: usize,
    used: AtomicUsize,
    next_to_sweep: AtomicUsize,
}

/// Entries are boxed so that a table's spare room is cheap.
type Shard = HashMap<Id, Box<StoredRecord>>;

/// The key, a space and the scope. A key holds no space, so no two pairs give the same text.
type Id = Box<str>;

struct StoredRecord {
    fingerprint: Fingerprint,
    token: Token,
    lease_until: Instant,
    expires_at: Instant,
    outcome: Option<Outcome>,
}

impl MemoryStore {
    /// A store of 256 MiB.
    pub fn new() -> Self {
        Self::with_capacity(256 << 20)
    }

    /// A store that refuses new keys once its records take about `bytes`. Operations under way can still complete.
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Arc::new(Shared {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            hasher: RandomState::new(),
            capacity: bytes,
            used: AtomicUsize::new(0),
            next_to_sweep: AtomicUsize::new(0),
        }))
    }

    fn shard(&self, number: usize) -> MutexGuard<'_, Shard> {
        self.0.shards[number % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn locate(&self, claim: &Claim) -> (MutexGuard<'_, Shard>, Id) {
        let id: Id = [claim.key.as_str(), " ", &claim.scope].concat().into();
        (self.shard(self.0.hasher.hash_one(&id) as usize), id)
    }

    fn create(&self, claim: &Claim) -> Result<Insertion, StoreError> {
        let (mut shard, id) = self.locate(claim);
        let now = Instant::now();
        let slot = match shard.entry(id) {
            Entry::Occupied(slot) => return Ok(Insertion::Exists(slot.get().record(now))),
            Entry::Vacant(slot) => slot,
        };
        let Claim { fingerprint, token, lease, retention, .. } = *claim;
        let entry =
            StoredRecord { fingerprint, token, lease_until: now + lease, expires_at: now + retention, outcome: None };
        let size = entry.size(slot.key());
        let reserve = |used| Some(used + size).filter(|&used| used <= self.0.capacity);
        self.0.used.fetch_update(Relaxed, Relaxed, reserve).map_err(|_| "the memory store is full")?;
        slot.insert(Box::new(entry));
        Ok(Insertion::Created)
    }

    fn update(
        &self,
        claim: &Claim,
        applies: impl FnOnce(&StoredRecord) -> bool,
        change: impl FnOnce(&mut StoredRecord),
    ) -> StoreFuture<'static, bool> {
        let (mut shard, id) = self.locate(claim);
        let changed = shard.get_mut(&id).filter(|entry| applies(entry)).map(|entry| change(entry));
        Box::pin(ready(Ok(changed.is_some())))
    }

    fn remove(&self, claim: &Claim, applies: impl FnOnce(&StoredRecord) -> bool) -> StoreFuture<'static, bool> {
        let (mut shard, id) = self.locate(claim);
        let removed = match shard.entry(id) {
            Entry::Occupied(slot) if applies(slot.get()) => Some(slot.remove_entry()),
            _ => None,
        };
        Box::pin(ready(Ok(removed.map(|record| self.forget(record)).is_some())))
    }

    fn forget(&self, (id, entry): (Id, Box<StoredRecord>)) {
        self.0.used.fetch_sub(entry.size(&id), Relaxed);
    }

    fn sweep_next_shard(&self, limit: usize) -> usize {
        let now = Instant::now();
        let mut shard = self.shard(self.0.next_to_sweep.fetch_add(1, Relaxed));
        shard.extract_if(|_, entry| entry.is_dead(now)).take(limit).map(|dead| self.forget(dead)).count()
    }
}

impl Store for MemoryStore {
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion> {
        Box::pin(ready(self.create(claim)))
    }

    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool> {
        let now = Instant::now();
        self.update(
            claim,
            |entry| entry.is_held_by(previous) && entry.lease_until <= now,
            |entry| (entry.token, entry.lease_until) = (claim.token, now + claim.lease),
        )
    }

    fn renew<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        let until = Instant::now() + claim.lease;
        self.update(claim, |entry| entry.is_held_by(claim.token), |entry| entry.lease_until = until)
    }

    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool> {
        // A body may be a slice of a much larger buffer, which sharing it would keep alive.
        let body = outcome.body.as_deref().map(Bytes::copy_from_slice);
        let outcome = Outcome { body, ..outcome.clone() };
        self.update(
            claim,
            |entry| entry.is_held_by(claim.token),
            |entry| {
                self.0.used.fetch_add(outcome.size(), Relaxed);
                entry.outcome = Some(outcome);
            },
        )
    }

    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        self.remove(claim, |entry| entry.is_held_by(claim.token))
    }

    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        self.remove(claim, |entry| entry.is_dead(Instant::now()))
    }

    fn purge(&self, limit: u32) -> StoreFuture<'_, u64> {
        Box::pin(async move {
            let mut purged = 0;
            for _ in 0..SHARDS {
                purged += self.sweep_next_shard(limit as usize - purged);
                if purged == limit as usize {
                    break;
                }
                tokio::task::yield_now().await;
            }
            Ok(purged as u64)
        })
    }
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryStore").field("used", &self.0.used).field("capacity", &self.0.capacity).finish()
    }
}

impl StoredRecord {
    fn record(&self, now: Instant) -> Record {
        let state = match &self.outcome {
            Some(outcome) => State::Completed(outcome.clone()),
            None if self.lease_until <= now => State::Abandoned,
            None => State::Leased,
        };
        Record { fingerprint: self.fingerprint, token: self.token, state, past_retention: self.expires_at <= now }
    }

    fn is_held_by(&self, token: Token) -> bool {
        self.outcome.is_none() && self.token == token
    }

    fn is_dead(&self, now: Instant) -> bool {
        self.expires_at <= now && (self.outcome.is_some() || self.lease_until <= now)
    }

    fn size(&self, id: &str) -> usize {
        /// A slot in the table, its spare room, and the allocator's bookkeeping.
        const OVERHEAD: usize = 128;
        OVERHEAD + size_of::<Self>() + id.len() + self.outcome.as_ref().map_or(0, Outcome::size)
    }
}

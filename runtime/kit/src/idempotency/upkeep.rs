//! The background task that renews leases and purges expired records.
//!
//! One task serves all operations, so a quick one pays for no timer or task of its own, and a slow one is neither held
//! up by its renewals nor has to yield for them.

use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::engine::Engine;
use super::lease::LeaseState;

const RENEWALS_PER_LEASE: u32 = 4;
const PURGE_INTERVAL: Duration = Duration::from_secs(60);
/// A request may have to wait for a batch, so batches are no larger than it takes to gain this much on new records.
const PURGE_GAIN: u32 = 10;
/// Between batches, the store is left to requests for this many times as long as the last batch took.
const PURGE_REST: u32 = 3;
/// A busy store makes batches slow, which is when the purge can least afford to fall behind.
const LONGEST_PURGE_REST: Duration = Duration::from_millis(50);

pub(super) fn spawn(engine: &Arc<Engine>) -> JoinHandle<()> {
    let period = engine.settings.lease / RENEWALS_PER_LEASE;
    let engine = Arc::downgrade(engine);
    tokio::spawn(async move {
        tokio::join!(renew_leases(&engine, period), purge_records(&engine));
    })
}

async fn renew_leases(engine: &Weak<Engine>, period: Duration) {
    loop {
        sleep(period).await;
        let Some(engine) = engine.upgrade() else { return };
        for lease_state in
            engine.active_leases.select(|lease_state| lease_state.since.elapsed() >= period && lease_state.is_alive())
        {
            tokio::spawn(renew(Arc::clone(&engine), lease_state));
        }
    }
}

async fn renew(engine: Arc<Engine>, lease_state: Arc<LeaseState>) {
    if let Err(error) = engine.timed(engine.store.renew(&lease_state.claim)).await {
        tracing::warn!(parent: &lease_state.span, { exception.message = %error }, "could not renew an idempotency lease");
    }
}

async fn purge_records(engine: &Weak<Engine>) {
    let mut claims_at_last_batch = None;
    while let Some(engine) = engine.upgrade() {
        let start = Instant::now();
        let claims = engine.claims_made();
        let newcomers = claims - claims_at_last_batch.take().unwrap_or(claims);
        let batch = PURGE_GAIN.saturating_add(newcomers.try_into().unwrap_or(u32::MAX));
        let rest = match engine.timed(engine.store.purge(batch)).await {
            Ok(purged) if purged < batch.into() => PURGE_INTERVAL,
            Ok(_) => {
                claims_at_last_batch = Some(claims);
                (start.elapsed() * PURGE_REST).min(LONGEST_PURGE_REST)
            }
            Err(error) => {
                tracing::warn!({ exception.message = %error }, "could not purge expired idempotency records");
                PURGE_INTERVAL
            }
        };
        drop(engine);
        sleep(rest).await;
    }
}

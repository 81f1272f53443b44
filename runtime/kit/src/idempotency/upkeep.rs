//! The background task that renews leases and purges expired records.
//!
//! One task serves all operations, so a quick one pays for no timer or task of its own, and a slow one is neither held
//! up by its renewals nor has to yield for them.

use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::engine::Engine;
use super::lease::Tenure;

const RENEWALS_PER_LEASE: u32 = 4;
const PURGE_INTERVAL: Duration = Duration::from_secs(60);
const PURGE_BATCH: u32 = 100;
/// Between batches, the store is left to requests for this many times as long as the last batch took.
const PURGE_REST: u32 = 9;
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
        let (now, due) = (Instant::now(), period..engine.settings.renew_for);
        for tenure in engine.roster.select(|tenure| due.contains(&(now - tenure.since))) {
            tokio::spawn(renew(Arc::clone(&engine), tenure));
        }
    }
}

async fn renew(engine: Arc<Engine>, tenure: Arc<Tenure>) {
    if let Err(error) = engine.timed(engine.store.renew(&tenure.claim)).await {
        tracing::warn!(parent: &tenure.span, %error, "could not renew an idempotency lease");
    }
}

async fn purge_records(engine: &Weak<Engine>) {
    while let Some(engine) = engine.upgrade() {
        let start = Instant::now();
        let rest = match engine.timed(engine.store.purge(PURGE_BATCH)).await {
            Ok(purged) if purged < PURGE_BATCH.into() => PURGE_INTERVAL,
            Ok(_) => (start.elapsed() * PURGE_REST).min(LONGEST_PURGE_REST),
            Err(error) => {
                tracing::warn!(%error, "could not purge expired idempotency records");
                PURGE_INTERVAL
            }
        };
        drop(engine);
        sleep(rest).await;
    }
}

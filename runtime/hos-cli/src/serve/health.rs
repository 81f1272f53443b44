//! `/healthz` and `/readyz`. They tell nothing of any tenant, so they need no token.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use hephkit::{ErrorCode, Problem};
use hephkit_hos::Store;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

/// A server that freezes during its probe keeps that row locked. With one row, all the others would then be unready.
const PROBE_ROWS: i64 = 251;
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);
/// Anyone may ask, and must not be able to keep the store writing.
const PROBE_HOLDS_FOR: Duration = Duration::from_secs(1);

struct ReadyCheck {
    store: Store,
    /// When the last probe ended, and whether it was committed.
    last_probe: Mutex<Option<(Instant, bool)>>,
}

pub fn router(store: Store) -> Router {
    let readiness = Arc::new(ReadyCheck { store, last_probe: Mutex::default() });
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(ready)).with_state(readiness)
}

async fn ready(State(readiness): State<Arc<ReadyCheck>>) -> Result<&'static str, Problem> {
    // In a task of its own, so that a caller who hangs up does not leave the next to start another.
    match tokio::spawn(async move { readiness.can_commit().await }).await {
        Ok(true) => Ok("ok\n"),
        _ => Err(Problem::new(ErrorCode::Db503)
            .with_detail("The store cannot commit.")
            .with_header("retry-after", 1_u64)),
    }
}

impl ReadyCheck {
    /// Only a write shows that: a standby, or a database on a full disk, still answers queries.
    async fn can_commit(&self) -> bool {
        let mut last_probe = self.last_probe.lock().await;
        if let Some((_, was_committed)) = last_probe.filter(|(ended, _)| ended.elapsed() < PROBE_HOLDS_FOR) {
            return was_committed;
        }
        let now = jiff::Timestamp::now().as_microsecond();
        let row = format!("server probe {}", now % PROBE_ROWS);
        let outcome = match timeout(PROBE_TIMEOUT, self.store.set_setting(&row, &now)).await {
            Ok(written) => written.map_err(|error| error.to_string()),
            Err(_) => Err(format!("no answer within {PROBE_TIMEOUT:?}")),
        };
        let is_committed = outcome.inspect_err(|cause| tracing::warn!("not ready: {cause}")).is_ok();
        *last_probe = Some((Instant::now(), is_committed));
        is_committed
    }
}

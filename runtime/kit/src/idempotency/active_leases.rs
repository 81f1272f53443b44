//! The attempts under way in this process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;
use tokio::task::JoinHandle;

use super::engine::Engine;
use super::lease::LeaseState;
use super::store::Token;
use super::upkeep;

#[derive(Default)]
pub(super) struct ActiveLeases {
    state: Mutex<State>,
    became_empty: Notify,
}

#[derive(Default)]
struct State {
    by_token: HashMap<Token, Arc<LeaseState>>,
    upkeep: Option<JoinHandle<()>>,
}

impl ActiveLeases {
    /// Starts the background task, and starts it again if its runtime has shut down.
    pub fn ensure_upkeep(&self, engine: &Arc<Engine>) {
        let upkeep = &mut self.state().upkeep;
        if upkeep.as_ref().is_none_or(JoinHandle::is_finished) {
            *upkeep = Some(upkeep::spawn(engine));
        }
    }

    pub fn add(&self, lease_state: &Arc<LeaseState>) {
        self.state().by_token.insert(lease_state.claim.token, Arc::clone(lease_state));
    }

    pub fn remove(&self, token: Token) {
        let mut state = self.state();
        state.by_token.remove(&token);
        if state.by_token.is_empty() {
            self.became_empty.notify_waiters();
        }
    }

    pub fn get(&self, token: Token) -> Option<Arc<LeaseState>> {
        self.state().by_token.get(&token).cloned()
    }

    pub fn select(&self, wanted: impl Fn(&LeaseState) -> bool) -> Vec<Arc<LeaseState>> {
        self.state().by_token.values().filter(|lease_state| wanted(lease_state)).cloned().collect()
    }

    pub async fn emptied(&self) {
        // Made before the check, so that it hears of a removal that comes right after.
        let became_empty = self.became_empty.notified();
        if !self.state().by_token.is_empty() {
            became_empty.await;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for ActiveLeases {
    fn drop(&mut self) {
        if let Some(upkeep) = &self.state().upkeep {
            upkeep.abort();
        }
    }
}

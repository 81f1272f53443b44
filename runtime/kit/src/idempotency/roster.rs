//! The attempts under way in this process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;
use tokio::task::JoinHandle;

use super::engine::Engine;
use super::lease::Tenure;
use super::store::Token;
use super::upkeep;

#[derive(Default)]
pub(super) struct Roster {
    members: Mutex<Members>,
    became_empty: Notify,
}

#[derive(Default)]
struct Members {
    tenures: HashMap<Token, Arc<Tenure>>,
    upkeep: Option<JoinHandle<()>>,
}

impl Roster {
    /// Starts the background task, and starts it again if its runtime has shut down.
    pub fn ensure_upkeep(&self, engine: &Arc<Engine>) {
        let upkeep = &mut self.members().upkeep;
        if upkeep.as_ref().is_none_or(JoinHandle::is_finished) {
            *upkeep = Some(upkeep::spawn(engine));
        }
    }

    pub fn add(&self, tenure: &Arc<Tenure>) {
        self.members().tenures.insert(tenure.claim.token, Arc::clone(tenure));
    }

    pub fn remove(&self, token: Token) {
        let mut members = self.members();
        members.tenures.remove(&token);
        if members.tenures.is_empty() {
            self.became_empty.notify_waiters();
        }
    }

    pub fn get(&self, token: Token) -> Option<Arc<Tenure>> {
        self.members().tenures.get(&token).cloned()
    }

    pub fn select(&self, wanted: impl Fn(&Tenure) -> bool) -> Vec<Arc<Tenure>> {
        self.members().tenures.values().filter(|tenure| wanted(tenure)).cloned().collect()
    }

    pub async fn emptied(&self) {
        // Made before the check, so that it hears of a removal that comes right after.
        let became_empty = self.became_empty.notified();
        if !self.members().tenures.is_empty() {
            became_empty.await;
        }
    }

    fn members(&self) -> MutexGuard<'_, Members> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Roster {
    fn drop(&mut self) {
        if let Some(upkeep) = &self.members().upkeep {
            upkeep.abort();
        }
    }
}

//! Watches the store for new situations, once for all open streams.
//!
//! Asking the store finds what any server or command has committed. Only each property's latest news is kept, so a
//! slow stream costs no memory: it finds that it has missed something, and reads that from the store.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use axum::body::Bytes;
use hephkit_hos::Store;
use hephkit_hos::state::Place;
use hephkit_hos::store::{Raised, Scope, StoreError};
use tokio::sync::watch;

/// Situations within one such pause reach a stream in one write, which is what keeps many streams cheap.
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// This leaves connections for the producers.
const MOST_STREAMS: usize = 2000;
/// One tenant's readers must not be able to shut out the others'.
const MOST_STREAMS_OF_A_TENANT: usize = 1000;

#[derive(Default)]
pub struct LiveSituations(Mutex<Watched>);

#[derive(Default)]
struct Watched {
    places: HashMap<Place, watch::Sender<News>>,
    /// Every situation up to this one has been announced. It means nothing while no place is watched.
    cursor: u64,
}

impl Watched {
    fn streams(&self, is_counted: impl Fn(&Place) -> bool) -> usize {
        self.places.iter().filter(|(place, _)| is_counted(place)).map(|(_, news)| news.receiver_count()).sum()
    }
}

/// All of a property's situations past the cursor `after`, up to `last`.
#[derive(Clone)]
pub struct News {
    pub after: u64,
    pub first: u64,
    pub last: u64,
    pub frames: Bytes,
}

impl LiveSituations {
    pub fn start(store: Store) -> Arc<Self> {
        let live = Arc::default();
        tokio::spawn(keep_looking(Arc::downgrade(&live), store));
        live
    }

    fn watched(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `latest` is a cursor that the store has just given. There is no receiver if too many streams are open.
    pub fn subscribe(&self, place: &Place, latest: u64) -> Option<watch::Receiver<News>> {
        let mut watched = self.watched();
        let in_all = watched.streams(|_| true);
        let of_tenant = watched.streams(|other| other.tenant == place.tenant);
        if in_all >= MOST_STREAMS || of_tenant >= MOST_STREAMS_OF_A_TENANT {
            return None;
        }
        if watched.places.is_empty() {
            watched.cursor = latest;
        }
        let cursor = watched.cursor;
        let nothing_yet =
            || watch::Sender::new(News { after: cursor, first: cursor, last: cursor, frames: Bytes::new() });
        Some(watched.places.entry(place.clone()).or_insert_with(nothing_yet).subscribe())
    }

    async fn look(&self, store: &Store) -> Result<(), StoreError> {
        let mut cursor = {
            let mut watched = self.watched();
            watched.places.retain(|_, news| news.receiver_count() > 0);
            if watched.places.is_empty() {
                return Ok(());
            }
            watched.cursor
        };
        let latest = store.last_situation().await?;
        if latest < cursor {
            // The store was restored from a backup. This ends the streams, whose cursors are then refused.
            self.watched().places.clear();
        }
        while cursor < latest {
            let page = store.situations(&Scope::default(), cursor).await?;
            cursor = page.last().map_or(latest, |raised| raised.cursor);
            self.announce(&page, cursor);
        }
        Ok(())
    }

    fn announce(&self, page: &[Raised], cursor: u64) {
        let mut by_place = HashMap::<&Place, Vec<&Raised>>::new();
        page.iter().for_each(|raised| by_place.entry(&raised.place).or_default().push(raised));
        let mut watched = self.watched();
        watched.cursor = cursor;
        for (place, situations) in by_place {
            if let (Some(news), Some(first), Some(last)) =
                (watched.places.get(place), situations.first(), situations.last())
            {
                let frames = frames(situations.iter().copied());
                news.send_modify(|news| {
                    *news = News { after: news.last, first: first.cursor, last: last.cursor, frames }
                });
            }
        }
    }
}

async fn keep_looking(live: Weak<LiveSituations>, store: Store) {
    let mut was_failing = false;
    while let Some(live) = live.upgrade() {
        let outcome = live.look(&store).await;
        if let (Err(error), false) = (&outcome, was_failing) {
            tracing::error!("streams get no situations for now: {error}");
        }
        was_failing = outcome.is_err();
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// Server-sent events, each with its cursor as its id.
pub fn frames<'a>(situations: impl IntoIterator<Item = &'a Raised>) -> Bytes {
    let mut text = String::new();
    for Raised { cursor, json, .. } in situations {
        // In JSON a line break can only be white space, and here it would end the field.
        let _ = write!(text, "id: {cursor}\ndata: {}\n\n", json.replace(['\r', '\n'], " "));
    }
    text.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_tenant_cannot_take_every_stream() {
        let live = LiveSituations::default();
        let open_all = |tenant: &str| {
            let place = Place { tenant: tenant.parse().unwrap(), property: "quay".parse().unwrap() };
            Vec::from_iter(std::iter::from_fn(|| live.subscribe(&place, 0)))
        };
        let streams = ["harbour", "upland", "coast"].map(open_all);
        assert_eq!(streams.each_ref().map(Vec::len), [1000, 1000, 0]);
    }
}

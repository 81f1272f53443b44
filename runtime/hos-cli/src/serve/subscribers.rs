//! Sends situations as signed webhooks: copies them from the store into a journal, which delivers them.

use std::time::Duration;

use hephkit_hos::journal::{Appended, Destination, Entry, Journal, Sender};
use hephkit_hos::manifest::Ordering;
use hephkit_hos::store::Scope;
use hephkit_hos::{Situation, Store};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::journal::check_has_no_producer;
use crate::outcome::Failure;

const COPIED_SETTING: &str = "cursor of the subscribers";
const COPY_EVERY: Duration = Duration::from_millis(100);
const PURGE_EVERY: Duration = Duration::from_hours(1);

/// The journal, which is opened once there is a subscriber.
pub struct Outbox {
    url: String,
    store: Store,
    journal: Option<Journal>,
}

impl Outbox {
    pub fn new(url: String, store: Store) -> Self {
        Self { url, store, journal: None }
    }

    /// Gives what starts the deliveries, which go on until the set is dropped. Nothing is sent before that.
    pub async fn prepare(
        &mut self,
        subscribers: Vec<Destination>,
    ) -> Result<impl FnOnce() -> JoinSet<()> + use<>, Failure> {
        let mut senders = Vec::new();
        let mut copying = None;
        if !subscribers.is_empty() {
            let journal = self.journal().await?;
            check_has_no_producer(&journal).await?;
            for subscriber in subscribers {
                // A risk must not overtake its resolution.
                senders.push(Sender::new(journal.clone(), subscriber, Ordering::PerSubject).await?);
            }
            copying = Some((self.store.clone(), journal));
        }
        Ok(move || {
            let mut tasks = JoinSet::from_iter(senders.into_iter().map(|sender| async { match sender.run().await {} }));
            if let Some((store, journal)) = copying {
                tasks.spawn(purge_regularly(store.clone(), journal.clone()));
                tasks.spawn(copy_regularly(store, journal));
            }
            tasks
        })
    }

    async fn journal(&mut self) -> Result<Journal, Failure> {
        if self.journal.is_none() && self.url == "memory:" {
            return Err(Failure::new("`subscribers` need a journal in a database; name one with --journal"));
        }
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None => Journal::open(&self.url).await?,
        };
        Ok(self.journal.insert(journal).clone())
    }

    pub async fn close(&self) {
        if let Some(journal) = &self.journal {
            journal.close().await;
        }
    }
}

async fn copy_regularly(store: Store, journal: Journal) {
    let mut was_failing = false;
    loop {
        let outcome = copy_new(&store, &journal).await;
        if let (Err(failure), false) = (&outcome, was_failing) {
            tracing::error!("subscribers get no situations for now: {failure}");
        }
        was_failing = outcome.is_err();
        sleep(COPY_EVERY).await;
    }
}

/// The cursor moves only after the journal has committed. After a crash, or beside another server, a situation may thus
/// be appended again, which the journal ignores.
async fn copy_new(store: &Store, journal: &Journal) -> Result<(), Failure> {
    let mut copied = store.setting(COPIED_SETTING).await?.unwrap_or(0);
    while let page @ [.., last] = &store.situations(&Scope::default(), copied).await?[..] {
        let mut entries = Vec::new();
        for raised in page {
            match Situation::from_json(raised.json.as_bytes()) {
                Ok(situation) => entries.push(Entry::from(&situation)),
                Err(_) => tracing::warn!(raised.cursor, "a situation of another projection is not sent to subscribers"),
            }
        }
        if journal.append_all(&entries).await?.contains(&Appended::Clash) {
            tracing::warn!("a situation is not sent, because the journal has another with its id, as after a restore");
        }
        copied = last.cursor;
        store.set_setting(COPIED_SETTING, &copied).await?;
    }
    Ok(())
}

async fn purge_regularly(store: Store, journal: Journal) {
    loop {
        let purge = async { Ok::<_, Failure>(journal.purge_older_than(store.retention().await?).await?) };
        if let Err(failure) = purge.await {
            tracing::error!("the purge of the journal failed: {failure}");
        }
        sleep(PURGE_EVERY).await;
    }
}

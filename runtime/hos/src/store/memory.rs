//! The memory store's log and situations. Its state is the ledger itself.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use tokio::sync::Mutex as AsyncMutex;

use super::refused::REFUSED_PAGE;
use super::undeclared::capability;
use super::{Group, Logged, PAGE, Raised, Refused, Scope, Selection, StoreError, Writes, now, page_room};
use crate::consumer::{Delivery, Identity};
use crate::state::{Ledger, Place, Property};

/// In place of `kept_since`, marks an entry that a purge has removed.
const FORGOTTEN: i64 = i64::MIN;

#[derive(Default)]
pub(super) struct Memory(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    /// In order of `seq`.
    log: Vec<Entry>,
    seen: HashMap<Identity, i64>,
    last_seq: i64,
    /// In order of cursor, each with the time at which it was raised.
    situations: Vec<(Raised, i64)>,
    last_cursor: u64,
    settings: HashMap<String, String>,
    /// By digest.
    refused: HashMap<Vec<u8>, Refused>,
    last_refused: u64,
}

struct Entry {
    logged: Logged,
    place: Place,
    kept_since: i64,
    capability: i64,
}

impl Entry {
    fn group(&self) -> Option<Group> {
        let is_waiting = self.logged.undeclared != 0 && self.kept_since != FORGOTTEN;
        is_waiting.then(|| Group(self.capability + i64::from(self.logged.undeclared)))
    }
}

impl Tables {
    fn entry(&mut self, seq: i64) -> Option<&mut Entry> {
        let index = self.log.binary_search_by_key(&seq, |entry| entry.logged.seq).ok()?;
        self.log.get_mut(index)
    }
}

impl Memory {
    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn logged(&self, deliveries: &[Delivery]) -> Result<Vec<Option<Logged>>, StoreError> {
        let mut tables = self.tables();
        let logged = |delivery: &Delivery| {
            let seq = *tables.seen.get(&delivery.identity)?;
            Some(tables.entry(seq)?.logged.clone())
        };
        Ok(deliveries.iter().map(logged).collect())
    }

    pub async fn commit(&self, ledger: &mut Ledger, writes: Writes<'_>) -> Result<(), StoreError> {
        let (mut tables, now) = (self.tables(), now());
        for (delivery, undeclared) in writes.events {
            tables.last_seq += 1;
            let (seq, occurred) = (tables.last_seq, delivery.event().envelope().time.instant().unix_seconds());
            let logged = Logged { seq, json: delivery.json.clone(), undeclared, occurred };
            tables.seen.insert(delivery.identity.clone(), seq);
            let capability = if undeclared == 0 { 0 } else { capability(delivery.event()) };
            tables.log.push(Entry { logged, place: delivery.place(), kept_since: now, capability });
        }
        for (seq, undeclared) in writes.declared {
            tables.entry(seq).into_iter().for_each(|entry| entry.logged.undeclared = undeclared);
        }
        for (place, json) in writes.situations {
            tables.last_cursor += 1;
            let raised = Raised { cursor: tables.last_cursor, place, json: json.into() };
            tables.situations.push((raised, now));
        }
        for seq in writes.renewed {
            tables.entry(seq).into_iter().for_each(|entry| entry.kept_since = now);
        }
        // Only marked here, so that a purge closes the gaps in the log once and not for each page.
        for (seq, delivery) in writes.forgotten {
            tables.seen.remove(&delivery.identity);
            tables.entry(seq).into_iter().for_each(|entry| entry.kept_since = FORGOTTEN);
        }
        for refused in writes.bookkeeping.refused {
            tables.last_refused += 1;
            let numbered = Refused { number: tables.last_refused, received_at: now, ..refused.clone() };
            tables.refused.entry(refused.digest()).or_insert(numbered);
        }
        tables.settings.extend(writes.bookkeeping.settings.into_iter().map(|(name, json)| (name.into(), json.into())));
        ledger.commit();
        Ok(())
    }

    pub async fn finish_purge(&self, before: i64) -> Result<u64, StoreError> {
        let mut tables = self.tables();
        tables.log.retain(|entry| entry.kept_since != FORGOTTEN);
        tables.refused.retain(|_, refused| refused.received_at >= before);
        let count = tables.situations.len();
        tables.situations.retain(|(_, raised_at)| *raised_at >= before);
        Ok((count - tables.situations.len()) as u64)
    }

    pub async fn log(&self, selection: &Selection<'_>, after: i64) -> Result<Vec<Logged>, StoreError> {
        let log = &self.tables().log;
        let is_selected = |entry: &&Entry| match *selection {
            _ if entry.kept_since == FORGOTTEN => false,
            Selection::Occurred(scope, [first, last]) => {
                (first..=last).contains(&entry.logged.occurred) && scope.contains(&entry.place)
            }
            Selection::Among(seqs) => seqs.binary_search(&entry.logged.seq).is_ok(),
            Selection::KeptBefore(time) => entry.kept_since < time,
        };
        let after = if let Selection::Among([first, ..]) = selection { first - 1 } else { after };
        let rest = &log[log.partition_point(|entry| entry.logged.seq <= after)..];
        let (page, mut fits) = (rest.iter().filter(is_selected).take(PAGE), page_room());
        Ok(page.map(|entry| entry.logged.clone()).take_while(|logged| fits(logged.json.len())).collect())
    }

    pub async fn situations(&self, scope: &Scope, after: u64) -> Result<Vec<Raised>, StoreError> {
        let situations = &self.tables().situations;
        let rest = situations[situations.partition_point(|(raised, _)| raised.cursor <= after)..].iter();
        Ok(rest.map(|(raised, _)| raised).filter(|raised| scope.contains(&raised.place)).take(PAGE).cloned().collect())
    }

    pub async fn places(&self, ledger: &AsyncMutex<Ledger>) -> Result<Vec<Place>, StoreError> {
        Ok(ledger.lock().await.properties.iter().map(|property| property.place().clone()).collect())
    }

    pub async fn read<T>(
        &self,
        ledger: &AsyncMutex<Ledger>,
        place: &Place,
        mut read: impl FnMut(&Property) -> T,
    ) -> Result<T, StoreError> {
        Ok(match ledger.lock().await.get(place) {
            Some(property) => read(property),
            None => read(&Property::new(place.clone())),
        })
    }

    pub async fn undeclared_groups(&self) -> Result<Vec<Group>, StoreError> {
        Ok(BTreeSet::from_iter(self.tables().log.iter().filter_map(Entry::group)).into_iter().collect())
    }

    pub async fn undeclared_seqs(&self, group: Group, limit: i64) -> Result<Vec<i64>, StoreError> {
        let log = &self.tables().log;
        let members = log.iter().filter(|entry| entry.group() == Some(group));
        Ok(members.map(|entry| entry.logged.seq).take(limit.try_into().unwrap_or(usize::MAX)).collect())
    }

    pub async fn classify(&self, capabilities: Vec<(i64, i64)>) -> Result<(), StoreError> {
        let mut tables = self.tables();
        for (seq, capability) in capabilities {
            tables.entry(seq).into_iter().for_each(|entry| entry.capability = capability);
        }
        Ok(())
    }

    pub async fn refused(&self, after: u64) -> Result<Vec<Refused>, StoreError> {
        let tables = self.tables();
        let mut later = Vec::from_iter(tables.refused.values().filter(|refused| refused.number > after));
        later.sort_unstable_by_key(|refused| refused.number);
        Ok(later.into_iter().take(REFUSED_PAGE).cloned().collect())
    }

    pub async fn clock(&self) -> Result<i64, StoreError> {
        Ok(now())
    }

    pub async fn setting(&self, name: &str) -> Result<Option<String>, StoreError> {
        Ok(self.tables().settings.get(name).cloned())
    }

    pub async fn set_setting(&self, name: &str, json: String) -> Result<(), StoreError> {
        self.tables().settings.insert(name.into(), json);
        Ok(())
    }
}

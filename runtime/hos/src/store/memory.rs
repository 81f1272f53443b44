//! The memory store's log and situations. Its state is the ledger itself.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use tokio::sync::Mutex as AsyncMutex;

use super::refused::REFUSED_PAGE;
use super::undeclared::capability;
use super::{
    Group, Logged, PAGE, RETRACTED, Raised, Refused, Scope, Search, Selection, StoreError, Writes, now, page_room,
};
use crate::data::Id;
use crate::delivery::{Delivery, Identity};
use crate::state::{Ledger, Place, Property};

/// In place of `kept_since`, marks an entry that a purge has removed.
const FORGOTTEN: i64 = i64::MIN;

pub(super) struct Memory {
    tables: Mutex<Tables>,
    loading: Loading,
}

#[derive(PartialEq)]
pub(super) enum Loading {
    /// Each transaction starts with every entity hidden.
    OnDemand,
    AllAtHand,
}

#[derive(Default)]
struct Tables {
    /// In order of `seq`.
    log: Vec<LoggedEvent>,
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

struct LoggedEvent {
    logged: Logged,
    place: Place,
    capability: i64,
}

impl LoggedEvent {
    fn group(&self) -> Option<Group> {
        let is_waiting = self.logged.undeclared != 0 && self.logged.kept_since != FORGOTTEN;
        is_waiting.then(|| Group(self.capability + i64::from(self.logged.undeclared)))
    }
}

impl Tables {
    fn entry(&mut self, seq: i64) -> Option<&mut LoggedEvent> {
        let index = self.log.binary_search_by_key(&seq, |entry| entry.logged.seq).ok()?;
        self.log.get_mut(index)
    }

    fn unretracted_entry(&mut self, seq: i64) -> Option<&mut LoggedEvent> {
        self.entry(seq).filter(|entry| entry.logged.kept_since != RETRACTED)
    }

    fn seq_of(&self, source: &str, id: &str) -> Option<i64> {
        let mut seen = self.seen.iter();
        seen.find(|(it, _)| *it.citation.id == *id && *it.citation.source == *source).map(|(_, seq)| *seq)
    }
}

impl Memory {
    pub fn new(loading: Loading) -> Self {
        Self { tables: Mutex::default(), loading }
    }

    pub fn begin(&self, ledger: &mut Ledger) {
        if self.loading == Loading::OnDemand {
            ledger.open.iter().for_each(|&index| ledger.properties[index].hide_all());
        }
    }

    /// Reveals what the open properties were asked for. If there is any such entity, what was done without it is void:
    /// all edits are taken back and the result is true.
    pub async fn load_missed(&self, ledger: &mut Ledger) -> Result<bool, StoreError> {
        if self.loading == Loading::AllAtHand {
            return Ok(false);
        }
        let missed = Vec::from_iter(ledger.open.iter().map(|&index| (index, ledger.properties[index].take_missed())));
        let is_stale = missed.iter().any(|(_, (_, is_hidden))| *is_hidden);
        if is_stale {
            ledger.undo_edits();
            missed.into_iter().for_each(|(index, (missed, _))| ledger.properties[index].reveal(missed));
        }
        Ok(is_stale)
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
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
        let mut tables = self.tables();
        let now = now();
        for (delivery, undeclared) in writes.events {
            tables.last_seq += 1;
            let seq = tables.last_seq;
            let occurred = delivery.event().envelope().time.instant().unix_seconds();
            let logged = Logged { seq, json: delivery.json.clone(), undeclared, occurred, kept_since: now };
            tables.seen.insert(delivery.identity.clone(), seq);
            let capability = if undeclared == 0 { 0 } else { capability(delivery.event()) };
            tables.log.push(LoggedEvent { logged, place: delivery.place(), capability });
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
            tables.unretracted_entry(seq).into_iter().for_each(|entry| entry.logged.kept_since = now);
        }
        // Only marked here, so that a purge closes the gaps in the log once and not for each page.
        for (seq, delivery) in writes.forgotten {
            if let Some(entry) = tables.unretracted_entry(seq) {
                entry.logged.kept_since = FORGOTTEN;
                tables.seen.remove(&delivery.identity);
            }
        }
        for seq in writes.retracted {
            if let Some(entry) = tables.entry(seq) {
                entry.logged.kept_since = RETRACTED;
                entry.logged.undeclared = 0;
            }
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
        tables.log.retain(|entry| entry.logged.kept_since != FORGOTTEN);
        tables.refused.retain(|_, refused| refused.received_at >= before);
        let count = tables.situations.len();
        tables.situations.retain(|(_, raised_at)| *raised_at >= before);
        Ok((count - tables.situations.len()) as u64)
    }

    pub async fn log(&self, selection: &Selection<'_>, after: i64) -> Result<Vec<Logged>, StoreError> {
        let tables = self.tables();
        let log = &tables.log;
        let named = if let Selection::Named(source, id) = selection { tables.seq_of(source, id) } else { None };
        let is_selected = |entry: &&LoggedEvent| match *selection {
            _ if entry.logged.kept_since == FORGOTTEN => false,
            Selection::Occurred(scope, [first, last]) => {
                (first..=last).contains(&entry.logged.occurred)
                    && scope.contains(&entry.place)
                    && entry.logged.kept_since != RETRACTED
            }
            Selection::Among(seqs) => seqs.binary_search(&entry.logged.seq).is_ok(),
            Selection::KeptBefore(time) => entry.logged.kept_since < time,
            Selection::Named(..) => Some(entry.logged.seq) == named,
        };
        let after = if let Selection::Among([first, ..]) = selection { first - 1 } else { after };
        let rest = &log[log.partition_point(|entry| entry.logged.seq <= after)..];
        let page = rest.iter().filter(is_selected).take(PAGE);
        let mut fits = page_room();
        Ok(page.map(|entry| entry.logged.clone()).take_while(|logged| fits(logged.json.len())).collect())
    }

    pub async fn situations(&self, scope: &Scope, after: u64) -> Result<Vec<Raised>, StoreError> {
        let situations = &self.tables().situations;
        let rest = situations[situations.partition_point(|(raised, _)| raised.cursor <= after)..].iter();
        Ok(rest.map(|(raised, _)| raised).filter(|raised| scope.contains(&raised.place)).take(PAGE).cloned().collect())
    }

    pub async fn last_situation(&self) -> Result<u64, StoreError> {
        Ok(self.tables().last_cursor)
    }

    pub async fn search(
        &self,
        ledger: &AsyncMutex<Ledger>,
        place: &Place,
        search: Search<'_>,
        after: Option<&Id>,
        limit: usize,
    ) -> Result<Vec<Id>, StoreError> {
        let find = |property: &Property| {
            let later = property.all(search.kind()).into_iter().filter(|&(id, _)| Some(id) > after);
            later.filter(|(_, entity)| search.matches(entity)).take(limit).map(|(id, _)| id.clone()).collect()
        };
        self.read(ledger, place, find).await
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
        let mut ledger = ledger.lock().await;
        let Some(property) = ledger.get_mut(place) else { return Ok(read(&Property::new(place.clone()))) };
        if self.loading == Loading::OnDemand {
            property.hide_all();
        }
        loop {
            let result = read(property);
            match property.take_missed() {
                (missed, true) => property.reveal(missed),
                (_, false) => return Ok(result),
            }
        }
    }

    pub async fn undeclared_groups(&self) -> Result<Vec<Group>, StoreError> {
        Ok(BTreeSet::from_iter(self.tables().log.iter().filter_map(LoggedEvent::group)).into_iter().collect())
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

    pub async fn settings(&self) -> Result<Vec<(String, String)>, StoreError> {
        Ok(self.tables().settings.clone().into_iter().collect())
    }

    #[cfg(feature = "nats")]
    pub async fn add_setting(&self, name: &str, json: String) -> Result<(), StoreError> {
        self.tables().settings.entry(name.into()).or_insert(json);
        Ok(())
    }

    pub async fn set_setting(&self, name: &str, json: String) -> Result<(), StoreError> {
        self.tables().settings.insert(name.into(), json);
        Ok(())
    }
}

//! Carries what a store remembers beside its events into a new store.
//!
//! Judging the events again would not give the same state: manifests change, settings differ, and projections remember
//! things about events that have been purged. So the state is copied as it is, and the events are only logged.

use std::io::{self, BufRead, Write};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::retention::CLOCK_SETTING;
use super::{Export, PAGE, Retraction, Scope, Selection, Store, StoreError, Writes, retraction};
use crate::data::Id;
use crate::delivery::{Delivery, Parts};
use crate::state::{Edit, Kind, Place, Property, Record};

const FORMAT: u64 = 1;
/// They name the properties of every tenant, and `hos serve` records them again when it starts.
const SETTINGS_OF_ALL_TENANTS: [&str; 2] = ["authorities", "tenants"];

/// A line of a state file. The form is stored.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    HosState { format: u64 },
    Setting { name: String, json: String },
    Undeclared { event: u64, parts: Parts },
    Retracted { retraction: Retraction, event: String },
    Entity { place: Place, kind: Kind, id: Id, record: Box<Record> },
    Situation { place: Place, json: String },
    End(Summary),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Summary {
    events: u64,
    digest: String,
}

/// Tells one export's events from another's, by their number and a digest of their times in order.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    events: u64,
    times: Sha256,
}

impl Tally {
    /// Takes in the next events.
    pub fn add(&mut self, deliveries: &[Delivery]) {
        for delivery in deliveries {
            self.add_second(delivery.event().envelope().time.instant().unix_seconds());
        }
    }

    /// How many it has taken in.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// The log has this without reading the event.
    pub(super) fn add_second(&mut self, second: i64) {
        self.events += 1;
        self.times.update(second.to_be_bytes());
    }

    fn summary(&self) -> Summary {
        let digest = self.times.clone().finalize();
        Summary { events: self.events, digest: String::from_iter(digest.iter().map(|byte| format!("{byte:02x}"))) }
    }
}

/// Why a state could not be written or imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TransferError {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The state file could not be written or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The state file, the events and the store do not fit together.
    #[error("{0}")]
    Unfit(String),
}

fn unfit(cause: impl Into<String>) -> TransferError {
    TransferError::Unfit(cause.into())
}

impl Export {
    /// How every file of [`write_state`](Self::write_state) begins.
    pub const STATE_FILE_START: &str = r#"{"hos_state":"#;

    /// Writes all else that the store remembers of the export's scope, for [`Store::import`]. Call it after the last
    /// of the lines, so that the state takes in every one of them.
    ///
    /// # Errors
    ///
    /// If the database or `out` fails, or if the export is limited to a period.
    pub async fn write_state(self, mut out: impl Write) -> Result<(), TransferError> {
        let Self { store, scope, period, tally, undeclared, .. } = self;
        if period.from.is_some() || period.until.is_some() {
            return Err(unfit("the state belongs with the whole log, and not with a period of it"));
        }
        let mut write =
            |line: Line| serde_json::to_writer(&mut out, &line).map_err(io::Error::from).and_then(|()| writeln!(out));
        write(Line::HosState { format: FORMAT })?;
        for (name, json) in store.settings().await?.into_iter().filter(|(name, _)| is_carried(name, &scope)) {
            write(Line::Setting { name, json })?;
        }
        undeclared.into_iter().try_for_each(|(event, parts)| write(Line::Undeclared { event, parts }))?;
        for retraction in store.retractions().await?.into_iter().filter(|it| scope.contains(&it.place)) {
            if let Some(logged) = store.log(&Selection::Named(&retraction.source, &retraction.id), 0).await?.pop() {
                write(Line::Retracted { retraction, event: String::from_utf8_lossy(&logged.json).into() })?;
            }
        }
        for place in store.places(&scope).await? {
            store.read(&place, entities_of).await?.into_iter().try_for_each(&mut write)?;
        }
        let mut after = 0;
        while let page @ [.., last] = &store.situations(&scope, after).await?[..] {
            after = last.cursor;
            page.iter().try_for_each(|it| write(Line::Situation { place: it.place.clone(), json: it.json.clone() }))?;
        }
        write(Line::End(tally.summary()))?;
        Ok(out.flush()?)
    }
}

/// A feed's cursor may be past events that the export does not have. The clock's history, and what the servers tell
/// each other, are this database's own.
fn is_carried(setting: &str, scope: &Scope) -> bool {
    let is_whole = scope.tenant.is_none() && scope.property.is_none();
    let is_local = setting == CLOCK_SETTING || ["cursor ", "server "].iter().any(|it| setting.starts_with(it));
    !is_local
        && !setting.starts_with(retraction::SETTING_PREFIX)
        && (is_whole || !SETTINGS_OF_ALL_TENANTS.contains(&setting))
}

fn entities_of(property: &Property) -> Vec<Line> {
    let lines = property.stored().into_iter().map(|(kind, id, entity)| Line::Entity {
        place: property.place().clone(),
        kind,
        id: id.clone(),
        record: Box::new(entity.0.clone()),
    });
    lines.collect()
}

/// An import in progress, from [`Store::import`].
#[derive(Debug)]
#[must_use = "the state is written by `finish`"]
pub struct Import {
    store: Store,
    undeclared: HashMap<u64, Parts>,
    expected: Summary,
    added: Tally,
}

impl Store {
    /// Begins to fill an empty store from an export, and checks the file that [`Export::write_state`] wrote with it.
    /// Give the export's events to [`Import::add`] in order, and then that file again to [`Import::finish`].
    ///
    /// # Errors
    ///
    /// If the store is not empty, or the file is unusable. Nothing has been written then.
    pub async fn import(&self, state: impl BufRead) -> Result<Import, TransferError> {
        if !self.places(&Scope::default()).await?.is_empty() {
            return Err(unfit("the store is not empty, and an import would replace its state"));
        }
        let mut lines = read_lines(state);
        match lines.next() {
            Some(Ok(Line::HosState { format: ..=FORMAT })) => {}
            Some(Ok(Line::HosState { format })) => {
                return Err(unfit(format!("the state file is in format {format}, which a later release wrote")));
            }
            Some(Err(TransferError::Io(error))) => return Err(error.into()),
            _ => return Err(unfit("the state file was not written by an export")),
        }
        let mut undeclared = HashMap::default();
        let mut expected = None;
        for line in lines {
            match line? {
                _ if expected.is_some() => return Err(unfit("the state file goes on after its end")),
                Line::Undeclared { event, parts } => _ = undeclared.insert(event, parts),
                Line::End(summary) => expected = Some(summary),
                _ => {}
            }
        }
        let expected = expected.ok_or_else(|| unfit("the state file is cut short"))?;
        Ok(Import { store: self.clone(), undeclared, expected, added: Tally::default() })
    }
}

fn read_lines(state: impl BufRead) -> impl Iterator<Item = Result<Line, TransferError>> {
    let filled = (1..).zip(state.lines()).filter(|(_, text)| !text.as_ref().is_ok_and(|text| text.trim().is_empty()));
    filled.map(|(number, text): (u64, _)| {
        serde_json::from_str(&text?)
            .map_err(|error| unfit(format!("line {number} of the state file is unusable: {error}")))
    })
}

impl Import {
    /// Checks that these are the export's events. Call it first, so that the wrong ones leave the store empty.
    ///
    /// # Errors
    ///
    /// If they are not.
    pub fn check(&self, events: &Tally) -> Result<(), TransferError> {
        let (expected, found) = (&self.expected, events.summary());
        if found.events != expected.events {
            Err(unfit(format!("the state belongs with {} events, and there are {}", expected.events, found.events)))
        } else if found != *expected {
            Err(unfit("the state belongs with other events, or with these in another order"))
        } else {
            Ok(())
        }
    }

    /// Logs the export's next events.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn add(&mut self, deliveries: &[Delivery]) -> Result<(), TransferError> {
        let numbered = (self.added.events..).zip(deliveries);
        let events = numbered.map(|(number, delivery)| (delivery, self.undeclared.get(&number).copied().unwrap_or(0)));
        let writes = Writes { events: events.collect(), ..Writes::default() };
        let (transaction, _) = self.store.begin(&Vec::from_iter(deliveries.iter().map(Delivery::place))).await?;
        transaction.commit(writes).await?;
        self.added.add(deliveries);
        Ok(())
    }

    /// Writes the state, the situations, the retractions and the settings.
    ///
    /// # Errors
    ///
    /// If the database fails, or the events were not those of the export. The store is then of no use.
    pub async fn finish(self, state: impl BufRead) -> Result<(), TransferError> {
        self.check(&self.added)?;
        let mut lines = read_lines(state);
        loop {
            let page: Vec<_> = lines.by_ref().take(PAGE).collect::<Result<_, _>>()?;
            if page.is_empty() {
                return Ok(());
            }
            self.write_page(&page).await?;
        }
    }

    async fn write_page(&self, lines: &[Line]) -> Result<(), StoreError> {
        let mut writes = Writes::default();
        let mut places = Vec::new();
        let mut entities = Vec::new();
        for line in lines {
            match line {
                Line::Setting { name, json } => writes.bookkeeping.settings.push((name, json)),
                Line::Situation { place, json } => writes.situations.push((place.clone(), json)),
                Line::Entity { place, kind, id, record } => {
                    places.push(place.clone());
                    entities.push((*kind, id, record));
                }
                Line::Retracted { retraction, event } => self.write_retracted(retraction, event).await?,
                Line::HosState { .. } | Line::Undeclared { .. } | Line::End(_) => {}
            }
        }
        let (mut transaction, indices) = self.store.begin(&places).await?;
        let replace_all = |properties: &mut [Property]| {
            for (&(kind, id, record), &index) in entities.iter().zip(&indices) {
                properties[index].edit(kind, id, Edit::Replace(record.clone()));
            }
        };
        transaction.settle(replace_all).await?;
        transaction.commit(writes).await
    }

    /// The event is already in the log if it was retracted while the export ran.
    async fn write_retracted(&self, retraction: &Retraction, event: &str) -> Result<(), StoreError> {
        let delivery = Delivery::from_json(event.as_bytes()).map_err(|it| StoreError::record(&retraction.id, it))?;
        let named = Selection::Named(&retraction.source, &retraction.id);
        if self.store.log(&named, 0).await?.is_empty() {
            let (transaction, _) = self.store.begin(&[delivery.place()]).await?;
            transaction.commit(Writes { events: vec![(&delivery, 0)], ..Writes::default() }).await?;
        }
        let (name, json) = retraction.to_setting();
        let retracted = self.store.log(&named, 0).await?.iter().map(|logged| logged.seq).collect();
        let mut writes = Writes { retracted, ..Writes::default() };
        writes.bookkeeping.settings.push((&name, &json));
        let (transaction, _) = self.store.begin(&[delivery.place()]).await?;
        transaction.commit(writes).await
    }
}

//! Writing events to the journal.

use std::slice;

use foldhash::{HashMap, HashSet};
use hephkit::database::{Queryable, values};
use sha2::{Digest, Sha256};

use super::{Journal, JournalError};
use crate::delivery::Delivery;
use crate::stream::same_content;
use crate::{Envelope, Event, Situation};

/// What the journal keeps of an [`Event`], a [`Delivery`] or a [`Situation`]. Make one with `into`.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Of its `source` and `id`, which may be longer than an index allows.
    digest: Vec<u8>,
    tenant: String,
    subjects: String,
    json: Vec<u8>,
}

impl Entry {
    fn new(envelope: &Envelope, json: Vec<u8>) -> Self {
        // A URI holds no space.
        let identity = [envelope.source.as_bytes(), envelope.id.as_bytes()].join(&b' ');
        Self {
            digest: Sha256::digest(identity).to_vec(),
            tenant: envelope.tenant.to_string(),
            subjects: envelope.subjects.as_str().into(),
            json,
        }
    }
}

impl From<&Event> for Entry {
    fn from(event: &Event) -> Self {
        Self::new(event.envelope(), event.to_json())
    }
}

/// Keeps the text as it was written.
impl From<&Delivery> for Entry {
    fn from(delivery: &Delivery) -> Self {
        Self::new(delivery.event().envelope(), delivery.json().to_vec())
    }
}

impl From<&Situation> for Entry {
    fn from(situation: &Situation) -> Self {
        Self::new(&situation.envelope, situation.to_json())
    }
}

/// What became of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appended {
    /// It was added.
    New,
    /// The journal already held it, and does not deliver it again.
    Repeated,
    /// The journal holds another event with its `source` and `id`, which stays.
    Clash,
}

impl Journal {
    /// Adds an event inside the application's own transaction, so that it is published exactly if that commits.
    ///
    /// `connection` is `&mut *transaction` for a sqlx transaction on the journal's database. It takes one statement, and
    /// no lock that would make two of the application's transactions wait for each other over different events.
    ///
    /// # Errors
    ///
    /// If the database fails, or with [`JournalError::Clash`], which leaves the transaction usable.
    pub async fn append(
        &self,
        connection: &mut impl Queryable,
        event: impl Into<Entry>,
    ) -> Result<Appended, JournalError> {
        match insert(connection, slice::from_ref(&event.into())).await?[0] {
            Appended::Clash => Err(JournalError::Clash),
            appended => Ok(appended),
        }
    }

    /// Adds events in one transaction of the journal's own, and tells what became of each.
    ///
    /// # Errors
    ///
    /// If the database fails. It is safe to append them again.
    pub async fn append_all(&self, entries: &[Entry]) -> Result<Vec<Appended>, JournalError> {
        let mut transaction = self.database.begin_write().await?;
        let appended = insert(&mut transaction, entries).await?;
        transaction.commit().await?;
        Ok(appended)
    }
}

async fn insert(connection: &mut impl Queryable, entries: &[Entry]) -> sqlx::Result<Vec<Appended>> {
    let sql = "INSERT INTO hos_journal (digest, tenant, subjects, body) VALUES {}
               ON CONFLICT (digest) DO NOTHING RETURNING digest";
    let rows = (0..entries.len()).map(|index| {
        let Entry { digest, tenant, subjects, json } = entries[index].clone();
        values![digest, tenant, subjects, json]
    });
    let inserted: Vec<(Vec<u8>,)> = connection.query_rows(sql, rows).await?;
    let mut inserted: HashSet<_> = inserted.into_iter().map(|(digest,)| digest).collect();
    let mut appended = vec![Appended::New; entries.len()];
    let known: Vec<_> = (0..entries.len()).filter(|&index| !inserted.remove(&entries[index].digest)).collect();

    let digests: Vec<_> = known.iter().map(|&index| values![entries[index].digest.clone()]).collect();
    let sql = "SELECT digest, body FROM hos_journal WHERE digest IN ({})";
    let bodies: HashMap<Vec<u8>, Vec<u8>> =
        connection.query_rows(sql, digests.into_iter()).await?.into_iter().collect();
    for index in known {
        let entry = &entries[index];
        // Only a purge between the two statements can have taken it.
        let first = bodies.get(&entry.digest).ok_or(sqlx::Error::RowNotFound)?;
        appended[index] = if same_content(first, &entry.json) { Appended::Repeated } else { Appended::Clash };
    }
    Ok(appended)
}

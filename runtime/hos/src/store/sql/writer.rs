//! A database transaction that holds the locks of some properties.

use foldhash::HashMap;
use hephkit::database::{Queryable, Transaction, values};
use sha2::{Digest, Sha256};

use super::{entities, intake, logged, parse_place, situations};
use crate::consumer::Delivery;
use crate::state::{Ledger, Property};
use crate::store::undeclared::capability;
use crate::store::{Logged, StoreError, Writes, now};

/// The cache is emptied when it holds more entities than this. A hotel needs about three for each unit.
const MOST_CACHED: usize = 150_000;

/// No commit leaves this stamp, since those are odd.
const UNSETTLED: i64 = 2;

pub struct Writer {
    transaction: Transaction,
    stamp: i64,
}

impl Writer {
    /// Locks the ledger's open properties, and unloads each that another consumer has written since this one did.
    ///
    /// Each write leaves a random stamp on its properties. A counter could repeat after a restore from backup.
    pub(super) async fn lock(mut transaction: Transaction, ledger: &mut Ledger) -> Result<Self, StoreError> {
        if ledger.properties.iter().map(Property::loaded).sum::<usize>() > MOST_CACHED {
            ledger.properties.iter_mut().for_each(Property::unload);
        }
        let stamp = getrandom::u64().map_err(|error| sqlx::Error::Io(std::io::Error::other(error.to_string())))?;
        let stamp = stamp.cast_signed() | 1;

        // All consumers lock in the same order, so no two can wait for each other.
        let mut places: Vec<_> =
            ledger.open.iter().map(|&index| ledger.properties[index].place().to_string()).collect();
        places.sort_unstable();
        let sql = "INSERT INTO hos_properties VALUES {}
                   ON CONFLICT (place) DO UPDATE SET previous = hos_properties.stamp, stamp = excluded.stamp
                   RETURNING place, previous";
        let rows = places.into_iter().map(|place| values![place, stamp, 0]);
        for (place, previous) in transaction.query_rows::<(String, i64), 3>(sql, rows).await? {
            if let Some(property) = ledger.get_mut(&parse_place(&place)?).filter(|property| property.stamp != previous)
            {
                property.unload();
            }
        }
        // Until the commit, nothing vouches for these properties: a failure leaves them to be loaded again.
        ledger.open.iter().for_each(|&index| ledger.properties[index].stamp = UNSETTLED);
        Ok(Self { transaction, stamp })
    }

    pub async fn logged(&mut self, deliveries: &[Delivery]) -> Result<Vec<Option<Logged>>, StoreError> {
        let sql = "SELECT event, seq, undeclared, occurred, body FROM hos_events WHERE event IN ({})";
        let keys = (0..deliveries.len()).map(|index| values![key(&deliveries[index])]);
        let rows = self.transaction.query_rows::<(Vec<u8>, i64, i64, i64, Vec<u8>), 1>(sql, keys).await?.into_iter();
        let found: HashMap<_, _> = rows
            .map(|(key, seq, undeclared, occurred, json)| (key, logged((seq, undeclared, occurred, json))))
            .collect();
        Ok(deliveries.iter().map(|delivery| found.get(&key(delivery)).cloned()).collect())
    }

    pub async fn load_missed(&mut self, ledger: &mut Ledger) -> Result<bool, StoreError> {
        entities::load_missed(&mut self.transaction, ledger).await
    }

    pub async fn commit(mut self, ledger: &mut Ledger, writes: Writes<'_>) -> Result<(), StoreError> {
        let transaction = &mut self.transaction;
        let now = now();

        let sql = "INSERT INTO hos_events (event, place, occurred, kept_since, undeclared, capability, body) VALUES {}";
        let rows = (0..writes.events.len()).map(|index| {
            let (delivery, undeclared) = writes.events[index];
            let envelope = delivery.event().envelope();
            values![
                key(delivery),
                [envelope.tenant.as_str(), envelope.property.as_str()].join("/"),
                envelope.time.instant().unix_seconds(),
                now,
                i64::from(undeclared),
                if undeclared == 0 { 0 } else { capability(delivery.event()) },
                delivery.json().to_vec(),
            ]
        });
        transaction.change_rows(sql, rows).await?;
        entities::save_edited(transaction, ledger).await?;

        let set = |column: &str| {
            format!("UPDATE hos_events SET {column} = new.column2 FROM (VALUES {{}}) AS new WHERE seq = new.column1")
        };
        let declared = writes.declared.into_iter().map(|(seq, undeclared)| values![seq, i64::from(undeclared)]);
        transaction.change_rows(&set("undeclared"), declared).await?;
        let renewed = writes.renewed.into_iter().map(|seq| values![seq, now]);
        transaction.change_rows(&set("kept_since"), renewed).await?;
        let forgotten: Vec<_> = writes.forgotten.iter().map(|&(seq, _)| values![seq]).collect();
        transaction.change_rows("DELETE FROM hos_events WHERE seq IN ({})", forgotten.into_iter()).await?;

        intake::set_aside(transaction, &writes.bookkeeping.refused, now).await?;
        for &(name, json) in &writes.bookkeeping.settings {
            transaction.change(super::SET_SETTING, values![name, json]).await?;
        }

        situations::commit_with(self.transaction, &writes.situations, now).await?;
        ledger.open.iter().for_each(|&index| ledger.properties[index].stamp = self.stamp);
        ledger.commit();
        Ok(())
    }
}

/// An event's `source` and `id` as one key: a URI holds no space. An id may be of any length, which an index is not.
fn key(delivery: &Delivery) -> Vec<u8> {
    const LONGEST: usize = 256;
    let envelope = delivery.event().envelope();
    let key = [envelope.source.as_bytes(), envelope.id.as_bytes()].join(&b' ');
    if key.len() <= LONGEST { key } else { [b" ", &Sha256::digest(key)[..]].concat() }
}

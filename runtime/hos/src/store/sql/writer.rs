//! A database transaction that holds the locks of some properties.

use foldhash::{HashMap, HashSet};
use hephkit::database::{Queryable, Transaction, values};
use sha2::{Digest, Sha256};

use super::{entities, intake, logged, parse_place, situations};
use crate::delivery::Delivery;
use crate::dialect;
use crate::state::{Ledger, Place, Property};
use crate::store::undeclared::capability;
use crate::store::{Logged, RETRACTED, StoreError, Writes};

/// The cache is emptied when it holds more entities than this. A hotel needs about three for each unit.
const MOST_CACHED: usize = 150_000;

/// No commit leaves this stamp, since those are odd.
const UNSETTLED: i64 = 2;

pub struct Writer {
    transaction: Transaction,
    stamp: i64,
    /// A server's time when the locks were taken.
    server_time: Option<i64>,
    /// The properties that had never been written.
    pub created: HashSet<Place>,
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
        let sql = format!(
            "INSERT INTO hos_properties VALUES {{}}
             ON CONFLICT (place) DO UPDATE SET previous = hos_properties.stamp, stamp = excluded.stamp
             RETURNING place, previous, {}",
            dialect::server_clock(&transaction).unwrap_or("NULL")
        );
        let rows = places.into_iter().map(|place| values![place, stamp, 0]);
        let mut server_time = None;
        let mut created = HashSet::default();
        for (place, previous, time) in transaction.query_rows::<(String, i64, Option<i64>), 3>(&sql, rows).await? {
            let place = parse_place(&place)?;
            if let Some(property) = ledger.get_mut(&place).filter(|property| property.stamp != previous) {
                property.unload();
            }
            created.extend((previous == 0).then_some(place));
            server_time = time;
        }
        // Until the commit, nothing vouches for these properties: a failure leaves them to be loaded again.
        ledger.open.iter().for_each(|&index| ledger.properties[index].stamp = UNSETTLED);
        Ok(Self { transaction, stamp, server_time, created })
    }

    pub async fn logged(&mut self, deliveries: &[Delivery]) -> Result<Vec<Option<Logged>>, StoreError> {
        let sql = "SELECT event, seq, undeclared, occurred, kept_since, body FROM hos_events WHERE event IN ({})";
        let keys = (0..deliveries.len()).map(|index| values![key_of(&deliveries[index])]);
        let rows = self.transaction.query_rows::<(Vec<u8>, i64, i64, i64, i64, Vec<u8>), 1>(sql, keys).await?;
        let found = rows.into_iter().map(|(key, seq, undeclared, occurred, kept_since, json)| {
            (key, logged([seq, undeclared, occurred, kept_since], json))
        });
        let found: HashMap<_, _> = found.collect();
        Ok(deliveries.iter().map(|delivery| found.get(&key_of(delivery)).cloned()).collect())
    }

    pub async fn load_missed(&mut self, ledger: &mut Ledger) -> Result<bool, StoreError> {
        entities::load_missed(&mut self.transaction, ledger).await
    }

    pub async fn commit(mut self, ledger: &mut Ledger, writes: Writes<'_>) -> Result<(), StoreError> {
        let transaction = &mut self.transaction;
        let now = match self.server_time {
            Some(time) => time,
            None => dialect::clock_in(transaction).await?,
        };

        let sql = "INSERT INTO hos_events (event, place, occurred, kept_since, undeclared, capability, body) VALUES {}";
        let rows = (0..writes.events.len()).map(|index| {
            let (delivery, undeclared) = writes.events[index];
            let envelope = delivery.event().envelope();
            values![
                key_of(delivery),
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

        // A purge reads its entries before it takes the locks, so one may have been retracted since.
        let set = |column: &str| {
            format!(
                "UPDATE hos_events SET {column} = new.column2 FROM (VALUES {{}}) AS new
                 WHERE seq = new.column1 AND kept_since <> {RETRACTED}"
            )
        };
        let declared = writes.declared.into_iter().map(|(seq, undeclared)| values![seq, i64::from(undeclared)]);
        transaction.change_rows(&set("undeclared"), declared).await?;
        let renewed = writes.renewed.into_iter().map(|seq| values![seq, now]);
        transaction.change_rows(&set("kept_since"), renewed).await?;
        let forgotten: Vec<_> = writes.forgotten.iter().map(|&(seq, _)| values![seq]).collect();
        let sql = format!("DELETE FROM hos_events WHERE seq IN ({{}}) AND kept_since <> {RETRACTED}");
        transaction.change_rows(&sql, forgotten.into_iter()).await?;
        for seq in writes.retracted {
            let sql = "UPDATE hos_events SET kept_since = ?, undeclared = 0 WHERE seq = ?";
            transaction.change(sql, values![RETRACTED, seq]).await?;
        }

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

fn key_of(delivery: &Delivery) -> Vec<u8> {
    let envelope = delivery.event().envelope();
    key(&envelope.source, &envelope.id)
}

/// An event's `source` and `id` as one key: a URI holds no space. An id may be of any length, which an index is not.
pub(super) fn key(source: &str, id: &str) -> Vec<u8> {
    const LONGEST: usize = 256;
    let key = [source.as_bytes(), id.as_bytes()].join(&b' ');
    if key.len() <= LONGEST { key } else { [b" ", &Sha256::digest(key)[..]].concat() }
}

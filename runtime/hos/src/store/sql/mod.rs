//! The SQLite and PostgreSQL stores: opening them, and reading.

mod entities;
mod filing;
mod intake;
mod schema;
mod situations;
mod writer;

use std::time::Duration;

use foldhash::HashMap;
use hephkit::database::{Access, Database, Queryable, StoreUrl, Value, values};
use tokio::sync::Mutex;

use super::{Cause, Logged, OpenError, PAGE, PAGE_BYTES, RETRACTED, Raised, Scope, Selection, StoreError, page_room};
use crate::delivery::Parts;
use crate::dialect;
use crate::state::{Ledger, Place, Property};
pub(super) use writer::Writer;

/// One for the writer, of which a handle has one at a time, and the rest for readers.
const CONNECTIONS: u32 = 4;

pub(super) struct Sql(Database);

impl Sql {
    pub async fn open(url: &StoreUrl, access: Access) -> Result<Self, OpenError> {
        Database::open(url, &schema::SCHEMA, access, CONNECTIONS).await.map(Self)
    }

    pub async fn close(&self) {
        self.0.close().await;
    }

    pub async fn lock(&self, ledger: &mut Ledger, lock_wait: Duration) -> Result<Writer, StoreError> {
        Writer::lock(self.0.begin_write_waiting(lock_wait).await?, ledger).await
    }

    pub async fn clock(&self) -> Result<i64, StoreError> {
        Ok(dialect::clock(&self.0).await?)
    }

    pub async fn read<T>(
        &self,
        cache: &Mutex<Ledger>,
        place: &Place,
        mut read: impl FnMut(&Property) -> T,
    ) -> Result<T, StoreError> {
        // A ledger of its own, so that a reader neither waits for the writer nor crowds its cache.
        let mut ledger = Ledger::default();
        ledger.open([place.clone()].into_iter());
        ledger.properties[0].unload();
        let mut transaction = self.0.begin_read().await?;
        let sql = "SELECT stamp FROM hos_properties WHERE place = ?";
        let stamp = transaction.query::<(i64,)>(sql, values![place.to_string()]).await?.pop();
        loop {
            let result = read(&ledger.properties[0]);
            // If the writer is idle and made the very commit that this transaction sees, its entities are the same.
            let has_copied = cache.try_lock().is_ok_and(|mut cache| {
                let cached = cache.get_mut(place).filter(|cached| Some((cached.stamp,)) == stamp);
                cached.is_some_and(|cached| ledger.properties[0].copy_missed(cached))
            });
            let has_loaded = entities::load_missed(&mut transaction, &mut ledger).await?;
            if !has_copied && !has_loaded {
                transaction.commit().await?;
                return Ok(result);
            }
        }
    }

    pub async fn places(&self, _cache: &Mutex<Ledger>) -> Result<Vec<Place>, StoreError> {
        let rows = self.0.read::<(String,)>("SELECT place FROM hos_properties", []).await?;
        rows.iter().map(|(place,)| parse_place(place)).collect()
    }

    pub async fn log(&self, selection: &Selection<'_>, after: i64) -> Result<Vec<Logged>, StoreError> {
        let (condition, values) = match *selection {
            Selection::Occurred(scope, [first, last]) => (
                format!(
                    "seq > ? AND occurred BETWEEN ? AND ? AND kept_since <> {RETRACTED} AND {IN_SCOPE} ORDER BY seq"
                ),
                in_scope(values![after, first, last], scope),
            ),
            Selection::Among([]) => return Ok(Vec::new()),
            // The list is padded to one of a few lengths, since each length is a statement to prepare.
            Selection::Among(seqs) => {
                let count = seqs.len().next_power_of_two();
                let values = seqs.iter().cycle().take(count).map(|&seq| Value::Integer(seq));
                (format!("seq IN ({}) ORDER BY seq", vec!["?"; count].join(",")), values.collect())
            }
            // A purge removes or renews each entry that it reads, so it has no need of `after`.
            Selection::KeptBefore(time) => ("kept_since < ? ORDER BY kept_since, seq".into(), values![time].into()),
            Selection::Named(source, id) => ("event = ?".into(), values![writer::key(source, id)].into()),
        };
        // A large event comes only once it is known to fit the page.
        const SMALL: usize = PAGE_BYTES / PAGE;
        let sql = format!(
            "SELECT seq, undeclared, occurred, kept_since, CASE WHEN length(body) <= {SMALL} THEN body END, length(body)
             FROM hos_events WHERE {condition} LIMIT {PAGE}"
        );
        let mut transaction = dialect::begin_page(&self.0).await?;
        let mut rows = transaction.query::<(i64, i64, i64, i64, Option<Vec<u8>>, i32)>(&sql, values).await?;
        let mut fits = page_room();
        rows.retain(|&(.., size)| fits(size.unsigned_abs() as usize));
        let large: Vec<_> = rows.iter().filter(|(.., json, _)| json.is_none()).map(|&(seq, ..)| values![seq]).collect();
        let large = transaction.query_rows("SELECT seq, body FROM hos_events WHERE seq IN ({})", large.into_iter());
        let mut large: HashMap<i64, Vec<u8>> = large.await?.into_iter().collect();
        transaction.commit().await?;

        let whole = rows.into_iter().map(|(seq, undeclared, occurred, kept_since, json, _)| {
            let json = json.or_else(|| large.remove(&seq)).ok_or(sqlx::Error::RowNotFound)?;
            Ok(logged([seq, undeclared, occurred, kept_since], json))
        });
        whole.collect()
    }

    pub async fn situations(&self, scope: &Scope, after: u64) -> Result<Vec<Raised>, StoreError> {
        let sql = format!(
            "SELECT ordinal, place, body FROM hos_situations WHERE ordinal > ? AND {IN_SCOPE} ORDER BY ordinal LIMIT {PAGE}"
        );
        let values = in_scope(values![i64::try_from(after).unwrap_or(i64::MAX)], scope);
        let mut transaction = dialect::begin_page(&self.0).await?;
        let rows = transaction.query::<(i64, String, String)>(&sql, values).await?.into_iter();
        transaction.commit().await?;
        rows.map(|(cursor, place, json)| {
            Ok(Raised { cursor: cursor.unsigned_abs(), place: parse_place(&place)?, json })
        })
        .collect()
    }

    pub async fn last_situation(&self) -> Result<u64, StoreError> {
        let mut rows = self.0.read::<(i64,)>("SELECT ordinal FROM hos_cursor", []).await?;
        Ok(rows.pop().ok_or(sqlx::Error::RowNotFound)?.0.unsigned_abs())
    }

    /// Removes the old refused messages and situations, and gives the number of situations.
    pub async fn finish_purge(&self, before: i64) -> Result<u64, StoreError> {
        let sql = format!(
            "DELETE FROM hos_situations
             WHERE ordinal IN (SELECT ordinal FROM hos_situations WHERE raised_at < ? LIMIT {PAGE}) RETURNING ordinal"
        );
        self.0.write::<()>("DELETE FROM hos_refused WHERE kept_since < ?", values![before]).await?;
        let mut removed = 0;
        loop {
            match self.0.write::<(i64,)>(&sql, values![before]).await?.len() {
                0 => return Ok(removed),
                count => removed += count as u64,
            }
        }
    }

    pub async fn setting(&self, name: &str) -> Result<Option<String>, StoreError> {
        let mut rows = self.0.read("SELECT body FROM hos_settings WHERE name = ?", values![name]).await?;
        Ok(rows.pop().map(|(json,)| json))
    }

    pub async fn settings(&self) -> Result<Vec<(String, String)>, StoreError> {
        Ok(self.0.read("SELECT name, body FROM hos_settings", []).await?)
    }

    #[cfg(feature = "nats")]
    pub async fn add_setting(&self, name: &str, json: String) -> Result<(), StoreError> {
        self.0
            .write::<()>("INSERT INTO hos_settings VALUES (?, ?) ON CONFLICT DO NOTHING", values![name, json])
            .await?;
        Ok(())
    }

    pub async fn set_setting(&self, name: &str, json: String) -> Result<(), StoreError> {
        self.0.write::<()>(SET_SETTING, values![name, json]).await?;
        Ok(())
    }
}

const SET_SETTING: &str =
    "INSERT INTO hos_settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body = excluded.body";

/// Holds for a row whose `place` starts and ends as [`in_scope`] says. `LIKE` would ignore case in SQLite.
const IN_SCOPE: &str = "substr(place, 1, length(?)) = ? AND substr(place, length(place) - length(?) + 1) = ?";

/// `values`, followed by those of [`IN_SCOPE`].
fn in_scope(values: impl IntoIterator<Item = Value>, scope: &Scope) -> Vec<Value> {
    let start = scope.tenant.as_ref().map(|tenant| format!("{tenant}/")).unwrap_or_default();
    let end = scope.property.as_ref().map(|property| format!("/{property}")).unwrap_or_default();
    values.into_iter().chain([start.clone(), start, end.clone(), end].map(Value::Text)).collect()
}

fn parse_place(text: &str) -> Result<Place, StoreError> {
    let place = |(tenant, property): (&str, &str)| {
        Some(Place { tenant: tenant.parse().ok()?, property: property.parse().ok()? })
    };
    text.split_once('/').and_then(place).ok_or_else(|| StoreError::record(text, "not a tenant and a property"))
}

fn logged([seq, undeclared, occurred, kept_since]: [i64; 4], json: Vec<u8>) -> Logged {
    Logged { seq, json: json.into(), undeclared: undeclared as Parts, occurred, kept_since }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self(Cause::Database(error))
    }
}

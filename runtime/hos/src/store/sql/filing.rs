//! The indexes of `hos_entities`, by day of arrival and by conflict.
//!
//! Each record starts with what it is filed under: `{"filed":"!2026-03-05",` has a conflict, and arrives on that day.
//! `{"filed":"-",` has neither. The indexes are on those characters, and not on columns, because a server of release
//! 0.1.0 may still be writing during a deploy. It would leave a column out of date, but it drops the member. Its records
//! thus show as unfiled, and every search takes them in.

use hephkit::database::{Queryable, values};
use tokio::sync::Mutex;

use super::Sql;
use crate::data::{Date, Id};
use crate::dialect;
use crate::state::{Entity, Ledger, Place, Plan};
use crate::store::{Search, StoreError};

// A database uses a partial index only for a query that repeats its condition, so these are as in `schema.rs`.
const HAS_A_DAY: &str = r#"substr(record, 3, 5) = 'filed' AND substr(record, 12, 1) <> '"'"#;
const IS_IN_CONFLICT: &str = "substr(record, 11, 1) = '!'";
const IS_UNFILED: &str = "substr(record, 3, 5) <> 'filed'";

/// The entity as it is stored.
pub(super) fn filed_record(entity: &Entity) -> String {
    let mark = if entity.conflicts().next().is_some() { "!" } else { "-" };
    let day = entity.plan().and_then(Plan::arrival_day);
    let json = serde_json::to_string(&entity.0).expect("a record has only text for keys");
    [r#"{"filed":""#, mark, day.as_ref().map_or("", Date::as_str), "\",", &json[1..]].concat()
}

impl Sql {
    pub async fn search(
        &self,
        _cache: &Mutex<Ledger>,
        place: &Place,
        search: Search<'_>,
        after: Option<&Id>,
        limit: usize,
    ) -> Result<Vec<Id>, StoreError> {
        let prefix = format!("{place}/{}", search.kind().as_str());
        // `0` is the character after `/`.
        let range = values![format!("{prefix}/{}", after.map_or("", Id::as_str)), format!("{prefix}0")];
        let mut values = Vec::from(range);
        values.extend(values![i64::try_from(limit).unwrap_or(i64::MAX)]);

        let select = "SELECT name FROM hos_entities WHERE name > $1 AND name < $2";
        let filed_as = |condition: &str| format!("{select} AND {condition} UNION ALL {select} AND {IS_UNFILED}");
        let sql = match search {
            Search::All(_) => select.to_owned(),
            Search::InConflict(_) => filed_as(IS_IN_CONFLICT),
            Search::Arriving(day) => {
                values.extend(values![day.as_str()]);
                filed_as(&format!("{HAS_A_DAY} AND substr(record, 12, 10) = $4"))
            }
        };
        let names = self.0.read::<(String,)>(&format!("{sql} ORDER BY name LIMIT $3"), values).await?;
        let id =
            |(name,): &(String,)| name[prefix.len() + 1..].parse().map_err(|cause| StoreError::record(name, cause));
        names.iter().map(id).collect()
    }

    pub async fn file_inherited(&self) -> Result<u64, StoreError> {
        /// Few, since a writer that wants one of these rows waits for all.
        const ROWS: usize = 256;
        let unfiled =
            format!("SELECT name, record FROM hos_entities WHERE name > ? AND {IS_UNFILED} ORDER BY name LIMIT {ROWS}");
        // It means the same as before, so it needs no lock on its property. One that has changed meanwhile stays.
        let replace = "UPDATE hos_entities SET record = new.column3 FROM (VALUES {}) AS new
                       WHERE name = new.column1 AND record = new.column2";
        let mut after = String::new();
        let mut count = 0;
        loop {
            let mut reading = dialect::begin_page(&self.0).await?;
            let rows = reading.query::<(String, String)>(&unfiled, values![after]).await?;
            reading.commit().await?;
            let Some((last, _)) = rows.last() else { return Ok(count) };
            after = last.clone();

            let mut filed = Vec::new();
            for (name, record) in rows {
                // One that is unusable is reported to whoever reads it.
                if let Ok(entity) = serde_json::from_str(&record).map(Entity) {
                    filed.push(values![name, record, filed_record(&entity)]);
                }
            }
            count += filed.len() as u64;
            let mut writing = self.0.begin_write().await?;
            writing.change_rows(replace, filed.into_iter()).await?;
            writing.commit().await?;
        }
    }
}

//! The SQLite and PostgreSQL stores: opening them, and reading.

mod connection;
mod entities;
mod schema;
mod writer;

use foldhash::HashMap;
use tokio::sync::Mutex;

use super::{Cause, Logged, OpenError, PAGE, PAGE_BYTES, Raised, Scope, Selection, StoreError, page_room};
use crate::consumer::Parts;
use crate::state::{Ledger, Place, Property};
use connection::Cell::{self, Integer, Text};
use connection::{Pool, Row};
pub(super) use writer::Writer;

/// One for the writer, of which a handle has one at a time, and the rest for readers.
const CONNECTIONS: u32 = 4;

pub(super) struct Sql(Pool);

impl Sql {
    #[cfg(feature = "sqlite")]
    pub async fn sqlite(path: &std::path::Path) -> Result<Self, OpenError> {
        use hephkit::database::sqlite::{connect, migrate};
        let writer = connect(path, 1).await?;
        migrate(&writer, &schema::SQLITE).await?;
        Ok(Self(Pool::Sqlite { writer, readers: connect(path, CONNECTIONS - 1).await? }))
    }

    #[cfg(feature = "postgres")]
    pub async fn postgres(url: &hephkit::database::PostgresUrl) -> Result<Self, OpenError> {
        let pool = hephkit::database::postgres::connect(url, CONNECTIONS).await?;
        hephkit::database::postgres::migrate(&pool, &schema::POSTGRES).await?;
        Ok(Self(Pool::postgres(pool).await))
    }

    pub async fn close(&self) {
        self.0.close().await;
    }

    pub async fn lock(&self, ledger: &mut Ledger) -> Result<Writer, StoreError> {
        Writer::lock(self.0.begin_write().await?, ledger).await
    }

    pub async fn read<T>(
        &self,
        _cache: &Mutex<Ledger>,
        place: &Place,
        mut read: impl FnMut(&Property) -> T,
    ) -> Result<T, StoreError> {
        // A ledger of its own, so that a reader neither waits for the writer nor crowds its cache.
        let mut ledger = Ledger::default();
        ledger.open([place.clone()].into_iter());
        ledger.properties[0].unload();
        let mut connection = self.0.begin_read().await?;
        loop {
            let result = read(&ledger.properties[0]);
            if !entities::load_missed(&mut connection, &mut ledger).await? {
                connection.commit().await?;
                return Ok(result);
            }
        }
    }

    pub async fn places(&self, _cache: &Mutex<Ledger>) -> Result<Vec<Place>, StoreError> {
        let rows = self.select::<(String,)>("SELECT place FROM hos_properties", Vec::new()).await?;
        rows.iter().map(|(place,)| parse_place(place)).collect()
    }

    pub async fn log(&self, selection: &Selection<'_>, after: i64) -> Result<Vec<Logged>, StoreError> {
        let (condition, cells) = match *selection {
            Selection::Occurred(scope, [first, last]) => (
                format!("seq > ? AND occurred BETWEEN ? AND ? AND {IN_SCOPE} ORDER BY seq"),
                in_scope([after, first, last].map(Integer), scope),
            ),
            Selection::Undeclared => ("seq > ? AND undeclared <> 0 ORDER BY seq".into(), vec![Integer(after)]),
            // A purge removes or renews each entry that it reads, so it has no need of `after`.
            Selection::KeptBefore(time) => ("kept_since < ? ORDER BY kept_since, seq".into(), vec![Integer(time)]),
        };
        // A large event comes only once it is known to fit the page.
        const SMALL: usize = PAGE_BYTES / PAGE;
        let sql = format!(
            "SELECT seq, undeclared, occurred, CASE WHEN length(body) <= {SMALL} THEN body END, length(body)
             FROM hos_events WHERE {condition} LIMIT {PAGE}"
        );
        let mut connection = self.0.begin_read().await?;
        let mut rows = connection.query::<(i64, i64, i64, Option<Vec<u8>>, i32)>(&sql, cells).await?;
        let mut fits = page_room();
        rows.retain(|&(.., size)| fits(size.unsigned_abs() as usize));
        let large: Vec<_> =
            rows.iter().filter(|(.., json, _)| json.is_none()).map(|&(seq, ..)| [Integer(seq)]).collect();
        let large = connection.query_rows("SELECT seq, body FROM hos_events WHERE seq IN ({})", large.into_iter());
        let mut large: HashMap<i64, Vec<u8>> = large.await?.into_iter().collect();
        connection.commit().await?;

        let whole = rows.into_iter().map(|(seq, undeclared, occurred, json, _)| {
            let json = json.or_else(|| large.remove(&seq)).ok_or(sqlx::Error::RowNotFound)?;
            Ok(logged((seq, undeclared, occurred, json)))
        });
        whole.collect()
    }

    pub async fn situations(&self, scope: &Scope, after: u64) -> Result<Vec<Raised>, StoreError> {
        let sql = format!(
            "SELECT ordinal, place, body FROM hos_situations WHERE ordinal > ? AND {IN_SCOPE} ORDER BY ordinal LIMIT {PAGE}"
        );
        let cells = in_scope([Integer(after.try_into().unwrap_or(i64::MAX))], scope);
        let rows = self.select::<(i64, String, String)>(&sql, cells).await?.into_iter();
        rows.map(|(cursor, place, json)| {
            Ok(Raised { cursor: cursor.unsigned_abs(), place: parse_place(&place)?, json })
        })
        .collect()
    }

    /// Removes the old situations, and gives their number.
    pub async fn finish_purge(&self, before: i64) -> Result<u64, StoreError> {
        let sql = format!(
            "DELETE FROM hos_situations
             WHERE ordinal IN (SELECT ordinal FROM hos_situations WHERE raised_at < ? LIMIT {PAGE}) RETURNING ordinal"
        );
        let mut removed = 0;
        loop {
            match self.write::<(i64,)>(&sql, vec![Integer(before)]).await?.len() {
                0 => return Ok(removed),
                count => removed += count as u64,
            }
        }
    }

    pub async fn setting(&self, name: &str) -> Result<Option<String>, StoreError> {
        let mut rows = self.select("SELECT body FROM hos_settings WHERE name = ?", vec![Text(name.into())]).await?;
        Ok(rows.pop().map(|(json,)| json))
    }

    pub async fn set_setting(&self, name: &str, json: String) -> Result<(), StoreError> {
        let sql = "INSERT INTO hos_settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body = excluded.body";
        self.write::<()>(sql, vec![Text(name.into()), Text(json)]).await.map(drop)
    }

    async fn select<R: Row>(&self, sql: &str, cells: Vec<Cell>) -> Result<Vec<R>, StoreError> {
        let mut connection = self.0.begin_read().await?;
        let rows = connection.query(sql, cells).await?;
        connection.commit().await?;
        Ok(rows)
    }

    async fn write<R: Row>(&self, sql: &str, cells: Vec<Cell>) -> Result<Vec<R>, StoreError> {
        let mut connection = self.0.begin_write().await?;
        let rows = connection.query(sql, cells).await?;
        connection.commit().await?;
        Ok(rows)
    }
}

/// Holds for a row whose `place` starts and ends as [`in_scope`] says. `LIKE` would ignore case in SQLite.
const IN_SCOPE: &str = "substr(place, 1, length(?)) = ? AND substr(place, length(place) - length(?) + 1) = ?";

/// `cells`, followed by those of [`IN_SCOPE`].
fn in_scope(cells: impl IntoIterator<Item = Cell>, scope: &Scope) -> Vec<Cell> {
    let start = scope.tenant.as_ref().map(|tenant| format!("{tenant}/")).unwrap_or_default();
    let end = scope.property.as_ref().map(|property| format!("/{property}")).unwrap_or_default();
    cells.into_iter().chain([start.clone(), start, end.clone(), end].map(Text)).collect()
}

fn parse_place(text: &str) -> Result<Place, StoreError> {
    let place = |(tenant, property): (&str, &str)| {
        Some(Place { tenant: tenant.parse().ok()?, property: property.parse().ok()? })
    };
    text.split_once('/').and_then(place).ok_or_else(|| StoreError::record(text, "not a tenant and a property"))
}

fn logged((seq, undeclared, occurred, json): (i64, i64, i64, Vec<u8>)) -> Logged {
    Logged { seq, json: json.into(), undeclared: undeclared as Parts, occurred }
}

pub(super) fn is_lost_race(error: &sqlx::Error) -> bool {
    const DEADLOCK: &str = "40P01";
    error
        .as_database_error()
        .is_some_and(|error| error.is_unique_violation() || error.code().as_deref() == Some(DEADLOCK))
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self(Cause::Database(error))
    }
}

//! What the store and the journal have to ask differently of the two databases.

use hephkit::database::{Database, Transaction};

/// SQL for PostgreSQL's time, in microseconds since the epoch.
#[cfg(feature = "postgres")]
pub(crate) const POSTGRES_CLOCK: &str = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

/// The time in microseconds since the epoch: a server's own, or this machine's for a file.
pub(crate) async fn clock(database: &Database) -> sqlx::Result<i64> {
    match database {
        #[cfg(feature = "sqlite")]
        Database::Sqlite(_) => Ok(jiff::Timestamp::now().as_microsecond()),
        #[cfg(feature = "postgres")]
        Database::Postgres(_) => {
            let sql = format!("SELECT {POSTGRES_CLOCK}");
            let mut rows = hephkit::database::Queryable::query(&mut &*database, &sql, []).await?;
            rows.pop().map(|(now,)| now).ok_or(sqlx::Error::RowNotFound)
        }
    }
}

/// Begins to read one page of many, in the order of an index.
///
/// PostgreSQL has no statistics straight after a bulk load. It then expects few rows, and for each page reads and sorts
/// all that remain. The cost that it puts on a forbidden sort would in turn set off its compiler.
pub(crate) async fn begin_page(database: &Database) -> sqlx::Result<Transaction> {
    match database.begin_read().await? {
        #[cfg(feature = "sqlite")]
        transaction @ Transaction::Sqlite(_) => Ok(transaction),
        #[cfg(feature = "postgres")]
        mut transaction @ Transaction::Postgres(_) => {
            let sql = "SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true)";
            hephkit::database::Queryable::change(&mut transaction, sql, []).await?;
            Ok(transaction)
        }
    }
}

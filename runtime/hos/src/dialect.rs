//! What the store and the journal have to ask differently of the two databases.

use hephkit::database::{Database, Queryable, Transaction};

/// SQL for PostgreSQL's time, in microseconds since the epoch.
#[cfg(feature = "postgres")]
const POSTGRES_CLOCK: &str = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

/// SQL for the database's time in microseconds since the epoch, if it has a clock of its own.
pub(crate) fn server_clock(transaction: &Transaction) -> Option<&'static str> {
    match transaction {
        #[cfg(feature = "sqlite")]
        Transaction::Sqlite(_) => None,
        #[cfg(feature = "postgres")]
        Transaction::Postgres(_) => Some(POSTGRES_CLOCK),
    }
}

/// The time in microseconds since the epoch: a server's own, or this machine's for a file.
pub(crate) async fn clock(mut database: &Database) -> sqlx::Result<i64> {
    let server_clock = match database {
        #[cfg(feature = "sqlite")]
        Database::Sqlite(_) => None,
        #[cfg(feature = "postgres")]
        Database::Postgres(_) => Some(POSTGRES_CLOCK),
    };
    read_clock(&mut database, server_clock).await
}

/// The [`clock`], read inside a transaction.
pub(crate) async fn clock_in(transaction: &mut Transaction) -> sqlx::Result<i64> {
    let server_clock = server_clock(transaction);
    read_clock(transaction, server_clock).await
}

async fn read_clock(connection: &mut impl Queryable, server_clock: Option<&str>) -> sqlx::Result<i64> {
    let Some(clock) = server_clock else { return Ok(jiff::Timestamp::now().as_microsecond()) };
    let mut rows = connection.query(&format!("SELECT {clock}"), []).await?;
    rows.pop().map(|(now,)| now).ok_or(sqlx::Error::RowNotFound)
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
            transaction.change(sql, []).await?;
            Ok(transaction)
        }
    }
}

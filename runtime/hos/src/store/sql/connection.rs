//! All that differs between SQLite and PostgreSQL but their tables. Statements are written once, with `?` for values.

use std::iter;
#[cfg(feature = "postgres")]
use std::{io, time::Duration};

use sqlx::AssertSqlSafe;

/// The most rows in one statement. With fewer, a power of two is taken, so that few statements have to be prepared.
const MOST_ROWS: usize = 512;

/// With a small cache, a large batch would write the same pages out many times before its commit. And each statement
/// of many rows keeps a journal, which would go to a temporary file.
#[cfg(feature = "sqlite")]
const SQLITE_BEGIN: &str = "PRAGMA cache_size = -65536; PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE";

/// - Under a stricter isolation level, reads would miss what the last holder of a property's lock committed.
/// - A consumer that freezes or loses its network would keep its locks until TCP gives up, which takes hours.
/// - A commit is acknowledged to the producer, so it must be on disk. Every setting but `off` waits for that.
#[cfg(feature = "postgres")]
const POSTGRES_BEGIN: &str = "
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";

/// How long a statement of a writer waits for PostgreSQL's answer. It may be queueing behind a consumer that has frozen.
#[cfg(feature = "postgres")]
const WRITE_PATIENCE: Duration = Duration::from_mins(2);
/// A reader's may have to scan the whole log.
#[cfg(feature = "postgres")]
const READ_PATIENCE: Duration = Duration::from_mins(10);

pub enum Pool {
    /// One connection does all the writing: each has its own cache of pages, which another's commit empties.
    #[cfg(feature = "sqlite")]
    Sqlite { writer: sqlx::SqlitePool, readers: sqlx::SqlitePool },
    #[cfg(feature = "postgres")]
    Postgres(sqlx::PgPool),
}

/// A transaction, which is rolled back if dropped.
pub enum Connection {
    #[cfg(feature = "sqlite")]
    Sqlite(sqlx::SqliteTransaction<'static>),
    #[cfg(feature = "postgres")]
    Postgres(sqlx::PgTransaction<'static>, Duration),
}

/// A value to bind.
pub enum Cell {
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// A tuple that rows of each enabled database decode into.
pub trait Row: SqliteRow + PostgresRow + Send + Unpin {}
impl<T: SqliteRow + PostgresRow + Send + Unpin> Row for T {}

macro_rules! row_trait {
    ($name:ident, $feature:literal, $row:ty) => {
        #[cfg(feature = $feature)]
        pub trait $name: for<'r> sqlx::FromRow<'r, $row> {}
        #[cfg(feature = $feature)]
        impl<T: for<'r> sqlx::FromRow<'r, $row>> $name for T {}
        #[cfg(not(feature = $feature))]
        pub trait $name {}
        #[cfg(not(feature = $feature))]
        impl<T> $name for T {}
    };
}
row_trait!(SqliteRow, "sqlite", sqlx::sqlite::SqliteRow);
row_trait!(PostgresRow, "postgres", sqlx::postgres::PgRow);

impl Pool {
    /// A pool like `pool` that drops a silent connection. sqlx would wait on it for ever, and so lose its place in the pool.
    #[cfg(feature = "postgres")]
    pub async fn postgres(pool: sqlx::PgPool) -> Self {
        let patience = pool.options().get_acquire_timeout();
        let options = pool.options().clone().after_release(move |connection, _| {
            Box::pin(async move { within(patience, sqlx::Connection::ping(connection)).await.map(|()| true) })
        });
        pool.close().await;
        Self::Postgres(options.connect_lazy_with((*pool.connect_options()).clone()))
    }

    /// Begins a transaction that sees the database as of one moment, and keeps no writer waiting.
    pub async fn begin_read(&self) -> sqlx::Result<Connection> {
        match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite { readers, .. } => readers.begin().await.map(Connection::Sqlite),
            #[cfg(feature = "postgres")]
            Self::Postgres(pool) => {
                begin_postgres(pool, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", READ_PATIENCE).await
            }
        }
    }

    pub async fn begin_write(&self) -> sqlx::Result<Connection> {
        match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite { writer, .. } => writer.begin_with(SQLITE_BEGIN).await.map(Connection::Sqlite),
            #[cfg(feature = "postgres")]
            Self::Postgres(pool) => begin_postgres(pool, POSTGRES_BEGIN, WRITE_PATIENCE).await,
        }
    }

    pub async fn close(&self) {
        match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite { writer, readers } => {
                readers.close().await;
                writer.close().await;
            }
            #[cfg(feature = "postgres")]
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Connection {
    pub async fn query<R: Row>(&mut self, sql: &str, cells: Vec<Cell>) -> sqlx::Result<Vec<R>> {
        macro_rules! fetch_all {
            ($sql:expr, $transaction:expr) => {{
                let query = cells.into_iter().fold(sqlx::query_as(AssertSqlSafe($sql)), |query, cell| match cell {
                    Cell::Integer(value) => query.bind(value),
                    Cell::Text(value) => query.bind(value),
                    Cell::Bytes(value) => query.bind(value),
                });
                query.fetch_all(&mut **$transaction)
            }};
        }
        match self {
            // Not numbered: SQLite looks each numbered parameter up in a list of all of them.
            #[cfg(feature = "sqlite")]
            Self::Sqlite(transaction) => fetch_all!(sql, transaction).await,
            #[cfg(feature = "postgres")]
            Self::Postgres(transaction, patience) => {
                let number = |(index, text)| if index == 0 { String::from(text) } else { format!("${index}{text}") };
                let numbered: String = sql.split('?').enumerate().map(number).collect();
                within(*patience, fetch_all!(numbered, transaction)).await
            }
        }
    }

    /// Runs `sql` for all `rows`, many at a time. `{}` in it stands for `(?, ?), (?, ?)`, or `?, ?` if a row has one cell.
    pub async fn query_rows<R: Row, const N: usize>(
        &mut self,
        sql: &str,
        mut rows: impl ExactSizeIterator<Item = [Cell; N]> + Send,
    ) -> sqlx::Result<Vec<R>> {
        let row = if N == 1 { "?".into() } else { format!("({})", ["?"; N].join(",")) };
        let mut prepare = || {
            let count = 1 << rows.len().min(MOST_ROWS).checked_ilog2()?;
            let sql = sql.replace("{}", &iter::repeat_n(row.as_str(), count).collect::<Vec<_>>().join(","));
            let mut cells = Vec::with_capacity(count * N);
            cells.extend(rows.by_ref().take(count).flatten());
            Some((sql, cells))
        };
        let (mut results, mut next) = (Vec::new(), prepare());
        while let Some((sql, cells)) = next {
            // The next rows are encoded while the database works on these.
            let (result, prepared) = tokio::join!(self.query(&sql, cells), async { prepare() });
            results.extend(result?);
            next = prepared;
        }
        Ok(results)
    }

    /// [`query_rows`](Self::query_rows) for a statement that returns nothing.
    pub async fn execute_rows<const N: usize>(
        &mut self,
        sql: &str,
        rows: impl ExactSizeIterator<Item = [Cell; N]> + Send,
    ) -> sqlx::Result<()> {
        self.query_rows::<(), N>(sql, rows).await.map(drop)
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(transaction) => transaction.commit().await,
            #[cfg(feature = "postgres")]
            Self::Postgres(transaction, patience) => within(patience, transaction.commit()).await,
        }
    }
}

#[cfg(feature = "postgres")]
async fn begin_postgres(pool: &sqlx::PgPool, sql: &'static str, patience: Duration) -> sqlx::Result<Connection> {
    Ok(Connection::Postgres(within(patience, pool.begin_with(sql)).await?, patience))
}

/// A server that has gone, or a network that drops its packets, gives no error of its own.
#[cfg(feature = "postgres")]
async fn within<T>(patience: Duration, answer: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let silence = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {patience:?}"));
    tokio::time::timeout(patience, answer).await.map_err(silence)?
}

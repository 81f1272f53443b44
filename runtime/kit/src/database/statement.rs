//! Running a statement, in the same way on both databases.

use std::io;
use std::time::Duration;

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use sqlx::{AssertSqlSafe, Either, Encode, Executor, FromRow, IntoArguments, Type};

/// How long a writer's statement waits for its answer. It may be queueing behind a replica that has frozen.
pub const WRITE_DEADLINE: Duration = Duration::from_mins(2);
/// The most rows in one statement. With fewer, a power of two is taken, so that few statements have to be prepared.
const MOST_ROWS: usize = 512;

/// What runs statements: a [`&Database`](super::Database), which commits each one, a
/// [`Transaction`](super::Transaction), or the sqlx connection inside an application's own transaction.
///
/// In the SQL, either every `?` stands for the next value, or values are numbered from `$1`. SQLite is slow with
/// hundreds of numbered ones. Text from outside goes in as a value, never into the SQL. Name the columns
/// that you select: sqlx panics if a migration adds to what `*` stood for on SQLite.
pub trait Queryable: Send {
    /// Runs a statement to its end, since a row arrives before the commit that could still fail.
    fn run<'a, R: Row>(&'a mut self, sql: &'a str, values: Vec<Value>) -> Pending<'a, Answer<R>>;

    /// Gives a statement's rows.
    fn query<'a, R: Row>(&'a mut self, sql: &'a str, values: impl Into<Vec<Value>>) -> Pending<'a, Vec<R>> {
        let answer = self.run(sql, values.into());
        Box::pin(async { Ok(answer.await?.rows) })
    }

    /// Counts the rows that a statement changed.
    fn change<'a>(&'a mut self, sql: &'a str, values: impl Into<Vec<Value>>) -> Pending<'a, u64> {
        let answer = self.run::<()>(sql, values.into());
        Box::pin(async { Ok(answer.await?.changed) })
    }

    /// Runs `sql` for all `rows`, many at a time. `{}` in it stands for `(?, ?), (?, ?)`, or for `?, ?` if `N` is 1.
    fn query_rows<'a, R: Row, const N: usize>(
        &'a mut self,
        sql: &'a str,
        mut rows: impl ExactSizeIterator<Item = [Value; N]> + Send + 'a,
    ) -> Pending<'a, Vec<R>> {
        let row = if N == 1 { "?".into() } else { format!("({})", ["?"; N].join(",")) };
        let mut next_batch = move || {
            let count = 1 << rows.len().min(MOST_ROWS).checked_ilog2()?;
            let mut values = Vec::with_capacity(count * N);
            values.extend(rows.by_ref().take(count).flatten());
            Some((sql.replace("{}", &vec![row.as_str(); count].join(",")), values))
        };
        Box::pin(async move {
            let mut results = Vec::new();
            let mut batch = next_batch();
            while let Some((sql, values)) = batch {
                // The next rows are encoded while the database works on these.
                let (answer, next) = tokio::join!(biased; self.run(&sql, values), async { next_batch() });
                results.extend(answer?.rows);
                batch = next;
            }
            Ok(results)
        })
    }

    /// [`query_rows`](Self::query_rows) for a statement that returns nothing.
    fn change_rows<'a, const N: usize>(
        &'a mut self,
        sql: &'a str,
        rows: impl ExactSizeIterator<Item = [Value; N]> + Send + 'a,
    ) -> Pending<'a, ()> {
        let answer = self.query_rows::<(), N>(sql, rows);
        Box::pin(async { answer.await.map(drop) })
    }
}

pub(super) type Pending<'a, T> = BoxFuture<'a, sqlx::Result<T>>;

/// What a statement gave.
#[derive(Debug)]
pub struct Answer<R> {
    /// The rows that it returned.
    pub rows: Vec<R>,
    /// How many rows it inserted, updated or deleted.
    pub changed: u64,
}

/// A value to bind. [`values!`] makes an array of them.
#[derive(Debug, Clone)]
pub enum Value {
    /// `BIGINT`, or SQLite's `INTEGER`.
    Integer(i64),
    /// `TEXT`.
    Text(String),
    /// `BYTEA`, or SQLite's `BLOB`. `None` is `NULL`.
    Bytes(Option<Vec<u8>>),
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),+) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}
value_from!(i64 => Integer, String => Text, &str => Text, Vec<u8> => Bytes, Option<Vec<u8>> => Bytes);

/// An array of [`Value`]s, as in `values![7, "text", bytes]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __database_values {
    ($($value:expr),* $(,)?) => { [$($crate::database::Value::from($value)),*] };
}
pub use __database_values as values;

/// A tuple that the rows of each enabled database decode into.
pub trait Row: SqliteRow + PostgresRow + Send + 'static {}
impl<T: SqliteRow + PostgresRow + Send + 'static> Row for T {}

macro_rules! row_trait {
    ($name:ident, $feature:literal, $row:ty) => {
        #[cfg(feature = $feature)]
        pub trait $name: for<'r> FromRow<'r, $row> {}
        #[cfg(feature = $feature)]
        impl<T: for<'r> FromRow<'r, $row>> $name for T {}
        #[cfg(not(feature = $feature))]
        pub trait $name {}
        #[cfg(not(feature = $feature))]
        impl<T> $name for T {}
    };
}
row_trait!(SqliteRow, "sqlite", sqlx::sqlite::SqliteRow);
row_trait!(PostgresRow, "postgres", sqlx::postgres::PgRow);

/// A server that has gone, or a network that drops its packets, gives no error of its own.
pub async fn within<T>(deadline: Duration, answer: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let silence = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {deadline:?}"));
    tokio::time::timeout(deadline, answer).await.map_err(silence)?
}

/// Whether a transaction failed only because another wrote the same rows first, so that a second try will see them.
pub fn is_lost_race(error: &sqlx::Error) -> bool {
    is_contention(error) || error.as_database_error().is_some_and(|error| error.is_unique_violation())
}

/// Whether a statement gave up waiting for a lock that another transaction holds.
pub fn is_lock_timeout(error: &sqlx::Error) -> bool {
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    has_code(error, LOCK_NOT_AVAILABLE)
}

/// Whether PostgreSQL gave up on this work in favour of other work, and expects it to be tried again.
pub(super) fn is_contention(error: &sqlx::Error) -> bool {
    const SERIALIZATION_FAILURE: &str = "40001";
    const DEADLOCK: &str = "40P01";
    has_code(error, SERIALIZATION_FAILURE) || has_code(error, DEADLOCK)
}

pub(super) fn has_code(error: &sqlx::Error, code: &str) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|found| found == code)
}

/// [`Queryable::run`] on a sqlx connection. No sqlx trait has `rows_affected`, so the caller passes it.
pub(super) async fn run<'c, DB: sqlx::Database, R: for<'r> FromRow<'r, DB::Row>>(
    connection: impl Executor<'c, Database = DB>,
    sql: String,
    values: Vec<Value>,
    rows_affected: fn(&DB::QueryResult) -> u64,
) -> sqlx::Result<Answer<R>>
where
    DB::Arguments: IntoArguments<DB>,
    i64: for<'q> Encode<'q, DB> + Type<DB>,
    String: for<'q> Encode<'q, DB> + Type<DB>,
    Option<Vec<u8>>: for<'q> Encode<'q, DB> + Type<DB>,
{
    let query = values.into_iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, value| match value {
        Value::Integer(value) => query.bind(value),
        Value::Text(value) => query.bind(value),
        Value::Bytes(value) => query.bind(value),
    });
    let mut answer = Answer { rows: Vec::new(), changed: 0 };
    let mut steps = connection.fetch_many(query);
    while let Some(step) = steps.try_next().await? {
        match step {
            Either::Left(result) => answer.changed += rows_affected(&result),
            Either::Right(row) => answer.rows.push(R::from_row(&row)?),
        }
    }
    Ok(answer)
}

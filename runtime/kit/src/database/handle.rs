//! A database and its transactions, whichever of the two it is.

use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "postgres")]
use super::postgres::{self, Checkout, Server, Wait};
#[cfg(feature = "sqlite")]
use super::sqlite::File;
use super::statement::Pending;
use super::{Access, Answer, OpenError, Queryable, Row, Schema, StoreUrl, Value};

/// A SQLite file or a PostgreSQL database, with a store's tables in it. Clones share their connections.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # if cfg!(not(feature = "sqlite")) { return Ok(()) }
/// # let folder = tempfile::tempdir()?;
/// # let url = format!("sqlite:{}", folder.path().join("notes.db").display());
/// use hephkit::database::{Access, Database, Migration, Queryable, Schema, values};
///
/// const STEPS: &[Migration] = &[Migration::Required("CREATE TABLE notes (id BIGINT PRIMARY KEY, body TEXT)")];
/// const NOTES: Schema = Schema { name: "notes", main_table: "notes", sqlite: STEPS, postgres: STEPS };
///
/// let database = Database::open(&url.parse()?, &NOTES, Access::Create, 4).await?;
/// let mut transaction = database.begin_write().await?;
/// transaction.change("INSERT INTO notes VALUES (?, ?)", values![1, "first"]).await?;
/// transaction.commit().await?;
///
/// let notes: Vec<(String,)> = database.read("SELECT body FROM notes WHERE id = ?", values![1]).await?;
/// assert_eq!(notes[0].0, "first");
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub enum Database {
    /// A file.
    #[cfg(feature = "sqlite")]
    Sqlite(Arc<File>),
    /// A server.
    #[cfg(feature = "postgres")]
    Postgres(Arc<Server>),
}

/// A transaction, which is rolled back if it is dropped.
pub enum Transaction {
    /// On a file.
    #[cfg(feature = "sqlite")]
    Sqlite(sqlx::SqliteTransaction<'static>),
    /// On a server.
    #[cfg(feature = "postgres")]
    Postgres(Checkout),
}

/// Runs `$body` on whichever variant `$value` is. The two have methods of the same names.
macro_rules! on_either {
    ($kind:ident, $value:expr, $name:ident => $body:expr) => {
        match $value {
            #[cfg(feature = "sqlite")]
            $kind::Sqlite($name) => $body,
            #[cfg(feature = "postgres")]
            $kind::Postgres($name) => $body,
        }
    };
}

impl Database {
    /// Connects with at most `connections`, which is two or more, and [sets up](Self::set_up) the schema's tables.
    pub async fn open(url: &StoreUrl, schema: &Schema, access: Access, connections: u32) -> Result<Self, OpenError> {
        let database = match url {
            StoreUrl::Memory => return Err(OpenError::Url("expected `sqlite:PATH` or `postgres://...`")),
            #[cfg(feature = "sqlite")]
            StoreUrl::Sqlite(path) => Self::Sqlite(File::open(path, access, connections).await?.into()),
            #[cfg(not(feature = "sqlite"))]
            StoreUrl::Sqlite(_) => return Err(OpenError::Feature("sqlite")),
            #[cfg(feature = "postgres")]
            StoreUrl::Postgres(url) => Self::from(postgres::connect(url, connections).await?),
            #[cfg(not(feature = "postgres"))]
            StoreUrl::Postgres(_) => return Err(OpenError::Feature("postgres")),
        };
        let outcome = database.set_up(schema, access).await;
        if matches!(outcome, Err(OpenError::Missing { .. })) {
            // SQLite removes the files that it made beside the database only if it is closed.
            database.close().await;
        }
        outcome.map(|()| database)
    }

    /// Begins a transaction that sees the database as of one moment, and keeps no writer waiting.
    pub async fn begin_read(&self) -> sqlx::Result<Transaction> {
        on_either!(Self, self, database => database.begin_read().await)
    }

    /// Begins a transaction that sees what others have committed, and whose own commit is on disk when it returns.
    ///
    /// PostgreSQL ends one that has been idle for 30 seconds, so do not wait for anything else in it.
    pub async fn begin_write(&self) -> sqlx::Result<Transaction> {
        on_either!(Self, self, database => database.begin_write().await)
    }

    /// [`begin_write`](Self::begin_write), with statements that give up on a locked row after `lock_wait`.
    /// [`is_lock_timeout`](super::is_lock_timeout) knows their error. SQLite locks no rows, so it waits as always.
    #[cfg_attr(not(feature = "postgres"), expect(unused_variables))]
    pub async fn begin_write_waiting(&self, lock_wait: Duration) -> sqlx::Result<Transaction> {
        match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(file) => file.begin_write().await,
            #[cfg(feature = "postgres")]
            Self::Postgres(server) => server.begin_write_waiting(lock_wait).await,
        }
    }

    /// Runs one statement in a transaction from [`begin_read`](Self::begin_read).
    pub async fn read<R: Row>(&self, sql: &str, values: impl Into<Vec<Value>>) -> sqlx::Result<Vec<R>> {
        self.begin_read().await?.commit_after(sql, values.into()).await
    }

    /// Runs one statement in a transaction from [`begin_write`](Self::begin_write).
    pub async fn write<R: Row>(&self, sql: &str, values: impl Into<Vec<Value>>) -> sqlx::Result<Vec<R>> {
        self.begin_write().await?.commit_after(sql, values.into()).await
    }

    /// [`Queryable::change`] for a statement that must get through while the application holds the whole pool.
    pub async fn change_urgently(&self, sql: &str, values: impl Into<Vec<Value>>) -> sqlx::Result<u64> {
        let answer: Answer<()> = match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(file) => file.run(sql, values.into()).await?,
            #[cfg(feature = "postgres")]
            Self::Postgres(server) => server.run_after(Wait::OrUseReserve, sql, values.into()).await?,
        };
        Ok(answer.changed)
    }

    /// Closes every connection. SQLite then folds its write-ahead log into the file.
    pub async fn close(&self) {
        on_either!(Self, self, database => database.close().await);
    }
}

/// Each statement commits by itself, in one round trip and under the pool's own settings.
impl Queryable for &Database {
    fn run<'a, R: Row>(&'a mut self, sql: &'a str, values: Vec<Value>) -> Pending<'a, Answer<R>> {
        on_either!(Database, self, database => Box::pin(database.run(sql, values)))
    }
}

impl Transaction {
    /// If this fails, the transaction may still have been committed.
    pub async fn commit(self) -> sqlx::Result<()> {
        on_either!(Self, self, transaction => transaction.commit().await)
    }

    async fn commit_after<R: Row>(mut self, sql: &str, values: Vec<Value>) -> sqlx::Result<Vec<R>> {
        let rows = self.query(sql, values).await?;
        self.commit().await?;
        Ok(rows)
    }
}

impl Queryable for Transaction {
    fn run<'a, R: Row>(&'a mut self, sql: &'a str, values: Vec<Value>) -> Pending<'a, Answer<R>> {
        on_either!(Self, self, transaction => transaction.run(sql, values))
    }
}

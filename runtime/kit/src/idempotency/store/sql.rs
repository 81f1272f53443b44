//! The store on any SQL database. Each operation is one statement, so no transaction is ever left open.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use sqlx::query::Query;
use sqlx::{Database, Encode, Executor, FromRow, IntoArguments, Pool, Type};
use tokio::sync::Mutex;

use super::loan::Loan;
use super::server::Server;
use super::{Claim, Insertion, Outcome, Record, State, Store, StoreError, StoreFuture, Token};
use crate::idempotency::Fingerprint;

/// What `SqliteStore` and `PostgresStore` have in common. Clones share their pool.
pub struct SqlStore<DB: Database> {
    pool: Pool<DB>,
    access: Arc<Access<DB>>,
}

enum Access<DB: Database> {
    /// It admits one writer, so statements queue here in order and leave the pool to the application.
    File(Mutex<()>),
    Server(Server<DB>),
}

/// A database's own SQL. Except in `PURGE`, `$1` is the scope, `$2` the key and `$3` the claim's token.
///
/// The methods are here because sqlx has no bound that says "any database that can bind text, bytes and integers".
pub trait Dialect: Database {
    /// `$4` is the fingerprint, `$5` the lease and `$6` the retention. It yields the record that is then in place.
    const INSERT: &'static str;
    /// `$4` is the lease, and `$5` the previous token.
    const TAKE_OVER: &'static str;
    /// `$4` is the lease.
    const RENEW: &'static str;
    const COMPLETE: &'static str = "
        UPDATE hephkit_idempotency SET lease_until = NULL, status = $4, headers = $5, body = $6
        WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL";
    const RELEASE: &'static str =
        "DELETE FROM hephkit_idempotency WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL";
    /// It has no `$3`.
    const EVICT: &'static str;
    /// `$1` is the limit.
    const PURGE: &'static str;

    /// Runs a statement and counts the rows that it changed.
    fn change<'a>(connection: &'a mut Self::Connection, sql: &'static str, values: &'a [Value<'a>]) -> Sql<'a, u64>;

    /// Runs `INSERT`.
    fn insert<'a>(connection: &'a mut Self::Connection, values: &'a [Value<'a>]) -> Sql<'a, Vec<Row>>;

    /// Whether a statement failed only because another changed the same record, and is worth running again.
    fn is_lost_race(_error: &sqlx::Error) -> bool {
        false
    }
}

pub type Sql<'a, T> = futures_util::future::BoxFuture<'a, sqlx::Result<T>>;

/// Fingerprint, token, status, headers, body, whether the lease has expired, whether retention has.
pub type Row = (Vec<u8>, Vec<u8>, Option<i32>, Option<Vec<u8>>, Option<Vec<u8>>, Option<bool>, bool);

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a str),
    Bytes(Option<&'a [u8]>),
    Integer(i64),
}

impl<DB: Database> SqlStore<DB> {
    pub(super) fn on(pool: Pool<DB>, is_file: bool) -> Self {
        let access = if is_file { Access::File(Mutex::default()) } else { Access::Server(Server::behind(&pool)) };
        Self { pool, access: Arc::new(access) }
    }

    /// The store's pool, for tables of the application's own.
    pub fn pool(&self) -> &Pool<DB> {
        &self.pool
    }

    async fn acquire(&self) -> sqlx::Result<Loan<'_, DB>> {
        match &*self.access {
            Access::File(queue) => {
                let turn = queue.lock().await;
                Ok(Loan::of_file(self.pool.acquire().await?, turn))
            }
            Access::Server(server) => server.acquire(&self.pool).await.map(Loan::of_server),
        }
    }
}

impl<DB: Dialect> SqlStore<DB> {
    /// The two statements of a first request, which the benchmark also runs bare.
    #[doc(hidden)]
    pub const STATEMENTS: [&str; 2] = [DB::INSERT, DB::COMPLETE];
}

async fn change<DB: Dialect>(store: &SqlStore<DB>, sql: &'static str, values: &[Value<'_>]) -> Result<u64, StoreError> {
    change_on(store.acquire().await?, sql, values).await
}

async fn change_on<DB: Dialect>(
    mut loan: Loan<'_, DB>,
    sql: &'static str,
    values: &[Value<'_>],
) -> Result<u64, StoreError> {
    loop {
        match DB::change(loan.connection(), sql, values).await {
            Err(error) if DB::is_lost_race(&error) => {}
            changed => {
                loan.end();
                return Ok(changed?);
            }
        }
    }
}

impl<DB: Dialect> Store for SqlStore<DB> {
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion> {
        Box::pin(async move {
            let [scope, key, token] = identity(claim);
            let fingerprint = Value::Bytes(Some(claim.fingerprint.digest()));
            let values = [scope, key, token, fingerprint, millis(claim.lease), millis(claim.retention)];
            let mut loan = self.acquire().await?;
            let rows = DB::insert(loan.connection(), &values).await;
            loan.end();
            let row = match rows {
                Err(error) if DB::is_lost_race(&error) => None,
                rows => rows?.pop(),
            };
            Ok(match row.map(record).transpose()? {
                Some(record) if record.token == claim.token => Insertion::Created,
                Some(record) => Insertion::Exists(record),
                None => Insertion::Raced,
            })
        })
    }

    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let [scope, key, token] = identity(claim);
            let values = [scope, key, token, millis(claim.lease), Value::Bytes(Some(&previous.0))];
            Ok(change(self, DB::TAKE_OVER, &values).await? > 0)
        })
    }

    fn renew<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        let [scope, key, token] = identity(claim);
        let values = [scope, key, token, millis(claim.lease)];
        Box::pin(async move {
            let renewed = match &*self.access {
                Access::File(_) => change(self, DB::RENEW, &values).await?,
                Access::Server(server) => {
                    change_on(Loan::of_server(server.acquire_urgently(&self.pool).await?), DB::RENEW, &values).await?
                }
            };
            Ok(renewed > 0)
        })
    }

    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool> {
        Box::pin(async move { Ok(change(self, DB::COMPLETE, &completion(claim, outcome)).await? > 0) })
    }

    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        Box::pin(async move { Ok(change(self, DB::RELEASE, &identity(claim)).await? > 0) })
    }

    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        let [scope, key, _] = identity(claim);
        Box::pin(async move { Ok(change(self, DB::EVICT, &[scope, key]).await? > 0) })
    }

    fn purge(&self, limit: u32) -> StoreFuture<'_, u64> {
        Box::pin(async move { change(self, DB::PURGE, &[Value::Integer(limit.into())]).await })
    }
}

impl<DB: Database> Clone for SqlStore<DB> {
    fn clone(&self) -> Self {
        Self { pool: self.pool.clone(), access: Arc::clone(&self.access) }
    }
}

impl<DB: Database> fmt::Debug for SqlStore<DB> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SqlStore").field(&DB::NAME).finish()
    }
}

/// The values of [`Dialect::COMPLETE`].
pub fn completion<'a>(claim: &'a Claim, outcome: &'a Outcome) -> [Value<'a>; 6] {
    let [scope, key, token] = identity(claim);
    let Outcome { status, headers, body } = outcome;
    [scope, key, token, Value::Integer((*status).into()), Value::Bytes(Some(headers)), Value::Bytes(body.as_deref())]
}

pub(super) fn bind<'a, DB: Database>(sql: &'static str, values: &[Value<'a>]) -> Query<'a, DB, DB::Arguments>
where
    &'a str: Encode<'a, DB> + Type<DB>,
    Option<&'a [u8]>: Encode<'a, DB> + Type<DB>,
    i64: Encode<'a, DB> + Type<DB>,
{
    values.iter().fold(sqlx::query(sql), |query, value| match *value {
        Value::Text(text) => query.bind(text),
        Value::Bytes(bytes) => query.bind(bytes),
        Value::Integer(integer) => query.bind(integer),
    })
}

/// Reads to the end of the statement: a row arrives before the commit that could still fail.
pub(super) async fn rows<'a, DB: Database>(
    connection: impl Executor<'a, Database = DB>,
    query: Query<'a, DB, DB::Arguments>,
) -> sqlx::Result<Vec<Row>>
where
    DB::Arguments: IntoArguments<DB>,
    Row: for<'r> FromRow<'r, DB::Row>,
{
    query.fetch_all(connection).await?.iter().map(Row::from_row).collect()
}

fn identity(claim: &Claim) -> [Value<'_>; 3] {
    [Value::Text(&claim.scope), Value::Text(claim.key.as_str()), Value::Bytes(Some(&claim.token.0))]
}

fn millis(duration: Duration) -> Value<'static> {
    Value::Integer(duration.as_millis().try_into().unwrap_or(i64::MAX))
}

fn record(
    (fingerprint, token, status, headers, body, lease_expired, past_retention): Row,
) -> Result<Record, StoreError> {
    let state = match status {
        Some(status) => State::Completed(Outcome {
            status: status.try_into()?,
            headers: headers.unwrap_or_default().into(),
            body: body.map(Into::into),
        }),
        None if lease_expired == Some(true) => State::Abandoned,
        None => State::Leased,
    };
    let fingerprint = Fingerprint::from_digest(fingerprint.as_slice().try_into()?);
    Ok(Record { fingerprint, token: Token(token.as_slice().try_into()?), state, past_retention })
}

//! The store on any SQL database. Each operation is one statement, so no transaction is ever left open.

use std::fmt;
use std::time::Duration;

use sqlx::Pool;

use super::schema::SCHEMA;
use super::{Claim, Insertion, Outcome, Record, State, Store, StoreError, StoreFuture, Token};
use crate::database::{Access, Database, OpenError, Queryable, Value, values};
use crate::idempotency::Fingerprint;

/// What `SqliteStore` and `PostgresStore` have in common. Clones share their pool.
pub struct SqlStore<DB: sqlx::Database> {
    pool: Pool<DB>,
    database: Database,
}

/// A database's own SQL. Except in `PURGE`, `$1` is the scope, `$2` the key and `$3` the claim's token.
pub trait Dialect: sqlx::Database<Connection: Queryable> {
    /// `$4` is the fingerprint, `$5` the lease and `$6` the retention. It yields the record that is then in place.
    const INSERT: &'static str;
    /// `$4` is the lease, and `$5` the previous token.
    const TAKE_OVER: &'static str;
    /// `$4` is the lease.
    const RENEW: &'static str;
    const COMPLETE: &'static str = "
        UPDATE hephkit_idempotency SET lease_until = NULL, status = $4, headers = $5, body = $6
        WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL";
    /// `COMPLETE` in a handler's transaction. `$7` is how many milliseconds that may then stay open.
    const COMPLETE_IN_TRANSACTION: &'static str = Self::COMPLETE;
    const RELEASE: &'static str =
        "DELETE FROM hephkit_idempotency WHERE scope = $1 AND key = $2 AND token = $3 AND status IS NULL";
    /// It has no `$3`.
    const EVICT: &'static str;
    /// `$1` is the limit.
    const PURGE: &'static str;
}

/// Fingerprint, token, status, headers, body, whether the lease has expired, whether retention has.
type RecordRow = (Vec<u8>, Vec<u8>, Option<i32>, Option<Vec<u8>>, Option<Vec<u8>>, Option<bool>, bool);

impl<DB: sqlx::Database> SqlStore<DB> {
    pub(super) async fn on(pool: Pool<DB>) -> Result<Self, OpenError>
    where
        Database: From<Pool<DB>>,
    {
        let database = Database::from(pool.clone());
        database.set_up(&SCHEMA, Access::Create).await?;
        Ok(Self { pool, database })
    }

    /// The store's pool, for tables of the application's own.
    pub fn pool(&self) -> &Pool<DB> {
        &self.pool
    }

    /// Runs a statement, and tells whether it changed a record.
    fn change(&self, sql: &'static str, values: Vec<Value>) -> StoreFuture<'_, bool> {
        Box::pin(async move { Ok((&self.database).change(sql, values).await? > 0) })
    }
}

impl<DB: Dialect> SqlStore<DB> {
    /// The two statements of a first request, which the benchmark also runs bare.
    #[doc(hidden)]
    pub const STATEMENTS: [&str; 2] = [DB::INSERT, DB::COMPLETE];
}

impl<DB: Dialect> Store for SqlStore<DB> {
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion> {
        let fingerprint = claim.fingerprint.digest().to_vec();
        let values = with_identity(claim, values![fingerprint, millis(claim.lease), millis(claim.retention)]);
        Box::pin(async move {
            let row = (&self.database).query(DB::INSERT, values).await?.pop();
            Ok(match row.map(record).transpose()? {
                Some(record) if record.token == claim.token => Insertion::Created,
                Some(record) => Insertion::Exists(record),
                None => Insertion::Raced,
            })
        })
    }

    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool> {
        self.change(DB::TAKE_OVER, with_identity(claim, values![millis(claim.lease), previous.0.to_vec()]))
    }

    fn renew<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        let values = with_identity(claim, values![millis(claim.lease)]);
        Box::pin(async move { Ok(self.database.change_urgently(DB::RENEW, values).await? > 0) })
    }

    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool> {
        self.change(DB::COMPLETE, completion(claim, outcome))
    }

    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        self.change(DB::RELEASE, with_identity(claim, []))
    }

    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        self.change(DB::EVICT, values![claim.scope.as_str(), claim.key.as_str()].into())
    }

    fn purge(&self, limit: u32) -> StoreFuture<'_, u64> {
        Box::pin(async move { Ok((&self.database).change(DB::PURGE, values![i64::from(limit)]).await?) })
    }
}

impl<DB: sqlx::Database> Clone for SqlStore<DB> {
    fn clone(&self) -> Self {
        Self { pool: self.pool.clone(), database: self.database.clone() }
    }
}

impl<DB: sqlx::Database> fmt::Debug for SqlStore<DB> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SqlStore").field(&DB::NAME).finish()
    }
}

/// The values of [`Dialect::COMPLETE`].
pub fn completion(claim: &Claim, Outcome { status, headers, body }: &Outcome) -> Vec<Value> {
    with_identity(claim, values![i64::from(*status), headers.to_vec(), body.as_deref().map(<[u8]>::to_vec)])
}

/// `$1` to `$3`, and then `rest`.
fn with_identity<const N: usize>(claim: &Claim, rest: [Value; N]) -> Vec<Value> {
    values![claim.scope.as_str(), claim.key.as_str(), claim.token.0.to_vec()].into_iter().chain(rest).collect()
}

pub fn millis(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}

fn record(
    (fingerprint, token, status, headers, body, lease_expired, past_retention): RecordRow,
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

//! Charges, kept in the idempotency store's database so that one transaction can write both.

use std::error::Error;
use std::sync::Arc;

use axum::response::Response;
use hephkit::idempotency::{AnyStore, Attempt, Run};
use hephkit::{Currency, Money};
use sqlx::{Executor, PgPool, SqlitePool};
use tokio::sync::Mutex;

use crate::auth::Tenant;
use crate::charge::{Charge, ChargeId};
use crate::error::PaymentsError;

const SQLITE_TABLES: &str = "
    CREATE TABLE IF NOT EXISTS charges (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, tenant TEXT NOT NULL,
        amount INTEGER NOT NULL, currency TEXT NOT NULL, settled BOOLEAN NOT NULL DEFAULT false);
    CREATE INDEX IF NOT EXISTS charges_of_tenant ON charges (tenant, number)";
// Without the lock, replicas that start together would race to create the table.
const POSTGRES_TABLES: &str = "
    SET LOCAL client_min_messages = warning;
    SELECT pg_advisory_xact_lock(hashtext('charges'));
    CREATE TABLE IF NOT EXISTS charges (
        number bigserial, id text PRIMARY KEY, tenant text NOT NULL,
        amount bigint NOT NULL, currency text NOT NULL, settled boolean NOT NULL DEFAULT false,
        UNIQUE (tenant, number))";

const ADD: &str = "INSERT INTO charges (tenant, id, amount, currency) VALUES ($1, $2, $3, $4)";
const SETTLE: &str = "UPDATE charges SET settled = true WHERE id = $1";
const LIST: &str = "SELECT id, amount, currency, settled FROM charges WHERE tenant = $1 ORDER BY number";
const FIND: &str = "SELECT id, amount, currency, settled FROM charges WHERE tenant = $1 AND id = $2";

#[derive(Clone)]
pub enum Ledger {
    Memory(Arc<Mutex<Vec<(Tenant, Charge)>>>),
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// A `match` whose first arm serves both databases. A service with one database would need nothing like it.
macro_rules! match_ledger {
    ($ledger:expr, { Database($pool:ident) => $database:expr, Memory($charges:ident) => $memory:expr, }) => {
        match $ledger {
            Ledger::Sqlite($pool) => $database,
            Ledger::Postgres($pool) => $database,
            Ledger::Memory($charges) => $memory,
        }
    };
}

impl Ledger {
    pub async fn beside(store: &AnyStore) -> sqlx::Result<Self> {
        Ok(match store {
            AnyStore::Sqlite(store) => {
                store.pool().execute(SQLITE_TABLES).await?;
                Self::Sqlite(store.pool().clone())
            }
            AnyStore::Postgres(store) => {
                store.pool().execute(POSTGRES_TABLES).await?;
                Self::Postgres(store.pool().clone())
            }
            _ => Self::Memory(Arc::default()),
        })
    }

    /// Stores the charge and the response that announces it: both, or neither.
    pub async fn add(
        &self,
        tenant: Tenant,
        charge: Charge,
        attempt: Attempt,
        response: Response,
    ) -> Result<Response, PaymentsError> {
        match_ledger!(self, {
            Database(pool) => {
                let mut transaction = pool.begin().await?;
                let insert = sqlx::query(ADD).bind(tenant.0).bind(charge.id.to_string());
                let insert = insert.bind(charge.price.minor_units()).bind(charge.price.currency());
                transaction.execute(insert).await?;
                Ok(attempt.commit(transaction, response).await?)
            },
            Memory(charges) => {
                charges.lock().await.push((tenant, charge));
                Ok(response)
            },
        })
    }

    /// Marks the charge as settled and the bank's message as seen: both, or neither.
    pub async fn settle(&self, id: ChargeId, run: Run<()>) -> Result<(), PaymentsError> {
        match_ledger!(self, {
            Database(pool) => {
                let mut transaction = pool.begin().await?;
                if transaction.execute(sqlx::query(SETTLE).bind(id.to_string())).await?.rows_affected() == 0 {
                    return Err(PaymentsError::NoCharge { id });
                }
                Ok(run.commit(transaction, ()).await?)
            },
            Memory(charges) => match charges.lock().await.iter_mut().find(|(_, charge)| charge.id == id) {
                Some((_, charge)) => {
                    charge.settled = true;
                    Ok(())
                }
                None => Err(PaymentsError::NoCharge { id }),
            },
        })
    }

    /// The tenant's charges, oldest first.
    pub async fn list(&self, tenant: Tenant) -> Result<Vec<Charge>, PaymentsError> {
        match_ledger!(self, {
            Database(pool) => {
                let rows = sqlx::query_as(LIST).bind(tenant.0).fetch_all(pool).await?;
                Ok(rows.into_iter().map(charge).collect::<Result<_, _>>().map_err(sqlx::Error::Decode)?)
            },
            Memory(charges) => {
                Ok(charges.lock().await.iter().filter(|(owner, _)| *owner == tenant).map(|entry| entry.1).collect())
            },
        })
    }

    pub async fn find(&self, tenant: Tenant, id: ChargeId) -> Result<Option<Charge>, PaymentsError> {
        match_ledger!(self, {
            Database(pool) => {
                let row = sqlx::query_as(FIND).bind(tenant.0).bind(id.to_string()).fetch_optional(pool).await?;
                Ok(row.map(charge).transpose().map_err(sqlx::Error::Decode)?)
            },
            Memory(_charges) => Ok(self.list(tenant).await?.into_iter().find(|charge| charge.id == id)),
        })
    }
}

fn charge(
    (id, amount, currency, settled): (String, i64, Currency, bool),
) -> Result<Charge, Box<dyn Error + Send + Sync>> {
    Ok(Charge { id: id.parse()?, price: Money::new(amount, currency), settled })
}

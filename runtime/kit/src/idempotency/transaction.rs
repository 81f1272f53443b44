//! Completing a record in the handler's own sqlx transaction.

use sqlx::Transaction;

use super::store::sql::{Dialect, completion};
use super::store::{Claim, Outcome, StoreError, StoreTransaction};

/// Only a transaction that began on a pool is `'static`. One that borrows its connection could be a savepoint, whose
/// commit would promise nothing.
impl<DB: Dialect> StoreTransaction for Transaction<'static, DB> {
    async fn commit_with(mut self, claim: &Claim, outcome: &Outcome) -> Result<bool, StoreError> {
        let is_held = DB::change(&mut *self, DB::COMPLETE, &completion(claim, outcome)).await? > 0;
        if is_held {
            Transaction::commit(self).await?;
        } else {
            Transaction::rollback(self).await?;
        }
        Ok(is_held)
    }

    async fn commit(self) -> Result<(), StoreError> {
        Ok(Transaction::commit(self).await?)
    }

    async fn rollback(self) -> Result<(), StoreError> {
        Ok(Transaction::rollback(self).await?)
    }
}

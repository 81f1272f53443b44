//! Completing a record in the handler's own sqlx transaction.

use std::time::Duration;

use sqlx::Transaction;

use super::store::sql::{Dialect, completion, millis};
use super::store::{Claim, Outcome, StoreError, StoreTransaction};
use crate::database::{Queryable, WRITE_DEADLINE, within};

/// However short the lease, a replica that is only busy gets this long to send its commit.
const LEAST_TIME_TO_COMMIT: Duration = Duration::from_secs(1);

/// Only a transaction that began on a pool is `'static`. One that borrows its connection could be a savepoint, whose
/// commit would promise nothing.
impl<DB: Dialect> StoreTransaction for Transaction<'static, DB> {
    async fn commit_with(mut self, claim: &Claim, outcome: &Outcome) -> Result<bool, StoreError> {
        // A lease that is being renewed has at least half of its time left. So if this replica freezes before its
        // commit, the record is free again by the time that another may take it over.
        let time_to_commit = (claim.lease / 2).max(LEAST_TIME_TO_COMMIT);
        let mut values = completion(claim, outcome);
        values.push(millis(time_to_commit).into());
        let is_held = self.change(DB::COMPLETE_IN_TRANSACTION, values).await? > 0;
        if is_held {
            StoreTransaction::commit(self).await?;
        } else {
            StoreTransaction::rollback(self).await?;
        }
        Ok(is_held)
    }

    async fn commit(self) -> Result<(), StoreError> {
        Ok(within(WRITE_DEADLINE, Transaction::commit(self)).await?)
    }

    async fn rollback(self) -> Result<(), StoreError> {
        Ok(within(WRITE_DEADLINE, Transaction::rollback(self)).await?)
    }
}

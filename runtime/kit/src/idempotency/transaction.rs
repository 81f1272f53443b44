//! Completing a record in the handler's own transaction.

use sqlx::Transaction;

use super::Error;
use super::lease::Tenure;
use super::store::Outcome;
use super::store::sql::{Dialect, completion};

/// Commits the transaction with the record's completion in it, or rolls it back if the record is not ours any more.
///
/// Only a transaction that began on a pool is `'static`. One that borrows its connection could be a savepoint, whose
/// commit would promise nothing.
pub(super) async fn commit<DB: Dialect>(
    tenure: &Tenure,
    mut transaction: Transaction<'static, DB>,
    outcome: &Outcome,
) -> Result<(), Error> {
    let completed =
        DB::change(&mut *transaction, DB::COMPLETE, &completion(&tenure.claim, outcome)).await.map_err(Error::store)?;
    if completed == 0 {
        tenure.committed.get_or_init(|| false);
        transaction.rollback().await.map_err(Error::store)?;
        return Err(Error::Superseded);
    }
    // If this fails after the database has committed, the release that follows finds nothing in flight to remove.
    transaction.commit().await.map_err(Error::store)?;
    tenure.committed.get_or_init(|| true);
    Ok(())
}

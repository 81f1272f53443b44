//! Completing a record in a transaction of the application's own.

use super::{Claim, Outcome, StoreError};

/// An open transaction on the database of a [`Store`](super::Store), which `Attempt::commit` and
/// [`Run::commit`](crate::idempotency::Run::commit) can end. With it, the application's writes commit at most once
/// for a key.
///
/// sqlx's transactions on PostgreSQL and SQLite implement it. For a store of your own, implement it on your
/// transaction type, or on a wrapper around that. It must be a whole transaction, and not a savepoint in another.
pub trait StoreTransaction: Send {
    /// Does what [`Store::complete`](super::Store::complete) does, inside the transaction. Commits and gives `true` if
    /// the claim holds the record. Rolls back and gives `false` if it does not.
    fn commit_with(self, claim: &Claim, outcome: &Outcome) -> impl Future<Output = Result<bool, StoreError>> + Send;

    /// Commits without a record, for a request that has no key.
    fn commit(self) -> impl Future<Output = Result<(), StoreError>> + Send;

    /// Undoes the transaction.
    fn rollback(self) -> impl Future<Output = Result<(), StoreError>> + Send;
}

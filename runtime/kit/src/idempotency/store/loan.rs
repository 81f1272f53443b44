//! A connection for the length of one statement.

use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{Connection, Database};
use tokio::runtime::Handle;
use tokio::sync::MutexGuard;
use tokio::time::timeout;

/// Long, since each connection that is given up on a server that is only slow still counts against its limit.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// If this is dropped before [`end`](Self::end), the statement was abandoned. sqlx would wait for its answer for ever,
/// so a server that has gone silent would use up the pool.
pub(super) struct Loan<'a, DB: Database> {
    connection: Option<PoolConnection<DB>>,
    /// The turn to write, if the database is a file.
    turn: Option<MutexGuard<'a, ()>>,
}

impl<'a, DB: Database> Loan<'a, DB> {
    pub fn of_file(connection: PoolConnection<DB>, turn: MutexGuard<'a, ()>) -> Self {
        Self { connection: Some(connection), turn: Some(turn) }
    }

    pub fn of_server(connection: PoolConnection<DB>) -> Self {
        Self { connection: Some(connection), turn: None }
    }

    pub fn connection(&mut self) -> &mut DB::Connection {
        self.connection.as_mut().expect("it is only taken at the end")
    }

    /// Returns the connection to its pool.
    pub fn end(mut self) {
        self.connection = None;
    }
}

impl<DB: Database> Drop for Loan<'_, DB> {
    fn drop(&mut self) {
        if let Some(mut connection) = self.connection.take()
            && self.turn.is_none()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(async move {
                if timeout(LONGEST_SILENCE, connection.ping()).await.is_err() {
                    drop(connection.detach());
                }
            });
        }
    }
}

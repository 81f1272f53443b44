//! A connection that is out of its pool, for one statement or one transaction.

use std::fmt::Write;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgQueryResult;
use sqlx::{AssertSqlSafe, Executor, PgConnection, PgPool, Postgres};
use tokio::runtime::Handle;

use crate::database::statement::{self, Pending, has_code};
use crate::database::{Answer, Queryable, Row, Value, WRITE_DEADLINE, within};

/// How long a reader's statement waits for its answer. It may have to scan a whole table.
pub const READ_DEADLINE: Duration = Duration::from_mins(10);
/// Long, since each connection that is given up on a server that is only slow still counts against its limit.
const CLEAN_UP_DEADLINE: Duration = Duration::from_secs(60);

/// A connection that goes back to its pool only if it is fit for the next user.
///
/// sqlx alone would wait for ever for the answer to an abandoned statement, so a server that has gone silent would use
/// up the pool. It would also keep a connection to a standby long after the address has moved on to the primary.
pub struct Checkout {
    connection: Option<PoolConnection<Postgres>>,
    pool: PgPool,
    deadline: Duration,
    on_drop: OnDrop,
}

#[derive(Clone, Copy, PartialEq)]
enum OnDrop {
    Return,
    /// Returns it once this SQL has been answered, and otherwise closes it.
    ReturnAfter(&'static str),
    Close,
}

impl Checkout {
    pub(super) fn new(connection: PoolConnection<Postgres>, pool: &PgPool, deadline: Duration) -> Self {
        Self { connection: Some(connection), pool: pool.clone(), deadline, on_drop: OnDrop::ReturnAfter("SELECT") }
    }

    pub(super) async fn run_alone<R: Row>(mut self, sql: &str, values: Vec<Value>) -> sqlx::Result<Answer<R>> {
        let answer = self.run(sql, values).await?;
        self.on_drop = OnDrop::Return;
        Ok(answer)
    }

    pub(super) async fn begin(mut self, script: &str) -> sqlx::Result<Self> {
        self.on_drop = OnDrop::ReturnAfter("ROLLBACK");
        let result = within(self.deadline, self.connection().execute(AssertSqlSafe(script))).await;
        self.note(result).map(|_| self)
    }

    pub(crate) async fn commit(self) -> sqlx::Result<()> {
        self.end_with("COMMIT").await
    }

    /// Sends a script that ends in `COMMIT` as one message. The locks that it takes are then freed whatever becomes of
    /// this process, which matters for a row that every writer needs.
    pub async fn end_with(mut self, script: &'static str) -> sqlx::Result<()> {
        let result = within(self.deadline, self.connection().execute(script)).await;
        self.note(result).map(|_| self.on_drop = OnDrop::Return)
    }

    pub(crate) fn connection(&mut self) -> &mut PgConnection {
        self.connection.as_mut().expect("it is only taken when this is dropped")
    }

    async fn settle(&mut self, sql: &'static str) {
        if within(self.deadline, self.connection().execute(sql)).await.is_ok() {
            self.on_drop = OnDrop::Return;
        }
    }

    /// Draws from a failure what it says about the connection.
    fn note<T>(&mut self, result: sqlx::Result<T>) -> sqlx::Result<T> {
        match &result {
            Err(sqlx::Error::Io(_)) => self.on_drop = OnDrop::Close,
            Err(error) if is_read_only(error) => {
                self.on_drop = OnDrop::Close;
                // They most likely lead to the same server, and would each fail a request in turn.
                close_idle(&self.pool);
            }
            _ => {}
        }
        result
    }
}

impl Queryable for Checkout {
    fn run<'a, R: Row>(&'a mut self, sql: &'a str, values: Vec<Value>) -> Pending<'a, Answer<R>> {
        Box::pin(async move {
            let result = within(self.deadline, run(self.connection(), sql, values)).await;
            self.note(result)
        })
    }
}

impl Queryable for PgConnection {
    fn run<'a, R: Row>(&'a mut self, sql: &'a str, values: Vec<Value>) -> Pending<'a, Answer<R>> {
        Box::pin(within(WRITE_DEADLINE, run(self, sql, values)))
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        let Some(connection) = self.connection.take() else { return };
        match (self.on_drop, Handle::try_current()) {
            (OnDrop::Return, _) => {}
            (OnDrop::ReturnAfter(sql), Ok(runtime)) => {
                // It is closed unless the answer comes, also if the runtime drops this task.
                let mut unsettled = Self::new(connection, &self.pool, CLEAN_UP_DEADLINE);
                unsettled.on_drop = OnDrop::Close;
                runtime.spawn(async move { unsettled.settle(sql).await });
            }
            _ => drop(connection.detach()),
        }
    }
}

async fn run<R: Row>(connection: &mut PgConnection, sql: &str, values: Vec<Value>) -> sqlx::Result<Answer<R>> {
    let mut parts = sql.split('?');
    let mut numbered = parts.next().unwrap_or_default().to_owned();
    for (number, part) in (1..).zip(parts) {
        let _ = write!(numbered, "${number}{part}");
    }
    statement::run(connection, numbered, values, PgQueryResult::rows_affected).await
}

/// Whether the server is a standby, or a primary that has been told to take no more writes.
pub(super) fn is_read_only(error: &sqlx::Error) -> bool {
    const READ_ONLY_SQL_TRANSACTION: &str = "25006";
    has_code(error, READ_ONLY_SQL_TRANSACTION)
}

pub(super) fn close_idle(pool: &PgPool) {
    (0..pool.num_idle()).map_while(|_| pool.try_acquire()).for_each(|connection| drop(connection.detach()));
}

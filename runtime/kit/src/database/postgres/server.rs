//! Getting a working connection from a pool, on the server's bad days too.

use std::io::ErrorKind::ConnectionRefused;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{PgPool, Postgres};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use super::checkout::{Checkout, READ_DEADLINE, close_idle, is_read_only};
use super::{tls, visit};
use crate::database::statement::is_contention;
use crate::database::{Answer, Database, Row, Transaction, Value, WRITE_DEADLINE};

/// After waiting this long for the pool, look for the reason.
const SLOW_POOL: Duration = Duration::from_millis(250);
/// All waiters share one finding for this long, so that a busy pool does not cause a flood of connections.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// An idle connection is dead if it takes this long over the pool's ping while the server accepts new ones.
const SLOW_PING: Duration = Duration::from_secs(1);
const RESERVE_IDLE: Duration = Duration::from_secs(60);

const BEGIN_READ: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
/// - Under a stricter isolation level, reads would miss what the last holder of a lock committed.
/// - A replica that freezes or loses its network would keep its locks until TCP gives up, which takes hours.
/// - A commit may be acknowledged to others, so it must be on disk. Every setting but `off` waits for that.
/// - `txid_current` fails on a standby, which is best found out while the transaction can still begin elsewhere.
const BEGIN_WRITE: &str = "
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SELECT txid_current(),
        CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END";

/// The connections to one server.
pub struct Server {
    pub(crate) pool: PgPool,
    /// One connection, set up as the pool's are, and opened only when the application leaves none for urgent work.
    reserve: PgPool,
    last_probe: Mutex<Option<(Instant, Probe)>>,
}

/// How to wait when the pool has no connection to give.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    /// Until the pool's own timeout, which outlasts a quick restart of the server.
    ThroughRestart,
    /// Only until the server turns out to refuse connections. sqlx would go on, and report only its timeout.
    UnlessRefused,
    OrUseReserve,
}

#[derive(Clone, Copy)]
enum Probe {
    Accepted,
    Refused,
    Inconclusive,
}

/// Uses an application's pool as it is set up.
impl From<PgPool> for Database {
    fn from(pool: PgPool) -> Self {
        let options = pool.options().clone().min_connections(0).max_connections(1).idle_timeout(RESERVE_IDLE);
        let reserve = options.connect_lazy_with((*pool.connect_options()).clone());
        Self::Postgres(Arc::new(Server { pool, reserve, last_probe: Mutex::default() }))
    }
}

impl Server {
    pub(crate) fn name(&self) -> String {
        let options = self.pool.connect_options();
        let host = options.get_socket().map_or(options.get_host().into(), |folder| folder.to_string_lossy());
        let database = options.get_database().unwrap_or(options.get_username());
        format!("postgres://{}:{}/{database}", host.replace('/', "%2F"), options.get_port())
    }

    pub(crate) async fn run<R: Row>(&self, sql: &str, values: Vec<Value>) -> sqlx::Result<Answer<R>> {
        self.run_after(Wait::UnlessRefused, sql, values).await
    }

    pub(crate) async fn run_after<R: Row>(&self, wait: Wait, sql: &str, values: Vec<Value>) -> sqlx::Result<Answer<R>> {
        self.retry(wait, WRITE_DEADLINE, |checkout| checkout.run_alone(sql, values.clone())).await
    }

    pub(crate) async fn begin_read(&self) -> sqlx::Result<Transaction> {
        let begun = self.retry(Wait::ThroughRestart, READ_DEADLINE, |checkout| checkout.begin(BEGIN_READ));
        begun.await.map(Transaction::Postgres)
    }

    pub(crate) async fn begin_write(&self) -> sqlx::Result<Transaction> {
        let begun = self.retry(Wait::ThroughRestart, WRITE_DEADLINE, |checkout| checkout.begin(BEGIN_WRITE));
        begun.await.map(Transaction::Postgres)
    }

    pub(crate) async fn begin_write_waiting(&self, lock_wait: Duration) -> sqlx::Result<Transaction> {
        // PostgreSQL would take 0 for no limit.
        let script = format!("{BEGIN_WRITE}; SET LOCAL lock_timeout = {}", lock_wait.as_millis().max(1));
        let begun = self.retry(Wait::ThroughRestart, WRITE_DEADLINE, |checkout| checkout.begin(&script));
        begun.await.map(Transaction::Postgres)
    }

    pub(crate) async fn close(&self) {
        self.reserve.close().await;
        self.pool.close().await;
    }

    /// Repeats `work` after the failures that are sure to have changed nothing, and may well not come again.
    async fn retry<T, F>(&self, wait: Wait, deadline: Duration, work: impl Fn(Checkout) -> F) -> sqlx::Result<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        let mut may_have_moved = true;
        loop {
            let connection = self.acquire(wait).await.map_err(tls::explained)?;
            match work(Checkout::new(connection, &self.pool, deadline)).await {
                Err(error) if is_contention(&error) => {}
                // The next connection is a new one, to wherever the address leads by now.
                Err(error) if is_read_only(&error) && mem::take(&mut may_have_moved) => {}
                result => return result,
            }
        }
    }

    async fn acquire(&self, wait: Wait) -> sqlx::Result<PoolConnection<Postgres>> {
        let is_pinging = self.pool.num_idle() > 0;
        // It gives `None` if the pool's idle connections have gone silent.
        let otherwise = async {
            let start = Instant::now();
            loop {
                sleep(SLOW_POOL).await;
                if wait == Wait::OrUseReserve {
                    // The application may have rotated its credentials.
                    self.reserve.set_connect_options((*self.pool.connect_options()).clone());
                    if let Ok(connection) = Box::pin(self.reserve.acquire()).await {
                        return Some(Ok(connection));
                    }
                }
                match Box::pin(self.probe()).await {
                    Probe::Refused if wait == Wait::UnlessRefused => {
                        return Some(Err(sqlx::Error::Io(ConnectionRefused.into())));
                    }
                    Probe::Accepted if is_pinging && start.elapsed() >= SLOW_PING => return None,
                    _ => {}
                }
            }
        };
        tokio::select! {
            biased;
            connection = self.pool.acquire() => connection,
            outcome = otherwise => match outcome {
                Some(connection) => connection,
                None => {
                    close_idle(&self.pool);
                    Box::pin(self.pool.acquire()).await
                }
            },
        }
    }

    async fn probe(&self) -> Probe {
        let mut last = self.last_probe.lock().await;
        if let Some((_, finding)) = last.filter(|(at, _)| at.elapsed() < PROBE_INTERVAL) {
            return finding;
        }
        // Noted first, so that a try which is dropped halfway counts too.
        let (_, finding) = last.insert((Instant::now(), Probe::Inconclusive));
        *finding = match visit(&self.pool.connect_options()).await {
            Ok(()) => Probe::Accepted,
            Err(sqlx::Error::Io(error)) if error.kind() == ConnectionRefused => Probe::Refused,
            Err(_) => Probe::Inconclusive,
        };
        *finding
    }
}

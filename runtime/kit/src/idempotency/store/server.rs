//! Getting a connection to a database server when the pool has none to give.

use std::io::ErrorKind::ConnectionRefused;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{ConnectOptions, Connection, Database, Pool};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

const PATIENCE: Duration = Duration::from_millis(250);
/// All waiters share one finding for this long, so that a busy pool does not cause a flood of connections.
const FRESH_FOR: Duration = Duration::from_secs(1);
const RESERVE_IDLE: Duration = Duration::from_secs(60);

pub(super) struct Server<DB: Database> {
    /// When the server was last tried, and whether it refused.
    probe: Mutex<Option<(Instant, bool)>>,
    /// One connection, set up as the pool's are, and opened only when handlers leave none for their own renewals.
    reserve: Pool<DB>,
}

impl<DB: Database> Server<DB> {
    pub fn behind(pool: &Pool<DB>) -> Self {
        let options = pool.options().clone().min_connections(0).max_connections(1).idle_timeout(RESERVE_IDLE);
        Self { probe: Mutex::default(), reserve: options.connect_lazy_with((*pool.connect_options()).clone()) }
    }

    /// Waits for a connection, unless the server turns out to refuse them. sqlx would retry, and report only a timeout.
    pub async fn acquire(&self, pool: &Pool<DB>) -> sqlx::Result<PoolConnection<DB>> {
        let refusal = async {
            sleep(PATIENCE).await;
            while !self.is_refused(pool).await {
                sleep(PATIENCE).await;
            }
        };
        tokio::select! {
            biased;
            connection = pool.acquire() => connection,
            () = Box::pin(refusal) => Err(sqlx::Error::Io(ConnectionRefused.into())),
        }
    }

    /// Waits for a connection from the pool or the reserve.
    pub async fn acquire_urgently(&self, pool: &Pool<DB>) -> sqlx::Result<PoolConnection<DB>> {
        let reserved = async {
            sleep(PATIENCE).await;
            // The application may have rotated its credentials.
            self.reserve.set_connect_options((*pool.connect_options()).clone());
            self.reserve.acquire().await
        };
        tokio::select! {
            biased;
            connection = pool.acquire() => connection,
            Ok(connection) = reserved => Ok(connection),
        }
    }

    async fn is_refused(&self, pool: &Pool<DB>) -> bool {
        let mut last = self.probe.lock().await;
        if let Some((_, refused)) = last.filter(|(at, _)| at.elapsed() < FRESH_FOR) {
            return refused;
        }
        // Noted first, so that a try which is dropped halfway counts too.
        let (_, refused) = last.insert((Instant::now(), false));
        let visit = async { pool.connect_options().connect().await?.close().await };
        *refused = matches!(visit.await, Err(sqlx::Error::Io(error)) if error.kind() == ConnectionRefused);
        *refused
    }
}

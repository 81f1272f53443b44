//! Telling a server that is down from a pool that is busy. sqlx retries a refused connection and reports only a timeout.

use std::io::ErrorKind::ConnectionRefused;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{ConnectOptions, Connection, Database, Pool};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

const PATIENCE: Duration = Duration::from_millis(250);
/// All waiters share one finding for this long, so that a busy pool does not cause a flood of connections.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// When the server was last tried, and whether it refused.
#[derive(Default)]
pub(super) struct Probe(Mutex<Option<(Instant, bool)>>);

impl Probe {
    /// Waits for a connection, unless the server turns out to refuse them.
    pub async fn acquire<DB: Database>(&self, pool: &Pool<DB>) -> sqlx::Result<PoolConnection<DB>> {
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

    async fn is_refused<DB: Database>(&self, pool: &Pool<DB>) -> bool {
        let mut last = self.0.lock().await;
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

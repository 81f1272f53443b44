//! The options of the commands that use a store.

use std::time::Duration;

use hephkit_hos::arrival::ArrivalReadiness;
use hephkit_hos::consumer::{self, Consumer};
use hephkit_hos::data::{HousekeepingStatus, Id};
use hephkit_hos::journal::JournalError;
use hephkit_hos::store::{OpenError, Purged, Scope, StoreError, TransferError};
use hephkit_hos::{Intake, Store};
use tokio::runtime::{Builder, Runtime};

use crate::outcome::{Failure, Outcome};

pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Location {
    /// The store: sqlite:PATH, postgres://... or memory: [default: $HOS_STORE, or else sqlite:hos.db]
    // Not parsed by clap, which would quote a bad URL with its password.
    #[arg(long, value_name = "URL")]
    store: Option<String>,
}

impl Location {
    pub fn memory() -> Self {
        Self { store: Some("memory:".into()) }
    }

    pub fn url(&self) -> String {
        self.store.clone().or_else(|| std::env::var("HOS_STORE").ok()).unwrap_or_else(|| "sqlite:hos.db".into())
    }

    /// Runs `work` on the store, which is created if need be, and closes it.
    pub fn create_and(&self, work: impl AsyncFnOnce(&Store) -> Outcome) -> Outcome {
        with_store(Store::open(&self.url()), work)
    }

    /// The same for a store that has to be there, so that a mistyped URL does not pass for an empty store.
    pub fn open_and(&self, work: impl AsyncFnOnce(&Store) -> Outcome) -> Outcome {
        with_store(Store::open_existing(&self.url()), work)
    }

    /// The same for `work` that only reads.
    pub fn read_and(&self, work: impl AsyncFnOnce(&Store) -> Outcome) -> Outcome {
        with_store(Store::open_to_read(&self.url()), work)
    }
}

fn with_store(
    opening: impl Future<Output = Result<Store, OpenError>>,
    work: impl AsyncFnOnce(&Store) -> Outcome,
) -> Outcome {
    runtime()?.block_on(async {
        let store = opening.await.map_err(|error| match error {
            OpenError::Missing { .. } => Failure::new(format_args!("{error}; name one with --store")),
            error => error.into(),
        })?;
        let outcome = work(&store).await;
        // Closing waits for every statement, also an abandoned one that is stuck behind a lock. Nothing depends on it.
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, store.close()).await;
        outcome
    })
}

/// Settings that the store remembers.
#[derive(clap::Args)]
pub struct Settings {
    /// A housekeeping status in which a unit is ready; the store remembers these [at first: clean, inspected]
    #[arg(long, value_name = "STATUS")]
    ready: Vec<HousekeepingStatus>,
    #[command(flatten)]
    pub retention: Retention,
}

impl Settings {
    /// Has `start` start an intake on a consumer with arrival readiness, and then saves the settings that were given.
    pub async fn start(
        &self,
        store: &Store,
        start: impl AsyncFnOnce(consumer::Builder) -> Result<Intake, consumer::Error>,
    ) -> Result<Intake, Failure> {
        let arrivals = match self.ready.as_slice() {
            [] => ArrivalReadiness::load(store).await?,
            ready => ArrivalReadiness { ready_housekeeping_statuses: ready.to_vec() },
        };
        let intake = start(Consumer::builder(store.clone()).projection(arrivals.clone())).await?;
        if !self.ready.is_empty() {
            arrivals.save(store).await?;
        }
        self.retention.save(store).await?;
        Ok(intake)
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Retention {
    /// How long events and situations stay after their receipt; the store remembers 30 or more [at first: 30]
    #[arg(long, value_name = "DAYS")]
    retention_days: Option<u32>,
}

impl Retention {
    pub async fn save(self, store: &Store) -> Result<(), StoreError> {
        match self.given() {
            Some(retention) if retention >= Store::DEFAULT_RETENTION => store.set_retention(retention).await,
            _ => Ok(()),
        }
    }

    /// A short retention is not saved: later commands would forget ids that a producer may still replay.
    pub async fn purge(self, store: &Store) -> Result<Purged, StoreError> {
        match self.given() {
            Some(retention) if retention < Store::DEFAULT_RETENTION => store.purge_older_than(retention).await,
            _ => store.purge().await,
        }
    }

    fn given(self) -> Option<Duration> {
        self.retention_days.map(|days| Duration::from_hours(24) * days)
    }
}

#[derive(clap::Args)]
pub struct Filter {
    /// Only this tenant
    #[arg(long, value_name = "ID")]
    tenant: Option<Id>,
    /// Only this property
    #[arg(long, value_name = "ID")]
    property: Option<Id>,
}

impl Filter {
    pub fn scope(&self) -> Scope {
        Scope { tenant: self.tenant.clone(), property: self.property.clone() }
    }
}

/// A runtime on the calling thread, which may block between its awaits.
pub fn runtime() -> std::io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

macro_rules! failure_from {
    ($($error:ty),+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )+};
}
failure_from!(TransferError, JournalError, OpenError, StoreError, consumer::Error, serde_json::Error);

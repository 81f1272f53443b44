//! The settings of an [`Idempotency`], and their bounds.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Idempotency;
use super::store::Store;

const DAY: Duration = Duration::from_hours(24);
const CENTURY: Duration = Duration::from_hours(100 * 365 * 24);

/// Sets up an [`Idempotency`]. It comes from [`Idempotency::builder`].
#[must_use]
pub struct Builder {
    store: Box<dyn Store>,
    settings: Settings,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Settings {
    pub lease: Duration,
    pub renew_for: Duration,
    pub retention: Duration,
    pub store_timeout: Duration,
    pub response_limit: usize,
}

impl Builder {
    pub(super) fn new(store: Box<dyn Store>) -> Self {
        let settings = Settings {
            lease: Duration::from_secs(60),
            renew_for: Duration::from_mins(15),
            retention: DAY,
            store_timeout: Duration::from_secs(3),
            response_limit: 1 << 20,
        };
        Self { store, settings }
    }

    /// How long after a worker's last sign of life a retry may take over. The default is 60 seconds.
    pub fn lease(mut self, lease: Duration) -> Self {
        self.settings.lease = lease;
        self
    }

    /// How long a running operation keeps renewing its lease. After that it counts as stuck: it is left to run, but
    /// a retry may take over once the lease expires. The default is 15 minutes.
    pub fn renew_for(mut self, longest: Duration) -> Self {
        self.settings.renew_for = longest;
        self
    }

    /// How long a key is remembered from its first use. The default, 24 hours, is also the least (heph-spec 2.7).
    pub fn retention(mut self, retention: Duration) -> Self {
        self.settings.retention = retention;
        self
    }

    /// How long to wait for the store before taking it to be down. The default is 3 seconds.
    pub fn store_timeout(mut self, timeout: Duration) -> Self {
        self.settings.store_timeout = timeout;
        self
    }

    /// The most bytes of body and headers to keep for one operation. The default is 1 MiB.
    pub fn response_limit(mut self, bytes: usize) -> Self {
        self.settings.response_limit = bytes;
        self
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Idempotency, BuildError> {
        let Settings { lease, renew_for, retention, store_timeout, .. } = self.settings;
        let check = |value, bounds: RangeInclusive<Duration>, rule| {
            if bounds.contains(&value) { Ok(()) } else { Err(BuildError(format!("{rule}, not {value:?}"))) }
        };
        check(lease, Duration::from_millis(100)..=DAY, "the lease must be from 100 ms to 24 hours")?;
        check(renew_for, Duration::ZERO..=CENTURY, "renewal must end within 100 years")?;
        check(retention, DAY..=CENTURY, "retention must be from 24 hours (heph-spec 2.7) to 100 years")?;
        check(store_timeout, Duration::from_millis(1)..=DAY, "the store timeout must be from 1 ms to 24 hours")?;

        let seed = getrandom::u64().map_err(|error| BuildError(format!("no random numbers for tokens: {error}")))?;
        Ok(Idempotency::start(self.store, self.settings, seed))
    }
}

/// Why an [`Idempotency`] could not be built, such as a retention under 24 hours.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BuildError(String);

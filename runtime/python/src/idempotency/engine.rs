//! The engine and its settings.

use std::sync::Arc;
use std::time::Duration;

use hephkit::database::StoreUrl;
use hephkit::idempotency::Idempotency;
use hephkit::{ErrorCode, Problem};
use pyo3::prelude::*;
use pyo3::types::PyDelta;

use super::background::start;
use super::per_process::PerProcess;
use super::store::LazyStore;
use crate::arguments::optional_integer;
use crate::failure::{Failure, Fallible};

/// The engine behind `hephkit_rs.idempotency.Idempotency`.
#[pyclass(module = "hephkit_rs._native", frozen)]
pub struct Engine {
    url: String,
    lease: Option<Duration>,
    renew_for: Option<Duration>,
    retention: Option<Duration>,
    store_timeout: Option<Duration>,
    response_limit: Option<usize>,
    running: PerProcess<Running>,
}

pub struct Running {
    pub idempotency: Idempotency,
    store: LazyStore,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        url: String,
        lease: Option<&Bound<'_, PyDelta>>,
        renew_for: Option<&Bound<'_, PyDelta>>,
        retention: Option<&Bound<'_, PyDelta>>,
        store_timeout: Option<&Bound<'_, PyDelta>>,
        response_limit: Option<&Bound<'_, PyAny>>,
    ) -> Fallible<Self> {
        url.parse::<StoreUrl>().map_err(Failure::invalid)?;
        let engine = Self {
            url,
            lease: lease.map(duration_of).transpose()?,
            renew_for: renew_for.map(duration_of).transpose()?,
            retention: retention.map(duration_of).transpose()?,
            store_timeout: store_timeout.map(duration_of).transpose()?,
            response_limit: optional_integer("response_limit", response_limit)?,
            running: PerProcess::new(),
        };
        // This checks the settings. It starts no thread and opens nothing.
        engine.running()?;
        Ok(engine)
    }

    fn open(&self, py: Python<'_>) -> Fallible<Py<PyAny>> {
        let running = self.running()?;
        start(py, 0, async move {
            running.store.open().await.map_err(|error| Problem::new(ErrorCode::Db503).with_cause(error))?;
            Ok(None::<()>)
        })
    }

    fn drain(&self, py: Python<'_>) -> Fallible<Py<PyAny>> {
        let running = self.running()?;
        start(py, 0, async move {
            running.idempotency.drain().await;
            Ok(None::<()>)
        })
    }
}

impl Engine {
    /// That of this process. Each needs its own, or two workers would make the same tokens for their claims.
    pub fn running(&self) -> Fallible<Arc<Running>> {
        self.running.get_or_try_init(|| {
            let store = LazyStore::new(&self.url);
            let mut builder = Idempotency::builder(store.clone());
            if let Some(lease) = self.lease {
                builder = builder.lease(lease);
            }
            if let Some(longest) = self.renew_for {
                builder = builder.renew_for(longest);
            }
            if let Some(retention) = self.retention {
                builder = builder.retention(retention);
            }
            if let Some(timeout) = self.store_timeout {
                builder = builder.store_timeout(timeout);
            }
            if let Some(bytes) = self.response_limit {
                builder = builder.response_limit(bytes);
            }
            Ok(Running { idempotency: builder.build().map_err(Failure::invalid)?, store })
        })
    }
}

fn duration_of(delta: &Bound<'_, PyDelta>) -> Fallible<Duration> {
    delta.extract().map_err(|_| Failure::invalid("A length of time cannot be negative."))
}

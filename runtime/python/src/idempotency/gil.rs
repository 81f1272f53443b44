//! Calling Python from the runtime.

use std::convert::Infallible;
use std::sync::{Arc, PoisonError, RwLock};

use pyo3::prelude::*;
use tokio::runtime::Handle;

use super::per_process::PerProcess;

/// Has a thread other than the runtime's worker wait for the GIL. Once Python is exiting, nothing is called.
pub fn with_gil_later(call: impl FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send + 'static) {
    let Ok(runtime) = Handle::try_current() else { return };
    runtime.spawn_blocking(|| {
        let exiting = exiting();
        let is_exiting = exiting.read().unwrap_or_else(PoisonError::into_inner);
        if !*is_exiting {
            Python::attach(|py| call(py).map(drop).unwrap_or_else(|error| error.write_unraisable(py, None)));
        }
    });
}

/// For `atexit`. Waits for the calls under way, since an interpreter that shuts down around one aborts the process.
#[pyfunction]
pub fn stop_calling_python(py: Python<'_>) {
    let exiting = exiting();
    py.detach(|| *exiting.write().unwrap_or_else(PoisonError::into_inner) = true);
}

fn exiting() -> Arc<RwLock<bool>> {
    static EXITING: PerProcess<RwLock<bool>> = PerProcess::new();
    let Ok(exiting) = EXITING.get_or_try_init(|| Ok::<_, Infallible>(RwLock::new(false)));
    exiting
}

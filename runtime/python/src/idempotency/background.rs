//! The tokio runtime that the engine runs on, and how Python waits for it.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use hephkit::{ErrorCode, Problem};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use tokio::runtime::{Builder, Runtime};

use super::gil::with_gil_later;
use super::logging;
use super::per_process::PerProcess;
use crate::arguments::without_gil_if_long;
use crate::failure::{Failure, Fallible, guarded};

/// Its worker never takes the GIL, so leases are renewed even while Python is busy or blocked.
pub fn runtime() -> Fallible<Arc<Runtime>> {
    static RUNTIME: PerProcess<Runtime> = PerProcess::new();
    RUNTIME.get_or_try_init(|| {
        logging::install();
        let mut builder = Builder::new_multi_thread();
        // The blocking threads look up host names, and wait for the GIL.
        builder.worker_threads(1).max_blocking_threads(16).thread_name("hephkit").enable_io().enable_time();
        builder.build().map_err(|error| Problem::new(ErrorCode::Gen500).with_cause(error).into())
    })
}

/// The result of `work`, or a `concurrent.futures.Future` of it if the work has to wait.
///
/// The memory store never waits, so its requests stay on the event loop's thread. `input_bytes` is how much the work
/// reads before it first waits.
pub fn start<T>(
    py: Python<'_>,
    input_bytes: usize,
    work: impl Future<Output = Fallible<T>> + Send + 'static,
) -> Fallible<Py<PyAny>>
where
    T: for<'py> IntoPyObject<'py> + Send + 'static,
{
    static FUTURE: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let runtime = runtime()?;
    let mut work = Box::pin(work);
    let first_poll = guarded(|| {
        Ok(without_gil_if_long(py, input_bytes, || {
            let _context = runtime.enter();
            // The task below polls again, with a waker of its own.
            work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        }))
    });
    if let Poll::Ready(result) = first_poll? {
        return Ok(result?.into_py_any(py)?);
    }

    let task = runtime.spawn(work);
    let future = FUTURE.import(py, "concurrent.futures", "Future")?.call0()?;
    // From now on it cannot be cancelled, so it will take its result.
    future.call_method0("set_running_or_notify_cancel")?;
    let promised = future.clone().unbind();
    runtime.spawn(async move {
        let result = task.await.unwrap_or_else(|panic| Err(Problem::new(ErrorCode::Gen500).with_cause(panic).into()));
        with_gil_later(move |py| match result.and_then(|value| value.into_py_any(py).map_err(Failure::Python)) {
            Ok(value) => promised.call_method1(py, "set_result", (value,)),
            Err(failure) => promised.call_method1(py, "set_exception", (PyErr::from(failure),)),
        });
    });
    Ok(future.unbind())
}

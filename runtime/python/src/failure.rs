//! How a failure reaches Python: as `HephError`, unless Python itself raised it.

use std::any::Any;
use std::error::Error;
use std::fmt::Display;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hephkit::{ErrorCode, Problem, TraceId};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use crate::value::to_json;

pub type Fallible<T> = Result<T, Failure>;

pub enum Failure {
    Problem(Problem),
    /// A `TypeError`, or whatever the caller's own code raised.
    Python(PyErr),
}

impl Failure {
    /// An argument that has the right type and a wrong value.
    pub fn invalid(why: impl Display) -> Self {
        Problem::new(ErrorCode::Val422).with_detail(why.to_string()).into()
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

macro_rules! failures_with_a_problem {
    ($($error:ty,)*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::Problem(error.into())
            }
        }
    )*};
}

failures_with_a_problem! {
    Problem,
    hephkit::canonical::CanonicalError,
    hephkit::closed::ValidationError,
    hephkit::idempotency::KeyError,
    hephkit::money::MoneyError,
    hephkit::webhook::SecretError,
    hephkit::webhook::SignError,
    hephkit::webhook::VerifyError,
    hephkit_hos::Invalid,
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Problem(problem) => {
                Python::attach(|py| exception(py, problem).map_or_else(|error| error, PyErr::from_value))
            }
            Failure::Python(error) => error,
        }
    }
}

/// Makes a panic `HEPH-GEN-500`. PyO3's own `PanicException` gets past `except Exception`, and so ends most programs.
#[inline]
pub fn guarded<T>(call: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(panicked(&*panic).into()))
}

#[cold]
fn panicked(panic: &(dyn Any + Send)) -> Problem {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    Problem::new(ErrorCode::Gen500).with_cause(format!("hephkit panicked: {}", message.unwrap_or("no message")))
}

/// The `HephError` that carries `problem`.
pub fn exception(py: Python<'_>, problem: Problem) -> PyResult<Bound<'_, PyAny>> {
    static HEPH_ERROR: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let causes = iter::successors(problem.source(), |&cause| cause.source());
    let cause = Vec::from_iter(causes.map(ToString::to_string)).join(": ");
    let (body, headers) = body_and_headers(problem);
    HEPH_ERROR.import(py, "hephkit_rs._error", "HephError")?.call_method1("_of_response", (body, headers, cause))
}

type BodyAndHeaders = (Vec<u8>, Vec<(String, String)>);

fn body_and_headers(problem: Problem) -> BodyAndHeaders {
    let (head, body) = http::Response::<Vec<u8>>::from(problem).into_parts();
    let as_text = |(name, value): (&http::HeaderName, &http::HeaderValue)| {
        (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
    };
    (body, head.headers.iter().map(as_text).collect())
}

/// The body and the headers of the problem that `HephError(...)` describes.
#[pyfunction]
pub fn problem_response(
    code: &str,
    detail: Option<String>,
    instance: Option<String>,
    trace_id: Option<&str>,
    members: &Bound<'_, PyDict>,
) -> Fallible<BodyAndHeaders> {
    guarded(|| {
        let code: ErrorCode = code.parse().map_err(|_| Failure::invalid("The code is not one of hephkit's."))?;
        let mut problem = Problem::new(code);
        if let Some(detail) = detail {
            problem = problem.with_detail(detail);
        }
        if let Some(instance) = instance {
            problem = problem.with_instance(instance);
        }
        if let Some(trace_id) = trace_id {
            problem = problem.with_trace_id(trace_id.parse::<TraceId>().map_err(Failure::invalid)?);
        }
        let members: serde_json::Map<_, _> = serde_json::from_slice(&to_json(members)?).map_err(Failure::invalid)?;
        for (name, value) in members {
            problem = problem.with_extension(name, value);
        }
        Ok(body_and_headers(problem))
    })
}

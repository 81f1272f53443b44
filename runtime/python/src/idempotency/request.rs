//! One request's way from its headers to its stored response.

use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use hephkit::http::Exchange;
use hephkit::idempotency::http::{self as steps, Admission, WholeBody};
use hephkit::{ErrorCode, Problem};
use http::{HeaderName, Method, Request, StatusCode, request};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::Engine;
use super::background::start;
use crate::arguments::{headers_of, optional_integer, text_of, wrong_type};
use crate::failure::{Failure, Fallible, guarded};

/// The settings of one middleware.
#[pyclass(module = "hephkit_rs._native", frozen)]
pub struct Policy {
    engine: Py<Engine>,
    body_limit: Option<usize>,
    replayed_headers: Vec<HeaderName>,
}

#[pymethods]
impl Policy {
    #[new]
    fn new(engine: Py<Engine>, body_limit: Option<&Bound<'_, PyAny>>, replayed_headers: Vec<String>) -> Fallible<Self> {
        let names = replayed_headers.into_iter().map(HeaderName::try_from).collect::<Result<_, _>>();
        let replayed_headers = names.map_err(|_| Failure::invalid("A replayed header has a malformed name."))?;
        Ok(Self { engine, body_limit: optional_integer("body_limit", body_limit)?, replayed_headers })
    }

    /// `None` for a request that goes to its handler as it is. `tenant` is called only for one with a key.
    fn identify(
        &self,
        method: &str,
        headers: &Bound<'_, PyAny>,
        is_key_required: bool,
        tenant: Py<PyAny>,
        held_further_out: Option<&Attempt>,
    ) -> Fallible<Option<Identified>> {
        guarded(|| {
            let (mut head, ()) = Request::new(()).into_parts();
            head.method = Method::from_bytes(method.as_bytes()).map_err(|_| Problem::new(ErrorCode::Http400))?;
            head.headers = headers_of(headers, "")?;
            if let Some(Attempt(outer)) = held_further_out {
                head.extensions.insert(outer.clone());
            }
            let tenant = Arc::new(Tenant { function: tenant, failure: Mutex::default() });
            head.extensions.insert(Arc::clone(&tenant));

            let identified = self.for_request(is_key_required)?.identify(&mut head);
            if let Some(failure) = take(&tenant.failure) {
                return Err(failure);
            }
            head.extensions.remove::<Arc<Tenant>>();
            Ok(match identified {
                Ok(None) => None,
                Ok(Some(keyed)) => {
                    let body_limit = keyed.body_limit();
                    Some(Identified::Keyed(KeyedRequest { body_limit, request: Mutex::new(Some((keyed, head))) }))
                }
                Err(problem) => Some(Identified::Refused(Response::of(problem.into(), &mut head))),
            })
        })
    }
}

impl Policy {
    fn for_request(&self, is_key_required: bool) -> Fallible<steps::Policy> {
        let running = self.engine.get().running()?;
        let mut policy = steps::Policy::per_tenant(&running.idempotency, |tenant: &Arc<Tenant>| tenant.ask());
        if !is_key_required {
            policy = policy.with_optional_key();
        }
        if let Some(bytes) = self.body_limit {
            policy = policy.with_body_limit(bytes);
        }
        Ok(self.replayed_headers.iter().cloned().fold(policy, steps::Policy::with_replayed_header))
    }
}

/// The caller's function that names the tenant. The kit's policy cannot take an error from it, so that is kept here.
struct Tenant {
    function: Py<PyAny>,
    failure: Mutex<Option<Failure>>,
}

impl Tenant {
    fn ask(&self) -> String {
        let answer = Python::attach(|py| -> Fallible<String> {
            let tenant = self.function.bind(py).call0()?;
            let tenant = tenant.cast::<PyString>().map_err(|_| wrong_type("a str from `tenant`", &tenant))?;
            Ok(text_of(tenant)?.to_owned())
        });
        answer.unwrap_or_else(|failure| {
            *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(failure);
            String::new()
        })
    }
}

#[derive(IntoPyObject)]
enum Identified {
    Keyed(KeyedRequest),
    Refused(Response),
}

/// A request whose key and tenant are known.
#[pyclass(module = "hephkit_rs._native", frozen)]
pub struct KeyedRequest {
    #[pyo3(get)]
    body_limit: usize,
    request: Mutex<Option<(steps::KeyedRequest, request::Parts)>>,
}

#[pymethods]
impl KeyedRequest {
    fn admit(&self, py: Python<'_>, target: &[u8], body: &[u8]) -> Fallible<Py<PyAny>> {
        let (keyed, mut head) = take(&self.request).ok_or_else(called_twice)?;
        let uri = target.try_into();
        let body = body.to_vec();
        start(py, body.len(), async move {
            let admission = match uri {
                Ok(uri) => {
                    head.uri = uri;
                    keyed.admit(&mut head, &body).await
                }
                Err(_) => Admission::Answer(Problem::new(ErrorCode::Http400).into()),
            };
            Ok(match admission {
                Admission::Run(execution) => Admitted::Run(Execution::new(execution)),
                Admission::Answer(response) => Admitted::Answer(Response::of(response, &mut head)),
            })
        })
    }
}

#[derive(IntoPyObject)]
enum Admitted {
    Run(Execution),
    Answer(Response),
}

/// Shows middleware further in that the key is held already.
#[pyclass(module = "hephkit_rs._native", frozen)]
pub struct Attempt(steps::Attempt);

/// The right to run the handler. If Python drops it unfinished, the key is released.
#[pyclass(module = "hephkit_rs._native", frozen)]
pub struct Execution {
    attempt: steps::Attempt,
    unfinished: Mutex<Option<steps::Execution>>,
}

impl Execution {
    fn new(execution: steps::Execution) -> Self {
        Self { attempt: execution.attempt().clone(), unfinished: Mutex::new(Some(execution)) }
    }
}

#[pymethods]
impl Execution {
    #[getter]
    fn attempt(&self) -> Attempt {
        Attempt(self.attempt.clone())
    }

    #[getter]
    fn key(&self) -> Option<&str> {
        self.attempt.key().map(|key| key.as_str())
    }

    /// How much of the body of a response with this status can be stored. `None` if it will not be stored.
    fn storable_bytes(&self, status: u16) -> Fallible<Option<usize>> {
        Ok(self.attempt.storable_bytes(&head_with(status)?))
    }

    fn finish(
        &self,
        py: Python<'_>,
        status: u16,
        headers: &Bound<'_, PyAny>,
        body: Option<&[u8]>,
    ) -> Fallible<Py<PyAny>> {
        let mut head = head_with(status)?;
        head.headers = guarded(|| headers_of(headers, ""))?;
        let body = body.map(|body| WholeBody::from(Bytes::copy_from_slice(body)));
        let execution = take(&self.unfinished).ok_or_else(called_twice)?;
        start(py, 0, async move {
            execution.finish(&head, body).await;
            Ok(None::<()>)
        })
    }

    /// Does nothing once the execution has finished.
    fn release(&self, py: Python<'_>) -> Fallible<Py<PyAny>> {
        let Some(execution) = take(&self.unfinished) else { return Ok(py.None()) };
        start(py, 0, async move {
            execution.release().await;
            Ok(None::<()>)
        })
    }
}

/// A replay or a refusal.
#[pyclass(module = "hephkit_rs._native", frozen)]
pub struct Response {
    response: http::Response<WholeBody>,
    /// Whether it is the kit's own problem, and not what a handler answered.
    #[pyo3(get)]
    is_refusal: bool,
}

impl Response {
    /// A refusal is given the id of the request's trace, and a replay stays as it was stored.
    fn of(response: http::Response<WholeBody>, request: &mut request::Parts) -> Self {
        let (mut head, body) = response.into_parts();
        let is_refusal = head.extensions.get::<Problem>().is_some();
        let body = if is_refusal {
            Exchange::begin(request, None).settle(&mut head).map_or(body, WholeBody::from)
        } else {
            body
        };
        Self { response: http::Response::from_parts(head, body), is_refusal }
    }
}

#[pymethods]
impl Response {
    #[getter]
    fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    #[getter]
    fn headers(&self) -> Vec<(&[u8], &[u8])> {
        self.response.headers().iter().map(|(name, value)| (name.as_ref(), value.as_bytes())).collect()
    }

    #[getter]
    fn body<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.response.body().data)
    }
}

fn head_with(status: u16) -> Fallible<http::response::Parts> {
    let (mut head, ()) = http::Response::new(()).into_parts();
    head.status = StatusCode::from_u16(status).map_err(|error| Problem::new(ErrorCode::Gen500).with_cause(error))?;
    Ok(head)
}

fn take<T>(slot: &Mutex<Option<T>>) -> Option<T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner).take()
}

fn called_twice() -> Problem {
    Problem::new(ErrorCode::Gen500).with_cause("a step of an idempotent request was taken twice")
}

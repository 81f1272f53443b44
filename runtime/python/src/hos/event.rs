//! `Event`.

use hephkit_hos::stream::{self, Severity};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Issue;
use super::document::json_of;
use crate::arguments::without_gil_if_long;
use crate::failure::{Fallible, guarded};
use crate::value::from_json;

/// A valid event. It comes from `Event.parse` or `Origin.event`.
#[pyclass(module = "hephkit_rs.hos", frozen, eq)]
#[derive(PartialEq)]
pub struct Event(pub hephkit_hos::Event);

#[pymethods]
impl Event {
    /// Validates JSON text or a mapping. Raises HEPH-VAL-422, which lists every fault.
    #[staticmethod]
    #[pyo3(signature = (document, /))]
    fn parse(document: &Bound<'_, PyAny>) -> Fallible<Self> {
        guarded(|| {
            let json = json_of(document)?;
            Ok(Self(without_gil_if_long(document.py(), json.len(), || hephkit_hos::Event::from_json(&json))?))
        })
    }

    /// With `source`, the identity of the fact.
    #[getter]
    fn id(&self) -> &str {
        &self.0.envelope().id
    }

    /// The producer.
    #[getter]
    fn source(&self) -> &str {
        &self.0.envelope().source
    }

    /// Its type, such as "stay.checked_in".
    #[getter]
    #[pyo3(name = "type")]
    fn event_type(&self) -> &'static str {
        self.0.event_type().as_str()
    }

    /// What is allowed but probably not meant.
    #[getter]
    fn warnings(&self) -> Vec<Issue> {
        let warning = |fault| Issue(stream::Issue { severity: Severity::Warning, line: None, fault });
        self.0.warnings().into_iter().map(warning).collect()
    }

    /// The event as one line of JSON, without a line break.
    fn to_json(&self) -> Vec<u8> {
        self.0.to_json()
    }

    /// The event as `json.loads` would give it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.0.to_json())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<Event {} {}>", self.event_type(), PyString::new(py, self.id()).repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.to_json(),)))
    }
}

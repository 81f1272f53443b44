//! What validation found.

use hephkit_hos::Kind;
use hephkit_hos::stream::{self, Severity};
use pyo3::prelude::*;

use super::document::json_of_file;
use crate::arguments::without_gil_if_long;
use crate::failure::{Fallible, guarded};

/// Validates an event, a situation or a manifest, given as JSON text or as a mapping.
#[pyfunction]
#[pyo3(signature = (document, /))]
pub fn validate(document: &Bound<'_, PyAny>) -> Fallible<Report> {
    guarded(|| {
        let json = json_of_file(document)?;
        let validation = without_gil_if_long(document.py(), json.len(), || hephkit_hos::validate(&json));
        let with = |severity| move |fault| stream::Issue { severity, line: None, fault };
        let errors = validation.errors.into_iter().map(with(Severity::Error));
        let warnings = validation.warnings.into_iter().map(with(Severity::Warning));
        Ok(Report {
            valid: validation.valid,
            kind: validation.kind.map(Kind::as_str),
            events: u64::from(validation.kind == Some(Kind::Event)),
            issues: errors.chain(warnings).collect(),
        })
    })
}

/// The verdict on a document or a stream. It is true if that is valid.
#[pyclass(module = "hephkit_rs.hos", frozen)]
pub struct Report {
    /// Whether no issue is an error.
    #[pyo3(get)]
    pub valid: bool,
    /// What it was validated as, unless it resembles nothing.
    #[pyo3(get)]
    pub kind: Option<&'static str>,
    /// How many events it holds, valid or not.
    #[pyo3(get)]
    pub events: u64,
    pub issues: Vec<stream::Issue>,
}

#[pymethods]
impl Report {
    /// All that was found. A redelivery in a stream is an issue of the severity "info".
    #[getter]
    fn issues(&self) -> Vec<Issue> {
        self.issues.iter().cloned().map(Issue).collect()
    }

    /// What breaks the standard.
    #[getter]
    fn errors(&self) -> Vec<Issue> {
        self.of_severity(Severity::Error)
    }

    /// What is allowed but probably not meant.
    #[getter]
    fn warnings(&self) -> Vec<Issue> {
        self.of_severity(Severity::Warning)
    }

    fn __bool__(&self) -> bool {
        self.valid
    }

    fn __repr__(&self) -> String {
        let verdict = if self.valid { "valid" } else { "invalid" };
        let kind = self.kind.unwrap_or("document");
        format!("<Report: {verdict} {kind}, errors={}, warnings={}>", self.errors().len(), self.warnings().len())
    }
}

impl Report {
    fn of_severity(&self, severity: Severity) -> Vec<Issue> {
        self.issues.iter().filter(|issue| issue.severity == severity).cloned().map(Issue).collect()
    }
}

/// One thing that validation found.
#[pyclass(module = "hephkit_rs.hos", frozen)]
pub struct Issue(pub stream::Issue);

#[pymethods]
impl Issue {
    /// "error", "warning" or "info".
    #[getter]
    fn severity(&self) -> &'static str {
        self.0.severity.as_str()
    }

    /// The line of the stream, from 1.
    #[getter]
    fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Where, as a JSON Pointer such as "/data/current".
    #[getter]
    fn path(&self) -> &str {
        &self.0.fault.path
    }

    /// What is allowed there.
    #[getter]
    fn message(&self) -> &str {
        &self.0.fault.message
    }

    /// The rule of HOS that says so, such as "events/minimal-data".
    #[getter]
    fn rule(&self) -> Option<&'static str> {
        self.0.fault.rule.map(|rule| rule.as_str())
    }

    fn __str__(&self) -> String {
        let place = self.0.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        format!("{place}{}", self.0.fault)
    }

    fn __repr__(&self) -> String {
        format!("<Issue: {}: {}>", self.severity(), self.__str__())
    }
}

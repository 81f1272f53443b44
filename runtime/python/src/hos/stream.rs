//! Validating a stream that Python supplies piece by piece.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};

use hephkit_hos::Manifest;
use hephkit_hos::stream::{Lines, StreamCheck};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyMapping};

use super::Report;
use super::document::{decoded, is_text, json_of, json_of_file};
use crate::arguments::{bytes_of, wrong_type};
use crate::failure::{Fallible, guarded};

/// How much is fetched each time that the GIL is taken. Getting the GIL can take 5 ms, and checking this about as long.
const PIECE_BYTES: usize = 1 << 20;

/// Validates JSON Lines: an open file, its content, or an iterable of events, mappings or lines.
#[pyfunction]
#[pyo3(signature = (stream, /, *, manifests = None))]
pub fn validate_stream(stream: &Bound<'_, PyAny>, manifests: Option<&Bound<'_, PyAny>>) -> Fallible<Report> {
    guarded(|| {
        let mut issues = Vec::new();
        let mut check = match manifests {
            Some(manifests) => {
                let read = |manifest: PyResult<_>| Ok(Manifest::from_json(&json_of_file(&manifest?)?));
                let manifests = documents_in(manifests)?.map(read).collect::<Fallible<Vec<_>>>()?;
                StreamCheck::with_manifests(&manifests, &mut issues)
            }
            None => StreamCheck::new(),
        };
        let mut run = |source: &mut (dyn Read + Send)| {
            stream.py().detach(|| -> PyResult<()> {
                let mut lines = Lines::new(BufReader::new(decoded(source)));
                while let Some(line) = lines.next_line()? {
                    check.line(&line, &mut issues);
                }
                Ok(())
            })
        };
        if is_text(stream) {
            run(&mut &*bytes_of(stream)?)?;
        } else {
            run(&mut Pieces::of(stream)?)?;
        }
        Ok(Report { valid: check.is_valid(), kind: Some("stream"), events: check.events(), issues })
    })
}

/// One document is iterable too, but its letters or names would only give misleading issues.
fn documents_in<'py>(documents: &Bound<'py, PyAny>) -> Fallible<Bound<'py, PyIterator>> {
    if is_text(documents) || documents.is_instance_of::<PyMapping>() {
        return Err(wrong_type("an iterable of documents", documents));
    }
    Ok(documents.try_iter()?)
}

/// The bytes of a file or an iterable, to be read without the GIL.
struct Pieces {
    source: Source,
    unread: VecDeque<u8>,
}

enum Source {
    File(Py<PyAny>),
    Documents(Py<PyIterator>),
}

impl Pieces {
    fn of(stream: &Bound<'_, PyAny>) -> Fallible<Self> {
        let source = if stream.hasattr("read")? {
            Source::File(stream.clone().unbind())
        } else {
            Source::Documents(documents_in(stream)?.unbind())
        };
        Ok(Self { source, unread: VecDeque::new() })
    }

    fn fetch(&mut self, py: Python<'_>) -> Fallible<()> {
        py.check_signals()?;
        match &self.source {
            Source::File(file) => self.unread.extend(&*bytes_of(&file.bind(py).call_method1("read", (PIECE_BYTES,))?)?),
            Source::Documents(documents) => {
                for document in documents.bind(py).clone() {
                    let document = document?;
                    let json = json_of(&document)?;
                    self.unread.extend(json.strip_suffix(b"\n").unwrap_or(&json));
                    self.unread.push_back(b'\n');
                    if self.unread.len() >= PIECE_BYTES {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            // PyO3 takes the exception back out of the `io::Error`.
            Python::attach(|py| self.fetch(py).map_err(PyErr::from)).map_err(io::Error::other)?;
        }
        self.unread.read(buffer)
    }
}

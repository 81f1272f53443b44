//! A Python value as serde sees it.

use std::cell::Cell;

use hephkit::canonical::{self, ErrorKind};
use hephkit::{ErrorCode, Problem};
use hephkit_core::json::MAX_DEPTH;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyDate, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::failure::{Failure, Fallible};
use crate::money::Money;

/// A list that holds one child twice, a hundred levels deep, is small in Python and has more text than memory has room.
const MAX_SIZE: usize = 256 << 20;
/// What a value counts toward [`MAX_SIZE`], beside the length of its text.
const SIZE_OF_A_VALUE: usize = 4;
/// Values can only be read with the GIL, so other threads may take it after this much: about every millisecond.
const SIZE_OF_A_TURN: usize = 128 << 10;

/// The canonical form of a value.
pub fn to_canonical(value: &Bound<'_, PyAny>) -> Fallible<Vec<u8>> {
    let walk = Walk::default();
    canonical::to_vec(&Value { value, walk: &walk, depth: 0 }).map_err(|error| walk.failure(error.into()))
}

/// A value as ordinary JSON, with each `date` and `datetime` in ISO 8601.
pub fn to_json(value: &Bound<'_, PyAny>) -> Fallible<Vec<u8>> {
    const TYPICAL_LENGTH: usize = 1024;
    let walk = Walk { takes_dates: true, ..Walk::default() };
    let mut json = Vec::with_capacity(TYPICAL_LENGTH);
    serde_json::to_writer(&mut json, &Value { value, walk: &walk, depth: 0 }).map_err(|error| {
        let detail = format!("The value is not JSON: {error}.");
        walk.failure(Problem::new(ErrorCode::Val422).with_detail(detail))
    })?;
    Ok(json)
}

/// What `json.loads` makes of `json`.
pub fn from_json<'py>(py: Python<'py>, json: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    LOADS.import(py, "json", "loads")?.call1((PyBytes::new(py, json),))
}

/// What all the values of one call share.
#[derive(Default)]
struct Walk {
    takes_dates: bool,
    size: Cell<usize>,
    /// What Python raised on the way. serde's errors can only carry text.
    raised: Cell<Option<PyErr>>,
}

impl Walk {
    fn failure(&self, otherwise: Problem) -> Failure {
        self.raised.take().map_or_else(|| otherwise.into(), Failure::Python)
    }

    fn python<T, E: Error>(&self, result: PyResult<T>) -> Result<T, E> {
        result.map_err(|error| {
            self.raised.set(Some(error));
            E::custom("Python raised an exception")
        })
    }

    #[inline]
    fn count<E: Error>(&self, py: Python<'_>, size: usize) -> Result<(), E> {
        let before = self.size.replace(self.size.get() + size);
        if before / SIZE_OF_A_TURN == self.size.get() / SIZE_OF_A_TURN { Ok(()) } else { self.end_turn(py) }
    }

    #[cold]
    fn end_turn<E: Error>(&self, py: Python<'_>) -> Result<(), E> {
        if self.size.get() > MAX_SIZE {
            return Err(E::custom(format_args!("it is larger than {} MiB", MAX_SIZE >> 20)));
        }
        // Running any Python hands the GIL to a thread that has asked for it, and handles signals. Letting go and taking
        // it straight back would only restart that thread's wait.
        static DO_NOTHING: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let function = DO_NOTHING.get_or_try_init(py, || py.eval(c"lambda: None", None, None).map(Bound::unbind));
        self.python(function.and_then(|function| function.call0(py)).map(drop))
    }

    #[inline]
    fn text<'a, E: Error>(&self, text: &'a Bound<'_, PyString>) -> Result<&'a str, E> {
        let utf8 = text.to_str().map_err(|_| E::custom(ErrorKind::LoneSurrogate))?;
        self.count(text.py(), utf8.len())?;
        Ok(utf8)
    }
}

struct Value<'a, 'py> {
    value: &'a Bound<'py, PyAny>,
    walk: &'a Walk,
    /// How many lists and mappings are around it.
    depth: usize,
}

impl Serialize for Value<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { value, walk, .. } = *self;
        walk.count(value.py(), SIZE_OF_A_VALUE)?;
        // The test for an exact type is one comparison, and that for a subclass is a call.
        if let Ok(text) = value.cast_exact::<PyString>() {
            serializer.serialize_str(walk.text(text)?)
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            self.object(dict.iter().map(Ok), serializer)
        } else if let Ok(flag) = value.cast_exact::<PyBool>() {
            serializer.serialize_bool(flag.is_true())
        } else if value.is_none() {
            serializer.serialize_unit()
        } else if value.is_instance_of::<PyInt>() {
            match value.extract() {
                Ok(integer) => serializer.serialize_i64(integer),
                Err(_) => {
                    serializer.serialize_u64(value.extract().map_err(|_| S::Error::custom(ErrorKind::IntegerTooLarge))?)
                }
            }
        } else if let Ok(list) = value.cast::<PyList>() {
            self.array(list.iter(), serializer)
        } else if let Ok(float) = value.cast::<PyFloat>() {
            // serde_json would write `null`.
            let finite = Some(float.value()).filter(|float| float.is_finite());
            serializer.serialize_f64(finite.ok_or_else(|| S::Error::custom(ErrorKind::NotFinite))?)
        } else {
            self.uncommon(serializer)
        }
    }
}

impl<'py> Value<'_, 'py> {
    fn uncommon<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { value, walk, .. } = *self;
        if let Ok(text) = value.cast::<PyString>() {
            serializer.serialize_str(walk.text(text)?)
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            self.array(tuple.iter(), serializer)
        } else if let Ok(money) = value.cast::<Money>() {
            money.get().0.serialize(serializer)
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            self.object(walk.python(mapping.items())?.iter().map(|pair| pair.extract()), serializer)
        } else if walk.takes_dates && value.is_instance_of::<PyDate>() {
            let text: String = walk.python(value.call_method0("isoformat").and_then(|text| text.extract()))?;
            serializer.serialize_str(&text)
        } else {
            Err(S::Error::custom(format_args!(
                "JSON has no form for a {}",
                walk.python::<_, S::Error>(value.get_type().name())?
            )))
        }
    }

    fn array<S: Serializer>(
        &self,
        items: impl Iterator<Item = Bound<'py, PyAny>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let depth = self.depth_inside()?;
        let mut array = serializer.serialize_seq(None)?;
        for item in items {
            array.serialize_element(&Value { value: &item, walk: self.walk, depth })?;
        }
        array.end()
    }

    fn object<S: Serializer>(
        &self,
        members: impl Iterator<Item = PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let depth = self.depth_inside()?;
        let mut object = serializer.serialize_map(None)?;
        for member in members {
            let (name, value) = self.walk.python(member)?;
            let name = name.cast::<PyString>().map_err(|_| S::Error::custom("a key is not a str"))?;
            object.serialize_entry(self.walk.text(name)?, &Value { value: &value, walk: self.walk, depth })?;
        }
        object.end()
    }

    /// This also ends a cycle.
    fn depth_inside<E: Error>(&self) -> Result<usize, E> {
        if self.depth < MAX_DEPTH { Ok(self.depth + 1) } else { Err(E::custom(ErrorKind::TooDeep)) }
    }
}

//! Python's bytes, numbers and headers as Rust's, and when a call lets go of the GIL.

use std::borrow::Cow;

use hephkit::{ErrorCode, Problem};
use http::{HeaderMap, HeaderName, HeaderValue};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyString};
use pyo3::{intern, marker::Ungil};

use crate::failure::{Failure, Fallible};

/// Less input than this takes some tens of microseconds, and getting the GIL back can take 5 ms.
const LONG_INPUT_BYTES: usize = 32 << 10;

/// Does `work` on `length` bytes of input, without the GIL if that is long.
#[inline]
pub fn without_gil_if_long<T: Ungil>(py: Python<'_>, length: usize, work: impl FnOnce() -> T + Ungil) -> T {
    if length < LONG_INPUT_BYTES { work() } else { py.detach(work) }
}

#[cold]
pub fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> Failure {
    let found = found.get_type().name().map_or_else(|_| "another type".into(), |name| name.to_string());
    PyTypeError::new_err(format!("expected {expected}, not {found}")).into()
}

/// The content of `bytes`, or of a `str` in UTF-8. Any other buffer may change without the GIL, so it is copied.
#[inline]
pub fn bytes_of<'a>(data: &'a Bound<'_, PyAny>) -> Fallible<Cow<'a, [u8]>> {
    if let Ok(bytes) = data.cast::<PyBytes>() {
        Ok(bytes.as_bytes().into())
    } else if let Ok(text) = data.cast::<PyString>() {
        Ok(text_of(text)?.as_bytes().into())
    } else {
        let buffer = PyBuffer::<u8>::get(data).map_err(|_| wrong_type("bytes or str", data))?;
        Ok(buffer.to_vec(data.py())?.into())
    }
}

#[inline]
pub fn text_of<'a>(text: &'a Bound<'_, PyString>) -> Fallible<&'a str> {
    text.to_str().map_err(|_| Failure::invalid("The text holds half of a surrogate pair."))
}

/// An `int`, or `None` if it does not fit a `T`. A `bool` is refused, though Python counts it as an `int`.
#[inline]
pub fn integer_of<'py, T>(number: &Bound<'py, PyAny>) -> Fallible<Option<T>>
where
    T: for<'a> FromPyObject<'a, 'py, Error = PyErr>,
{
    if number.is_exact_instance_of::<PyBool>() {
        return Err(wrong_type("int", number));
    }
    match number.extract() {
        Ok(integer) => Ok(Some(integer)),
        Err(error) if error.is_instance_of::<PyOverflowError>(number.py()) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// The optional argument `name`, which must fit a `T`.
#[inline]
pub fn optional_integer<'py, T>(name: &str, number: Option<&Bound<'py, PyAny>>) -> Fallible<Option<T>>
where
    T: for<'a> FromPyObject<'a, 'py, Error = PyErr>,
{
    let out_of_range = || Failure::invalid(format_args!("`{name}` is out of range."));
    number.map(|number| integer_of(number)?.ok_or_else(out_of_range)).transpose()
}

/// The headers whose names start with `prefix`, from anything with `items()` or from pairs. A repeated one stays so.
pub fn headers_of(headers: &Bound<'_, PyAny>, prefix: &str) -> Fallible<HeaderMap> {
    let mut map = HeaderMap::new();
    let mut add = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| -> Fallible<()> {
        let name = bytes_of(&name)?;
        let is_wanted = name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()));
        if is_wanted && let Ok(name) = HeaderName::from_bytes(&name) {
            // What HTTP cannot carry counts as empty, which no key or signature may be.
            let value = bytes_of(&value).ok().and_then(|value| HeaderValue::from_bytes(&value).ok());
            let value = value.unwrap_or(const { HeaderValue::from_static("") });
            map.try_append(name, value).map_err(|_| Problem::new(ErrorCode::Http400))?;
        }
        Ok(())
    };
    if let Ok(dict) = headers.cast_exact::<PyDict>() {
        dict.iter().try_for_each(add)?;
        return Ok(map);
    }
    let pairs = match headers.getattr_opt(intern!(headers.py(), "items"))? {
        Some(items) => items.call0()?,
        None => headers.clone(),
    };
    for pair in pairs.try_iter()? {
        // ASGI allows a pair to be a list.
        let pair = pair?;
        add((pair.get_item(0)?, pair.get_item(1)?))?;
    }
    Ok(map)
}

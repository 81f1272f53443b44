//! Python's `Decimal` as text of bounded length (the note on bindings in heph-spec 3.6).

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple, PyType};

use super::refusal;
use crate::arguments::wrong_type;
use crate::failure::Fallible;

const MAX_LENGTH: i128 = 4096;

pub fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    DECIMAL.import(py, "decimal", "Decimal")
}

/// The number without an exponent. Its length is worked out first, since `1E-999999999999` is a terabyte of zeros.
pub fn to_text<'py>(number: &Bound<'py, PyAny>) -> Fallible<Bound<'py, PyString>> {
    let decimal = class(number.py())?;
    if !number.is_instance(decimal)? {
        return Err(wrong_type("Decimal", number));
    }
    let (sign, digits, exponent): (u8, Bound<'_, PyTuple>, Bound<'_, PyAny>) =
        decimal.call_method1("as_tuple", (number,))?.extract()?;
    // That of NaN or an infinity is a letter. Their text is refused as any other word is.
    let exponent = i128::from(exponent.extract::<i64>().unwrap_or(0));
    let digits = digits.len() as i128;
    let unsigned_length = match exponent {
        ..0 => digits.max(1 - exponent) + 1,
        _ if number.is_truthy()? => digits + exponent,
        _ => 1,
    };
    if i128::from(sign) + unsigned_length > MAX_LENGTH {
        return Err(refusal(format!("The amount takes more than {MAX_LENGTH} characters to write out.")));
    }
    Ok(decimal.call_method1("__format__", (number, "f"))?.cast_into().map_err(PyErr::from)?)
}

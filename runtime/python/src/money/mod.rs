//! `Money`.

mod decimal;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use hephkit::money::{MoneyError, Rounding};
use hephkit::{Closed, Currency, ErrorCode, Problem};
use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyString, PyType};
use serde::Deserialize;
use serde::de::value::{self, StrDeserializer};

use crate::arguments::{bytes_of, integer_of, without_gil_if_long};
use crate::failure::{Failure, Fallible, guarded};
use crate::value::{from_json, to_json};

/// A whole number of a currency's minor units: `Money(1999, "USD")` is 19.99 dollars.
#[pyclass(module = "hephkit_rs", frozen)]
pub struct Money(pub hephkit::Money);

#[pymethods]
impl Money {
    #[new]
    fn new(minor_units: &Bound<'_, PyAny>, currency: &Bound<'_, PyString>) -> Fallible<Self> {
        Ok(Self(hephkit::Money::new(units_of(minor_units)?, currency_of(currency)?)))
    }

    /// Reads text such as "19.99". Digits that the currency cannot hold are refused, unless `rounding` is given.
    #[staticmethod]
    #[pyo3(signature = (text, currency, rounding = None))]
    fn parse(text: &Bound<'_, PyString>, currency: &Bound<'_, PyString>, rounding: Option<&str>) -> Fallible<Self> {
        guarded(|| {
            let py = text.py();
            let text = text.to_str().map_err(|_| MoneyError::MalformedDecimal)?;
            let currency = currency_of(currency)?;
            let rounding = rounding.map(rounding_of).transpose()?;
            let money = without_gil_if_long(py, text.len(), || match rounding {
                None => hephkit::Money::parse(text, currency),
                Some(rounding) => hephkit::Money::parse_rounded(text, currency, rounding),
            });
            Ok(Self(money?))
        })
    }

    /// As `parse`, for a `Decimal` that takes at most 4,096 characters to write without an exponent.
    #[staticmethod]
    #[pyo3(signature = (amount, currency, rounding = None))]
    fn from_decimal(
        amount: &Bound<'_, PyAny>,
        currency: &Bound<'_, PyString>,
        rounding: Option<&str>,
    ) -> Fallible<Self> {
        Self::parse(&decimal::to_text(amount)?, currency, rounding)
    }

    /// Reads the wire form, `{"amount": "1999", "currency": "USD"}`, from JSON text.
    #[staticmethod]
    #[pyo3(signature = (json, /))]
    fn from_json(json: &Bound<'_, PyAny>) -> Fallible<Self> {
        guarded(|| {
            let bytes = bytes_of(json)?;
            Ok(Self(without_gil_if_long(json.py(), bytes.len(), || hephkit::Money::from_json(&bytes))?))
        })
    }

    /// Reads the wire form from JSON that is already parsed.
    #[staticmethod]
    #[pyo3(signature = (value, /))]
    fn from_dict(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        guarded(|| match to_json(value) {
            Ok(json) => Ok(Self(hephkit::Money::from_json(&json)?)),
            Err(Failure::Problem(not_json)) => Err(not_json.with_code(ErrorCode::Money422).into()),
            Err(raised) => Err(raised),
        })
    }

    /// The total of `amounts`, which must all be in `currency`. Only the total has to fit in 64 bits.
    #[staticmethod]
    fn sum(amounts: &Bound<'_, PyAny>, currency: &Bound<'_, PyString>) -> Fallible<Self> {
        let amounts = amounts.try_iter()?.map(|amount| Ok(amount?.cast::<Self>()?.get().0));
        let amounts = amounts.collect::<PyResult<Vec<_>>>()?;
        Ok(Self(hephkit::Money::checked_sum(currency_of(currency)?, amounts)?))
    }

    /// The JSON Schema of the wire form.
    #[staticmethod]
    fn json_schema(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        from_json(py, hephkit::Money::json_schema().to_string().as_bytes())
    }

    /// The number of minor units, such as cents.
    #[getter]
    fn minor_units(&self) -> i64 {
        self.0.minor_units()
    }

    /// The ISO 4217 code.
    #[getter]
    fn currency(&self) -> &'static str {
        self.0.currency().as_str()
    }

    /// How many decimal places the currency has.
    #[getter]
    fn exponent(&self) -> u8 {
        self.0.currency().exponent()
    }

    /// The amount, with exactly as many places as the currency has.
    fn to_decimal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        decimal::class(py)?.call1((self.0.to_decimal(),))
    }

    /// The wire form, ready for `json.dumps`.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &serde_json::to_vec(&self.0).expect("the wire form is two strings"))
    }

    /// Splits the amount in proportion to `ratios`. The parts always add up to the amount.
    fn allocate(&self, ratios: &Bound<'_, PyAny>) -> Fallible<Vec<Self>> {
        guarded(|| {
            let py = ratios.py();
            let ratios = ratios.try_iter()?.map(|ratio| unsigned_of(&ratio?)).collect::<Fallible<Vec<_>>>()?;
            let parts = without_gil_if_long(py, size_of_val(&*ratios), || self.0.allocate(&ratios))?;
            Ok(parts.into_iter().map(Self).collect())
        })
    }

    /// The amount times `numerator / denominator`, computed exactly and rounded once.
    fn mul_ratio(
        &self,
        numerator: &Bound<'_, PyAny>,
        denominator: &Bound<'_, PyAny>,
        rounding: &str,
    ) -> Fallible<Self> {
        Ok(Self(self.0.checked_mul_ratio(units_of(numerator)?, unsigned_of(denominator)?, rounding_of(rounding)?)?))
    }

    fn __add__(&self, other: &Self) -> Fallible<Self> {
        Ok(Self(self.0.checked_add(other.0)?))
    }

    fn __sub__(&self, other: &Self) -> Fallible<Self> {
        Ok(Self(self.0.checked_sub(other.0)?))
    }

    fn __mul__(&self, py: Python<'_>, factor: &Bound<'_, PyInt>) -> Fallible<Py<PyAny>> {
        if factor.is_exact_instance_of::<PyBool>() {
            return Ok(py.NotImplemented());
        }
        Ok(Py::new(py, Self(self.0.checked_mul(units_of(factor)?)?))?.into_any())
    }

    fn __rmul__(&self, py: Python<'_>, factor: &Bound<'_, PyInt>) -> Fallible<Py<PyAny>> {
        self.__mul__(py, factor)
    }

    fn __neg__(&self) -> Fallible<Self> {
        Ok(Self(self.0.checked_neg()?))
    }

    fn __abs__(&self) -> Fallible<Self> {
        if self.0.minor_units() < 0 { self.__neg__() } else { Ok(Self(self.0)) }
    }

    fn __bool__(&self) -> bool {
        self.0.minor_units() != 0
    }

    /// For an operand that is not money PyO3 answers `NotImplemented`, so `==` is false and `<` a `TypeError`.
    fn __richcmp__(&self, other: &Self, operator: CompareOp) -> Fallible<bool> {
        match operator {
            CompareOp::Eq => Ok(self.0 == other.0),
            CompareOp::Ne => Ok(self.0 != other.0),
            _ => Ok(operator.matches(self.0.checked_cmp(other.0)?)),
        }
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Money({}, '{}')", self.0.minor_units(), self.0.currency())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (i64, &'static str)) {
        (py.get_type::<Self>(), (self.minor_units(), self.currency()))
    }

    #[classmethod]
    #[pyo3(signature = (_source, _handler, /))]
    fn __get_pydantic_core_schema__<'py>(
        class: &Bound<'py, PyType>,
        _source: &Bound<'py, PyAny>,
        _handler: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        class.py().import("hephkit_rs._pydantic")?.call_method0("money_schema")
    }
}

#[inline]
fn currency_of(code: &Bound<'_, PyString>) -> Result<Currency, MoneyError> {
    Ok(code.to_str().map_err(|_| MoneyError::UnknownCurrency)?.parse()?)
}

#[inline]
fn units_of(number: &Bound<'_, PyAny>) -> Fallible<i64> {
    Ok(integer_of(number)?.ok_or(MoneyError::Overflow)?)
}

#[inline]
fn unsigned_of(number: &Bound<'_, PyAny>) -> Fallible<u64> {
    integer_of(number)?.ok_or_else(|| refusal("A ratio or a denominator must be from 0 to 2^64 - 1."))
}

fn rounding_of(name: &str) -> Fallible<Rounding> {
    Rounding::deserialize(StrDeserializer::<value::Error>::new(name))
        .map_err(|_| refusal("The rounding must be half_up, half_even or down."))
}

fn refusal(detail: impl Into<String>) -> Failure {
    Problem::new(ErrorCode::Money422).with_detail(detail.into()).into()
}

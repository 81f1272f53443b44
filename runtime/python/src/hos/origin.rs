//! `Origin`, which builds events.

use hephkit::closed::{ClosedValue, Reader};
use hephkit::{Code, ErrorCode};
use hephkit_hos::data::EventType;
use hephkit_hos::{Cause, Fault, Invalid, Rule, Scalar, data_from_json};
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString, PyTzInfo};
use serde_json::Value;

use super::Event;
use crate::failure::{Failure, Fallible, guarded};
use crate::value::to_json;

type Argument<'a, 'py> = &'a Bound<'py, PyAny>;

/// A producer at one property: what all its events there have in common.
#[pyclass(module = "hephkit_rs.hos", frozen)]
pub struct Origin(hephkit_hos::Origin);

#[pymethods]
impl Origin {
    #[new]
    #[pyo3(signature = (*, source, tenant, property, timezone))]
    fn new(source: Argument, tenant: Argument, property: Argument, timezone: Argument) -> Fallible<Self> {
        guarded(|| {
            // The text of a `ZoneInfo` is its name.
            let zone_name = if timezone.is_instance_of::<PyTzInfo>() { &timezone.str()?.into_any() } else { timezone };
            Ok(Self(hephkit_hos::Origin {
                source: attribute("source", source)?,
                tenant: attribute("hostenant", tenant)?,
                property: attribute("hosproperty", property)?,
                timezone: attribute("hospropertytimezone", zone_name)?,
            }))
        })
    }

    /// An event about a fact of `time`. Derive `id` from the fact, so that publishing it again gives the same id.
    #[pyo3(signature = (
        r#type, data, *, id, time, snapshot = false, sensitivity = None, actor = None, business_date = None,
        time_basis = None, recorded_at = None, subjects = None, caused_by = None, attributes = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn event(
        &self,
        r#type: Argument,
        data: Argument,
        id: Argument,
        time: Argument,
        snapshot: bool,
        sensitivity: Option<Argument>,
        actor: Option<Argument>,
        business_date: Option<Argument>,
        time_basis: Option<Argument>,
        recorded_at: Option<Argument>,
        subjects: Option<Argument>,
        caused_by: Option<Argument>,
        attributes: Option<&Bound<'_, PyMapping>>,
    ) -> Fallible<Event> {
        guarded(|| {
            let event_type: EventType = attribute("type", r#type)?;
            let data = data_from_json(event_type, snapshot, &to_json(data)?)?;
            let mut event = self.0.event(attribute("id", id)?, attribute("time", time)?, data);
            if let Some(sensitivity) = sensitivity {
                event = event.sensitivity(attribute("hossensitivity", sensitivity)?);
            }
            if let Some(actor) = actor {
                event = event.actor(attribute("hosactor", actor)?);
            }
            if let Some(date) = business_date {
                event = event.business_date(attribute("hosbusinessdate", date)?);
            }
            if let Some(basis) = time_basis {
                event = event.time_basis(attribute("hostimebasis", basis)?);
            }
            if let Some(time) = recorded_at {
                event = event.recorded_at(attribute("hosrecordedat", time)?);
            }
            if let Some(subjects) = subjects {
                event = event.subjects(attribute("hossubjects", subjects)?);
            }
            if let Some(cause) = caused_by {
                event = event.caused_by(cause_of(cause)?);
            }
            for pair in attributes.map(|attributes| attributes.items()).transpose()?.into_iter().flatten() {
                let (name, value): (Bound<'_, PyString>, Bound<'_, PyAny>) = pair.extract()?;
                let name = name.to_string_lossy();
                event = event.attribute(&*name, scalar_of(&name, &value)?);
            }
            Ok(Event(event.build()?))
        })
    }
}

/// Reads an argument as the attribute that it becomes.
pub fn attribute<T: for<'a> ClosedValue<'a>>(name: &str, value: Argument) -> Fallible<T> {
    let json = to_json(value)?;
    let mut reader = Reader::new(&json);
    let read = reader.read();
    reader.finish(read, ErrorCode::Val422.entry()).map_err(|error| fault_in(name, error.faults()[0].detail()))
}

fn fault_in(attribute: &str, message: &str) -> Failure {
    Invalid::from(Fault::new(format!("/{attribute}"), message, None::<Rule>)).into()
}

/// An event, or its source and its id.
fn cause_of(cause: Argument) -> Fallible<Cause> {
    if let Ok(event) = cause.cast::<Event>() {
        return Ok(Cause::from(&event.get().0));
    }
    let (source, id): (Bound<'_, PyAny>, Bound<'_, PyAny>) = cause.extract()?;
    Ok(Cause { source: attribute("hoscausationsource", &source)?, id: attribute("hoscausationid", &id)? })
}

fn scalar_of(name: &str, value: Argument) -> Fallible<Scalar> {
    match serde_json::from_slice(&to_json(value)?) {
        Ok(Value::Null) => Ok(Scalar::Null),
        Ok(Value::Bool(flag)) => Ok(Scalar::Boolean(flag)),
        Ok(Value::Number(number)) => Ok(Scalar::Number(number)),
        Ok(Value::String(text)) => Ok(Scalar::Text(text)),
        _ => Err(fault_in(name, "must be a string, a number, a boolean or null")),
    }
}

//! The extension members that a code declares, and which values they admit.
//!
//! A generated crate that is not tied to the runtime has its own `Member` and `MemberType`, with the same public API.

use serde_json::{Map, Value};

use crate::{rfc3339, text_forms};

/// An extension member that an error code declares, or a member of an object inside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    name: &'static str,
    type_name: &'static str,
    value_type: MemberType,
    is_required: bool,
    description: &'static str,
}

/// What a [`Member`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemberType {
    /// Any text.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// A day, such as `2026-07-30`.
    Date,
    /// An RFC 3339 time with an offset.
    Timestamp,
    /// A URI with a scheme.
    Uri,
    /// A UUID with its hyphens.
    Uuid,
    /// An `amount` of minor units and a `currency` (heph-spec 3.1).
    Money,
    /// One of these texts.
    Values(&'static [&'static str]),
    /// An object with these members.
    Object(&'static [Member]),
    /// A list of this type.
    List(&'static MemberType),
}

impl Member {
    /// Describes an optional member. Generated code calls this.
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        type_name: &'static str,
        value_type: MemberType,
        description: &'static str,
    ) -> Self {
        Self { name, type_name, value_type, is_required: false, description }
    }

    /// Makes it required. Generated code calls this.
    #[doc(hidden)]
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Its name in the problem's body.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its type.
    pub const fn value_type(&self) -> MemberType {
        self.value_type
    }

    /// Its type as people read it, such as `integer[]`.
    pub const fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// Whether it is always present.
    pub const fn is_required(&self) -> bool {
        self.is_required
    }

    /// What it holds.
    pub const fn description(&self) -> &'static str {
        self.description
    }
}

impl MemberType {
    /// Whether `value` is of this type. An integer written `30.0` becomes `30`, and inside an object an optional member
    /// that is `null` goes.
    pub(crate) fn conform(self, value: &mut Value) -> bool {
        match (self, &mut *value) {
            (Self::String, Value::String(_)) | (Self::Number, Value::Number(_)) | (Self::Boolean, Value::Bool(_)) => {
                true
            }
            (Self::Integer, Value::Number(number)) if !number.is_f64() => true,
            (Self::Integer, _) => whole_number(value).map(|whole| *value = whole.into()).is_some(),
            (Self::Date, Value::String(text)) => rfc3339::Date::parse(text.as_bytes()).is_some(),
            (Self::Timestamp, Value::String(text)) => rfc3339::DateTime::parse(text.as_bytes()).is_some(),
            (Self::Uri, Value::String(text)) => text_forms::is_uri(text),
            (Self::Uuid, Value::String(text)) => text_forms::is_uuid(text),
            (Self::Values(values), Value::String(text)) => values.contains(&text.as_str()),
            (Self::Money, Value::Object(object)) => is_money(object),
            (Self::Object(members), Value::Object(object)) => members.iter().all(|member| conform_in(object, member)),
            (Self::List(item), Value::Array(items)) => items.iter_mut().all(|value| item.conform(value)),
            _ => false,
        }
    }
}

fn conform_in(object: &mut Map<String, Value>, member: &Member) -> bool {
    match object.get_mut(member.name) {
        None | Some(Value::Null) => {
            object.remove(member.name);
            !member.is_required
        }
        Some(value) => member.value_type.conform(value),
    }
}

/// Only the form of the currency is known here, since List One is a registry.
fn is_money(object: &Map<String, Value>) -> bool {
    let text = |name| object.get(name).and_then(Value::as_str);
    let is_currency = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
    object.len() == 2
        && text("amount").is_some_and(text_forms::is_minor_units)
        && text("currency").is_some_and(is_currency)
}

/// The integer that `value` is, even if it is written `30.0`. A float beyond 2^53 may have been rounded, so it is none.
pub(crate) fn whole_number(value: &Value) -> Option<i64> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    let from_float = || value.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < EXACT);
    value.as_i64().or_else(|| from_float().map(|float| float as i64))
}

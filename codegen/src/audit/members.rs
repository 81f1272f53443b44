//! Holds the extension members of a body against the types that its code declares.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::verdict::Verdict;
use crate::diagnostic::listed;
use crate::model::{Catalogue, Member, Scalar, ValueType};

/// JavaScript rounds a greater one, so no generated client reads it (RFC 7493, 2.2).
const LARGEST_INTEGER: i128 = (1 << 53) - 1;

static FORMS: LazyLock<HashMap<Scalar, Regex>> = LazyLock::new(|| {
    let whole = |pattern| Regex::new(&format!("^(?:{pattern})$")).expect("the pattern is valid");
    Scalar::WITH_PATTERN.into_iter().filter_map(|scalar| Some((scalar, whole(scalar.pattern()?)))).collect()
});

pub(super) struct MemberCheck<'a> {
    pub catalogue: &'a Catalogue,
    pub code: &'a str,
    pub verdict: &'a mut Verdict,
}

impl MemberCheck<'_> {
    /// `prefix` leads to `object` in messages, as in `errors[0].`. Members that are not declared may be there too.
    pub fn object(&mut self, members: &[Member], object: &Value, prefix: &str) {
        for member in members {
            let path = format!("{prefix}{}", member.name);
            match object.get(&member.name) {
                Some(value) => self.value(&member.value_type, value, &member.name, &path),
                None if member.required => {
                    let message = format!("the body lacks `{path}`, which {} requires", self.code);
                    self.verdict.fail(None, message, advice(&member.value_type, &path));
                }
                None => {}
            }
        }
    }

    fn value(&mut self, expected: &ValueType, value: &Value, name: &str, path: &str) {
        match (expected, value) {
            (ValueType::Object(object), Value::Object(_)) => self.object(&object.members, value, &format!("{path}.")),
            (ValueType::List(item_type), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(item_type, item, name, &format!("{path}[{index}]"));
                }
            }
            (ValueType::Choice(choice), Value::String(text)) if choice.values.iter().any(|it| it.value == *text) => {}
            (ValueType::Scalar(scalar), _) if self.is_scalar(*scalar, value) => {}
            _ => {
                let message = format!("`{path}` is not of the type that {} declares", self.code);
                self.verdict.fail(Some(name), message, advice(expected, path));
            }
        }
    }

    fn is_scalar(&self, scalar: Scalar, value: &Value) -> bool {
        match scalar {
            Scalar::Integer => whole_number(value).is_some_and(|number| number.abs() <= LARGEST_INTEGER),
            Scalar::Number => value.as_f64().is_some(),
            Scalar::Boolean => value.is_boolean(),
            Scalar::Money => self.is_money(value),
            _ => value.as_str().is_some_and(|text| FORMS.get(&scalar).is_none_or(|form| form.is_match(text))),
        }
    }

    /// heph-spec 3.1 to 3.3. Without a currency registry, any three capitals pass.
    fn is_money(&self, value: &Value) -> bool {
        let is_amount = |text: &str| text.parse::<i64>().is_ok_and(|amount| amount.to_string() == text);
        let is_currency = |text: &str| {
            if self.catalogue.currencies.is_empty() {
                return text.len() == 3 && text.bytes().all(|letter| letter.is_ascii_uppercase());
            }
            self.catalogue.accepted_currencies().any(|(currency, _)| currency.code == text)
        };
        value.as_object().is_some_and(|members| members.len() == 2)
            && value["amount"].as_str().is_some_and(is_amount)
            && value["currency"].as_str().is_some_and(is_currency)
    }
}

/// JSON has one kind of number, so `30.0` and `3e1` are 30.
pub(super) fn whole_number(value: &Value) -> Option<i128> {
    let from_float = || value.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 2_f64.powi(63));
    value.as_number()?.as_i128().or_else(|| from_float().map(|float| float as i128))
}

fn advice(expected: &ValueType, path: &str) -> String {
    match expected {
        ValueType::Choice(choice) => format!("send one of {}", listed(choice.values.iter().map(|it| &*it.value))),
        ValueType::Scalar(Scalar::Integer) => format!("send `{path}` as integer, of at most 2^53-1 either way"),
        _ => format!("send `{path}` as {expected}"),
    }
}

//! Holds the extension members of a body against the types that its code declares.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::verdict::Verdict;
use crate::diagnostic::listed;
use crate::model::{Catalogue, Member, Scalar, ValueType};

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
        let text = |is_valid: fn(&str) -> bool| value.as_str().is_some_and(is_valid);
        match scalar {
            Scalar::Integer => whole_number(value).is_some(),
            Scalar::Number => value.is_number(),
            Scalar::Boolean => value.is_boolean(),
            Scalar::Date => text(is_date),
            Scalar::Timestamp => text(is_timestamp),
            Scalar::Uri => text(|text| URI.is_match(text)),
            Scalar::Uuid => text(|text| UUID.is_match(text)),
            Scalar::Money => self.is_money(value),
            _ => value.is_string(),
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
        _ => format!("send `{path}` as {expected}"),
    }
}

static URI: LazyLock<Regex> =
    LazyLock::new(|| whole(r"[A-Za-z][A-Za-z0-9+.-]*:(?:[A-Za-z0-9._~:/?#\[\]@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*"));
static UUID: LazyLock<Regex> = LazyLock::new(|| whole("[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"));

fn whole(pattern: &str) -> Regex {
    Regex::new(&format!("^(?:{pattern})$")).expect("the pattern is valid")
}

/// RFC 3339's `full-date`.
fn is_date(text: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| whole("([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})"));
    let Some(parts) = DATE.captures(text) else { return false };
    let [year, month, day] = parts.extract().1.map(|digits| digits.parse::<u16>().unwrap_or_default());
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=days).contains(&day)
}

/// RFC 3339's `date-time`.
fn is_timestamp(text: &str) -> bool {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let hour_and_minute = "(?:[01][0-9]|2[0-3]):[0-5][0-9]";
        whole(&format!(r"[Tt]{hour_and_minute}:(?:[0-5][0-9]|60)(?:\.[0-9]+)?(?:[Zz]|[+-]{hour_and_minute})"))
    });
    text.split_at_checked("2000-01-01".len()).is_some_and(|(date, time)| is_date(date) && TIME.is_match(time))
}

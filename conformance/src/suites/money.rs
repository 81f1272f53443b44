use std::cmp::Ordering;

use hephkit::money::{MoneyError, Rounding};
use hephkit::{Closed, Currency, Money};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Stop, read};

pub fn currency(input: &Value) -> Outcome {
    Ok(json!({ "exponent": currency_at(input, "code")?.exponent() }))
}

pub fn parse(input: &Value) -> Outcome {
    let amount = member(input, "amount")?;
    let rounding: Option<Rounding> =
        if input["rounding"] == "reject" { None } else { Some(member(input, "rounding")?) };
    let currency = currency_at(input, "currency")?;
    let money = match rounding {
        None => Money::parse(amount, currency)?,
        Some(rounding) => Money::parse_rounded(amount, currency, rounding)?,
    };
    Ok(json!({ "minor": money.minor_units().to_string() }))
}

pub fn format(input: &Value) -> Outcome {
    let minor = member::<&str>(input, "minor")?.parse().map_err(Stop::bad_input)?;
    Ok(json!({ "amount": Money::new(minor, currency_at(input, "currency")?).to_decimal() }))
}

pub fn arith(input: &Value) -> Outcome {
    let result = match member(input, "op")? {
        "add" => operands(input).map(|[a, b]| a.checked_add(b))?,
        "sub" => operands(input).map(|[a, b]| a.checked_sub(b))?,
        "neg" => Money::from_json(&wire_text(input, "a")?)?.checked_neg(),
        _ => return Err(Stop::bad_input("`op` must be add, sub or neg")),
    };
    Ok(json!({ "result": result? }))
}

pub fn compare(input: &Value) -> Outcome {
    let [a, b] = operands(input)?;
    let ordering = match a.checked_cmp(b)? {
        Ordering::Less => "lt",
        Ordering::Equal => "eq",
        Ordering::Greater => "gt",
    };
    Ok(json!({ "ordering": ordering }))
}

pub fn allocate(input: &Value) -> Outcome {
    let ratios: Vec<u64> = member(input, "ratios")?;
    Ok(json!({ "parts": Money::from_json(&wire_text(input, "money")?)?.allocate(&ratios)? }))
}

fn member<'a, T: Deserialize<'a>>(input: &'a Value, name: &str) -> Result<T, Stop> {
    read(input.get(name).ok_or_else(|| Stop::bad_input(format_args!("missing field `{name}`")))?)
}

fn currency_at(input: &Value, name: &str) -> Result<Currency, Stop> {
    Ok(member::<&str>(input, name)?.parse().map_err(MoneyError::from)?)
}

fn operands(input: &Value) -> Result<[Money; 2], Stop> {
    let a = wire_text(input, "a")?;
    let b = wire_text(input, "b")?;
    Ok([Money::from_json(&a)?, Money::from_json(&b)?])
}

/// An operand is a JSON value under `name`, or JSON text, which can repeat a member, under `name_text`.
fn wire_text(input: &Value, name: &str) -> Result<String, Stop> {
    match (input.get(name), input.get(format!("{name}_text"))) {
        (Some(value), None) => Ok(value.to_string()),
        (None, Some(text)) => read(text),
        _ => Err(Stop::bad_input(format_args!("give exactly one of `{name}` and `{name}_text`"))),
    }
}

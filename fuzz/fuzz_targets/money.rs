//! Decimal text beside rust_decimal, and the wire form beside its JSON Schema.

#![no_main]

use std::sync::LazyLock;

use hephkit::money::{MoneyError, Rounding, StoredAmount};
use hephkit::{Closed, Currency, Money};
use hephkit_fuzz::Document;
use jsonschema::Validator;
use regex::Regex;
use rust_decimal::{Decimal, RoundingStrategy};

const ONE_OF_EACH_EXPONENT: [Currency; 4] = [Currency::Jpy, Currency::Usd, Currency::Kwd, Currency::Clf];
const ROUNDINGS: [(Rounding, RoundingStrategy); 3] = [
    (Rounding::HalfUp, RoundingStrategy::MidpointAwayFromZero),
    (Rounding::HalfEven, RoundingStrategy::MidpointNearestEven),
    (Rounding::Down, RoundingStrategy::ToZero),
];

static DECIMAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(-?)0*([0-9]+)(?:\.([0-9]+))?$").unwrap());
static SCHEMA: LazyLock<Validator> = LazyLock::new(|| jsonschema::validator_for(&Money::json_schema()).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    wire(input);
    if let Ok(text) = str::from_utf8(input) {
        let expected = peer(text);
        ONE_OF_EACH_EXPONENT.into_iter().for_each(|currency| decimal(text, expected, currency));
    }
});

fn wire(json: &[u8]) {
    let ours = Money::from_json(json);
    let valid = Document::read(json).filter(|it| !it.repeats_a_name && SCHEMA.is_valid(&it.value));
    assert_eq!(ours.as_ref().ok().map(|money| serde_json::to_value(money).unwrap()), valid.map(|it| it.value));
    assert_eq!(serde_json::from_slice(json).ok(), ours.clone().ok());
    assert_eq!(serde_json::from_slice(json).ok().and_then(|it: StoredAmount| it.to_money().ok()), ours.ok());
}

/// rust_decimal holds 28 digits, so those past the sixth decimal become one that says whether any was not zero.
fn peer(text: &str) -> Result<Decimal, MoneyError> {
    let parts = DECIMAL.captures(text).ok_or(MoneyError::MalformedDecimal)?;
    let fraction = parts.get(3).map_or("", |fraction| fraction.as_str());
    let (kept, rest) = fraction.split_at(fraction.len().min(6));
    let sticky = u8::from(rest.contains(|digit| digit != '0'));
    let whole = if parts[2].len() > 20 { "99999999999999999999" } else { &parts[2] };
    Ok(Decimal::from_str_exact(&format!("{}{whole}.{kept}{sticky}", &parts[1])).unwrap())
}

fn decimal(text: &str, expected: Result<Decimal, MoneyError>, currency: Currency) {
    let places = currency.exponent().into();
    let money = |mut number: Decimal| {
        number.rescale(places);
        number.mantissa().try_into().map(|units| Money::new(units, currency)).map_err(|_| MoneyError::Overflow)
    };
    let exact = expected.and_then(|number| match number.normalize().scale() > places {
        true => Err(MoneyError::TooPrecise(currency)),
        false => money(number),
    });
    assert_eq!(Money::parse(text, currency), exact);

    for (rounding, strategy) in ROUNDINGS {
        let rounded = Money::parse_rounded(text, currency, rounding);
        assert_eq!(rounded, expected.and_then(|number| money(number.round_dp_with_strategy(places, strategy))));
        if let Ok(rounded) = rounded {
            assert_eq!(rounded.to_decimal(), Decimal::new(rounded.minor_units(), places).to_string());
            assert_eq!(Money::parse(&rounded.to_decimal(), currency), Ok(rounded));
        }
    }
}

use std::collections::HashSet;

use hephkit::money::{MoneyError, Rounding, StoredAmount};
use hephkit::{Closed, Currency, Money, Problem};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::{problem_body, seeded};

const ROUNDINGS: [Rounding; 3] = [Rounding::HalfUp, Rounding::HalfEven, Rounding::Down];

fn usd(cents: i64) -> Money {
    Money::new(cents, Currency::Usd)
}

fn any_money() -> impl Strategy<Value = Money> {
    let units = prop_oneof![any::<i64>(), -20_000..20_000_i64, select(vec![i64::MIN, i64::MAX, 0])];
    let currencies = vec![Currency::Jpy, Currency::Usd, Currency::Kwd, Currency::Clf];
    (units, select(currencies)).prop_map(|(units, currency)| Money::new(units, currency))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn an_amount_survives_decimal_text_and_the_wire(money in any_money()) {
        prop_assert_eq!(Money::parse(&money.to_decimal(), money.currency()), Ok(money));

        let wire = serde_json::to_string(&money).unwrap();
        prop_assert_eq!(&wire, &format!(r#"{{"amount":"{}","currency":"{}"}}"#, money.minor_units(), money.currency()));
        prop_assert_eq!(Money::from_json(&wire).unwrap(), money);
        prop_assert_eq!(serde_json::from_str::<Money>(&wire).unwrap(), money);
    }

    #[test]
    fn a_ratio_rounds_as_parsing_its_quotient_does(units in any::<i64>(), rounding in select(&ROUNDINGS[..])) {
        let quotient = usd(units).to_decimal();
        prop_assert_eq!(
            Money::new(units, Currency::Jpy).checked_mul_ratio(1, 100, rounding),
            Money::parse_rounded(&quotient, Currency::Jpy, rounding)
        );
    }

    #[test]
    fn allocation_follows_the_steps_of_the_standard(
        money in any_money(),
        ratios in prop::collection::vec(prop_oneof![3 => 0..5_u64, 1 => any::<u64>()], 0..24),
    ) {
        let total: u128 = ratios.iter().map(|&ratio| u128::from(ratio)).sum();
        if total == 0 {
            prop_assert_eq!(money.allocate(&ratios), Err(MoneyError::NoRatio));
            return Ok(());
        }
        let whole = u128::from(money.minor_units().unsigned_abs());
        let mut floors: Vec<_> = ratios.iter().map(|&ratio| whole * u128::from(ratio) / total).collect();
        let mut by_remainder: Vec<_> = (0..ratios.len()).collect();
        by_remainder.sort_by_key(|&index| std::cmp::Reverse(whole * u128::from(ratios[index]) % total));
        let leftover = whole - floors.iter().sum::<u128>();
        by_remainder[..leftover as usize].iter().for_each(|&index| floors[index] += 1);

        let parts = money.allocate(&ratios).unwrap();
        let magnitudes: Vec<u128> = parts.iter().map(|part| part.minor_units().unsigned_abs().into()).collect();
        prop_assert_eq!(magnitudes, floors);
        prop_assert_eq!(Money::checked_sum(money.currency(), parts), Ok(money));
    }
}

#[test]
fn neither_the_product_nor_the_sum_of_ratios_wraps() {
    assert_eq!(usd(i64::MAX).allocate(&[u64::MAX, u64::MAX]), Ok(vec![usd(1 << 62), usd((1 << 62) - 1)]));
}

#[test]
fn multiplication_is_exact_or_fails() {
    assert_eq!(usd(1999).checked_mul(-3), Ok(usd(-5997)));
    assert_eq!(usd(i64::MIN).checked_mul(-1), Err(MoneyError::Overflow));

    let ratio = |cents, numerator, denominator| {
        ROUNDINGS.map(|mode| usd(cents).checked_mul_ratio(numerator, denominator, mode))
    };
    assert_eq!(ratio(500, 29, 1000), [15, 14, 14].map(usd).map(Ok));
    assert_eq!(ratio(1500, -29, 1000), [-44, -44, -43].map(usd).map(Ok));
    assert_eq!(ratio(2, 1, 3), [1, 1, 0].map(usd).map(Ok));
    assert_eq!(ratio(i64::MIN, i64::MAX, i64::MAX as u64), [Ok(usd(i64::MIN)); 3]);
    assert_eq!(ratio(i64::MIN, i64::MIN, 1), [Err(MoneyError::Overflow); 3]);
    assert_eq!(ratio(1, 1, 0), [Err(MoneyError::ZeroDenominator); 3]);
}

#[test]
fn a_sum_checks_every_currency_and_only_its_total() {
    let sum = |amounts: &[Money]| Money::checked_sum(Currency::Usd, amounts.iter().copied());
    assert_eq!(sum(&[]), Ok(usd(0)));
    assert_eq!(sum(&[usd(i64::MAX), usd(5), usd(-5)]), Ok(usd(i64::MAX)));
    assert_eq!(sum(&[usd(i64::MAX), usd(1)]), Err(MoneyError::Overflow));
    assert_eq!(sum(&[Money::zero(Currency::Eur)]), Err(MoneyError::Mismatch(Currency::Usd, Currency::Eur)));
}

#[test]
fn equality_and_hashing_answer_for_any_two_currencies() {
    assert_ne!(usd(100), Money::new(100, Currency::Eur));
    assert_eq!(HashSet::from([usd(100), usd(100), Money::new(100, Currency::Eur)]).len(), 2);
}

#[test]
fn display_pads_and_never_cuts_an_amount_short() {
    assert_eq!(format!("{:>11}|{:.2}", usd(-1999), usd(1999)), " USD -19.99|USD 19.99");
    assert_eq!(
        format!("{0:>12.2}|{0:10.2}|{0:*^13.2}|{0:3}", usd(5)),
        "    USD 0.05|USD 0.05  |**USD 0.05***|USD 0.05"
    );
    assert_eq!(Money::new(i64::MIN, Currency::Clf).to_string(), "CLF -922337203685477.5808");
}

#[test]
fn a_refused_currency_says_why() {
    let why = |code: &str| MoneyError::from(code.parse::<Currency>().unwrap_err());
    assert_eq!(why("XAU"), MoneyError::NoMinorUnit);
    assert_eq!(why("usd"), MoneyError::UnknownCurrency);
    assert_eq!(why("BGN"), MoneyError::UnknownCurrency);
}

#[test]
fn a_problem_explains_itself_to_the_caller() {
    let body = problem_body(Money::parse("1.005", Currency::Usd).unwrap_err());
    assert_eq!(body["code"], "HEPH-MONEY-422");
    assert_eq!(body["detail"], "The amount has more than the 2 decimal places of USD.");
}

fn bad_wire_forms() -> Vec<String> {
    let amounts = [r#""+1""#, r#""01""#, r#""-0""#, r#""9223372036854775808""#, "1999", "19.99", "null"];
    let others = [
        r#"{"amount":"1","currency":"usd"}"#,
        r#"{"amount":"1","currency":"BGN"}"#,
        r#"{"amount":"1"}"#,
        r#"{"amount":"1","currency":"USD","note":""}"#,
        r#"{"amount":"1","amount":"1","currency":"USD"}"#,
        r#"["1999","USD"]"#,
        r#""19.99""#,
        "null",
    ];
    let amounts = amounts.map(|amount| format!(r#"{{"amount":{amount},"currency":"USD"}}"#));
    amounts.into_iter().chain(others.map(String::from)).collect()
}

#[test]
fn serde_refuses_all_but_the_wire_form() {
    for wire in bad_wire_forms() {
        assert!(serde_json::from_str::<Vec<Money>>(&format!("[{wire}]")).is_err(), "{wire}");
    }
}

#[test]
fn serde_reads_money_from_readers_and_buffered_values() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Event {
        Paid { price: Money },
    }
    let wire = br#"{"price":{"currency":"\u0055SD","amount":"7"},"kind":"Paid"}"#;
    assert_eq!(serde_json::from_reader::<_, Event>(&wire[..]).unwrap(), Event::Paid { price: usd(7) });
}

#[test]
fn bad_money_inside_a_larger_body_keeps_its_code() {
    #[derive(Debug, Closed)]
    struct Order {
        lines: Vec<Money>,
    }
    for wire in bad_wire_forms() {
        let error = Order::from_json(&format!(r#"{{"lines":[{wire}]}}"#)).unwrap_err();
        assert!(error.faults()[0].pointer().starts_with("/lines/0"), "{wire}");
        assert_eq!(Problem::from(error).code(), "HEPH-MONEY-422", "{wire}");
    }
}

#[test]
fn an_amount_that_is_too_large_is_told_from_one_that_is_malformed() {
    let why = |amount| {
        let error = Money::from_json(&json!({ "amount": amount, "currency": "USD" }).to_string()).unwrap_err();
        error.faults()[0].detail().to_lowercase()
    };
    assert!(why("9223372036854775808").contains(&MoneyError::Overflow.to_string()));
    assert!(why("19.99").contains(&MoneyError::MalformedAmount.to_string()));
}

#[test]
fn the_schema_agrees_with_the_parser() {
    let schema = jsonschema::validator_for(&Money::json_schema()).unwrap();
    let mut amounts = Vec::from(["0", "-0", "01", "+1", "", "1\n", "10000000000000000000"].map(String::from));
    for edge in [i64::MIN, i64::MAX].map(|edge| edge.to_string()) {
        for place in 0..edge.len() {
            amounts.push(edge[..place].to_owned());
            amounts.extend((0..10).map(|digit| format!("{}{digit}{}", &edge[..place], &edge[place + 1..])));
        }
    }
    let wires = amounts.into_iter().map(|amount| json!({ "amount": amount, "currency": "USD" }));
    for wire in wires.chain(["XAU", "BGN", "usd", "UYW"].map(|code| json!({ "amount": "1", "currency": code }))) {
        assert_eq!(schema.is_valid(&wire), Money::from_json(&wire.to_string()).is_ok(), "{wire}");
    }
}

#[test]
fn a_withdrawn_amount_is_read_and_shown_but_is_not_money() {
    let leva: StoredAmount = serde_json::from_str(r#"{"amount":"-1999","currency":"BGN"}"#).unwrap();
    assert_eq!(StoredAmount::new(-1999, "BGN"), Ok(leva));
    assert_eq!((leva.minor_units(), leva.code(), leva.exponent()), (-1999, "BGN", 2));
    assert_eq!((&*leva.to_decimal(), &*leva.to_string()), ("-19.99", "BGN -19.99"));
    assert_eq!(problem_body(leva.to_money().unwrap_err())["code"], "HEPH-MONEY-422");

    assert_eq!(StoredAmount::from(usd(5)).to_money(), Ok(usd(5)));
    assert_eq!(StoredAmount::new(1, "XYZ"), Err(MoneyError::UnknownCurrency));
    assert_eq!(StoredAmount::new(1, "XAU"), Err(MoneyError::NoMinorUnit));
}

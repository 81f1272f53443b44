use std::hint::black_box;

use hephkit::{Closed, Currency, Money};
use hephkit_bench::{Contender, Figure, Row, race};
use rust_decimal::Decimal;
use rusty_money::iso;

use crate::documents::scatter;

const AMOUNTS: usize = 256;

/// Cents of two to nine digits, a few of them negative.
fn amounts() -> Vec<Money> {
    let cents = |bits: u64| {
        (bits % 10_u64.pow((bits >> 60) as u32 % 8 + 2)) as i64 * if bits.is_multiple_of(9) { -1 } else { 1 }
    };
    (0..AMOUNTS).map(|index| Money::new(cents(scatter(index)), Currency::Usd)).collect()
}

fn rusty_amounts() -> Vec<rusty_money::Money<'static, iso::Currency>> {
    amounts().iter().map(|money| rusty_money::Money::from_minor(money.minor_units(), iso::USD)).collect()
}

fn over<'a, T, R>(inputs: &'a [T], job: impl Fn(&T) -> R + 'a) -> Contender<'a> {
    Contender::new(move || inputs.iter().for_each(|input| drop(black_box(job(black_box(input))))))
}

fn race_each<const N: usize>(contenders: [Contender<'_>; N]) -> [Figure; N] {
    race(contenders).map(|time| time.per(AMOUNTS as u64))
}

pub fn decimals() {
    let amounts = amounts();
    let rusty_amounts = rusty_amounts();
    let texts: Vec<_> = amounts.iter().map(|money| money.to_decimal()).collect();
    let [ours, rusty, decimal] = race_each([
        over(&texts, |text| Money::parse(text, black_box(Currency::Usd)).expect("a decimal")),
        over(&texts, |text| rusty_money::Money::from_str(text, black_box(iso::USD)).expect("a decimal")),
        over(&texts, |text| text.parse::<Decimal>().expect("a decimal")),
    ]);
    Row::new("Parse an amount", ours).against("rusty-money", rusty).target(2.0).print();
    Row::new("Parse an amount", ours).against("rust_decimal", decimal).target(1.0).print();

    let [ours, rusty, decimal] = race_each([
        over(&amounts, |money| money.to_decimal()),
        over(&rusty_amounts, ToString::to_string),
        over(&rusty_amounts, |money| money.amount().to_string()),
    ]);
    Row::new("Format an amount", ours).against("rusty-money", rusty).target(2.0).print();
    Row::new("Format an amount", ours).against("rust_decimal", decimal).print();
}

pub fn allocation() {
    let amounts = amounts();
    let rusty_amounts = rusty_amounts();
    for ratios in [vec![3, 1, 2], (1..=100).collect::<Vec<u32>>()] {
        let wide_ratios: Vec<_> = ratios.iter().copied().map(u64::from).collect();
        let [ours, rusty] = race_each([
            over(&amounts, |money| money.allocate(black_box(&wide_ratios)).expect("ratios")),
            // It takes its ratios by value.
            over(&rusty_amounts, |money| money.allocate(black_box(&ratios).clone()).expect("ratios")),
        ]);
        Row::new(format!("Allocate {} ways", ratios.len()), ours).against("rusty-money", rusty).target(2.0).print();
    }
}

pub fn wire() {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only the parsing is timed")]
    struct Unchecked<'a> {
        amount: &'a str,
        currency: &'a str,
    }
    let texts: Vec<_> = amounts().iter().map(|money| serde_json::to_string(money).expect("JSON")).collect();
    let [closed, serde, unchecked] = race_each([
        over(&texts, |text| Money::from_json(text).expect("money")),
        over(&texts, |text| serde_json::from_str::<Money>(text).expect("money")),
        over(&texts, |text| serde_json::from_str::<Unchecked>(text).map(|wire| _ = black_box(wire)).expect("JSON")),
    ]);
    Row::new("Read the wire form with Closed", closed).against("serde_json, two unchecked strings", unchecked).print();
    Row::new("Read the wire form with serde", serde).against("serde_json, two unchecked strings", unchecked).print();
}

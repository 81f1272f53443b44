use hephkit::{Currency, Money};

// With methods, the compiler's message does not list the conversions of unrelated types, which change over time.
trait IntoMoney {
    fn as_money(&self) {}
}

impl<T: TryInto<Money>> IntoMoney for T {}

trait IntoFloat {
    fn as_float(&self) {}
}

impl<T: TryInto<f64>> IntoFloat for T {}

fn from_float(amount: f64) {
    Money::new(amount, Currency::Usd);
    amount.as_money();
}

fn to_float(money: Money) -> f64 {
    money.as_float();
    money as f64
}

fn main() {}

use hephkit::Money;

fn partial_order(a: Money, b: Money) -> bool {
    a < b
}

fn total_order(a: Money, b: Money) -> Money {
    a.clamp(a, b)
}

fn main() {}

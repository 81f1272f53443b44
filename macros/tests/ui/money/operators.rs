use hephkit::Money;

fn compute(mut a: Money, b: Money) {
    let _ = a + b;
    let _ = a - b;
    let _ = a * 2;
    let _ = a / 2;
    let _ = -a;
    a += b;
}

fn main() {}

use std::net::Ipv4Addr;
use std::time::Duration;

use hephkit::{Currency, ErrorCode, Money, Problem};
use serde_json::json;

use crate::body;

#[derive(Problem)]
#[problem(code = ErrorCode::Rate429, header("Cache-Control", "no-store"))]
struct Limited {
    #[problem(extension)]
    type_of_plan: &'static str,
    #[problem(extension = "overage_price")]
    price: Option<Money>,
    #[problem(extension, as_string)]
    address: Ipv4Addr,
    #[problem(header = "Retry-After")]
    wait: Option<Duration>,
    #[problem(extension, header = "RateLimit-Limit")]
    limit: u32,
    _unsent: String,
}

fn limited(price: Option<Money>, wait: Option<Duration>) -> Limited {
    Limited { type_of_plan: "free", price, address: Ipv4Addr::new(192, 0, 2, 1), wait, limit: 10, _unsent: "x".into() }
}

fn headers(error: Limited) -> Vec<String> {
    let response = http::Response::<Vec<u8>>::from(Problem::from(error));
    let mut lines: Vec<_> = response.headers().iter().map(|(name, value)| format!("{name}: {value:?}")).collect();
    lines.sort();
    lines
}

#[test]
fn marked_fields_are_members_and_no_others() {
    let mut expected = body(ErrorCode::Rate429);
    expected["type_of_plan"] = json!("free");
    expected["address"] = json!("192.0.2.1");
    expected["limit"] = json!(10);
    assert_eq!(body(limited(None, None)), expected);

    expected["overage_price"] = json!({"amount": "5", "currency": "USD"});
    assert_eq!(body(limited(Some(Money::new(5, Currency::Usd)), None)), expected);
}

#[test]
fn headers_come_from_the_attribute_and_from_fields() {
    let always =
        [r#"cache-control: "no-store""#, r#"content-type: "application/problem+json""#, r#"ratelimit-limit: "10""#];
    assert_eq!(headers(limited(None, None)), always);
}

#[test]
fn a_duration_is_rounded_up_to_seconds() {
    for (millis, expected) in [(1001, r#"retry-after: "2""#), (3000, r#"retry-after: "3""#)] {
        assert_eq!(headers(limited(None, Some(Duration::from_millis(millis)))).last().unwrap(), expected);
    }
}

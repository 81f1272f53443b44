use hephkit::closed::{MAX_FAULTS, Value, json};
use hephkit::{Closed, ErrorCode, Problem};

use crate::support::refuse;

#[derive(Debug, PartialEq, Closed)]
struct Signup {
    age: u8,
    plan: Option<Plan>,
    #[closed(default)]
    scores: Vec<u8>,
    fee: Option<Fee>,
}

#[derive(Debug, PartialEq, Closed)]
enum Plan {
    Free,
}

#[derive(Debug, PartialEq, Closed)]
#[closed(code = ErrorCode::Money422)]
struct Fee {
    amount: String,
}

fn body(json: &str) -> Value {
    serde_json::from_slice(&Problem::from(refuse::<Signup>(json)).to_json()).unwrap()
}

#[test]
fn a_failure_is_a_validation_problem_with_pointers_as_fragments() {
    let body = body(r#"{"a b/é%":0}"#);
    assert_eq!((&body["code"], &body["status"]), (&json!("HEPH-VAL-422"), &json!(422)));
    assert_eq!(body["detail"], ErrorCode::Val422.detail_hint());
    assert_eq!(
        body["errors"],
        json!([
            {"pointer": "#/a%20b~1%C3%A9%25", "detail": "is not allowed: the members are `age`, `plan`, `scores`, `fee`"},
            {"pointer": "#/age", "detail": "is required"},
        ])
    );
}

#[test]
fn no_submitted_value_is_echoed() {
    let wrong_types = r#"{"age":"a@example.com","plan":"a@example.com","x":"a@example.com","scores":[4242424242]}"#;
    for json in [wrong_types, r#"{"age":a@example.com}"#, r#""a@example.com""#] {
        let error = refuse::<Signup>(json);
        let through_serde = serde_json::from_str::<Signup>(json).unwrap_err();
        let everything = format!("{error} {error:?} {through_serde} {}", body(json));
        assert!(!everything.contains("example.com") && !everything.contains("4242"), "{everything}");
    }
}

#[test]
fn a_name_cannot_break_a_line_of_a_log() {
    assert!(refuse::<Signup>(r#"{"age":1,"a\nb":0}"#).to_string().starts_with(r"/a\nb is not allowed"));
}

#[test]
fn a_nested_code_is_kept_whatever_else_is_wrong() {
    assert_eq!(body(r#"{"age":1,"fee":[]}"#)["code"], "HEPH-MONEY-422");
    assert_eq!(body(r#"{"x":0,"fee":{"amount":1}}"#)["code"], "HEPH-MONEY-422");
    assert_eq!(body(r#"{"fee":{"amount":"1"},"x":0}"#)["code"], "HEPH-VAL-422");
    let crowded = format!(r#"{{"age":1,"scores":{:?},"fee":{{}}}}"#, [-1; MAX_FAULTS + 1]);
    assert_eq!(body(&crowded)["code"], "HEPH-MONEY-422");
}

#[test]
fn the_innermost_code_wins() {
    #[derive(Debug, PartialEq, Closed)]
    #[closed(code = ErrorCode::Idemp422)]
    struct Outer {
        fee: Fee,
    }
    #[derive(Debug, PartialEq, Closed)]
    #[closed(code = ErrorCode::Idemp422)]
    struct Wrapper(Fee);
    assert_eq!(refuse::<Outer>("{}").code().code(), "HEPH-IDEMP-422");
    assert_eq!(refuse::<Outer>(r#"{"x":0,"fee":{}}"#).code().code(), "HEPH-MONEY-422");
    assert_eq!(refuse::<Wrapper>("{}").code().code(), "HEPH-MONEY-422");
}

#[test]
fn the_code_may_come_from_another_catalogue() {
    #[derive(Debug, PartialEq, Closed)]
    #[closed(code = acme::ErrorCode::Pay402)]
    struct Basket {
        size: u8,
    }
    let problem = Problem::from(refuse::<Basket>("{}"));
    assert!(problem.is(acme::ErrorCode::Pay402));
    assert_eq!(problem.extension("errors"), Some(&json!([{"pointer": "#/size", "detail": "is required"}])));
}

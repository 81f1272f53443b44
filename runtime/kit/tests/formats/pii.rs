use hephkit::{Closed, Money, Pii};
use serde_json::json;

#[derive(Debug, PartialEq, Closed)]
struct Guest {
    #[closed(length = 3..=20)]
    email: Pii<String>,
    salary: Option<Pii<Money>>,
}

const ADA: &str = r#"{"email":"ada@example.com","salary":{"amount":"1999","currency":"USD"}}"#;

#[test]
fn it_is_read_and_written_as_its_value_and_never_shown() {
    let guest = Guest::from_json(ADA).unwrap();

    assert_eq!(guest.email.0, "ada@example.com");
    assert_eq!(serde_json::to_string(&guest).unwrap(), ADA);
    assert_eq!(serde_json::from_str::<Guest>(ADA).unwrap(), guest);
    assert_eq!(serde_json::from_str::<Pii<u8>>("7").unwrap(), Pii(7));
    assert_eq!(format!("{guest:?}"), "Guest { email: [redacted], salary: Some([redacted]) }");
    assert_eq!(guest.email.to_string(), "[redacted]");
}

#[test]
fn it_has_the_rules_the_code_and_the_schema_of_its_value() {
    assert_eq!(Guest::from_json(r#"{"email":"a"}"#).unwrap_err().faults()[0].pointer(), "/email");
    assert_eq!(Guest::from_json(&ADA.replace("1999", "19.99")).unwrap_err().code().code(), "HEPH-MONEY-422");
    assert_eq!(Guest::json_schema()["properties"]["email"], json!({"type": "string", "minLength": 3, "maxLength": 20}));
}

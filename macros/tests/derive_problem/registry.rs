//! What the registry says of a code: typed members, a template and promised headers.

use acme::ErrorCode;
use acme::member_types::{Hold409Alternatives, Hold409Reason};
use hephkit::{Currency, Money, Problem};
use serde_json::json;

use crate::body;

#[derive(Problem)]
#[problem(code = ErrorCode::Hold409, header("retry-after", "60"))]
struct Held {
    #[problem(extension)]
    room: u16,
    #[problem(extension)]
    until: &'static str,
    #[problem(extension)]
    reason: Hold409Reason,
    #[problem(extension)]
    fee: Option<Money>,
    #[problem(extension)]
    alternatives: Vec<Hold409Alternatives>,
    #[problem(instance)]
    hold: String,
}

fn held(until: &'static str) -> Held {
    Held {
        room: 204,
        until,
        reason: Hold409Reason::Option,
        fee: Some(Money::new(500, Currency::Eur)),
        alternatives: vec![Hold409Alternatives { room: 205, view: None }],
        hold: "/holds/7".to_owned(),
    }
}

#[test]
fn typed_members_are_sent_and_fill_the_template() {
    let expected = json!({
        "type": "https://acme.example/errors/ACME-HOLD-409",
        "title": "The room is held",
        "status": 409,
        "detail": "Room 204 is held until 2027-03-01.",
        "instance": "/holds/7",
        "code": "ACME-HOLD-409",
        "room": 204,
        "until": "2027-03-01",
        "reason": "option",
        "fee": {"amount": "500", "currency": "EUR"},
        "alternatives": [{"room": 205}],
    });
    assert_eq!(body(held("2027-03-01")), expected);
}

#[test]
fn text_that_is_not_of_its_form_is_left_out_and_fills_nothing() {
    let problem = Problem::from(held("2027-02-30"));
    assert_eq!(problem.missing_member(), Some("until"));
    assert_eq!(problem.detail(), "Choose another room.");
}

#[test]
fn a_detail_of_its_own_wins_and_a_type_of_its_own_can_be_an_object() {
    #[derive(serde::Serialize)]
    struct Room {
        room: u32,
        view: Option<String>,
    }

    #[derive(Problem)]
    #[problem(code = ErrorCode::Hold409, detail = "Try {room} later.", header("Retry-After", "60"))]
    struct Own {
        #[problem(extension)]
        room: u16,
        #[problem(extension)]
        until: String,
        #[problem(extension)]
        alternatives: [Room; 1],
    }

    let sent = body(Own { room: 1, until: "2027-03-01".into(), alternatives: [Room { room: 2, view: None }] });
    assert_eq!(sent["detail"], "Try 1 later.");
    assert_eq!(sent["alternatives"], json!([{"room": 2}]));
}

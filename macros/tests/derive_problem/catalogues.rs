//! The derive with a team's own generated catalogue.

use acme::ErrorCode;
use hephkit::Problem;
use serde_json::json;

use crate::body;

#[derive(Problem)]
enum Mixed<'a> {
    #[problem(code = ErrorCode::Pay402)]
    Least {
        #[problem(extension)]
        balance: i64,
    },
    #[problem(code = ErrorCode::Pay402)]
    Most {
        #[problem(extension)]
        balance: u8,
        #[problem(extension)]
        accounts: Option<&'a [&'a str]>,
        #[problem(extension)]
        rate: u32,
        #[problem(extension, as_string)]
        currency: hephkit::Currency,
        #[problem(extension)]
        undeclared: (u8, bool),
    },
    #[problem(code = hephkit::ErrorCode::Gen500)]
    Kit,
}

#[test]
fn one_type_can_use_two_catalogues() {
    let expected = json!({
        "type": "https://acme.example/errors/ACME-PAY-402",
        "title": "Not enough credit",
        "status": 402,
        "detail": "Top up the account.",
        "code": "ACME-PAY-402",
        "balance": -5,
    });
    assert_eq!(body(Mixed::Least { balance: -5 }), expected);
    assert_eq!(body(Mixed::Kit)["code"], "HEPH-GEN-500");
}

#[test]
fn a_declared_member_takes_any_type_that_is_written_as_its_json() {
    let currency = hephkit::Currency::Usd;
    let sent = body(Mixed::Most { balance: 1, accounts: Some(&["a"]), rate: 2, currency, undeclared: (3, true) });
    let members = ["balance", "accounts", "rate", "currency", "undeclared"].map(|name| sent[name].clone());
    assert_eq!(json!(members), json!([1, ["a"], 2, "USD", [3, true]]));
}

#[test]
fn a_problem_made_by_hand_knows_the_members_that_its_code_declares() {
    let bare = Problem::new(ErrorCode::Pay402);
    assert_eq!(bare.missing_member(), Some("balance"));
    assert_eq!(Problem::new(ErrorCode::Req422).missing_member(), None);

    for (name, value, is_kept) in [
        ("balance", json!(3), true),
        ("balance", json!(3.5), false),
        ("rate", json!(3), true),
        ("rate", json!(null), false),
        ("currency", json!(true), false),
        ("accounts", json!(["a"]), true),
        ("accounts", json!(["a", 1]), false),
        ("accounts", json!("a"), false),
        ("undeclared", json!(null), true),
    ] {
        let recoded = Problem::new(ErrorCode::Req422).with_extension(name, &value).with_code(ErrorCode::Pay402);
        for problem in [bare.clone().with_extension(name, &value), recoded] {
            assert_eq!(problem.extension(name).is_some(), is_kept, "{name}: {value}");
        }
    }
}

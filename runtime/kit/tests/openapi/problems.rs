use std::time::Duration;

use hephkit::http::Json;
use hephkit::openapi::Responses;
use hephkit::{Closed, ErrorCode, Money, Problem};
use serde_json::json;
use utoipa::IntoResponses;

use crate::{codes, is_valid, keys};

#[derive(Debug, serde::Serialize)]
struct OnlySerde;

#[derive(Debug, Problem)]
#[problem(utoipa)]
enum BookingError {
    #[problem(code = acme::ErrorCode::Hold409)]
    Held {
        #[problem(extension)]
        room: u16,
        #[problem(extension, as_string)]
        until: &'static str,
        #[problem(header = "Retry-After")]
        wait: Duration,
    },
    #[problem(code = ErrorCode::Val422, header("Link", "</rules>"))]
    TooDear {
        #[problem(extension)]
        limit: Money,
        #[problem(extension)]
        other: OnlySerde,
    },
    #[problem(transparent)]
    Money(hephkit::money::MoneyError),
}

#[test]
fn an_enum_gives_exactly_its_codes_members_and_headers_by_status() {
    let responses = json!(BookingError::responses());
    assert_eq!(keys(&responses), ["409", "422"]);
    assert_eq!(codes(&responses["409"]), ["ACME-HOLD-409", "HEPH-MONEY-409"]);
    assert_eq!(codes(&responses["422"]), ["HEPH-MONEY-422", "HEPH-VAL-422"]);
    assert_eq!(keys(&responses["409"]["headers"]), ["Retry-After"]);
    assert_eq!(responses["422"]["headers"]["link"]["example"], "</rules>");

    let errors = [
        (BookingError::Held { room: 7, until: "2027-01-05", wait: Duration::ZERO }, "room"),
        (BookingError::TooDear { limit: Money::new(1, hephkit::Currency::Eur), other: OnlySerde }, "limit"),
        (BookingError::Money(hephkit::money::MoneyError::Overflow), "title"),
    ];
    for (error, member) in errors {
        let mut body = json!(Problem::from(error));
        let schema = &responses[body["status"].to_string()]["content"]["application/problem+json"]["schema"];
        assert!(is_valid(&responses, schema, &body), "{body}");
        body[member] = "wrong".into();
        assert!(!is_valid(&responses, schema, &body), "{body}");
    }
}

#[test]
fn types_that_share_a_status_are_joined() {
    #[derive(Closed)]
    struct Order {
        prices: Vec<Money>,
    }
    #[derive(Debug, Problem)]
    #[problem(utoipa, code = ErrorCode::Idemp422)]
    struct Reused;

    let responses = json!(Responses::<(Reused, Json<Order>)>::responses());
    assert_eq!(keys(&responses), ["400", "413", "415", "422"]);
    assert_eq!(codes(&responses["422"]), ["HEPH-IDEMP-422", "HEPH-MONEY-422", "HEPH-VAL-422"]);
}

#[test]
fn a_bare_problem_opens_every_status_to_other_codes() {
    let responses = json!(Responses::<(Problem, BookingError)>::responses());
    assert_eq!(keys(&responses), ["409", "422", "default"]);
    let schema = &responses["409"]["content"]["application/problem+json"]["schema"];
    for code in [ErrorCode::Idemp409, ErrorCode::Money409] {
        assert!(is_valid(&responses, schema, &json!(Problem::new(code))));
    }
}

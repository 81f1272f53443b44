use hephkit::{Closed, ErrorCode, Problem};
use rust_decimal::Decimal;
use url::Url;
use uuid::Uuid;

use crate::{format_of, rewritten};

#[test]
fn a_uuid_has_hyphens_and_is_written_in_lower_case() {
    let text = "0198c1de-5f3a-7b21-9c4e-2d6f8a0b1c3d";
    assert_eq!(rewritten::<Uuid>(&text.to_uppercase()).unwrap(), text);
    for other in [text.replace('-', ""), format!("{{{text}}}"), format!("urn:uuid:{text}"), text.replace('c', "g")] {
        assert!(rewritten::<Uuid>(&other).unwrap_err().starts_with("must be a UUID"));
    }
    assert_eq!(format_of::<Uuid>(), "uuid");
}

#[test]
fn a_url_is_absolute_and_is_not_repaired() {
    assert_eq!(rewritten::<Url>("HTTPS://Example.com").unwrap(), "https://example.com/");
    assert_eq!(rewritten::<Url>("mailto:desk@example.com").unwrap(), "mailto:desk@example.com");
    for other in [
        "/page",
        " https://example.com",
        "https://exam\nple.com",
        r"https://a.example\@b.example",
        "https:a",
        "https:///a",
    ] {
        assert!(rewritten::<Url>(other).unwrap_err().starts_with("must be an absolute URL"), "{other}");
    }
    assert_eq!(format_of::<Url>(), "uri");
}

#[test]
fn a_decimal_keeps_every_digit_or_is_refused() {
    for text in ["0", "-19.90", "79228162514264337593543950335", "0.0000000000000000000000000001"] {
        assert_eq!(rewritten::<Decimal>(text).unwrap(), text);
    }
    let too_precise =
        ["79228162514264337593543950336", "79228162514264337593543950335.4", "9.9999999999999999999999999999"];
    for other in ["", "1_000", "+1", "01", ".5", "5.", "1e3", &"1".repeat(100_000)].iter().chain(&too_precise) {
        assert!(rewritten::<Decimal>(other).unwrap_err().contains("19.99"), "{other}");
    }
    assert_eq!(format_of::<Decimal>(), "decimal");
}

#[test]
fn they_take_the_constraints_that_suit_them() {
    #[derive(Debug, Closed)]
    struct Offer {
        #[closed(range = Decimal::ZERO..=Decimal::ONE_HUNDRED)]
        discount: Option<Decimal>,
        #[closed(length = ..=20)]
        page: Url,
        #[closed(pattern = "^https:")]
        hook: Url,
        #[closed(length = 1.., unique)]
        rooms: Vec<Uuid>,
    }
    let json = r#"{"discount":"100.01","page":"https://example.com/a","hook":"http://example.com","rooms":[]}"#;
    assert_eq!(
        Offer::from_json(json).unwrap_err().to_string(),
        "/discount must be 0 to 100; /page must have a length of at most 20; \
         /hook must match the pattern `^https:`; /rooms must have a length of at least 1",
    );
}

#[test]
fn ids_days_and_decimals_can_be_in_a_detail() {
    #[derive(Debug, Problem)]
    #[problem(code = ErrorCode::Nf404, detail = "{id} had no rate of {rate} on {day}.")]
    struct NoRate {
        id: Uuid,
        rate: Decimal,
        day: chrono::NaiveDate,
    }
    let problem = Problem::from(NoRate { id: Uuid::nil(), rate: Decimal::new(1990, 2), day: Default::default() });
    assert_eq!(problem.detail(), "00000000-0000-0000-0000-000000000000 had no rate of 19.90 on 1970-01-01.");
}

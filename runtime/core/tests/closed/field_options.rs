use std::num::NonZeroU8;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use hephkit::closed::{Check, Value, json};
use hephkit::{Closed, Money, Pii};

use crate::support::{accept, refuse, write};

/// As a module for `#[serde(with)]` is written.
mod seconds {
    use std::time::Duration;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}s", duration.as_secs()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        let seconds = text.strip_suffix('s').and_then(|digits| digits.parse().ok());
        seconds.map(Duration::from_secs).ok_or_else(|| D::Error::custom(format!("{text} is no duration")))
    }
}

#[test]
fn with_uses_a_serde_module_and_keeps_its_error_private() {
    #[derive(Debug, PartialEq, Closed)]
    struct Job {
        #[closed(with = seconds, wire = String, length = ..=6, default)]
        wait: Duration,
        #[closed(with = "seconds", wire = String, nullable)]
        limit: Option<Option<Duration>>,
    }
    for json in [r#"{"wait":"5s","limit":null}"#, r#"{"wait":"0s","limit":"9s"}"#] {
        assert_eq!(write(&accept::<Job>(json)), json);
    }
    let error = refuse::<Job>(r#"{"wait":"secret","limit":9}"#);
    assert_eq!(error.to_string(), "/wait is not in the expected format; /limit must be a string");
    assert_eq!(Job::json_schema()["properties"]["wait"], json!({"type": "string", "maxLength": 6, "default": "0s"}));
}

#[test]
fn a_pattern_means_what_it_means_in_json_schema() {
    #[derive(Debug, PartialEq, Closed)]
    struct Texts {
        #[closed(pattern = r"^\d{2}$", length = ..4)]
        digits: Option<Pii<String>>,
        #[closed(pattern = r"^\S.[\s.]$")]
        spaced: Option<String>,
        #[closed(pattern = "b")]
        anywhere: Option<Box<str>>,
    }
    accept::<Texts>(r#"{"digits":"12","spaced":"aé\u00a0","anywhere":"abc"}"#);
    for digits in [r"12\n", "١٢", "1"] {
        let error = refuse::<Texts>(&format!(r#"{{"digits":"{digits}"}}"#));
        assert_eq!(error.to_string(), r"/digits must match the pattern `^\d{2}$`");
    }
    assert_eq!(refuse::<Texts>(r#"{"digits":"12345"}"#).to_string(), "/digits must have a length of less than 4");
    for spaced in [r"\u2003a.", r"a\r.", "aab"] {
        refuse::<Texts>(&format!(r#"{{"spaced":"{spaced}"}}"#));
    }
    assert_eq!(Texts::json_schema()["properties"]["spaced"]["pattern"], r"^\S.[\s.]$");
}

#[test]
fn a_check_on_a_field_runs_beside_the_faults_of_other_fields() {
    fn has_at_sign(text: &str, check: &mut Check) {
        if !text.contains('@') {
            check.refuse("must be an email address");
        }
    }
    fn email(schema: &mut Value) {
        schema["format"] = "email".into();
    }
    #[derive(Debug, PartialEq, Closed)]
    struct Guest {
        #[closed(length = 3.., check = has_at_sign, schema = email)]
        email: Option<String>,
        #[closed(range = ..=9)]
        beds: NonZeroU8,
    }
    accept::<Guest>(r#"{"beds":1}"#);
    let error = refuse::<Guest>(r#"{"email":"nobody","beds":10}"#);
    assert_eq!(error.to_string(), "/email must be an email address; /beds must be at most 9");
    assert_eq!(refuse::<Guest>(r#"{"email":"","beds":1}"#).to_string(), "/email must have a length of at least 3");
    assert_eq!(Guest::json_schema()["properties"]["email"]["format"], "email");
}

#[test]
fn the_fields_of_every_variant_are_renamed_unless_it_says_otherwise() {
    #[derive(Debug, PartialEq, Closed)]
    #[closed(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
    enum Method {
        BankCard {
            last_four: u16,
        },
        #[closed(rename_all = "kebab-case")]
        Voucher {
            serial_number: u16,
        },
    }
    let json = r#"[{"kind":"bank_card","lastFour":1},{"kind":"voucher","serial-number":2}]"#;
    assert_eq!(write(&accept::<Vec<Method>>(json)), json);
}

#[test]
fn a_schema_shows_each_default_that_is_constant() {
    fn twenty() -> u32 {
        20
    }
    fn next_serial() -> u32 {
        static LAST: AtomicU32 = AtomicU32::new(0);
        LAST.fetch_add(1, Ordering::Relaxed)
    }
    #[derive(Closed)]
    struct Listing {
        #[closed(default = twenty)]
        limit: u32,
        #[closed(default = twenty, from_str)]
        cursor: u32,
        #[closed(default = next_serial)]
        serial: u32,
    }
    let properties = &Listing::json_schema()["properties"];
    assert_eq!(
        ["limit", "cursor", "serial"].map(|name| &properties[name]["default"]),
        [&json!(20), &json!("20"), &Value::Null]
    );
}

#[test]
fn a_generic_type_is_named_with_its_arguments() {
    #[derive(Closed)]
    struct Page<'a, T> {
        items: Vec<T>,
        next: std::borrow::Cow<'a, str>,
    }
    #[derive(Closed)]
    #[closed(schema_name = "Stay")]
    struct Booking {}
    #[derive(Closed)]
    struct Report<'a> {
        bookings: Page<'a, Booking>,
        prices: Page<'a, Vec<Money>>,
    }
    let schema = Report::json_schema();
    let mut names = Vec::from_iter(schema["$defs"].as_object().unwrap().keys());
    names.sort();
    assert_eq!(names, ["Money", "Page_Booking", "Page_Vec_Money", "Stay"]);
}

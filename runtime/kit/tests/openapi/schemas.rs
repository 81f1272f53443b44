use std::collections::BTreeMap;

use hephkit::closed::Extensions;
use hephkit::{Closed, Currency, Money, Pii};
use serde_json::{Value, json};
use utoipa::{IntoParams, OpenApi};

use crate::{is_valid, keys};

#[derive(Closed)]
#[closed(rename_all = "camelCase", schemars, utoipa)]
struct Booking {
    #[closed(length = 1..=3)]
    guest_name: Pii<String>,
    #[closed(range = 0.0..1.0, nullable)]
    share: Option<f64>,
    price: Option<Money>,
    method: Option<Method>,
    parent: Option<Box<Booking>>,
    #[closed(default, map(entries = ..=1, value_length = ..=1))]
    metadata: BTreeMap<String, String>,
    extensions: Extensions,
}

/// How it is paid.
#[derive(Closed)]
#[closed(tag = "kind")]
enum Method {
    Cash,
    Card { limit: u64 },
}

#[derive(Closed)]
#[closed(schemars, utoipa)]
struct Page<T> {
    items: Vec<T>,
}

/// An open type of the team's, with ours inside it.
#[derive(schemars::JsonSchema, utoipa::ToSchema)]
#[expect(dead_code)]
struct Report {
    bookings: Page<Booking>,
    prices: Page<Money>,
    refunds: Vec<Money>,
    currency: Currency,
    code: acme::ErrorCode,
    email: Pii<String>,
}

#[derive(OpenApi)]
#[openapi(components(schemas(Report)))]
struct Api;

fn reports() -> impl Iterator<Item = (Value, bool)> {
    let extras = [
        json!({}),
        json!({"guestName": "four"}),
        json!({"guest_name": "a"}),
        json!({"share": null}),
        json!({"share": 1}),
        json!({"price": {"amount": "1", "currency": "EUR"}}),
        json!({"price": {"amount": 1, "currency": "EUR"}}),
        json!({"method": {"kind": "Card", "limit": u64::MAX}}),
        json!({"method": {"kind": "Cash", "limit": 1}}),
        json!({"method": {"kind": "Cheque"}}),
        json!({"parent": {"guestName": "b"}}),
        json!({"parent": {}}),
        json!({"metadata": {"a": "b"}}),
        json!({"metadata": {"a": "bb"}}),
        json!({"extensions": {"a.b": {}}}),
        json!({"extensions": {"a": {}}}),
    ];
    extras.into_iter().map(|mut booking| {
        booking.as_object_mut().unwrap().entry("guestName").or_insert("a".into());
        let is_read = Booking::from_json(&booking.to_string()).is_ok();
        let report = json!({
            "bookings": {"items": [booking]},
            "prices": {"items": [{"amount": "1", "currency": "EUR"}]},
            "refunds": [],
            "currency": "EUR",
            "code": "ACME-PAY-402",
            "email": "",
        });
        (report, is_read)
    })
}

#[test]
fn utoipa_gives_the_verdicts_of_the_parser() {
    let document = json!(Api::openapi());
    let schemas = &document["components"]["schemas"];
    for (report, is_read) in reports() {
        assert_eq!(is_valid(&document, &schemas["Report"], &report), is_read, "{report}");
    }
    let names = ["Booking", "Currency", "ErrorCode", "Extensions", "Method", "Money", "Page_Booking", "Page_Money"];
    assert_eq!(keys(schemas)[..names.len()], names);
    assert_eq!(schemas["Booking"]["required"], json!(["guestName"]));
    assert_eq!(schemas["Method"]["description"], "How it is paid.");
}

#[test]
fn schemars_gives_the_verdicts_of_the_parser() {
    let schema = schemars::schema_for!(Report).to_value();
    for (report, is_read) in reports() {
        assert_eq!(jsonschema::is_valid(&schema, &report), is_read, "{report}");
    }
    assert_eq!(schema["properties"]["prices"]["$ref"], "#/$defs/Page_Money");
    assert_eq!(schema["properties"]["email"], json!({"type": "string"}));
    assert!(!jsonschema::is_valid(schemars::schema_for!(Booking).as_value(), &json!({"guestName": "a", "parent": {}})));
}

#[test]
fn schemars_keeps_a_type_of_its_own_that_has_the_name_of_a_closed_one() {
    mod open {
        #[derive(schemars::JsonSchema)]
        pub struct Method {}
    }
    let mut generator = schemars::generate::SchemaSettings::openapi3().into_generator();
    generator.subschema_for::<open::Method>();
    generator.subschema_for::<Booking>();
    let definitions = generator.definitions();
    assert_eq!(definitions["Booking"]["properties"]["method"]["$ref"], "#/components/schemas/Method2");
    assert_eq!(definitions["Method"], json!({"type": "object"}));
}

#[test]
fn a_closed_struct_gives_parameters_that_need_no_component() {
    #[derive(Closed)]
    #[closed(rename_all = "camelCase", utoipa)]
    struct Search {
        /// What to pay in.
        pay_in: Currency,
        limit: Option<u8>,
    }
    let parameters = json!(Search::into_params(|| None));
    let limit = json!({"type": "integer", "minimum": 0, "maximum": 255});
    let named = |name| parameters.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(*named("limit"), json!({"name": "limit", "in": "query", "required": false, "schema": limit}));
    assert_eq!(named("payIn")["description"], "What to pay in.");
    assert_eq!(named("payIn")["required"], true);
    assert_eq!(named("payIn")["schema"]["enum"][0], "AED");
}

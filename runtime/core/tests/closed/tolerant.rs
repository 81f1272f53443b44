use hephkit::closed::Tolerant;
use hephkit::{Closed, Money};

#[derive(Debug, PartialEq, Closed)]
#[closed(tag = "kind")]
enum Line {
    Night { price: Money },
}

#[test]
fn members_added_later_are_ignored_at_every_depth() {
    let known = r#"[{"kind":"Night","price":{"amount":"1","currency":"EUR"}}]"#;
    let newer = r#"[{"new":[{}],"kind":"Night","price":{"amount":"1","shown":"0.01","currency":"EUR"}}]"#;
    let expected = Vec::<Line>::from_json(known).unwrap();

    assert!(Vec::<Line>::from_json(newer).is_err());
    assert_eq!(Tolerant::<Vec<Line>>::from_json(newer).unwrap(), expected);
    assert_eq!(serde_json::from_str::<Tolerant<Vec<Line>>>(newer).unwrap().0, expected);
}

#[test]
fn every_other_rule_still_holds() {
    let error = Tolerant::<Line>::from_json(r#"{"kind":"Night","kind":"Night","new":1}"#).unwrap_err();
    assert_eq!(error.to_string(), "/kind appears more than once; /price is required");
    assert!(Tolerant::<Line>::from_json(r#"{"kind":"Night","new":[}"#).unwrap_err().is_syntax());
}

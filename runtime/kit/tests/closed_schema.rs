//! The JSON Schema of a closed type gives the same verdicts as its parser.
#![allow(missing_docs)]

use std::cell::Cell;
use std::num::NonZeroU8;

use hephkit::Closed;
use hephkit::closed::{Check, Extensions, Value, json};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// An order.
///
/// This paragraph is for Rust readers.
#[derive(Debug, PartialEq, Closed)]
#[closed(rename_all = "camelCase")]
struct Order {
    /// Names it.
    order_id: Id,
    #[closed(range = -2..3)]
    priority: Option<i8>,
    #[closed(range = 0.0..=1.0, nullable)]
    share: Option<f64>,
    #[closed(nullable, required)]
    parent: Option<Box<Order>>,
    #[closed(nullable, length = ..3)]
    note: Option<Option<String>>,
    #[closed(default, unique, length = ..=2)]
    speeds: Vec<Speed>,
    counts: Page<NonZeroU8>,
    methods: Page<Method>,
    extensions: Extensions,
}

#[derive(Debug, PartialEq, Closed)]
struct Id(#[closed(length = 1..=3)] String);

#[derive(Debug, PartialEq, Eq, Hash, Closed)]
#[closed(rename_all = "snake_case")]
enum Speed {
    Slow,
    NextDay,
}

#[derive(Debug, PartialEq, Closed)]
struct Page<T> {
    #[closed(length = 1..)]
    items: Vec<T>,
}

#[derive(Debug, PartialEq, Closed)]
#[closed(tag = "kind", rename_all = "snake_case")]
enum Method {
    Cash,
    Card { limit: u64, stored: Option<bool> },
    Transfer(Account),
}

#[derive(Debug, PartialEq, Closed)]
#[closed(check = Self::check, schema = Self::amend)]
struct Account {
    iban: Option<Id>,
    number: Option<i64>,
}

impl Account {
    fn check(&self, check: &mut Check) {
        if self.iban.is_none() && self.number.is_none() {
            check.refuse("needs `iban` or `number`");
        }
    }

    fn amend(schema: &mut Value) {
        schema["anyOf"] = json!([{"required": ["iban"]}, {"required": ["number"]}]);
    }
}

fn valid_order() -> Value {
    json!({
        "orderId": "a", "priority": 0, "share": 0.5, "note": "é", "speeds": ["slow", "next_day"],
        "parent": {"orderId": "b", "parent": null, "counts": {"items": [1]}, "methods": {"items": [{"kind": "cash"}]}},
        "counts": {"items": [1, 255]},
        "methods": {"items": [{"kind": "card", "limit": 5, "stored": true}, {"kind": "transfer", "number": -1}]},
        "extensions": {"com.example": {"any": [1]}},
    })
}

/// Values on either side of each boundary above.
fn values() -> Vec<Value> {
    let values = json!([
        null, true, -3, -2, -0.5, 0, 0.0, 1, 1.0, 1.5, 2, 2.0, 3, 255, 256, 1e18, 1e20, u64::MAX, i64::MAX, i64::MIN,
        "", "ab", "abc", "abcd", "😀😀", "😀😀😀", "slow", "Slow", "next_day", "cash", "card", "transfer",
        [], [1], ["slow", "slow"], ["slow", "next_day", "slow"], {}, {"kind": "cash"}, {"items": [1]}, {"a.b": {}},
    ]);
    values.as_array().unwrap().clone()
}

const NAMES: [&str; 12] =
    ["x", "order_id", "priority", "share", "note", "speeds", "extensions", "iban", "stored", "a.b", "A.b", "a."];

fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(name, value)| (name.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(name, child)| pointers(child, &format!("{pointer}/{name}")));
    below.chain([pointer.to_owned()]).collect()
}

#[derive(Clone, Debug)]
enum Change {
    Replace(Value),
    Add(&'static str, Value),
    Remove(Index),
}

impl Change {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            select(values()).prop_map(Self::Replace),
            (select(NAMES.to_vec()), select(values())).prop_map(|(name, value)| Self::Add(name, value)),
            any::<Index>().prop_map(Self::Remove),
        ]
    }

    fn apply(self, target: &mut Value) {
        match (self, target) {
            (Self::Add(name, value), Value::Object(members)) => drop(members.insert(name.into(), value)),
            (Self::Add(_, value), Value::Array(items)) => items.push(value),
            (Self::Remove(index), Value::Object(members)) if !members.is_empty() => {
                let name = members.keys().nth(index.index(members.len())).unwrap().clone();
                members.remove(&name);
            }
            (Self::Remove(_), Value::Array(items)) => drop(items.pop()),
            (Self::Replace(value) | Self::Add(_, value), target) => *target = value,
            (Self::Remove(_), _) => {}
        }
    }
}

#[test]
fn schema_parser_and_serde_agree_on_changed_documents() {
    const CASES: u32 = 8000;
    let validator = jsonschema::validator_for(&Order::json_schema()).unwrap();
    let config = Config { cases: CASES, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let accepted = Cell::new(0);
    let result = runner.run(&prop::collection::vec((any::<Index>(), Change::any()), 1..3), |changes| {
        let mut document = valid_order();
        for (place, change) in changes {
            let pointer = place.get(&pointers(&document, "")).clone();
            change.apply(document.pointer_mut(&pointer).unwrap());
        }
        let parsed = Order::from_json(&document.to_string());
        prop_assert_eq!(validator.is_valid(&document), parsed.is_ok(), "{} gave {:?}", document, parsed);
        let deserialised = serde_json::from_value::<Order>(document);
        prop_assert_eq!(deserialised.as_ref().ok(), parsed.as_ref().ok());
        if let Ok(order) = parsed {
            accepted.set(accepted.get() + 1);
            prop_assert!(validator.is_valid(&serde_json::to_value(&order).unwrap()));
        }
        Ok(())
    });
    result.unwrap();
    assert!((CASES / 10..CASES * 9 / 10).contains(&accepted.get()), "{} accepted: too one-sided", accepted.get());
}

#[test]
fn schemas_are_valid_json_schema() {
    for schema in [Order::json_schema(), Vec::<Method>::json_schema(), Id::json_schema(), Speed::json_schema()] {
        assert!(jsonschema::meta::is_valid(&schema), "{schema}");
    }
}

#[test]
fn a_schema_has_the_first_paragraph_of_each_doc_comment() {
    let schema = Order::json_schema();
    assert_eq!((&schema["title"], &schema["description"]), (&json!("Order"), &json!("An order.")));
    assert_eq!(schema["properties"]["orderId"], json!({"$ref": "#/$defs/Id", "description": "Names it."}));
}

#[test]
fn types_that_share_a_name_are_defined_apart() {
    mod other {
        #[derive(hephkit::Closed)]
        pub struct Id(u8);
    }
    #[derive(Closed)]
    struct Both {
        text: Id,
        number: other::Id,
    }
    let schema = Both::json_schema();
    assert_eq!(schema["properties"]["text"]["$ref"], "#/$defs/Id");
    assert_eq!(schema["properties"]["number"]["$ref"], "#/$defs/Id2");
}

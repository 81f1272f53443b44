//! OpenAPI from types. These need the features, so `.ci/checks/optional-features` runs them.
#![allow(missing_docs)]

mod operations;
mod problems;
mod schemas;

use serde_json::{Value, json};

/// Whether `value` is valid by `schema`, whose references lead into `document`.
fn is_valid(document: &Value, schema: &Value, value: &Value) -> bool {
    let whole = json!({"allOf": [schema], "components": document["components"]});
    jsonschema::draft202012::new(&whole).unwrap().is_valid(value)
}

/// The codes of a response, each of which has an example that its schema admits.
fn codes(response: &Value) -> Vec<&str> {
    let content = &response["content"]["application/problem+json"];
    let examples = content["examples"].as_object().unwrap();
    for example in examples.values() {
        assert!(is_valid(&Value::Null, &content["schema"], &example["value"]), "{example}");
    }
    let schemas = content["schema"]["oneOf"].as_array().unwrap();
    let mut codes =
        Vec::from_iter(schemas.iter().map(|schema| schema["properties"]["code"]["enum"][0].as_str().unwrap()));
    codes.sort_unstable();
    assert_eq!(codes, Vec::from_iter(examples.keys()));
    codes
}

fn keys(object: &Value) -> Vec<&String> {
    object.as_object().unwrap().keys().collect()
}

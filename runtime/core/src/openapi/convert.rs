//! Turns a JSON Schema into utoipa's model of one, and loses nothing.

use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::openapi::schema::{Object, Schema, SchemaType};

use super::SchemaOrRef;

/// utoipa's model has no place for some keywords, such as `const`, and its `Deserialize` drops them in silence. A schema
/// that has one is carried whole among the "extensions", which utoipa writes out as they are.
pub fn to_utoipa(mut schema: Value) -> SchemaOrRef {
    if let Value::Object(keywords) = &mut schema {
        keywords.retain(|keyword, value| keyword != "required" || *value != json!([]));
    }
    SchemaOrRef::deserialize(&schema)
        .ok()
        .filter(|model| serde_json::to_value(model).is_ok_and(|kept| is_same(&kept, &schema)))
        .unwrap_or_else(|| verbatim(schema))
}

/// The extensions are a hash map, so they get just one keyword: with more, the document would differ from run to run.
fn verbatim(mut schema: Value) -> SchemaOrRef {
    let mut object = Object::with_type(SchemaType::AnyValue);
    if let Some(Value::String(text)) = schema.as_object_mut().and_then(|keywords| keywords.remove("description")) {
        object.description = Some(text);
    }
    object.extensions = Some(match schema {
        Value::Object(keywords) if keywords.len() <= 1 => keywords.into_iter().collect(),
        other => [("allOf", json!([other]))].into_iter().collect(),
    });
    Schema::Object(object).into()
}

/// Equality in which `1.0` is `1`, as utoipa writes it.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() != right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(name, left)| right.get(name).is_some_and(|right| is_same(left, right)))
        }
        _ => left == right,
    }
}

//! Closed types as schemas, components and parameters.
#![allow(missing_docs)]

use std::any::type_name;
use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::{RefOr, Required, Schema};

use super::to_utoipa;
use crate::closed::{ClosedValue, Definitions, name_with_arguments};

pub type SchemaOrRef = RefOr<Schema>;
pub type SchemaList = Vec<SchemaOrRef>;
pub type Components = Vec<(String, SchemaOrRef)>;

type MakeSchema = fn(&mut Definitions) -> Value;

/// Definitions that will be an OpenAPI document's components.
pub fn components() -> Definitions {
    Definitions::at("/components/schemas").claiming(claim)
}

/// Gives each name to the first type that asks for it.
///
/// utoipa describes each operation alone, with no way to see the document, and then keeps one schema for each name.
/// So the names are remembered here. A document is built on one thread, and tests on other threads do not affect it.
fn claim(name: &str, rust_type: &'static str) -> bool {
    thread_local! {
        static OWNERS: RefCell<BTreeMap<String, &'static str>> = const { RefCell::new(BTreeMap::new()) };
    }
    OWNERS.with_borrow_mut(|owners| *owners.entry(name.to_owned()).or_insert(rust_type) == rust_type)
}

pub fn add_components(definitions: Definitions, components: &mut Components) {
    components.extend(definitions.into_schemas().map(|(name, schema)| (name, to_utoipa(schema))));
}

fn split(make: MakeSchema) -> (Value, Definitions) {
    let mut definitions = components();
    let mut root = make(&mut definitions);
    definitions.unwrap_root(&mut root);
    (root, definitions)
}

pub fn root_schema(make: MakeSchema) -> SchemaOrRef {
    to_utoipa(split(make).0)
}

pub fn nested_schemas(make: MakeSchema, components: &mut Components) {
    add_components(split(make).1, components);
}

/// utoipa appends the arguments itself.
pub fn name_without_arguments<'a, T: ClosedValue<'a>>() -> String {
    let name = components().name_of::<T>();
    name.strip_suffix(&name_with_arguments("", type_name::<T>())).unwrap_or(&name).to_owned()
}

/// For `IntoParams`, which has no way to add a component.
pub fn inline_parameters(make: MakeSchema, place: Option<ParameterIn>) -> Vec<Parameter> {
    parameters(&Definitions::inline(make), &place.unwrap_or(ParameterIn::Query))
}

/// One for each member of an object. For a tagged enum they are those of every variant, and are required if all agree.
pub fn parameters(object: &Value, place: &ParameterIn) -> Vec<Parameter> {
    let variants = object["oneOf"].as_array().map_or(std::slice::from_ref(object), Vec::as_slice);
    let mut members: Vec<(&String, Vec<&Value>)> = Vec::new();
    for (name, schema) in variants.iter().filter_map(|variant| variant["properties"].as_object()).flatten() {
        match members.iter_mut().find(|(known, _)| *known == name) {
            Some((_, schemas)) => schemas.push(schema),
            None => members.push((name, vec![schema])),
        }
    }
    let is_required = |name: &str| {
        variants.iter().all(|variant| variant["required"].as_array().is_some_and(|names| names.contains(&name.into())))
    };
    let parameters = members.into_iter().map(|(name, schemas)| {
        let schema = if let [only] = schemas[..] { only.clone() } else { serde_json::json!({"anyOf": schemas}) };
        parameter(name, place, is_required(name), schema)
    });
    parameters.collect()
}

pub fn parameter(name: &str, place: &ParameterIn, is_required: bool, mut schema: Value) -> Parameter {
    let description = schema.as_object_mut().and_then(|keywords| keywords.remove("description"));
    ParameterBuilder::new()
        .name(name)
        .parameter_in(place.clone())
        .required(if is_required || *place == ParameterIn::Path { Required::True } else { Required::False })
        .description(description.as_ref().and_then(Value::as_str))
        .schema(Some(to_utoipa(schema)))
        .build()
}

//! schemas/: JSON Schemas of the settings and registries, for completion in editors.

use serde_json::{Map, Value, json};

use super::{File, Templates, notice, pretty_json};
use crate::diagnostic::Failure;
use crate::load::keys::{self, Shape};
use crate::model::Catalogue;

const FILES: [(&str, Shape); 7] = [
    ("hephgen", Shape::Map(keys::SETTINGS)),
    ("errors", Shape::List(&Shape::Map(keys::ERROR))),
    ("attributes", Shape::List(&Shape::Map(keys::ATTRIBUTE))),
    ("events", Shape::Map(crate::load::events::keys::REGISTRY)),
    ("currencies", Shape::List(&Shape::Map(keys::CURRENCY))),
    ("currencies.source", Shape::Map(keys::PIN)),
    ("currencies.withdrawn", Shape::List(&Shape::Map(keys::WITHDRAWN_CURRENCY))),
];

pub(super) fn emit(catalogue: &Catalogue, _: &Templates) -> Result<Vec<File>, Failure> {
    let file = |(name, shape): &(&str, Shape)| {
        let mut schema = schema(shape);
        schema["$comment"] = json!(notice(&catalogue.settings));
        // The draft that every YAML editor understands.
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!(format!("{name}.yaml"));
        // Another crate in the build may have turned on serde_json's `preserve_order`.
        schema.sort_all_objects();
        File::new(format!("schemas/{name}.schema.json"), pretty_json(&schema))
    };
    Ok(FILES.iter().map(file).collect())
}

fn schema(shape: &Shape) -> Value {
    match shape {
        Shape::Text => json!({"type": "string", "pattern": r"\S"}),
        Shape::Pattern(pattern) => json!({"type": "string", "pattern": pattern}),
        Shape::Boolean => json!({"type": "boolean"}),
        Shape::Number => json!({"type": "number"}),
        Shape::Integer(minimum, maximum) => json!({"type": "integer", "minimum": minimum, "maximum": maximum}),
        Shape::Choice(choices) => json!({"enum": choices}),
        Shape::Target => json!({"enum": crate::load::targets::built_in_names()}),
        Shape::Either(shapes) => json!({"anyOf": Vec::from_iter(shapes.iter().map(schema))}),
        Shape::List(item) => json!({"type": "array", "items": schema(item)}),
        Shape::Entries(value) => json!({"type": "object", "additionalProperties": schema(value)}),
        Shape::Map(keys) => {
            let property = |key: &keys::Key| {
                let mut property = schema(&key.shape);
                property["description"] = json!(key.about);
                (key.name.to_owned(), property)
            };
            json!({
                "type": "object",
                "properties": Map::from_iter(keys.iter().map(property)),
                "required": Vec::from_iter(keys.iter().filter(|key| key.is_required).map(|key| key.name)),
                "additionalProperties": false,
            })
        }
    }
}

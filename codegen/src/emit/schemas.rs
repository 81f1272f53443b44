//! schemas/: JSON Schemas of the settings and registries, for completion in editors.

use serde_json::{Map, Value, json};

use super::{File, Templates, notice, pretty_json};
use crate::diagnostic::Failure;
use crate::load::entry_files::{ATTRIBUTE_FILE, ATTRIBUTE_LIST, ERROR_FILE, ERROR_LIST};
use crate::load::types::Registry;
use crate::load::{events, targets};
use crate::model::keys::{Key, KeyShape};
use crate::model::{Catalogue, Currency, HephCode, Pin, Scalar, Settings, WithdrawnCurrency, type_keys};

const FILES: [(&str, KeyShape); 7] = [
    ("hephgen", KeyShape::Map(Settings::KEYS)),
    ("errors", KeyShape::Either(&[ERROR_LIST, KeyShape::Map(ERROR_FILE)])),
    ("attributes", KeyShape::Either(&[ATTRIBUTE_LIST, KeyShape::Map(ATTRIBUTE_FILE)])),
    ("events", KeyShape::Map(events::FILE)),
    ("currencies", KeyShape::List(&KeyShape::Map(Currency::KEYS))),
    ("currencies.source", KeyShape::Map(Pin::KEYS)),
    ("currencies.withdrawn", KeyShape::List(&KeyShape::Map(WithdrawnCurrency::KEYS))),
];

pub(super) fn emit(catalogue: &Catalogue, _: &Templates) -> Result<Vec<File>, Failure> {
    let settings = &catalogue.settings;
    let file = |(name, shape): &(&str, KeyShape)| {
        let registry = match *name {
            "attributes" => Registry::Attributes,
            "events" => Registry::Events,
            _ => Registry::Errors,
        };
        let mut writer = SchemaWriter { settings, registry, definitions: Map::new() };
        let mut schema = writer.schema(shape);
        if !writer.definitions.is_empty() {
            schema["definitions"] = writer.definitions.into();
        }
        schema["$comment"] = json!(notice(settings));
        // The draft that every YAML editor understands.
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!(format!("{name}.yaml"));
        // Another crate in the build may have turned on serde_json's `preserve_order`.
        schema.sort_all_objects();
        File::new(format!("schemas/{name}.schema.json"), pretty_json(&schema))
    };
    Ok(FILES.iter().map(file).collect())
}

struct SchemaWriter<'a> {
    settings: &'a Settings,
    /// The registry whose built-in types are offered.
    registry: Registry,
    definitions: Map<String, Value>,
}

impl SchemaWriter<'_> {
    fn schema(&mut self, shape: &KeyShape) -> Value {
        match shape {
            KeyShape::Anything => json!({}),
            KeyShape::Text => json!({"type": "string", "pattern": r"\S"}),
            KeyShape::Pattern(pattern) => json!({"type": "string", "pattern": pattern}),
            KeyShape::Boolean => json!({"type": "boolean"}),
            KeyShape::Number => json!({"type": "number"}),
            KeyShape::Integer(minimum, maximum) => json!({"type": "integer", "minimum": minimum, "maximum": maximum}),
            KeyShape::Choice(choices) => json!({"enum": choices}),
            // A team's own targets have any name, so the built-in ones are only offered.
            KeyShape::Target => json!({"anyOf": [{"enum": targets::built_in_names()}, {"type": "string"}]}),
            KeyShape::TypeName => {
                let built_in = Vec::from_iter(self.registry.scalars().map(Scalar::name));
                json!({"anyOf": [{"enum": built_in}, {"type": "string"}]})
            }
            // An editor might read a `code_pattern` in another dialect, and refuse a good code.
            KeyShape::Code if self.settings.code_pattern.is_some() => json!({"type": ["string", "integer"]}),
            KeyShape::Code => self.schema(&KeyShape::Pattern(HephCode::PATTERN)),
            KeyShape::Members => self.defined("members", &KeyShape::List(&KeyShape::Map(type_keys::MEMBER))),
            KeyShape::EventMembers => {
                const MEMBER: KeyShape = KeyShape::Either(&[KeyShape::Text, KeyShape::Map(type_keys::EVENT_MEMBER)]);
                self.defined("members", &KeyShape::Entries(&MEMBER))
            }
            KeyShape::Either(shapes) => json!({"anyOf": Vec::from_iter(shapes.iter().map(|shape| self.schema(shape)))}),
            KeyShape::List(item) => json!({"type": "array", "items": self.schema(item)}),
            KeyShape::Entries(value) => json!({"type": "object", "additionalProperties": self.schema(value)}),
            KeyShape::Map(keys) => self.map(keys),
        }
    }

    fn map(&mut self, keys: &[Key]) -> Value {
        let is_heph = self.settings.code_pattern.is_none();
        let required = keys.iter().filter(|key| key.presence.is_required(is_heph)).map(|key| key.name);
        let property = |key: &Key| {
            let mut property = self.schema(&key.shape);
            property["description"] = json!(key.about);
            (key.name.to_owned(), property)
        };
        json!({
            "type": "object",
            "properties": Map::from_iter(keys.iter().map(property)),
            "required": Vec::from_iter(required),
            "additionalProperties": false,
        })
    }

    /// A reference to a shape that holds itself.
    fn defined(&mut self, name: &str, shape: &KeyShape) -> Value {
        if !self.definitions.contains_key(name) {
            self.definitions.insert(name.to_owned(), Value::Null);
            self.definitions[name] = self.schema(shape);
        }
        // In this draft, a description beside `$ref` would be ignored.
        json!({"allOf": [{"$ref": format!("#/definitions/{name}")}]})
    }
}

//! Closed types in a document that schemars builds.

use schemars::{Schema, SchemaGenerator};

use super::{Definitions, Value};

/// The schema of a type. Those that it refers to are added to the generator's definitions.
pub fn schemars_schema(schema: fn(&mut Definitions) -> Value, generator: &mut SchemaGenerator) -> Schema {
    let location = generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/').to_owned();
    let mut taken = Vec::new();
    loop {
        let mut definitions = Definitions::at(&location).avoiding(taken.clone());
        let mut root = schema(&mut definitions);
        definitions.unwrap_root(&mut root);
        let nested = Vec::from_iter(definitions.into_schemas());
        // schemars holds a name with `false` while it makes that schema, which here is the root's own.
        let is_another_type = |(name, schema): &&(String, Value)| {
            generator.definitions().get(name).is_some_and(|held| held != schema && *held != false)
        };
        match nested.iter().find(is_another_type) {
            Some((name, _)) => taken.push(name.clone()),
            None => {
                generator.definitions_mut().extend(nested);
                return root.try_into().unwrap_or_default();
            }
        }
    }
}

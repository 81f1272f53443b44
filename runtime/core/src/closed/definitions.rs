//! The named schemas of a document.

use std::any::type_name;

use serde_json::Map;

use super::error::Fragment;
use super::{Schema, Value, json};

/// The named schemas that a schema refers to: its `$defs`.
#[derive(Debug)]
pub struct Definitions {
    /// The JSON Pointer of the object that will hold them.
    location: String,
    all: Vec<Definition>,
}

#[derive(Debug)]
struct Definition {
    rust_type: &'static str,
    name: String,
    schema: Value,
    reused: bool,
}

impl Definitions {
    /// Defines `T` once, under the identifier `name`, and gives a reference to it. Types that share a name are numbered.
    pub fn define<T>(&mut self, name: &str, schema: fn(&mut Self) -> Value) -> Value {
        self.define_type(type_name::<T>(), name, schema)
    }

    /// As [`define`](Self::define), with the arguments of a generic `T` in its name: `Page_Booking`.
    #[doc(hidden)]
    pub fn define_generic<T>(&mut self, name: &str, schema: fn(&mut Self) -> Value) -> Value {
        self.define::<T>(&name_with_arguments(name, type_name::<T>()), schema)
    }

    fn define_type(&mut self, rust_type: &'static str, name: &str, schema: fn(&mut Self) -> Value) -> Value {
        if let Some(index) = self.all.iter().position(|known| known.rust_type == rust_type) {
            self.all[index].reused = true;
            return self.reference(index);
        }
        let mut unique = name.to_owned();
        let mut number = 1;
        while self.all.iter().any(|known| known.name == unique) {
            number += 1;
            unique = format!("{name}{number}");
        }
        // Entered before its schema is made, so that a recursive type finds itself.
        let index = self.all.len();
        self.all.push(Definition { rust_type, name: unique, schema: Value::Null, reused: false });
        self.all[index].schema = schema(self);
        self.reference(index)
    }

    pub(crate) fn at(location: &str) -> Self {
        Self { location: location.to_owned(), all: Vec::new() }
    }

    fn reference(&self, index: usize) -> Value {
        json!({"$ref": Fragment(&format!("{}/{}", self.location, self.all[index].name)).to_string()})
    }

    /// The index of the definition that `schema` is just a reference to.
    fn referred_to(&self, schema: &Value) -> Option<usize> {
        (0..self.all.len()).find(|&index| self.reference(index) == *schema)
    }

    /// Puts a definition in place of `root`, the reference to it, and gives its name. It stays defined only if it is
    /// referred to from elsewhere.
    pub(crate) fn unwrap_root(&mut self, root: &mut Value) -> Option<String> {
        let index = self.referred_to(root)?;
        let Definition { name, schema, reused, .. } = &self.all[index];
        root.clone_from(schema);
        Some(if *reused { name.clone() } else { self.all.remove(index).name })
    }

    pub(crate) fn into_schemas(self) -> impl Iterator<Item = (String, Value)> {
        self.all.into_iter().map(|known| (known.name, known.schema))
    }

    /// A whole schema document, with the root type's keywords at its top.
    pub(super) fn document(schema: fn(&mut Self) -> Value) -> Value {
        let mut definitions = Self::at("/$defs");
        let mut root = Schema(schema(&mut definitions));
        if let Some(name) = definitions.unwrap_root(&mut root.0) {
            root = root.with("title", name);
        }
        root = root.with("$schema", "https://json-schema.org/draft/2020-12/schema");
        if !definitions.all.is_empty() {
            root = root.with("$defs", Map::from_iter(definitions.into_schemas()));
        }
        root.0
    }
}

/// `name`, then the last word of each path among the arguments of `rust_type`. utoipa joins them in the same way.
pub(super) fn name_with_arguments(name: &str, rust_type: &str) -> String {
    let arguments = rust_type.split_once('<').map_or("", |(_, arguments)| arguments);
    let paths = arguments.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | ':' | '\''));
    let words =
        paths.filter(|path| !path.is_empty() && !path.starts_with('\'')).filter_map(|path| path.rsplit(':').next());
    words.fold(name.to_owned(), |name, word| format!("{name}_{word}"))
}

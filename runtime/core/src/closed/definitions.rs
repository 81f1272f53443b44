//! The named schemas of a document.

use std::any::type_name;

use serde_json::Map;

use super::error::Fragment;
use super::{ClosedValue, Schema, Value, json};
use crate::Entry;

/// The named schemas that a schema refers to: its `$defs`.
#[derive(Debug)]
pub struct Definitions {
    /// The JSON Pointer of the object that will hold them.
    location: String,
    all: Vec<Definition>,
    /// Names that other schemas in that object have.
    taken: Vec<String>,
    /// Asks for a name on behalf of a Rust type, where other `Definitions` fill the same object.
    claim: fn(name: &str, rust_type: &'static str) -> bool,
    /// The codes of the types that have been met and have one of their own.
    codes: Vec<&'static Entry>,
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
        while self.has(&unique) || !(self.claim)(&unique, rust_type) {
            number += 1;
            unique = format!("{name}{number}");
        }
        // Entered before its schema is made, so that a recursive type finds itself.
        let index = self.all.len();
        self.all.push(Definition { rust_type, name: unique, schema: Value::Null, reused: false });
        self.all[index].schema = schema(self);
        self.reference(index)
    }

    fn has(&self, name: &str) -> bool {
        self.taken.iter().chain(self.all.iter().map(|known| &known.name)).any(|other| other == name)
    }

    pub(crate) fn at(location: &str) -> Self {
        Self {
            location: location.to_owned(),
            all: Vec::new(),
            taken: Vec::new(),
            claim: |_, _| true,
            codes: Vec::new(),
        }
    }

    #[cfg(feature = "utoipa")]
    pub(crate) fn claiming(self, claim: fn(&str, &'static str) -> bool) -> Self {
        Self { claim, ..self }
    }

    #[cfg(feature = "schemars")]
    pub(super) fn avoiding(self, taken: Vec<String>) -> Self {
        Self { taken, ..self }
    }

    /// Says that the value can be refused with `code`, for OpenAPI to list. Call it if `read` calls `Reader::with_code`.
    pub fn note_code(&mut self, code: &'static Entry) {
        self.codes.push(code);
    }

    #[cfg(feature = "utoipa")]
    pub(crate) fn codes(&self) -> impl Iterator<Item = &'static Entry> {
        self.codes.iter().copied()
    }

    /// A schema with no references, for a place that cannot have definitions. Within itself, a recursive type admits
    /// anything.
    #[cfg(feature = "utoipa")]
    pub(crate) fn inline(schema: fn(&mut Self) -> Value) -> Value {
        let mut definitions = Self::at("");
        let mut root = schema(&mut definitions);
        definitions.expand(&mut root, &mut Vec::new());
        root
    }

    /// `open` has the index of each definition that `schema` is within.
    #[cfg(feature = "utoipa")]
    fn expand(&self, schema: &mut Value, open: &mut Vec<usize>) {
        let index = self.referred_to(&json!({"$ref": schema.get("$ref")}));
        match schema {
            Value::Array(items) => items.iter_mut().for_each(|item| self.expand(item, open)),
            Value::Object(keywords) => {
                keywords.values_mut().for_each(|value| self.expand(value, open));
                let Some(index) = index else { return };
                keywords.remove("$ref");
                if !open.contains(&index) {
                    let mut defined = self.all[index].schema.clone();
                    open.push(index);
                    self.expand(&mut defined, open);
                    open.pop();
                    for (keyword, value) in defined.as_object().into_iter().flatten() {
                        keywords.entry(keyword).or_insert(value.clone());
                    }
                }
            }
            _ => {}
        }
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
    #[doc(hidden)]
    pub fn unwrap_root(&mut self, root: &mut Value) -> Option<String> {
        let index = self.referred_to(root)?;
        let Definition { name, schema, reused, .. } = &self.all[index];
        root.clone_from(schema);
        Some(if *reused { name.clone() } else { self.all.remove(index).name })
    }

    pub(crate) fn name_of<'a, T: ClosedValue<'a>>(mut self) -> String {
        let mut root = T::schema(&mut self);
        self.unwrap_root(&mut root).unwrap_or_else(|| {
            let path = type_name::<T>().split('<').next().unwrap_or_default();
            name_with_arguments(path.rsplit(':').next().unwrap_or_default(), type_name::<T>())
        })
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

/// The name that `T` is defined under, or else its name in Rust.
pub fn schema_name<'a, T: ClosedValue<'a>>() -> String {
    Definitions::at("").name_of::<T>()
}

/// `name`, then the last word of each path among the arguments of `rust_type`. utoipa joins them in the same way.
pub(crate) fn name_with_arguments(name: &str, rust_type: &str) -> String {
    let arguments = rust_type.split_once('<').map_or("", |(_, arguments)| arguments);
    let paths = arguments.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | ':' | '\''));
    let words =
        paths.filter(|path| !path.is_empty() && !path.starts_with('\'')).filter_map(|path| path.rsplit(':').next());
    words.fold(name.to_owned(), |name, word| format!("{name}_{word}"))
}

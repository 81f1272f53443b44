//! JSON Schema (2020-12) for closed types.

use std::any::type_name;
use std::ops::{Bound, RangeBounds};

use serde_json::Map;

use super::error::Fragment;
use super::{Member, Value, json};

/// The named schemas that a schema refers to: its `$defs`.
#[derive(Debug)]
pub struct Definitions(Vec<Definition>);

#[derive(Debug)]
struct Definition {
    rust_type: &'static str,
    name: String,
    schema: Value,
    reused: bool,
}

impl Definition {
    fn reference(&self) -> Value {
        json!({"$ref": Fragment(&format!("/$defs/{}", self.name)).to_string()})
    }
}

impl Definitions {
    /// Defines `T` once, under the identifier `name`, and gives a reference to it. Types that share a name are numbered.
    pub fn define<T>(&mut self, name: &str, schema: fn(&mut Self) -> Value) -> Value {
        self.define_type(type_name::<T>(), name, schema)
    }

    fn define_type(&mut self, rust_type: &'static str, name: &str, schema: fn(&mut Self) -> Value) -> Value {
        if let Some(known) = self.0.iter_mut().find(|known| known.rust_type == rust_type) {
            known.reused = true;
            return known.reference();
        }
        let (mut unique, mut number) = (name.to_owned(), 1);
        while self.0.iter().any(|known| known.name == unique) {
            number += 1;
            unique = format!("{name}{number}");
        }
        // Entered before its schema is made, so that a recursive type finds itself.
        let index = self.0.len();
        self.0.push(Definition { rust_type, name: unique, schema: Value::Null, reused: false });
        self.0[index].schema = schema(self);
        self.0[index].reference()
    }

    /// A whole schema document, with the root type's keywords at its top.
    pub(super) fn document(schema: fn(&mut Self) -> Value) -> Value {
        let mut definitions = Self(Vec::new());
        let mut root = schema(&mut definitions);
        let Self(mut all) = definitions;
        if let Some(first) = all.first().filter(|first| first.reference() == root) {
            root = Schema(first.schema.clone()).with("title", first.name.as_str()).0;
            if !first.reused {
                all.remove(0);
            }
        }
        let mut root = Schema(root).with("$schema", "https://json-schema.org/draft/2020-12/schema");
        if !all.is_empty() {
            root = root.with("$defs", all.into_iter().map(|known| (known.name, known.schema)).collect::<Map<_, _>>());
        }
        root.0
    }
}

/// Builds schemas for the derive, which keeps the code that it emits small.
#[derive(Debug)]
#[must_use]
#[allow(missing_docs)]
pub struct Schema(pub Value);

#[allow(missing_docs)]
impl Schema {
    pub fn object(members: &[Member], schemas: &mut [Self]) -> Self {
        let properties = members.iter().zip(schemas).map(|(member, schema)| (member.name.to_owned(), schema.0.take()));
        let required: Vec<_> = members.iter().filter(|member| member.required).map(|member| member.name).collect();
        Self(json!({"type": "object", "required": required, "additionalProperties": false}))
            .with("properties", properties.collect::<Map<_, _>>())
    }

    pub fn text() -> Self {
        Self(json!({"type": "string"}))
    }

    pub fn choice(names: &[&str]) -> Self {
        Self::text().with("enum", names)
    }

    pub fn tagged(tag: &str, names: &[&str], variants: &mut [Self]) -> Self {
        let variants = names.iter().zip(variants).map(|(name, Self(variant))| {
            variant["properties"][tag] = json!({"const": name});
            if let Some(required) = variant["required"].as_array_mut() {
                required.insert(0, tag.into());
            }
            variant.take()
        });
        Self(json!({"oneOf": variants.collect::<Value>()}))
    }

    pub fn nullable(self) -> Self {
        Self(json!({"anyOf": [self.0, {"type": "null"}]}))
    }

    pub fn description(self, text: &str) -> Self {
        self.with("description", text)
    }

    pub fn unique(self) -> Self {
        self.with("uniqueItems", true)
    }

    pub fn length(mut self, [least, greatest]: [&str; 2], allowed: impl RangeBounds<usize>) -> Self {
        if let Bound::Included(&min) = allowed.start_bound() {
            self = self.with(least, min);
        }
        match allowed.end_bound() {
            Bound::Included(&max) => self.with(greatest, max),
            Bound::Excluded(&end) => self.with(greatest, end.saturating_sub(1)),
            Bound::Unbounded => self,
        }
    }

    pub fn range<T: Copy>(mut self, to_value: fn(T) -> Value, allowed: impl RangeBounds<T>) -> Self {
        let bounds = [
            (allowed.start_bound(), "minimum", "exclusiveMinimum"),
            (allowed.end_bound(), "maximum", "exclusiveMaximum"),
        ];
        for (bound, inclusive, exclusive) in bounds {
            let (keyword, limit) = match bound {
                Bound::Included(limit) => (inclusive, to_value(*limit)),
                Bound::Excluded(limit) => (exclusive, to_value(*limit)),
                Bound::Unbounded => continue,
            };
            // An infinite limit is null in JSON, and limits nothing.
            if limit.is_number() {
                self = self.with(keyword, limit);
            }
        }
        self
    }

    pub fn amend(mut self, amend: fn(&mut Value)) -> Self {
        amend(&mut self.0);
        self
    }

    pub fn finish(self) -> Value {
        self.0
    }

    fn with(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        // `true` and `false` are schemas too, and have no room for a keyword.
        if !self.0.is_object() {
            self.0 = json!({"allOf": [self.0]});
        }
        self.0[keyword] = value.into();
        self
    }
}

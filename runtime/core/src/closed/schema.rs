//! Builds the JSON Schema (2020-12) of one closed type.

use std::ops::{Bound, RangeBounds};

use serde_json::Map;

use super::constraint::{TEXT_KEYWORDS, describe};
use super::{Member, Ranged, Value, json};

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
        match self.0["description"].as_str() {
            Some(said) => {
                let both = format!("{text} {said}");
                self.with("description", both)
            }
            None => self.with("description", text),
        }
    }

    /// A default that differs from call to call, such as a new id, is not one that a schema can show.
    pub fn default_value(self, make: impl Fn() -> serde_json::Result<Value>) -> Self {
        match (make(), make()) {
            (Ok(first), Ok(second)) if first == second => self.with("default", first),
            _ => self,
        }
    }

    pub fn pattern(self, pattern: &str) -> Self {
        self.with("pattern", pattern)
    }

    pub fn map(self, entries: impl RangeBounds<usize>, key_length: impl RangeBounds<usize>) -> Self {
        let keys = Self::text().length(TEXT_KEYWORDS, key_length);
        Self(json!({"type": "object", "propertyNames": keys.0, "additionalProperties": self.0}))
            .length(["minProperties", "maxProperties"], entries)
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

    pub fn range<T: Ranged>(mut self, allowed: impl RangeBounds<T::Limit>) -> Self {
        let bounds = [
            (allowed.start_bound(), "minimum", "exclusiveMinimum"),
            (allowed.end_bound(), "maximum", "exclusiveMaximum"),
        ];
        for (bound, inclusive, exclusive) in bounds {
            let (keyword, limit) = match bound {
                Bound::Included(limit) => (inclusive, T::limit_value(limit)),
                Bound::Excluded(limit) => (exclusive, T::limit_value(limit)),
                Bound::Unbounded => continue,
            };
            // JSON Schema has no keyword for the range of a time or a decimal string.
            if limit.is_string() {
                return self.description(&format!("Must be {}.", describe(&allowed, T::limit_text)));
            }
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

    pub(super) fn with(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        // `true` and `false` are schemas too, and have no room for a keyword.
        if !self.0.is_object() {
            self.0 = json!({"allOf": [self.0]});
        }
        self.0[keyword] = value.into();
        self
    }
}

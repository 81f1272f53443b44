//! Other people's JSON and YAML, whose keys we do not choose: plain data in which every value knows its place.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::tree::{self, Node, NodeKind};
use crate::diagnostic::{Diagnostic, Place, Source};

#[derive(Clone, Debug)]
pub(crate) struct Data {
    pub content: Content,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Null,
    Boolean(bool),
    /// As it is written, so that `0x1F` and `1.10` do not turn into `31` and `1.1`.
    Number(String),
    Text(String),
    List(Vec<Data>),
    /// In the file's order, with any repeated keys.
    Map(Vec<Pair>),
}

#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub key: String,
    /// The key as a value, with its place.
    pub key_data: Data,
    pub value: Data,
}

impl Data {
    /// Reads JSON or YAML. JSON has a parser of its own, because YAML's refuses some of its escapes.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let root = match tree::parse_json(source) {
            Ok(root) => root,
            Err(fault) if source.path().to_ascii_lowercase().ends_with(".json") => return Err(fault),
            Err(_) => tree::parse(source)?,
        };
        Ok(Self::from_node(root, source))
    }

    pub fn text_at(text: impl Into<String>, place: &Place) -> Self {
        Self { content: Content::Text(text.into()), place: place.clone() }
    }

    /// With every value in it at `place`.
    pub fn placed_at(self, place: &Place) -> Self {
        let pair =
            |pair: Pair| Pair { key_data: pair.key_data.placed_at(place), value: pair.value.placed_at(place), ..pair };
        let content = match self.content {
            Content::List(items) => Content::List(items.into_iter().map(|item| item.placed_at(place)).collect()),
            Content::Map(pairs) => Content::Map(pairs.into_iter().map(pair).collect()),
            scalar => scalar,
        };
        Self { content, place: place.clone() }
    }

    fn from_node(node: Node<'_>, source: &Source) -> Self {
        let written = source.text().get(node.span.clone()).unwrap_or_default();
        let content = match node.kind {
            NodeKind::Null => Content::Null,
            NodeKind::Boolean(value) => Content::Boolean(value),
            // What stands at a value's place is not the value if that is an alias.
            NodeKind::Integer(value) if !is_spelling_of(written, value) => Content::Number(value.to_string()),
            NodeKind::Integer(_) | NodeKind::OtherNumber => Content::Number(written.to_owned()),
            NodeKind::Text(text) => Content::Text(text.into_owned()),
            NodeKind::List(items) => {
                Content::List(items.into_iter().map(|item| Self::from_node(item, source)).collect())
            }
            NodeKind::Map(pairs) => {
                let pair = |(key, value)| {
                    let key = Self::from_node(key, source);
                    let text = key.scalar().unwrap_or("null").to_owned();
                    Pair { key: text, key_data: key, value: Self::from_node(value, source) }
                };
                Content::Map(merged(pairs.into_iter().map(pair).collect()))
            }
        };
        Self { content, place: source.place(node.span) }
    }

    /// The value of `key`, if this is a map that has it and it is not null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let pair = self.pairs().iter().find(|pair| pair.key == key)?;
        Some(&pair.value).filter(|value| !matches!(value.content, Content::Null))
    }

    /// The pairs of a map. Anything else has none.
    pub fn pairs(&self) -> &[Pair] {
        if let Content::Map(pairs) = &self.content { pairs } else { &[] }
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    /// The pairs of the map under `key`.
    pub fn pairs_of(&self, key: &str) -> &[Pair] {
        self.get(key).map_or(&[], Self::pairs)
    }

    /// The items of the list under `key`.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The text under `key` without the space around it, unless that is all there is.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.scalar().map(str::trim).filter(|text| !text.is_empty())
    }

    /// Text, or a number or boolean as text.
    pub fn scalar(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) | Content::Number(text) => Some(text),
            Content::Boolean(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.content, Content::Number(_))
    }

    /// A number that JSON cannot spell in the same way, such as `0x1F`, becomes text.
    pub fn to_json(&self) -> Json {
        match &self.content {
            Content::Null => Json::Null,
            Content::Boolean(value) => Json::Bool(*value),
            Content::Number(written) => written.parse().map_or_else(|_| written.as_str().into(), Json::Number),
            Content::Text(text) => text.as_str().into(),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Map(pairs) => pairs.iter().map(|pair| (pair.key.clone(), pair.value.to_json())).collect(),
        }
    }
}

fn is_spelling_of(written: &str, value: i64) -> bool {
    let in_radix = |(prefix, radix)| i64::from_str_radix(written.strip_prefix(prefix)?, radix).ok();
    [("", 10), ("0x", 16), ("0o", 8), ("0b", 2)].into_iter().any(|notation| in_radix(notation) == Some(value))
}

/// Applies YAML 1.1's merge key, `<<`, which hand-written files use to share fields.
fn merged(mut pairs: Vec<Pair>) -> Vec<Pair> {
    let holds_maps = |value: &Data| value.is_map() || value.is_list() && value.items().iter().all(Data::is_map);
    let Some(index) = pairs.iter().position(|pair| pair.key == "<<" && holds_maps(&pair.value)) else { return pairs };
    let shared = pairs.remove(index).value;
    let mut keys: HashSet<_> = pairs.iter().map(|pair| pair.key.clone()).collect();
    let maps = std::iter::once(&shared).chain(shared.items());
    pairs.extend(maps.flat_map(Data::pairs).filter(|pair| keys.insert(pair.key.clone())).cloned());
    pairs
}

//! The one open member that a closed object may have.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Map;

use super::object::{NOT_AN_OBJECT, REPEATED};
use super::{ClosedValue, Definitions, FaultKind, JsonType, Reader, Refused, ValidationError, Value, json};
use crate::Entry;

/// Vendor detail: objects of any shape, each under a reverse-domain namespace such as `com.example.pms`.
///
/// It can only be the member named `extensions`. That member may be absent, and is left out when it is empty.
///
/// ```
/// use hephkit_core::closed::Extensions;
///
/// let mut extensions = Extensions::default();
/// extensions.namespace_mut("com.example.pms")?.insert("floor".into(), 3.into());
/// assert_eq!(extensions.get("com.example.pms").unwrap()["floor"], 3);
/// assert!(extensions.namespace_mut("pms").is_err());
/// # Ok::<(), hephkit_core::closed::NamespaceError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(BTreeMap<String, Map<String, Value>>);

impl Extensions {
    /// The object under `namespace`.
    pub fn get(&self, namespace: &str) -> Option<&Map<String, Value>> {
        self.0.get(namespace)
    }

    /// The object under `namespace`, which is added if it is new.
    pub fn namespace_mut(&mut self, namespace: &str) -> Result<&mut Map<String, Value>, NamespaceError> {
        if is_namespace(namespace) { Ok(self.0.entry(namespace.to_owned()).or_default()) } else { Err(NamespaceError) }
    }

    /// Takes out the object under `namespace`.
    pub fn remove(&mut self, namespace: &str) -> Option<Map<String, Value>> {
        self.0.remove(namespace)
    }

    /// The namespaces and their objects, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Map<String, Value>)> {
        self.0.iter().map(|(namespace, object)| (namespace.as_str(), object))
    }

    /// Whether there is no namespace.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    // These two are not a `ClosedValue` impl, which would let open data into any member.
    #[doc(hidden)]
    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        let namespaces = open_object(reader, |reader, name| {
            if is_namespace(name) {
                return open_map(reader);
            }
            Err(reader.refuse_as(FaultKind::Unknown, &NamespaceError))
        });
        namespaces.map(Self)
    }

    #[doc(hidden)]
    pub fn schema(definitions: &mut Definitions) -> Value {
        definitions.define::<Self>("Extensions", |_| {
            json!({
                "type": "object",
                "propertyNames": {"pattern": r"^[a-z][a-z0-9-]*(\.[a-z0-9-]+)+$"},
                "additionalProperties": {"type": "object"},
            })
        })
    }
}

impl Serialize for Extensions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// A namespace is not a reverse-domain name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamespaceError;

impl fmt::Display for NamespaceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("is not a lower-case reverse-domain namespace such as `com.example`")
    }
}

impl std::error::Error for NamespaceError {}

fn is_namespace(name: &str) -> bool {
    let is_label =
        |label: &str| !label.is_empty() && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    name.starts_with(|first: char| first.is_ascii_lowercase()) && name.contains('.') && name.split('.').all(is_label)
}

/// Reads a document of any shape by the rules of extensions: no name twice, no integer rounded, 128 levels deep.
pub fn read_any(json: &[u8], code: &'static Entry) -> Result<Value, ValidationError> {
    let mut reader = Reader::new(json);
    let value = open_value(&mut reader);
    reader.finish(value, code)
}

/// Reads an object that may have any names, each once.
fn open_object<'a, T, M: FromIterator<(String, T)>>(
    reader: &mut Reader<'a>,
    read: impl Fn(&mut Reader<'a>, &str) -> Result<T, Refused>,
) -> Result<M, Refused> {
    if reader.peek() != Some(JsonType::Object) {
        return Err(reader.refuse(NOT_AN_OBJECT));
    }
    let mut members = BTreeMap::new();
    reader.each_member(|reader, name| {
        let value = if members.contains_key(&name) {
            Err(reader.refuse_as(FaultKind::Repeated, &REPEATED))
        } else {
            read(reader, &name)
        };
        members.insert(name, value);
    });
    members.into_iter().map(|(name, value)| Ok((name.into_owned(), value?))).collect()
}

fn open_map(reader: &mut Reader<'_>) -> Result<Map<String, Value>, Refused> {
    open_object(reader, |reader, _| open_value(reader))
}

/// Reads any value. serde_json's own parser would keep the last of two members, and its numbers vary with its features.
fn open_value(reader: &mut Reader<'_>) -> Result<Value, Refused> {
    match reader.peek() {
        Some(JsonType::Object) => open_map(reader).map(Value::Object),
        Some(JsonType::Array) => reader.list(open_value).map(Value::Array),
        Some(JsonType::String) => String::read(reader).map(Value::String),
        Some(JsonType::Boolean) => bool::read(reader).map(Value::Bool),
        Some(JsonType::Number) => open_number(reader),
        Some(JsonType::Null) | None => reader.literal("null").map(|()| Value::Null),
    }
}

/// An integer keeps its digits or is refused. Beyond 64 bits that leaves the floats which JavaScript writes in full.
fn open_number(reader: &mut Reader<'_>) -> Result<Value, Refused> {
    let start = reader.offset();
    let float = f64::read(reader)?;
    let text = &reader.source[start..reader.offset()];
    match text.parse::<u64>().map(Value::from).or_else(|_| text.parse::<i64>().map(Value::from)) {
        Ok(integer) => Ok(integer),
        Err(_) if text.contains(['.', 'e', 'E']) || float.to_string() == text => Ok(float.into()),
        Err(_) => Err(reader.fault(start, None, FaultKind::Invalid, "is too large an integer; send it as a string")),
    }
}

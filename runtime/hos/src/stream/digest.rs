//! Fixed-size stand-ins for an event's identity and content.
//!
//! The hashes are keyed afresh in each process, so they must never be stored.

use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::document;
use crate::envelope::RECORDED_AT;

static KEYS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);

/// Whether two JSON texts are the same event: equal but for member order and `hosrecordedat`.
///
/// ```
/// let first = br#"{"id": "e1", "hosrecordedat": "2026-07-30T09:00:00Z", "data": {"a": 1, "b": 2}}"#;
/// let again = br#"{"data": {"b": 2, "a": 1.0}, "id": "e1", "hosrecordedat": "2026-07-31T09:00:00Z"}"#;
/// assert!(hephkit_hos::stream::same_content(first, again));
/// ```
pub fn same_content(a: &[u8], b: &[u8]) -> bool {
    a == b || Content::of(a).is_some_and(|a| Content::of(b) == Some(a))
}

/// 128 bits that stand for a pair of texts, such as a `source` and an `id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key([u64; 2]);

impl Key {
    pub(super) fn of(scope: &str, name: &str) -> Self {
        Self(KEYS.each_ref().map(|key| key.hash_one((scope, name))))
    }

    /// An index below `count`, evenly spread.
    pub(super) fn index(self, count: usize) -> usize {
        self.0[0] as usize % count
    }
}

/// 64 bits that stand for an event's content. They are only ever compared with those of the same [`Key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Content(u64);

impl Content {
    /// `None` unless `json` is JSON.
    pub(super) fn of(json: &[u8]) -> Option<Self> {
        let mut reader = serde_json::Deserializer::from_str(str::from_utf8(json).ok()?);
        let key = &KEYS[0];
        let left_out = Some(key.hash_one(RECORDED_AT));
        let digest = Digest { key, left_out };
        match digest.deserialize(&mut reader) {
            Ok(content) => reader.end().ok().map(|()| Self(content)),
            // It may only be nested too deeply for serde_json.
            Err(_) => digest.deserialize(document::parse(json).ok()?).ok().map(Self),
        }
    }
}

/// Hashes a JSON value as it is read. An object's hash is the sum of its members', which forgets their order.
#[derive(Clone, Copy)]
struct Digest<'a> {
    key: &'a RandomState,
    left_out: Option<u64>,
}

impl Digest<'_> {
    fn tagged(self, tag: char, value: impl Hash) -> u64 {
        self.key.hash_one((tag, value))
    }

    fn nested(self) -> Self {
        Self { left_out: None, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Digest<'_> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Digest<'_> {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<u64, E> {
        Ok(self.tagged('n', ()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<u64, E> {
        Ok(self.tagged('b', value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<u64, E> {
        Ok(self.tagged('i', i128::from(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<u64, E> {
        Ok(self.tagged('i', i128::from(value)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<u64, E> {
        let is_integer = value.fract() == 0.0 && value.abs() <= u64::MAX as f64;
        Ok(if is_integer { self.tagged('i', value as i128) } else { self.tagged('f', value.to_bits()) })
    }

    fn visit_str<E>(self, value: &str) -> Result<u64, E> {
        Ok(self.key.hash_one(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<u64, A::Error> {
        let mut digest = self.tagged('[', ());
        while let Some(item) = items.next_element_seed(self.nested())? {
            digest = self.tagged(',', (digest, item));
        }
        Ok(digest)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<u64, A::Error> {
        let mut sum = 0u64;
        while let Some(member @ (name, _)) = members.next_entry_seed(self.nested(), self.nested())? {
            if Some(name) != self.left_out {
                sum = sum.wrapping_add(self.key.hash_one(member));
            }
        }
        Ok(self.tagged('{', sum))
    }
}

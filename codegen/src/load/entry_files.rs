//! The files of the error or the attribute registry. Each is a list of entries, or a map that also has shared types.

use super::types::TypeReader;
use crate::model::keys::{Key, KeyShape};
use crate::model::type_keys::PLAIN_TYPE;
use crate::model::{Attribute, ErrorEntry};
use crate::yaml::Value;

const TYPES: Key = Key::optional(
    "types",
    KeyShape::Entries(&KeyShape::Map(PLAIN_TYPE)),
    "Types that any file of this registry can use.",
);

pub(crate) const ERROR_LIST: KeyShape = KeyShape::List(&KeyShape::Map(ErrorEntry::KEYS));
pub(crate) const ERROR_FILE: &[Key] = &[Key::optional("errors", ERROR_LIST, "The error codes."), TYPES];

pub(crate) const ATTRIBUTE_LIST: KeyShape = KeyShape::List(&KeyShape::Map(Attribute::ALL_KEYS));
pub(crate) const ATTRIBUTE_FILE: &[Key] = &[Key::optional("attributes", ATTRIBUTE_LIST, "The attributes."), TYPES];

/// The list of entries in each of `roots`, after the shared types of them all have gone to `types`.
pub(super) fn entry_lists<'a>(roots: &[Value<'a>], keys: &'static [Key], types: &mut TypeReader<'a>) -> Vec<Value<'a>> {
    let list = |root: &Value<'a>| {
        // Any other map is most likely an entry that lacks its dash, and reading it as a list says so.
        if keys.iter().all(|key| root.get(key.name).is_none()) {
            return Some(*root);
        }
        let fields = root.fields("the registry", keys)?;
        if let Some(shared) = fields.optional(TYPES.name) {
            types.define_shared(shared);
        }
        fields.optional(keys.first()?.name)
    };
    roots.iter().filter_map(list).collect()
}

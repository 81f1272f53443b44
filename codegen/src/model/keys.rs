//! How a key of the settings or of a registry is declared.
//!
//! One line in a [`keyed!`] struct gives a key its field in the model, its check, its place in the editors' schemas and
//! its name in templates. Ending that line with `recorded` also puts it in the lock.

use std::fmt::Display;

use super::Version;
use crate::yaml::{Fields, Value};

/// What an editor is told about a key.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub presence: Presence,
    pub shape: KeyShape,
    pub about: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Optional,
    Required,
    /// Required unless the catalogue has a `code_pattern`.
    RequiredByHeph,
}

/// What a key's value looks like.
#[derive(Clone, Copy)]
pub(crate) enum KeyShape {
    Anything,
    Text,
    Pattern(&'static str),
    Boolean,
    Integer(i64, i64),
    Number,
    Choice(&'static [&'static str]),
    /// The name of one of the generator's targets.
    Target,
    /// The name of a built-in or shared type.
    TypeName,
    /// A code, as the catalogue's settings define one.
    Code,
    /// The members of an object in the error or attribute registry. They can have members in turn.
    Members,
    /// The members of an object in the event registry.
    EventMembers,
    Either(&'static [KeyShape]),
    List(&'static KeyShape),
    Map(&'static [Key]),
    /// A map whose keys are the user's.
    Entries(&'static KeyShape),
}

impl Key {
    pub const fn required(name: &'static str, shape: KeyShape, about: &'static str) -> Self {
        Self { name, presence: Presence::Required, shape, about }
    }

    pub const fn optional(name: &'static str, shape: KeyShape, about: &'static str) -> Self {
        Self { name, presence: Presence::Optional, shape, about }
    }
}

impl Presence {
    pub fn is_required(self, is_heph: bool) -> bool {
        self == Self::Required || self == Self::RequiredByHeph && is_heph
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name
    }
}

/// A kind of value: how an editor checks it, and how we read it.
pub(crate) struct Format<T> {
    pub shape: KeyShape,
    pub read: fn(Value<'_>) -> Option<T>,
}

impl<T> Format<T> {
    /// For a value whose meaning depends on other keys or files. The registry's loader fills in its field.
    pub const fn left_to_loader(shape: KeyShape) -> Self {
        Self { shape, read: |_| None }
    }
}

/// The right-hand side of a line in [`keyed!`].
pub(crate) struct Declaration<T> {
    pub name: &'static str,
    presence: Presence,
    format: Format<T>,
}

pub(crate) const fn optional<T>(name: &'static str, format: Format<T>) -> Declaration<T> {
    Declaration { name, presence: Presence::Optional, format }
}

pub(crate) const fn required<T>(name: &'static str, format: Format<T>) -> Declaration<T> {
    Declaration { name, presence: Presence::Required, format }
}

pub(crate) const fn required_by_heph<T>(name: &'static str, format: Format<T>) -> Declaration<T> {
    Declaration { name, presence: Presence::RequiredByHeph, format }
}

impl<T> Declaration<T> {
    pub const fn key(self, about: &'static str) -> Key {
        Key { name: self.name, presence: self.presence, shape: self.format.shape, about: about.trim_ascii() }
    }

    pub fn read(self, fields: &Fields<'_>, is_heph: bool) -> Option<T> {
        let is_required = self.presence.is_required(is_heph);
        let value = if is_required { fields.required(self.name) } else { fields.optional(self.name) };
        value.and_then(self.format.read)
    }
}

/// A value that the lock can hold.
pub(crate) trait Fact {
    /// Its text in the lock, or `None` if there is nothing to record. Locks store it, so it can never change.
    fn recorded(&self) -> Option<String>;
}

impl Fact for String {
    fn recorded(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.clone())
    }
}

impl Fact for bool {
    fn recorded(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Fact for u8 {
    fn recorded(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Fact for Version {
    fn recorded(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl<T: Fact> Fact for Option<T> {
    fn recorded(&self) -> Option<String> {
        self.as_ref()?.recorded()
    }
}

/// A list is recorded as a set: sorted, with a space between its items and none within them.
impl<T: Display> Fact for Vec<T> {
    fn recorded(&self) -> Option<String> {
        let mut items =
            Vec::from_iter(self.iter().map(|item| item.to_string().replace('%', "%25").replace(' ', "%20")));
        items.sort();
        items.join(" ").recorded()
    }
}

/// Declares a struct of the model together with the keys that it is read from.
///
/// A key's doc comment is also its description in editors. A field starts as its type's default when its key is absent
/// or has a fault, and so do the `derived` fields, which the loader works out.
macro_rules! keyed {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            keys {$(
                $(#[doc = $key_doc:literal])+
                $(#[serde $key_serde:tt])?
                $field:ident: $key_type:ty = $declaration:expr $(, $recorded:ident)?;
            )*}
            derived {$(
                $(#[doc = $derived_doc:literal])+
                $(#[serde $derived_serde:tt])?
                $derived:ident: $derived_type:ty;
            )*}
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, serde::Serialize)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $key_doc])+ $(#[serde $key_serde])? pub $field: $key_type,)*
            $($(#[doc = $derived_doc])+ $(#[serde $derived_serde])? pub $derived: $derived_type,)*
            /// Where it is written.
            #[serde(skip)]
            pub origin: $crate::diagnostic::Origin,
        }

        impl $name {
            /// The name of each field, and what it holds.
            pub const FIELDS: &[(&str, &str)] = &[
                $((stringify!($field), concat!($($key_doc),+).trim_ascii()),)*
                $((stringify!($derived), concat!($($derived_doc),+).trim_ascii()),)*
            ];

            pub(crate) const KEYS: &[$crate::model::keys::Key] = &[$($declaration.key(concat!($($key_doc),+))),*];

            /// Checks and reads each key alone. `is_heph` says that the catalogue has no `code_pattern`.
            pub(crate) fn from_keys(fields: &$crate::yaml::Fields<'_>, is_heph: bool) -> Self {
                Self {
                    $($field: $declaration.read(fields, is_heph).map(Into::into).unwrap_or_default(),)*
                    $($derived: Default::default(),)*
                    origin: fields.origin(),
                }
            }

            /// Each key that a release records, with its value.
            #[allow(dead_code, reason = "the lock has no entry for some structs")]
            pub(crate) fn facts(&self) -> Vec<(&'static str, Option<String>)> {
                vec![$($(($declaration.name, $crate::model::keys::Fact::$recorded(&self.$field)),)?)*]
            }
        }
    };
}

pub(crate) use keyed;

//! Identifiers. Short ones are stored inline, so reading an event allocates little.

use std::borrow::Borrow;
use std::ops::Deref;
use std::str::FromStr;

use compact_str::CompactString;

use super::InvalidText;
use crate::text_forms::{is_minor_units, is_uuid};

macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $is_valid:expr, $form:expr, $schema:tt $(, $rule:expr)?) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(CompactString);

        impl $name {
            /// The text, as it was written.
            #[inline]
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = InvalidText;

            #[inline]
            fn from_str(text: &str) -> Result<Self, InvalidText> {
                if $is_valid(text) { Ok(Self(CompactString::new(text))) } else { Err(InvalidText($form)) }
            }
        }

        impl Deref for $name {
            type Target = str;

            #[inline]
            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            #[inline]
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        crate::__wire_text!($name, $schema $(, $rule)?);
    };
}

const ID_FORM: &str = "must be an opaque identifier: a letter or digit, then up to 127 letters, digits or `._~-`";
const ID_PATTERN: &str = "^[A-Za-z0-9][A-Za-z0-9._~-]{0,127}$";
const ID_RULE: &str = "core/opaque-identifiers";

checked_text! {
    /// An opaque identifier of a thing, unique within a tenant.
    ///
    /// ```
    /// use hephkit_core::events::Id;
    ///
    /// assert!("unit_204".parse::<Id>().is_ok());
    /// assert!("Room 204".parse::<Id>().is_err());
    /// ```
    Id, Id::is_valid, ID_FORM, { "type": "string", "pattern": ID_PATTERN }, ID_RULE
}

checked_text! {
    /// What stands for a person. It has the form of an [`Id`], and must not be derived from a name or an address.
    Pseudonym, Id::is_valid, ID_FORM, { "type": "string", "pattern": ID_PATTERN }, ID_RULE
}

checked_text! {
    /// What stands for a member of staff, in whatever form the producer uses.
    StaffPseudonym, is_not_empty, "must not be empty", { "type": "string", "minLength": 1 }
}

checked_text! {
    /// An identifier in whatever form its issuer uses.
    ForeignId, is_not_empty, "must not be empty", { "type": "string", "minLength": 1 }
}

checked_text! {
    /// A name in `snake_case`.
    Keyword, is_keyword, "must be a lower-case letter, then lower-case letters, digits or `_`",
    { "type": "string", "pattern": "^[a-z][a-z0-9_]*$" }
}

checked_text! {
    /// A URI with a scheme (RFC 3986). Two are equal only if they are written alike.
    Uri, is_uri, "must be a URI with a scheme, such as `urn:hos:pms:example`", { "type": "string", "format": "uri" }
}

checked_text! {
    /// A UUID as RFC 9562 writes it, in either letter case.
    Uuid, is_uuid, "must be a UUID, such as `f81d4fae-7dec-11d0-a765-00a0c91e6bf6`", { "type": "string", "format": "uuid" }
}

checked_text! {
    /// The `amount` of money on the wire (heph-spec 3.2).
    MinorUnits, is_minor_units, "must be a whole number of minor units, such as `1999`",
    { "type": "string", "pattern": "^(0|-?[1-9][0-9]*)$" }
}

impl Id {
    /// Whether `text` has the form of an identifier.
    #[inline]
    pub fn is_valid(text: &str) -> bool {
        static IS_ALLOWED: [bool; 256] = {
            let mut table = [false; 256];
            let mut byte = 0u8;
            while byte.is_ascii() {
                table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'~' | b'-');
                byte += 1;
            }
            table
        };
        text.len() <= 128
            && text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
            && text.bytes().fold(true, |all, byte| all & IS_ALLOWED[usize::from(byte)])
    }
}

fn is_not_empty(text: &str) -> bool {
    !text.is_empty()
}

fn is_keyword(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn is_uri(text: &str) -> bool {
    fluent_uri::Uri::parse(text).is_ok()
}

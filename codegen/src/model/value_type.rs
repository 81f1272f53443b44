use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

/// The type of an attribute or a member. It serialises as its name, such as `integer[]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    /// The type of the value, or of each item of a list.
    pub scalar: Scalar,
    /// Whether the value is a list.
    pub is_list: bool,
}

/// A JSON scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Text.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// `true` or `false`.
    Boolean,
}

impl ValueType {
    /// Every name that a registry may use. The last four are OpenTelemetry's for `integer` and `number`.
    pub const NAMES: [&str; 12] = [
        "string",
        "string[]",
        "integer",
        "integer[]",
        "number",
        "number[]",
        "boolean",
        "boolean[]",
        "int",
        "int[]",
        "double",
        "double[]",
    ];

    /// The type with one of [`Self::NAMES`].
    pub fn from_name(name: &str) -> Option<Self> {
        let (item, is_list) = name.strip_suffix("[]").map_or((name, false), |item| (item, true));
        let scalar = match item {
            "string" => Scalar::String,
            "integer" | "int" => Scalar::Integer,
            "number" | "double" => Scalar::Number,
            "boolean" => Scalar::Boolean,
            _ => return None,
        };
        Some(Self { scalar, is_list })
    }

    /// `string`, `integer`, `number` or `boolean`, followed by `[]` for a list.
    pub fn name(self) -> &'static str {
        Self::NAMES[self.scalar as usize * 2 + usize::from(self.is_list)]
    }
}

impl Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for ValueType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

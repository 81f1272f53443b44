/// A built-in type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Any text. Event data has none, so that it can carry no name and no message.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// A day, such as `2027-03-01`.
    Date,
    /// An instant in the form of RFC 3339.
    Timestamp,
    /// An absolute URI.
    Uri,
    /// A UUID with its hyphens.
    Uuid,
    /// An object with `amount` and `currency` (heph-spec 3.1).
    Money,
    /// Any value. Only for attributes.
    Any,
    /// An opaque identifier. This and the rest are only for event data.
    Id,
    /// What stands for a guest.
    Pseudonym,
    /// What stands for a member of staff.
    StaffPseudonym,
    /// An identifier as another system writes it.
    ForeignId,
    /// A lowercase word from an open set.
    Keyword,
    /// A number from 0 to 1.
    Ratio,
    /// A whole number that fits in 32 bits and is not negative.
    Count,
}

impl Scalar {
    /// Its name in a registry.
    pub const fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Date => "date",
            Self::Timestamp => "timestamp",
            Self::Uri => "uri",
            Self::Uuid => "uuid",
            Self::Money => "money",
            Self::Any => "any",
            Self::Id => "id",
            Self::Pseudonym => "pseudonym",
            Self::StaffPseudonym => "staff_pseudonym",
            Self::ForeignId => "foreign_id",
            Self::Keyword => "keyword",
            Self::Ratio => "ratio",
            Self::Count => "count",
        }
    }

    /// The rule of HOS that a bad value breaks.
    pub fn rule(self) -> Option<&'static str> {
        matches!(self, Self::Id | Self::Pseudonym).then_some("core/opaque-identifiers")
    }
}

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::keys::{Fact, Format, KeyShape};

/// A `detail` with places for the problem's members, such as `You need {shortfall} more.`
///
/// Each place names a required member that is text, a whole number or a boolean. `{{` and `}}` are single braces.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DetailTemplate {
    /// As it was written.
    pub text: String,
    /// Its pieces, in order.
    pub parts: Vec<TemplatePart>,
}

/// A piece of a [`DetailTemplate`]. Templates see `text` and `member`, one of which is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TemplatePart {
    /// Sent as it is.
    Text(String),
    /// The name of the member whose value goes here.
    Member(String),
}

impl DetailTemplate {
    pub(super) const FORMAT: Format<Self> = Format {
        shape: KeyShape::Text,
        read: |value| {
            let help = "write `{name}` for a member's value, and `{{` or `}}` for a brace";
            Self::parse(value.prose()?).map_or_else(|cause| value.refuse(cause, help), Some)
        },
    };

    fn parse(text: String) -> Result<Self, &'static str> {
        let mut parts = Vec::new();
        let mut literal = String::new();
        let mut rest = text.as_str();
        while let Some(at) = rest.find(['{', '}']) {
            literal.push_str(&rest[..at]);
            let (brace, after) = rest[at..].split_at(1);
            rest = if let Some(after_pair) = after.strip_prefix(brace) {
                literal.push_str(brace);
                after_pair
            } else if brace == "}" {
                return Err("`detail_template` has a `}` that closes nothing");
            } else {
                let (name, after_place) =
                    after.split_once('}').ok_or("`detail_template` has a `{` that is left open")?;
                parts.push(TemplatePart::Text(std::mem::take(&mut literal)));
                parts.push(TemplatePart::Member(name.to_owned()));
                after_place
            };
        }
        parts.push(TemplatePart::Text(literal + rest));
        parts.retain(|part| !matches!(part, TemplatePart::Text(text) if text.is_empty()));
        Ok(Self { text, parts })
    }

    /// The member that each place names.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            TemplatePart::Member(name) => Some(name.as_str()),
            TemplatePart::Text(_) => None,
        })
    }
}

impl Serialize for TemplatePart {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (text, member) = match self {
            Self::Text(text) => (Some(text), None),
            Self::Member(name) => (None, Some(name)),
        };
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("text", &text)?;
        map.serialize_entry("member", &member)?;
        map.end()
    }
}

impl Fact for DetailTemplate {
    fn recorded(&self) -> Option<String> {
        self.text.recorded()
    }
}

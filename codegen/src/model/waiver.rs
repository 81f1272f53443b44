use super::Version;
use super::formats::{LINE, VERSION};
use super::keys::{Format, KeyShape, keyed, required};

keyed! {
    /// A recorded reason for one change that the permanence gate would refuse.
    pub struct Waiver {
        keys {
            /// The code or attribute.
            name: String = required("name", NAME);
            /// A code's title, or an attribute's type, pii or removal.
            change: &'static str = required("change", CHANGE);
            /// The release that the change departs from.
            release: Version = required("release", VERSION);
            /// Why the change harms nobody.
            reason: String = required("reason", REASON);
        }
        derived {}
    }
}

impl Waiver {
    /// What can be waived: a code's title, and an attribute's type, `pii` or removal.
    pub const CHANGES: [&str; 4] = ["title", "type", "pii", "removal"];
}

const NAME: Format<String> = Format {
    shape: KeyShape::Either(&[LINE.shape, KeyShape::Number]),
    read: |value| value.as_integer().map_or_else(|| value.line(), |code| Some(code.to_string())),
};

const CHANGE: Format<&str> = Format {
    shape: KeyShape::Choice(&Waiver::CHANGES),
    read: |value| Some(Waiver::CHANGES[value.choice(&Waiver::CHANGES)?]),
};

const REASON: Format<String> = Format {
    shape: KeyShape::Text,
    read: |value| {
        let reason = value.prose()?;
        if reason.contains(char::is_alphabetic) { Some(reason) } else { value.refuse("this is no reason", "say why") }
    },
};

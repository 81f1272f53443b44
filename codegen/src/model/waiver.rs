use super::Version;

/// A recorded reason for one change that the permanence gate would refuse.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Waiver {
    /// The code or attribute.
    pub name: String,
    /// One of [`Self::CHANGES`].
    pub change: &'static str,
    /// The release that the change departs from.
    pub release: Version,
    /// Why the change harms nobody.
    pub reason: String,
}

impl Waiver {
    /// What can be waived: a code's title, and an attribute's type, `pii` or removal.
    pub const CHANGES: [&str; 4] = ["title", "type", "pii", "removal"];
}

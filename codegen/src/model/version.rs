use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// `MAJOR.MINOR.PATCH`, ordered by number. Parts left out are zero.
///
/// ```
/// use hephkit_codegen::model::Version;
///
/// assert!("1.10".parse::<Version>()? > "1.9.3".parse()?);
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version([u32; 3]);

impl Version {
    /// The version of this generator.
    pub fn of_generator() -> Self {
        let parts = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
        Self(parts.map(|part| part.parse().unwrap_or_default()))
    }

    /// The lowest version that does not claim to be compatible with this one. As for Cargo and npm, that is the one
    /// that raises the first part that is not zero.
    ///
    /// ```
    /// use hephkit_codegen::model::Version;
    ///
    /// assert_eq!("1.4.2".parse::<Version>()?.next_breaking().to_string(), "2.0.0");
    /// assert_eq!("0.3.1".parse::<Version>()?.next_breaking().to_string(), "0.4.0");
    /// # Ok::<(), &str>(())
    /// ```
    #[must_use]
    pub fn next_breaking(self) -> Self {
        Self(match self.0 {
            [0, 0, patch] => [0, 0, patch.saturating_add(1)],
            [0, minor, _] => [0, minor.saturating_add(1), 0],
            [major, ..] => [major.saturating_add(1), 0, 0],
        })
    }
}

impl FromStr for Version {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "a version is up to three numbers with dots between them, such as 1.4.0";
        let mut numbers = [0; 3];
        for (index, part) in text.split('.').enumerate() {
            let number = part.parse().ok().filter(|_| !part.starts_with('+'));
            *numbers.get_mut(index).ok_or(EXPECTED)? = number.ok_or(EXPECTED)?;
        }
        Ok(Self(numbers))
    }
}

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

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

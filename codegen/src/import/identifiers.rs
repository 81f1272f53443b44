//! Keeps the names in generated code apart, so that no row is refused for one.

use std::collections::{HashMap, HashSet};

use crate::model::Identifier;

#[derive(Default)]
pub(super) struct Identifiers {
    /// In lower case.
    taken: HashSet<String>,
    /// The number that each stem was last tried with, so that many entries with one stem do not each count from 2.
    last_numbers: HashMap<String, u32>,
}

impl Identifiers {
    pub fn with_variants<'a>(variants: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: variants.map(str::to_lowercase).collect(), ..Self::default() }
    }

    /// The `name` key for an entry, or `None` if its `default` identifier will do.
    ///
    /// The source's `own` name is preferred. One that is taken gets `suffix` and, if that is not enough, a number.
    pub fn name(&mut self, own: Option<&str>, default: Option<Identifier>, suffix: &str) -> Option<String> {
        let default = default.map(|identifier| identifier.variant);
        let own = own.filter(|name| name.is_ascii() && name.starts_with(char::is_alphabetic));
        let own = own.and_then(|name| Identifier::from_text(name, "E")).map(|identifier| identifier.variant);
        let stem = own.or(default.clone()).unwrap_or_else(|| "Unnamed".to_owned());
        let numbered = std::iter::repeat_with(|| {
            let number = self.last_numbers.entry(stem.to_lowercase()).or_insert(1);
            *number += 1;
            format!("{stem}V{number}")
        });
        let mut names = [stem.clone(), format!("{stem}{suffix}")].into_iter().chain(numbered);
        names.find(|name| self.taken.insert(name.to_lowercase())).filter(|name| Some(name) != default.as_ref())
    }
}

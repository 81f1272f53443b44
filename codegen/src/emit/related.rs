//! The codes that a reader of one code's page may have been looking for.

use std::collections::{BTreeMap, HashMap};

use crate::model::{Catalogue, ErrorEntry};

/// A cap keeps a page short, and the cost of all pages linear when one area is large.
const MAX_RELATED: usize = 8;

pub(crate) struct Related<'a> {
    by_code: HashMap<&'a str, &'a ErrorEntry>,
    predecessors: HashMap<&'a str, Vec<&'a ErrorEntry>>,
    /// The catalogue's own codes, each area's sorted.
    pub areas: BTreeMap<&'a str, Vec<&'a ErrorEntry>>,
}

impl<'a> Related<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let by_code = catalogue.all_errors().map(|entry| (entry.code.as_str(), entry)).collect();
        let mut related = Self { by_code, predecessors: HashMap::new(), areas: BTreeMap::new() };
        for entry in &catalogue.errors {
            related.areas.entry(&entry.area).or_default().push(entry);
            if let Some(replacement) = &entry.replaced_by {
                related.predecessors.entry(replacement).or_default().push(entry);
            }
        }
        related.areas.values_mut().for_each(|area| area.sort_by_key(|entry| &entry.code));
        related
    }

    /// Its replacement, the codes that its guidance names, those that it replaced, then its neighbours in its area.
    pub fn to(&self, entry: &ErrorEntry) -> Vec<&'a ErrorEntry> {
        let words = entry.guidance.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let codes = entry.replaced_by.as_deref().into_iter().chain(words.filter(|word| word.contains('-')));
        let named = codes.filter_map(|code| self.by_code.get(code));
        let predecessors = self.predecessors.get(entry.code.as_str()).into_iter().flatten();
        let area = self.areas.get(entry.area.as_str()).map_or(&[][..], Vec::as_slice);
        let position = area.partition_point(|other| other.code < entry.code);
        let first = position.saturating_sub(MAX_RELATED / 2).min(area.len().saturating_sub(MAX_RELATED + 1));

        let mut related: Vec<&ErrorEntry> = Vec::new();
        for other in named.chain(predecessors).chain(&area[first..]) {
            if related.len() == MAX_RELATED {
                break;
            }
            if other.code != entry.code && related.iter().all(|seen| seen.code != other.code) {
                related.push(other);
            }
        }
        related
    }
}

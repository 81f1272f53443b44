//! The codes that a reader of one code's page may have been looking for, by their indexes in `all_errors`.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use crate::model::{Catalogue, CodeIndex, ErrorEntry};

/// A cap keeps a page short, and the cost of all pages linear when one area is large.
const MAX_RELATED: usize = 8;

pub(crate) struct Related {
    by_code: HashMap<String, usize>,
    predecessors: HashMap<String, Vec<usize>>,
    /// For each own code, those that its guidance names.
    mentions: Vec<Vec<usize>>,
    /// The areas of the catalogue's own codes, sorted.
    pub areas: Vec<Area>,
    /// For each own code, its area and its position there.
    places: Vec<(usize, usize)>,
}

pub(crate) struct Area {
    pub name: String,
    /// Sorted by code.
    pub errors: Vec<usize>,
}

impl Related {
    pub fn new(catalogue: &Catalogue) -> Self {
        let by_code: HashMap<_, _> =
            catalogue.all_errors().enumerate().map(|(index, entry)| (entry.code.clone(), index)).collect();
        let index = CodeIndex::new(catalogue);
        let named_by = |entry: &ErrorEntry| index.mentions(&entry.guidance).map(|(_, it)| by_code[&it.code]).collect();
        let mentions = catalogue.errors.par_iter().map(named_by).collect();
        let mut predecessors = HashMap::<_, Vec<_>>::new();
        let mut by_area = BTreeMap::<_, Vec<_>>::new();
        for (index, entry) in catalogue.errors.iter().enumerate() {
            by_area.entry(&entry.area).or_default().push(index);
            if let Some(replacement) = &entry.replaced_by {
                predecessors.entry(replacement.clone()).or_default().push(index);
            }
        }
        let mut areas = Vec::new();
        let mut places = vec![(0, 0); catalogue.errors.len()];
        for (name, mut errors) in by_area {
            errors.sort_by_cached_key(|index| {
                let entry = &catalogue.errors[*index];
                (entry.code.parse::<i64>().ok(), &entry.code)
            });
            for (position, index) in errors.iter().enumerate() {
                places[*index] = (areas.len(), position);
            }
            areas.push(Area { name: name.clone(), errors });
        }
        Self { by_code, predecessors, mentions, areas, places }
    }

    pub fn replacement(&self, entry: &ErrorEntry) -> Option<usize> {
        self.by_code.get(entry.replaced_by.as_ref()?).copied()
    }

    /// Its replacement, the codes that its guidance names, those that it replaced, then its neighbours in its area.
    pub fn to(&self, entry: &ErrorEntry, index: usize) -> impl Iterator<Item = usize> + use<> {
        let named = self.mentions.get(index).into_iter().flatten();
        let predecessors = self.predecessors.get(&entry.code).into_iter().flatten();
        let neighbours = self.places.get(index).map_or(&[][..], |(area, position)| {
            let area = &self.areas[*area].errors;
            &area[position.saturating_sub(MAX_RELATED / 2).min(area.len().saturating_sub(MAX_RELATED + 1))..]
        });

        let mut related = Vec::new();
        for other in self.replacement(entry).iter().chain(named).chain(predecessors).chain(neighbours) {
            if related.len() == MAX_RELATED {
                break;
            }
            if *other != index && !related.contains(other) {
                related.push(*other);
            }
        }
        related.into_iter()
    }
}

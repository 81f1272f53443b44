//! The properties that a store holds in memory, and which of them the current transaction has open.

use foldhash::HashMap;

use super::{Place, Property};

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    indices: HashMap<Place, usize>,
    pub properties: Vec<Property>,
    /// Indices into `properties`, sorted.
    pub open: Vec<usize>,
}

impl Ledger {
    /// Opens the properties at these places, and gives the index of each.
    pub fn open(&mut self, places: impl Iterator<Item = Place>) -> Vec<usize> {
        let index_of = |place| {
            *self.indices.entry(place).or_insert_with_key(|place| {
                self.properties.push(Property::new(place.clone()));
                self.properties.len() - 1
            })
        };
        let indices: Vec<usize> = places.map(index_of).collect();
        self.open.extend(&indices);
        self.open.sort_unstable();
        self.open.dedup();
        indices
    }

    pub fn get_mut(&mut self, place: &Place) -> Option<&mut Property> {
        self.indices.get(place).map(|&index| &mut self.properties[index])
    }

    /// Takes back the edits of the open properties, which stay open.
    pub fn undo_edits(&mut self) {
        self.open.iter().for_each(|&index| self.properties[index].undo_edits());
    }

    /// Closes the open properties, keeping their edits.
    pub fn commit(&mut self) {
        self.open.drain(..).for_each(|index| self.properties[index].keep_edits());
    }

    /// Closes the open properties, taking back their edits.
    pub fn roll_back(&mut self) {
        self.open.drain(..).for_each(|index| self.properties[index].undo_edits());
    }
}

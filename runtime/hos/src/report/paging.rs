//! Goes through a property's entities a page at a time.

use super::Reports;
use crate::data::Id;
use crate::state::Property;
use crate::store::{PAGE, Search, StoreError};

/// How many times a page's worth is examined for one page, so that a filter which few pass keeps each call short.
const MOST_READS: usize = 10;

/// Which page to give.
#[derive(Clone, Debug)]
pub struct Paging<Cursor = Id> {
    /// The [`next`](Page::next) of the page before, or `None` for the first.
    pub after: Option<Cursor>,
    /// The most entities in the page, which is at least 1. The default is 1,000.
    pub limit: usize,
}

impl<Cursor> Default for Paging<Cursor> {
    fn default() -> Self {
        Self { after: None, limit: PAGE }
    }
}

/// A part of a list, in order of id. With a filter it may be short or empty, and still have a next.
#[derive(Clone, Debug, PartialEq)]
pub struct Page<T, Cursor = Id> {
    /// What it holds.
    pub items: Vec<T>,
    /// Where the list goes on, or `None` at its end.
    pub next: Option<Cursor>,
}

impl Reports {
    /// `describe` is given the ids that the search has found, and gives an item for those that it wants.
    pub(super) async fn page<T>(
        &self,
        search: Search<'_>,
        Paging { mut after, limit }: Paging,
        describe: impl Fn(&Property, &[&Id]) -> Vec<(Id, T)>,
    ) -> Result<Page<T>, StoreError> {
        let limit = limit.max(1);
        let mut found = Vec::new();
        // One more than is wanted tells whether there is a next page.
        let mut batch = limit.saturating_add(1);
        for _ in 0..MOST_READS {
            let ids = self.store.search(&self.place, search, after.as_ref(), batch).await?;
            let read = |property: &Property| {
                let matching = ids.iter().filter(|id| search.matches(property.get(search.kind(), id)));
                describe(property, &Vec::from_iter(matching))
            };
            if !ids.is_empty() {
                found.extend(self.store.read(&self.place, read).await?);
            }
            if found.len() > limit {
                found.truncate(limit);
                after = found.last().map(|(id, _)| id.clone());
                break;
            }
            after = ids.get(batch - 1).cloned();
            if after.is_none() {
                break;
            }
            batch = PAGE;
        }
        Ok(Page { items: found.into_iter().map(|(_, item)| item).collect(), next: after })
    }
}

/// Whether a value passes one field of a filter.
pub(super) fn passes<T: PartialEq>(wanted: Option<&T>, value: Option<&T>) -> bool {
    wanted.is_none() || wanted == value
}

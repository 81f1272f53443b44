//! Where another source contradicts the authority (HOS Events 0.1, delivery rule 4).

use std::fmt;
use std::str::FromStr;

use hephkit::Closed;

use super::paging::passes;
use super::{Page, Paging, Reports};
use crate::data::Id;
use crate::state::{Conflict, FactReport, Kind, Property};
use crate::store::{Search, StoreError};

/// The authority's value, and what another source has said since.
#[derive(Clone, Debug, PartialEq, Closed)]
#[closed(schema_name = "Conflict")]
#[non_exhaustive]
pub struct ConflictReport {
    /// The value that counts.
    pub authority: FactReport,
    /// The one that contradicts it.
    pub observed: FactReport,
}

/// The last entity of a page of conflicts. It can be written as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConflictCursor(Kind, Id);

impl fmt::Display for ConflictCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0.as_str(), self.1)
    }
}

impl FromStr for ConflictCursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let cursor = text.split_once('.').and_then(|(kind, id)| {
            let kind = Kind::ALL.into_iter().find(|known| known.as_str() == kind)?;
            Some(Self(kind, id.parse().ok()?))
        });
        cursor.ok_or("must be the `next` of an earlier page")
    }
}

impl Reports {
    /// The conflicts over entities of one kind or of all, by kind and then by id. Those of one entity stay together,
    /// and count once towards the limit.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn conflicts(
        &self,
        only: Option<Kind>,
        Paging { after, limit }: Paging<ConflictCursor>,
    ) -> Result<Page<ConflictReport, ConflictCursor>, StoreError> {
        let is_wanted =
            |kind: &Kind| passes(only.as_ref(), Some(kind)) && after.as_ref().is_none_or(|it| *kind >= it.0);
        let limit = limit.max(1);
        let mut found = Vec::new();
        let mut next = None;
        for kind in Vec::from_iter(Kind::ALL.into_iter().filter(is_wanted)) {
            let describe = |property: &Property, ids: &[&Id]| {
                let with_cursor = |id: &Id| (ConflictCursor(kind, id.clone()), conflicts_of(property, kind, id));
                ids.iter().map(|&id| (id.clone(), with_cursor(id))).collect()
            };
            let after = after.as_ref().filter(|cursor| cursor.0 == kind).map(|cursor| cursor.1.clone());
            let page = self.page(Search::InConflict(kind), Paging { after, limit }, describe).await?;
            found.extend(page.items);
            next = page.next.map(|id| ConflictCursor(kind, id));
            if found.len() > limit {
                found.truncate(limit);
                next = found.last().map(|(cursor, _)| cursor.clone());
            }
            if next.is_some() {
                break;
            }
        }
        Ok(Page { items: found.into_iter().flat_map(|(_, conflicts)| conflicts).collect(), next })
    }
}

fn conflicts_of(property: &Property, kind: Kind, id: &Id) -> Vec<ConflictReport> {
    let describe = |Conflict { authority, observed }| ConflictReport {
        authority: FactReport::of(kind, id, authority),
        observed: FactReport::of(kind, id, observed),
    };
    property.get(kind, id).conflicts().map(describe).collect()
}

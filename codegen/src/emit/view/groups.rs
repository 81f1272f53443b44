//! Errors by area and by status.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::{Value, context};

use super::record::{Field, View, fields};
use super::{Scope, errors};
use crate::model::Catalogue;

pub(super) struct AreaView {
    scope: Arc<Scope>,
    index: usize,
}

impl View for AreaView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Its name. That is empty for the errors that have no area.
        name: &view.scope.subject.related.areas[view.index].name,
        /// A [link](#link) to each of its errors, sorted by code.
        errors: {
            let area = view.index;
            let length = view.scope.subject.related.areas[area].errors.len();
            view.scope.list(length, move |scope, at| errors::link(scope, scope.subject.related.areas[area].errors[at]))
        },
    };
}

pub(super) fn area(scope: &Arc<Scope>, index: usize) -> Value {
    AreaView { scope: Arc::clone(scope), index }.into_value()
}

pub(super) struct StatusGroup {
    status: Option<u16>,
    errors: Vec<usize>,
}

pub(super) fn by_status(catalogue: &Catalogue) -> Vec<StatusGroup> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut without = Vec::new();
    for (index, entry) in catalogue.all_errors().enumerate() {
        entry.statuses.iter().for_each(|status| groups.entry(*status).or_default().push(index));
        without.extend(entry.statuses.is_empty().then_some(index));
    }
    let groups = groups.into_iter().map(|(status, errors)| StatusGroup { status: Some(status), errors });
    groups.chain((!without.is_empty()).then_some(StatusGroup { status: None, errors: without })).collect()
}

pub(super) struct StatusView {
    scope: Arc<Scope>,
    index: usize,
}

impl StatusView {
    fn group(&self) -> &StatusGroup {
        &self.scope.subject.statuses[self.index]
    }

    fn headers(&self) -> Value {
        let mut counts = BTreeMap::<_, (&str, usize)>::new();
        for header in self.group().errors.iter().flat_map(|index| &self.scope.subject.entry(*index).headers) {
            counts.entry(header.to_ascii_lowercase()).or_insert((header, 0)).1 += 1;
        }
        let pair =
            |(name, count): (&str, usize)| Value::from([name.into(), Value::from(count == self.group().errors.len())]);
        counts.into_values().map(pair).collect()
    }
}

impl View for StatusView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The status, or none.
        status: view.group().status,
        /// Each [error](#error) that may have it.
        errors: view.group().errors.iter().map(|index| view.scope.error(*index)).collect::<Value>(),
        /// A pair for each header that one of them promises: its name, and whether all of them do.
        headers: view.headers(),
    };
}

pub(super) fn status(scope: &Arc<Scope>, index: usize) -> Value {
    StatusView { scope: Arc::clone(scope), index }.into_value()
}

/// The first of `statuses` that has a code of its own, with that code, or none.
pub(super) fn bare_status(scope: &Arc<Scope>, statuses: &[u16]) -> Value {
    let found = statuses.iter().find_map(|status| scope.subject.bare_statuses.get_key_value(status));
    found.map(|(status, index)| context! { status => *status, error => scope.error(*index) }).into()
}

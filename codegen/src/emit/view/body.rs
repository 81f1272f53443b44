//! Where an error response holds each member.

use std::sync::Arc;

use minijinja::{Value, context};

use super::record::{Field, View, fields, stored};
use crate::model::Body;

pub(super) struct BodyView {
    body: Body,
    layout: Value,
}

impl BodyView {
    pub fn new(body: &Body) -> Self {
        let places = Vec::from_iter(body.pointers().map(|(member, pointer)| (member, &pointer.segments[..])));
        Self { body: body.clone(), layout: node(&[], &places, body.members_parent()) }
    }

    fn places(&self) -> Value {
        let places =
            self.body.pointers().filter_map(|(member, pointer)| Some((member, pointer.segments.split_last()?)));
        places.map(|(member, (name, parent))| context! { member, name, parent => path(parent) }).collect()
    }

    fn taken_names(&self) -> Value {
        let parent = self.body.members_parent();
        let mut names = Body::STANDARD_MEMBERS.to_vec();
        for name in self.body.pointers().filter_map(|(_, pointer)| pointer.segments.strip_prefix(parent)?.first()) {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        Value::from_iter(names)
    }
}

impl View for Arc<BodyView> {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Whether the settings have `body`. If not, the rest describes RFC 9457.
        is_custom: view.body.is_custom,
        /// The `Content-Type`.
        media_type: &view.body.media_type,
        /// For each standard member that is sent: the `member`, the steps to its `parent`, and its `name` there. The
        /// step `0` is the first item of a list.
        places: view.places(),
        /// The steps to the object that holds the extension members.
        members_parent: path(view.body.members_parent()),
        /// The names that an extension member cannot have.
        taken_names: view.taken_names(),
        /// The places as a tree. A node has a `name`, `children`, `is_list`, `holds_members`, the standard `members`
        /// below it, and its own `member` if it is a leaf.
        layout: &view.layout,
    };

    fn other(&self, key: &str) -> Option<Value> {
        stored(&self.body, key)
    }
}

fn path(steps: &[String]) -> Value {
    steps.iter().map(|step| if step == "0" { Value::from(0) } else { Value::from(step) }).collect()
}

/// The part of a body at `at`, given the `places` that lie within it.
fn node(at: &[String], places: &[(&str, &[String])], members_parent: &[String]) -> Value {
    let mut inner: Vec<&[String]> = Vec::new();
    for child in places.iter().filter_map(|(_, place)| place.get(..=at.len())) {
        if !inner.contains(&child) {
            inner.push(child);
        }
    }
    let child = |child: &&[String]| {
        let within = Vec::from_iter(places.iter().copied().filter(|(_, place)| place.starts_with(child)));
        node(child, &within, members_parent)
    };
    context! {
        name => at.last().map(String::as_str),
        children => inner.iter().map(child).collect::<Value>(),
        is_list => inner.iter().any(|child| child[at.len()] == "0"),
        holds_members => at == members_parent,
        members => places.iter().map(|(member, _)| *member).collect::<Value>(),
        member => places.first().filter(|_| inner.is_empty()).map(|(member, _)| *member),
    }
}

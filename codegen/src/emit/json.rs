//! JSON that keeps its members in the order given, whichever features serde_json was built with.

use std::borrow::Cow;

use serde::ser::{Serialize, Serializer};
use serde_json::Value;

#[derive(Clone)]
pub(crate) enum Json<'a> {
    Text(Cow<'a, str>),
    /// A number, a boolean or text that is already a [`Value`].
    Scalar(Value),
    List(Vec<Self>),
    Object(Vec<(&'a str, Self)>),
}

impl<'a> Json<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    /// Adds a member to the object at the end of `path`, and makes what is missing on the way. `0` enters a list.
    pub fn put(&mut self, path: &'a [String], name: &'a str, value: Self) {
        let empty = || Self::Object(Vec::new());
        match (self, path) {
            (Self::Object(members), []) => members.push((name, value)),
            (Self::List(items), [_, rest @ ..]) => items[0].put(rest, name, value),
            (whole, [step, ..]) if step == "0" => {
                *whole = Self::List(vec![empty()]);
                whole.put(path, name, value);
            }
            (Self::Object(members), [step, rest @ ..]) => {
                let position = members.iter().position(|(name, _)| name == step).unwrap_or_else(|| {
                    members.push((step, empty()));
                    members.len() - 1
                });
                members[position].1.put(rest, name, value);
            }
            _ => unreachable!("the loader refuses a body whose places overlap"),
        }
    }

    /// The member at `path`, which must be there. A list stands for its first item, with or without the step `0`.
    pub fn member_mut(&mut self, path: &[&str]) -> &mut (&'a str, Self) {
        let (members, position) = self.locate(path);
        &mut members[position]
    }

    /// Removes [the member](Self::member_mut) at `path`.
    pub fn remove(&mut self, path: &[&str]) {
        let (members, position) = self.locate(path);
        members.remove(position);
    }

    fn locate(&mut self, path: &[&str]) -> (&mut Vec<(&'a str, Self)>, usize) {
        match (self, path) {
            (Self::List(items), ["0", rest @ ..] | rest) => items[0].locate(rest),
            (Self::Object(members), [step, rest @ ..]) => {
                let position = members.iter().position(|(name, _)| name == step).expect("the path leads to a member");
                if rest.is_empty() { (members, position) } else { members[position].1.locate(rest) }
            }
            _ => unreachable!("the path leads to a member"),
        }
    }

    pub fn compact(&self) -> String {
        serde_json::to_string(self).expect("names are text")
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(name, value)| (name, value))),
        }
    }
}

//! Maps: those whose keys we choose, and those whose keys the user does.

use super::tree::NodeKind;
use super::{Unique, Value};
use crate::diagnostic::{Diagnostic, Origin, listed, nearest};

/// The values of a map whose keys have been checked.
pub struct Fields<'a> {
    map: Value<'a>,
    what: &'a str,
    values: Vec<(&'static str, Value<'a>, Value<'a>)>,
    /// Keys that an unknown key was taken to be a slip for. They are not reported again as missing.
    misspelt: Vec<&'static str>,
}

impl<'a> Value<'a> {
    /// A map that may hold only `keys`, each once. `what` names it in messages, as in "an attribute".
    pub fn fields(self, what: &'a str, keys: &'static [impl AsRef<str>]) -> Option<Fields<'a>> {
        let keys = || keys.iter().map(AsRef::as_ref);
        let NodeKind::Map(pairs) = &self.node.kind else {
            return Value { name: what, ..self }.mismatch("a map", &format!("its keys are {}", listed(keys())));
        };
        let mut fields = Fields { map: self, what, values: Vec::with_capacity(pairs.len()), misspelt: Vec::new() };
        for (key, node) in pairs.iter().take_while(|_| !self.is_given_up()) {
            let key = Value { node: key, name: "a key", ..self };
            let Some(written) = key.scalar() else { continue };
            if written == "<<" {
                // What it would have brought is not reported again as missing.
                fields.misspelt.extend(keys());
                let fault = Diagnostic::error("the merge key `<<` is not part of YAML 1.2").at(key.place(), "");
                self.report(fault.help("write each key out; one value can still be shared, as `&name` and `*name`"));
                continue;
            }
            let Some(name) = keys().find(|name| *name == written) else {
                fields.misspelt.extend(nearest(written, keys()));
                let fault = Diagnostic::error(format!("unknown key `{written}` in {what}")).at(key.place(), "");
                self.report(fault.suggest(written, keys(), format!("the keys are {}", listed(keys()))));
                continue;
            };
            match fields.values.iter().find(|(seen, ..)| *seen == name) {
                Some((_, first, _)) => self.report(super::unique::repeated("key", name, key.place(), first.place())),
                None => fields.values.push((name, key, Value { node, name, ..self })),
            }
        }
        Some(fields)
    }

    /// The value of `key`, if this is a map that has it. Records nothing.
    pub fn get(self, key: &'a str) -> Option<Self> {
        let NodeKind::Map(pairs) = &self.node.kind else { return None };
        let (_, node) =
            pairs.iter().find(|(written, _)| matches!(&written.kind, NodeKind::Text(text) if text == key))?;
        Some(Value { node, name: key, ..self })
    }

    /// Reads each key and value of a map whose keys are the user's, and keeps those without a fault.
    pub fn each_pair<T>(self, mut reader: impl FnMut(Value<'a>, Value<'a>) -> Option<T>) -> Vec<T> {
        let NodeKind::Map(pairs) = &self.node.kind else {
            return self.mismatch("a map", "write `name: value` lines").unwrap_or_default();
        };
        let mut keys = Unique::new("key");
        let read = |(key, node): &'a (_, _)| {
            let key = Value { node: key, name: "a key", ..self };
            let name = key.scalar()?;
            keys.insert(name, key)?;
            reader(key, Value { node, name, ..self })
        };
        pairs.iter().take_while(|_| !self.is_given_up()).filter_map(read).collect()
    }
}

impl<'a> Fields<'a> {
    /// The value of `key`, whose absence is a fault.
    pub fn required(&self, key: &str) -> Option<Value<'a>> {
        let value = self.optional(key);
        if value.is_none() && !self.misspelt.contains(&key) {
            return self.map.refuse(format!("missing key `{key}` in {}", self.what), format!("add `{key}: ...`"));
        }
        value
    }

    /// The value of `key`, if it is there.
    pub fn optional(&self, key: &str) -> Option<Value<'a>> {
        self.values.iter().find(|(name, ..)| *name == key).map(|(.., value)| *value)
    }

    /// Whether a key was reported as a slip for another, so that what seems to be missing may not be.
    pub fn has_unknown_key(&self) -> bool {
        !self.misspelt.is_empty()
    }

    /// The places of the map and its values, to keep in the model.
    pub fn origin(&self) -> Origin {
        let values = self.values.iter().map(|(name, _, value)| (*name, value.node.span.clone())).collect();
        Origin { entry: self.map.place(), values }
    }
}

//! Finds names that are written twice, or that become one name in generated code.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Value;
use crate::diagnostic::{Diagnostic, Place};

/// The names of one kind seen so far.
pub struct Unique<'a> {
    what: &'static str,
    names: HashMap<&'a str, Value<'a>>,
    identifiers: HashMap<String, (&'a str, Value<'a>)>,
}

impl<'a> Unique<'a> {
    /// `what` names the kind in messages, as in "attribute".
    pub fn new(what: &'static str) -> Self {
        Self { what, names: HashMap::new(), identifiers: HashMap::new() }
    }

    /// Adds `name`, written at `value`. A repeat is a fault that shows both places.
    pub fn insert(&mut self, name: &'a str, value: Value<'a>) -> Option<()> {
        match self.names.entry(name) {
            Entry::Vacant(vacant) => {
                vacant.insert(value);
                Some(())
            }
            Entry::Occupied(first) => {
                value.report(repeated(self.what, name, value.place(), first.get().place()));
                None
            }
        }
    }

    /// Adds an identifier that generated code gives to `name`. Another name with the same identifier is a fault.
    pub fn reserve(&mut self, identifier: &str, name: &'a str, value: Value<'a>) -> Option<()> {
        let (other, first) = *self.identifiers.entry(identifier.to_owned()).or_insert((name, value));
        if other == name {
            return Some(());
        }
        let fault = Diagnostic::error(format!("`{other}` and `{name}` would both be `{identifier}` in generated code"))
            .at(value.place(), format!("this {} becomes `{identifier}`", self.what))
            .at(first.place(), "and so does this one")
            .help("rename one of them");
        value.report(fault);
        None
    }
}

pub(crate) fn repeated(what: &str, name: &str, again: Place, first: Place) -> Diagnostic {
    Diagnostic::error(format!("the {what} `{name}` is written twice"))
        .at(again, "written again here")
        .at(first, "first written here")
        .help("remove or rename one of them")
}

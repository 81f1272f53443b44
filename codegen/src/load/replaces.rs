//! Entries that are sent in place of a HEPH code: those that say so with `replaces`, and those that have its name.

use std::collections::HashMap;

use super::errors::{SET_HERE, wrong_prefix};
use crate::diagnostic::{Diagnostic, Place};
use crate::model::{CodeScheme, ErrorEntry, HephCode, Settings};

/// Whether the built-in catalogue has any bearing on `entry`.
pub(super) fn concerns_heph(entry: &ErrorEntry) -> bool {
    !entry.replaces.is_empty() || has_standard_prefix(entry)
}

fn has_standard_prefix(entry: &ErrorEntry) -> bool {
    HephCode::parse(&entry.code).is_some_and(|code| code.prefix == HephCode::STANDARD_PREFIX)
}

/// The built-in catalogue, and which of its codes have been replaced so far.
pub(super) struct Replacements<'a> {
    heph: &'a [ErrorEntry],
    is_included: bool,
    replaced: HashMap<&'a str, Place>,
}

impl<'a> Replacements<'a> {
    /// `heph` is empty if this program has no built-in catalogue, and `replaces` is then taken on trust.
    pub fn new(heph: &'a [ErrorEntry], is_included: bool) -> Self {
        Self { heph, is_included, replaced: HashMap::new() }
    }

    pub fn has(&self, heph_code: &str) -> bool {
        self.replaced.contains_key(heph_code)
    }

    /// Checks `entry` against each code that it replaces, and gives it the members that the kit sends with those.
    pub fn apply(&mut self, entry: &mut ErrorEntry, settings: &Settings, faults: &mut Vec<Diagnostic>) {
        if let Some(namesake) = self.find(&entry.code) {
            // A catalogue that stands apart from the built-in one may use its codes as it likes.
            let is_free = !self.is_included && CodeScheme::of(settings).accepts(&entry.code);
            if !entry.replaces.contains(&entry.code) && (!is_free || misfit(entry, namesake).is_none()) {
                entry.replaces.push(entry.code.clone());
            }
        } else if has_standard_prefix(entry) && is_foreign(entry, settings) {
            let fault = wrong_prefix(&entry.code, settings).at(entry.origin.key("code"), "");
            faults.push(fault.at(settings.origin.key("prefix"), SET_HERE));
        }
        if !self.heph.is_empty() {
            faults.extend(entry.replaces.clone().iter().filter_map(|code| self.replace(code, entry).err()));
        }
    }

    fn replace(&mut self, code: &str, entry: &mut ErrorEntry) -> Result<(), Diagnostic> {
        let place = entry.origin.key(if code == entry.code { "code" } else { "replaces" });
        let Some(original) = self.find(code) else {
            let known = self.heph.iter().map(|entry| entry.code.as_str());
            let fault =
                Diagnostic::error(format!("`replaces` names `{code}`, which the kit never sends")).at(place, "");
            return Err(fault.suggest(code, known, "remove it"));
        };
        if let Some(first) = self.replaced.insert(&original.code, place.clone()) {
            let fault = Diagnostic::error(format!("`{code}` is replaced twice")).at(place, "").at(first, "and here");
            return Err(fault.help("keep one of them"));
        }
        if let Some((problem, help)) = misfit(entry, original) {
            let fault = Diagnostic::error(format!("this cannot be sent in place of `{code}`: {problem}"));
            return Err(fault.at(place, "").help(help));
        }
        let is_missing = |name: &str| entry.members.iter().all(|own| own.name != name);
        let inherited = Vec::from_iter(original.members.iter().filter(|member| is_missing(&member.name)).cloned());
        entry.inherited_members += inherited.len();
        entry.members.extend(inherited);
        Ok(())
    }

    fn find(&self, code: &str) -> Option<&'a ErrorEntry> {
        self.heph.iter().find(|entry| entry.code == code)
    }
}

/// Whether `entry` is one of this catalogue's, and its prefix has yet to be refused.
fn is_foreign(entry: &ErrorEntry, settings: &Settings) -> bool {
    let is_heph = !settings.origin.has_key("code_pattern") && !settings.prefix.is_empty();
    is_heph && entry.catalogue == settings.prefix && !CodeScheme::of(settings).accepts(&entry.code)
}

/// Why `entry` cannot be sent wherever `original` would be, and what to do about it.
fn misfit(entry: &ErrorEntry, original: &ErrorEntry) -> Option<(String, String)> {
    let status = original.status?;
    let is_retyped = |name: &str, value_type: &str| {
        original.members.iter().any(|member| member.name == name && member.value_type.name() != value_type)
    };
    if !entry.statuses.is_empty() && !entry.statuses.contains(&status) {
        Some((format!("that has the status {status}"), format!("replace it with a code whose status is {status}")))
    } else if entry.retired.is_some() {
        Some(("this is retired".to_owned(), "move `replaces` to a live code".to_owned()))
    } else if let Some(member) = entry.members.iter().find(|member| member.required) {
        Some((format!("the kit has no value for its member `{}`", member.name), "make it optional".to_owned()))
    } else {
        let member = entry.members.iter().find(|member| is_retyped(&member.name, &member.value_type.name()))?;
        let help = "remove the member; this code takes on the members of the one that it replaces";
        Some((format!("the kit sends `{}` with another type", member.name), help.to_owned()))
    }
}

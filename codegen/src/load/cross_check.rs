//! What must hold between the error entries of a catalogue and of those that it includes.

use std::collections::{HashMap, HashSet};

use super::errors::needs_one_status;
use crate::diagnostic::{Diagnostic, Place};
use crate::model::code::page_name;
use crate::model::{ErrorEntry, Settings, ValueType};
use crate::yaml::{MAX_FAULTS, repeated};

/// How many unknown replacements get a suggestion, which takes a comparison with each live code.
const MAX_SUGGESTIONS: usize = 100;

/// The faults between entries. Where an own entry clashes with an included one, the fault is the own entry's.
pub(super) fn faults(own: &[ErrorEntry], included: &[ErrorEntry], settings: &Settings) -> Vec<Diagnostic> {
    let entries = &Vec::from_iter(included.iter().chain(own));
    let mut faults = Vec::new();
    let mut by_code = HashMap::with_capacity(entries.len());
    let mut by_identifier = HashMap::with_capacity(2 * entries.len());
    let mut by_type = HashMap::new();
    for &entry in entries {
        if faults.len() > MAX_FAULTS {
            return faults;
        }
        let first = *by_code.entry(entry.code.as_str()).or_insert(entry);
        if !std::ptr::eq(first, entry) {
            faults.push(same_code(entry, first, included.as_ptr_range().contains(&std::ptr::from_ref(first))));
            continue;
        }
        faults.extend([&entry.variant, &entry.constant].into_iter().find_map(|identifier| {
            let first = *by_identifier.entry(identifier).or_insert(entry);
            (!std::ptr::eq(first, entry)).then(|| same_identifier(entry, first, identifier))
        }));
        // RFC 9457 4.2.1 leaves it to the status to tell apart problems whose type is `about:blank`.
        if settings.body.code.is_none() && entry.type_url != "about:blank" {
            let first = *by_type.entry(&entry.type_url).or_insert(entry);
            faults.extend((!std::ptr::eq(first, entry)).then(|| same_type(entry, first)));
        }
    }
    if settings.kit.is_some() {
        let unsendable = included.iter().filter(|entry| entry.statuses.len() != 1).take(MAX_FAULTS);
        faults.extend(unsendable.map(|entry| needs_one_status(entry.origin.key("status"), settings)));
    }
    faults.extend(alias_faults(entries, &by_code).take(MAX_FAULTS));
    faults.extend(replacement_faults(entries, &by_code).take(MAX_FAULTS));
    faults
}

fn same_code(entry: &ErrorEntry, first: &ErrorEntry, is_first_included: bool) -> Diagnostic {
    if !is_first_included {
        return repeated("code", &entry.code, entry.origin.key("code"), first.origin.key("code"));
    }
    Diagnostic::error(format!("the code `{}` is also in an included catalogue", entry.code))
        .at(entry.origin.key("code"), "")
        .at(first.origin.key("code"), "included from here")
        .help("remove or rename one of them")
}

fn same_identifier(entry: &ErrorEntry, first: &ErrorEntry, identifier: &str) -> Diagnostic {
    let named_at = |entry: &ErrorEntry| entry.origin.key(if entry.name.is_some() { "name" } else { "code" });
    Diagnostic::error(format!("`{}` and `{}` would both be `{identifier}` in generated code", first.code, entry.code))
        .at(named_at(entry), "")
        .at(named_at(first), "")
        .help("give one of them a `name` of its own, as in `name: InsufficientFunds`")
}

fn same_type(entry: &ErrorEntry, first: &ErrorEntry) -> Diagnostic {
    let message = format!("`{}` and `{}` have one `type`, and the body has no `code`", first.code, entry.code);
    let fault = Diagnostic::error(message).at(entry.origin.key("type"), "").at(first.origin.key("type"), "");
    fault.help("a client could not tell them apart: make them one entry, with a list of statuses if need be")
}

fn alias_faults<'a>(
    entries: &'a [&'a ErrorEntry],
    by_code: &'a HashMap<&str, &ErrorEntry>,
) -> impl Iterator<Item = Diagnostic> {
    let mut seen = HashMap::<&str, Place>::new();
    let aliases = entries.iter().flat_map(|entry| entry.aliases.iter().map(move |alias| (entry, alias.code.as_str())));
    aliases.filter_map(move |(entry, alias)| {
        let place = entry.origin.key("aliases");
        if let Some(other) = by_code.get(alias) {
            let fault = Diagnostic::error(format!("the alias `{alias}` is also a code"))
                .at(place, "")
                .at(other.origin.key("code"), "registered here");
            return Some(fault.help("remove the alias; a code that has a successor takes `retired` and `replaced_by`"));
        }
        seen.insert(alias, place.clone()).map(|first| repeated("alias", alias, place, first))
    })
}

fn replacement_faults<'a>(
    entries: &'a [&'a ErrorEntry],
    by_code: &'a HashMap<&str, &ErrorEntry>,
) -> impl Iterator<Item = Diagnostic> {
    let mut unknown = 0;
    entries.iter().filter_map(move |entry| {
        let code = entry.replaced_by.as_deref()?;
        let fault = |problem| {
            Diagnostic::error(format!("`replaced_by` names `{code}`, which is {problem}"))
                .at(entry.origin.key("replaced_by"), "")
        };
        let Some(replacement) = by_code.get(code) else {
            unknown += 1;
            let candidates = entries.iter().take_while(|_| unknown <= MAX_SUGGESTIONS);
            let live = candidates.filter(|entry| entry.retired.is_none()).map(|entry| entry.code.as_str());
            return Some(fault("not registered").suggest(code, live, "name a live code, or add this one"));
        };
        let retired = replacement.retired.map(|_| replacement.origin.key("retired"))?;
        Some(fault("itself retired").at(retired, "it is retired here").help("name a live code"))
    })
}

/// Gives each code and alias a page that no other has, even on a disk that ignores case.
pub(super) fn assign_pages<'a>(entries: impl Iterator<Item = &'a mut ErrorEntry>) {
    // A page's address should last, so the likeliest to have been there first chooses first: a code before an alias,
    // one that is its own page's name before one that is not, and one without a `name` before one that needed it.
    let mut claims = Vec::new();
    for ErrorEntry { code, name, page, aliases, .. } in entries {
        *page = page_name(code);
        claims.push(((false, page != code, name.is_some()), &*code, page));
        for alias in aliases {
            alias.page = page_name(&alias.code);
            claims.push(((true, alias.page != alias.code, false), &alias.code, &mut alias.page));
        }
    }
    claims.sort_by_key(|(rank, ..)| *rank);
    let mut taken = HashSet::with_capacity(claims.len());
    for (_, code, page) in claims {
        while !taken.insert(page.to_ascii_lowercase()) {
            *page = format!("{page}-{}", &crate::model::currency_row::sha256(code.as_bytes())[..6]);
        }
    }
}

/// Each choice and object that a member of `entries` uses, once, and after those that it holds.
pub(super) fn member_types(entries: &[&ErrorEntry], faults: &mut Vec<Diagnostic>) -> Vec<ValueType> {
    let mut found = MemberTypes { in_order: Vec::new(), by_name: HashMap::new(), faults };
    for member in entries.iter().flat_map(|entry| &entry.members) {
        found.add(&member.value_type, &member.origin.entry());
    }
    found.in_order
}

struct MemberTypes<'a, 'f> {
    in_order: Vec<ValueType>,
    by_name: HashMap<&'a str, (&'a ValueType, Place)>,
    faults: &'f mut Vec<Diagnostic>,
}

impl<'a> MemberTypes<'a, '_> {
    fn add(&mut self, value_type: &'a ValueType, place: &Place) {
        let item = value_type.item();
        let Some(name) = item.type_name() else { return };
        if let Some((first, first_place)) = self.by_name.get(name) {
            // Within one catalogue, a clash was refused when its types were read.
            if !first.is_same_definition(item) {
                let fault = Diagnostic::error(format!("two types would both be `{name}` in generated code"));
                let fault = fault.at(place.clone(), "this one").at(first_place.clone(), "and this one");
                self.faults.push(fault.help("rename one of them"));
            }
            return;
        }
        self.by_name.insert(name, (item, place.clone()));
        for member in item.members() {
            self.add(&member.value_type, &member.origin.entry());
        }
        self.in_order.push(item.clone());
    }
}

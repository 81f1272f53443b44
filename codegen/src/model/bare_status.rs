//! Which code is sent for an error of which only the status is known.

use std::collections::BTreeMap;

use super::status::status_name;
use super::{Catalogue, ErrorEntry};

/// What APIs often call a status, beside its name in HTTP. Some are gRPC's.
const OTHER_NAMES: [(u16, &str); 14] = [
    (400, "invalid argument"),
    (400, "invalid request"),
    (401, "unauthenticated"),
    (403, "permission denied"),
    (404, "resource not found"),
    (413, "content too large"),
    (422, "unprocessable content"),
    (422, "validation error"),
    (422, "validation failed"),
    (429, "rate limit exceeded"),
    (500, "internal"),
    (500, "internal error"),
    (500, "server error"),
    (503, "unavailable"),
];

impl Catalogue {
    /// Each status that has a code of its own, with that code's index in [`Self::all_errors`].
    ///
    /// That is the entry which stands for the kit's code, or else one that is named for the status. A mere entry with
    /// the status will not do: "Card expired" is no answer to a malformed URL.
    pub(crate) fn codes_for_bare_statuses(&self) -> BTreeMap<u16, usize> {
        let best_first = [statuses_replaced, status_as_the_kits_code, statuses_named];
        let mut codes = BTreeMap::new();
        for statuses_of in best_first {
            for (index, entry) in self.all_errors().enumerate() {
                for status in statuses_of(entry) {
                    codes.entry(status).or_insert(index);
                }
            }
        }
        codes
    }
}

fn statuses_replaced(entry: &ErrorEntry) -> Vec<u16> {
    entry.replaces.iter().filter_map(|code| kit_status(code)).collect()
}

fn status_as_the_kits_code(entry: &ErrorEntry) -> Vec<u16> {
    Vec::from_iter(kit_status(&entry.code).filter(|status| entry.statuses == [*status] && needs_nothing(entry)))
}

fn statuses_named(entry: &ErrorEntry) -> Vec<u16> {
    let fits = |status: &u16| needs_nothing(entry) && entry.headers.is_empty() && is_named_for(entry, *status);
    entry.statuses.iter().copied().filter(fits).collect()
}

/// The bare status for which the kit sends `code`.
fn kit_status(code: &str) -> Option<u16> {
    match code {
        "HEPH-AUTH-401" => Some(401),
        "HEPH-AUTH-403" => Some(403),
        "HEPH-NF-404" => Some(404),
        "HEPH-VAL-422" => Some(422),
        "HEPH-RATE-429" => Some(429),
        "HEPH-GEN-500" => Some(500),
        _ => code.strip_prefix("HEPH-HTTP-")?.parse().ok().filter(|status| (400..600).contains(status)),
    }
}

fn needs_nothing(entry: &ErrorEntry) -> bool {
    entry.retired.is_none() && entry.members.iter().all(|member| !member.required)
}

fn is_named_for(entry: &ErrorEntry, status: u16) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase())
    }
    let is_called = |name: &str| {
        letters(name).next().is_some() && [&entry.code, &entry.title].iter().any(|own| letters(own).eq(letters(name)))
    };
    is_called(&status_name(status)) || OTHER_NAMES.iter().any(|(named, name)| *named == status && is_called(name))
}

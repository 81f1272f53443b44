//! The index that assets/search.js loads once a reader starts to search.

use crate::emit::File;

pub(super) const INDEX: &str = "assets/search-index.js";

/// Something that search can find.
#[derive(Default)]
pub(super) struct SearchEntry {
    /// From the site's root.
    pub href: String,
    /// What a program calls it, such as a code.
    pub name: String,
    pub title: String,
    /// Up to three characters, such as a status.
    pub badge: String,
    pub summary: String,
    /// Searched, and not shown.
    pub more: String,
    /// Aliases, identifiers in generated code, and a `type` of its own.
    pub other_names: Vec<String>,
    /// Whether text that holds its name is about it. A log line names currencies and attributes in passing.
    pub identifies_message: bool,
    /// A word for an entry that is no longer in use.
    pub caution: Option<&'static str>,
}

/// assets/search-match.js reads the rows in this order.
pub(super) fn index(entries: impl Iterator<Item = SearchEntry>) -> File {
    let row = |it: SearchEntry| {
        (it.href, it.name, it.title, it.badge, it.summary, it.more, it.other_names, it.identifies_message, it.caution)
    };
    let rows = serde_json::to_string(&Vec::from_iter(entries.map(row))).expect("a list has no keys to refuse");
    File::new(INDEX, format!("window.searchIndex = {rows};\n"))
}

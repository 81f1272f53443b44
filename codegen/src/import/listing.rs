//! Finds the errors in JSON or YAML: a list of entries or a map from code to entry, perhaps wrapped or in groups.

use super::headings::{EntryKey, plain};
use super::table::{SourceRow, Table};
use crate::diagnostic::{Diagnostic, Place};
use crate::yaml::{Content, Data, Pair};

/// What files call the collection itself, in plain form.
const COLLECTIONS: [&str; 10] =
    ["errors", "errorcodes", "codes", "problems", "problemtypes", "catalog", "catalogue", "entries", "items", "data"];

/// What files say about themselves, beside entries that are maps.
const ABOUT_FILE: [&str; 6] = ["version", "name", "title", "description", "comment", "_comment"];

pub(super) fn read(root: &Data) -> Result<Table, Diagnostic> {
    let mut table = Table { has_types: true, ..Table::default() };
    collect(root, None, &mut table)?;
    Ok(table)
}

fn collect(collection: &Data, group: Option<&Data>, table: &mut Table) -> Result<(), Diagnostic> {
    for item in collection.items() {
        match item.pairs() {
            [] => table.push(row(None, item, &item.place, group))?,
            // `- card_declined: The card was declined.`
            [only] if EntryKey::of_heading(&only.key).is_none() => collect(item, group, table)?,
            pairs if pairs.iter().any(is_named_collection) && !has_heading(item, EntryKey::Code) => {
                collect(item, item.get("name").or(group), table)?;
            }
            _ => table.push(row(None, item, &item.place, group))?,
        }
    }

    let pairs = collection.pairs();
    let is_wrapper = pairs.iter().any(is_named_collection) || pairs.iter().any(|pair| is_list_of_maps(&pair.value));
    let has_entries = pairs.iter().any(|pair| is_entry(&pair.value));
    for pair in pairs {
        let is_about_file = has_entries && pair.value.scalar().is_some() && ABOUT_FILE.contains(&pair.key.as_str());
        let key = &pair.key_data;
        if is_named_collection(pair) {
            collect(&pair.value, group, table)?;
        } else if is_list_of_maps(&pair.value) || !is_wrapper && is_group(&pair.value) {
            collect(&pair.value, Some(key), table)?;
        } else if pair.key.starts_with('$') || is_about_file || is_wrapper && !is_plainly_error(&pair.value) {
            table.notes.push(format!("passed over `{}` (line {}), which is no error", pair.key, key.place.line()));
        } else {
            table.push(row(Some(&pair.key), &pair.value, &key.place, group))?;
        }
    }
    Ok(())
}

fn row(key: Option<&str>, value: &Data, place: &Place, group: Option<&Data>) -> SourceRow {
    let only = |heading: &str| vec![(heading.to_owned(), value.clone())];
    let mut fields = match &value.content {
        Content::Map(pairs) => pairs.iter().map(|pair| (pair.key.clone(), pair.value.clone())).collect(),
        Content::Null => Vec::new(),
        // An item of a list, or the number in `NOT_FOUND: 1001`.
        _ if key.is_none() || value.is_number() => only("code"),
        _ => only("message"),
    };
    fields.extend(group.map(|group| ("group".to_owned(), group.clone())));
    SourceRow { fields, key: key.map(str::to_owned), place: place.clone() }
}

fn is_named_collection(pair: &Pair) -> bool {
    // One code that is called `retry` does not make an entry of the whole map.
    let fields = pair.value.pairs().iter().filter(|pair| EntryKey::of_heading(&pair.key).is_some()).count();
    let is_one_entry = is_entry(&pair.value) && 2 * fields >= pair.value.pairs().len();
    let is_collection = pair.value.is_list() || pair.value.is_map() && !is_one_entry;
    is_collection && COLLECTIONS.contains(&plain(&pair.key).as_str())
}

fn is_list_of_maps(value: &Data) -> bool {
    value.items().first().is_some_and(Data::is_map)
}

fn is_group(value: &Data) -> bool {
    !value.pairs().is_empty() && !is_entry(value)
}

fn is_entry(value: &Data) -> bool {
    value.pairs().iter().any(|pair| EntryKey::of_heading(&pair.key).is_some() && !is_nested_entry(&pair.value))
}

/// A map of translations is a field's value. Any other map under a name like `retry` is an error of that name.
fn is_nested_entry(value: &Data) -> bool {
    value.is_map() && value.get("en").is_none()
}

/// A title and a description alone may as well be the file's own.
fn is_plainly_error(value: &Data) -> bool {
    [EntryKey::Code, EntryKey::Status, EntryKey::DetailHint].into_iter().any(|key| has_heading(value, key))
}

fn has_heading(entry: &Data, key: EntryKey) -> bool {
    entry.pairs().iter().any(|pair| EntryKey::of_heading(&pair.key) == Some(key))
}

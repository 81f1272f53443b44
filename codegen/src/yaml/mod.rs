//! Reads YAML so that every value knows its place and one pass finds every fault.
//!
//! A reader that finds a fault records it and returns `None`; the caller carries on with the next value.

#[cfg(feature = "full")]
mod data;
mod fields;
mod tree;
mod unique;
mod value;

use std::cell::RefCell;

#[cfg(feature = "full")]
pub(crate) use data::{Content, Data, Pair};
pub use fields::Fields;
pub use unique::Unique;
pub(crate) use unique::repeated;
pub use value::Value;

use crate::diagnostic::{Diagnostic, Source};

/// A file that is wrong throughout is not read to its end: nobody would read the faults, and suggestions are slow.
pub(crate) const MAX_FAULTS: usize = 1000;

struct Document<'a> {
    source: &'a Source,
    max_faults: usize,
    faults: RefCell<Vec<Diagnostic>>,
}

/// Parses `source` and hands its root to `reader`, adding to `faults`. Returns `None` if it is not YAML.
pub fn read<T>(source: &Source, faults: &mut Vec<Diagnostic>, reader: impl FnOnce(Value<'_>) -> T) -> Option<T> {
    read_up_to(MAX_FAULTS, source, faults, reader)
}

/// As [`read`], with another limit on the faults after which reading stops.
pub(crate) fn read_up_to<T>(
    max_faults: usize,
    source: &Source,
    faults: &mut Vec<Diagnostic>,
    reader: impl FnOnce(Value<'_>) -> T,
) -> Option<T> {
    let read_only = |roots: &[Value<'_>]| roots.first().copied().map(reader);
    read_all(max_faults, std::slice::from_ref(source), faults, read_only)?
}

/// As [`read_up_to`], for files that make one whole. `reader` gets every root, and only if every file is YAML.
pub(crate) fn read_all<T>(
    max_faults: usize,
    sources: &[Source],
    faults: &mut Vec<Diagnostic>,
    reader: impl FnOnce(&[Value<'_>]) -> T,
) -> Option<T> {
    let trees = sources.iter().map(|source| tree::parse(source).map_err(|fault| faults.push(fault)).ok());
    let trees: Vec<_> = Vec::from_iter(trees).into_iter().collect::<Option<_>>()?;
    let documents =
        Vec::from_iter(sources.iter().map(|source| Document { source, max_faults, faults: RefCell::default() }));
    let roots = trees.iter().zip(&documents).map(|(node, document)| Value { node, name: "the file", document });
    let result = reader(&Vec::from_iter(roots));
    faults.extend(documents.iter().flat_map(|document| document.faults.take()));
    Some(result)
}

/// `text` as a scalar that every YAML reader, 1.1 included, takes for the same text.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                quoted.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

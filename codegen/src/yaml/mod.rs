//! Reads YAML so that every value knows its place and one pass finds every fault.
//!
//! A reader that finds a fault records it and returns `None`; the caller carries on with the next value.

mod fields;
mod tree;
mod unique;
mod value;

use std::cell::RefCell;

pub use fields::Fields;
pub use unique::Unique;
pub use value::Value;

use crate::diagnostic::{Diagnostic, Source};

/// A file that is wrong throughout is not read to its end: nobody would read the faults, and suggestions are slow.
const MAX_FAULTS: usize = 1000;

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
    let root = tree::parse(source).map_err(|fault| faults.push(fault)).ok()?;
    let document = Document { source, max_faults, faults: RefCell::default() };
    let result = reader(Value { node: &root, name: "the file", document: &document });
    faults.append(&mut document.faults.borrow_mut());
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

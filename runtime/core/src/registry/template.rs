//! Filling a `detail_template`, as the generated code of every language does.

use serde_json::Value;

use super::Entry;

/// A piece of a `detail_template`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplatePart {
    /// Text as it is.
    Text(&'static str),
    /// The value of the member with this name.
    Member(&'static str),
}

/// The code's template with each place filled, if it has a template and `value_of` has every member that it names.
pub fn fill<'a>(entry: &Entry, value_of: impl Fn(&str) -> Option<&'a Value>) -> Option<String> {
    entry.detail_template.first()?;
    let mut detail = String::new();
    for part in entry.detail_template {
        match *part {
            TemplatePart::Text(text) => detail += text,
            TemplatePart::Member(name) => match value_of(name)? {
                Value::String(text) => detail += text,
                integer_or_boolean => detail += &integer_or_boolean.to_string(),
            },
        }
    }
    Some(detail)
}

//! An entry that is about to be added, as YAML that a person would be content to keep editing.

use serde_json::Value;

use crate::diagnostic::Place;
use crate::yaml::quoted;

pub(crate) struct Draft {
    /// Where the source has it.
    pub place: Place,
    fields: Vec<(&'static str, Value)>,
}

impl Draft {
    pub fn new(place: &Place) -> Self {
        Self { place: place.clone(), fields: Vec::new() }
    }

    /// Leaves the key out if `value` is `None` or empty.
    pub fn set(&mut self, key: &'static str, value: impl Into<Value>) {
        match value.into() {
            Value::Null => {}
            Value::Array(items) if items.is_empty() => {}
            Value::Object(pairs) if pairs.is_empty() => {}
            value => self.fields.push((key, value)),
        }
    }

    /// An item of a list whose dashes are `indent` spaces in, after an empty line.
    pub fn to_yaml(&self, indent: usize) -> String {
        let mut yaml = String::from("\n");
        write_item(self.fields.iter().map(|(key, value)| (*key, value)), indent, &mut yaml);
        yaml
    }
}

fn write_item<'a>(pairs: impl Iterator<Item = (&'a str, &'a Value)>, indent: usize, yaml: &mut String) {
    for (index, (key, value)) in pairs.enumerate() {
        *yaml += &" ".repeat(indent);
        *yaml += if index == 0 { "- " } else { "  " };
        write_pair(key, value, indent + 2, yaml);
    }
}

fn write_pair(key: &str, value: &Value, indent: usize, yaml: &mut String) {
    let margin = || " ".repeat(indent + 2);
    *yaml += &scalar(key);
    match value {
        Value::Object(pairs) if !pairs.is_empty() => {
            *yaml += ":\n";
            for (key, value) in pairs {
                *yaml += &margin();
                write_pair(key, value, indent + 2, yaml);
            }
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            *yaml += ":\n";
            for item in items {
                match item.as_object().filter(|pairs| !pairs.is_empty()) {
                    // An enum's `value` reads best first.
                    Some(pairs) => {
                        let mut pairs: Vec<_> = pairs.iter().map(|(key, value)| (key.as_str(), value)).collect();
                        pairs.sort_by_key(|(key, _)| *key != "value");
                        write_item(pairs.into_iter(), indent + 2, yaml);
                    }
                    None => *yaml += &format!("{}- {}\n", margin(), in_brackets(item)),
                }
            }
        }
        Value::String(text) if fits_block(text) => {
            *yaml += ": |-\n";
            for line in text.lines() {
                *yaml += &if line.is_empty() { "\n".to_owned() } else { format!("{}{line}\n", margin()) };
            }
        }
        Value::String(text) => *yaml += &format!(": {}\n", scalar(text)),
        _ => *yaml += &format!(": {}\n", in_brackets(value)),
    }
}

fn in_brackets(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", items.iter().map(in_brackets).collect::<Vec<_>>().join(", ")),
        Value::Object(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| format!("{}: {}", quoted(key), in_brackets(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// Without quotes where every YAML reader, 1.1 included, takes it for the same text.
pub(super) fn scalar(text: &str) -> String {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && !text.ends_with([' ', ':'])
        && !text.contains(needs_escape)
        && !text.contains(": ")
        && !text.contains(" #")
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
    if is_plain { text.to_owned() } else { quoted(text) }
}

fn fits_block(text: &str) -> bool {
    text.contains('\n') && text.trim() == text && !text.contains(|letter| letter != '\n' && needs_escape(letter))
}

fn needs_escape(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

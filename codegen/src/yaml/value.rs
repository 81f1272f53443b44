//! One value of a document, read as the type that its key calls for.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::Document;
use super::tree::{Node, NodeKind};
use crate::diagnostic::{Diagnostic, Place, listed};

/// A value and its place. Each reader records a fault and returns `None` when the value is not what it reads.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) node: &'a Node<'a>,
    /// The key that the value belongs to, for messages.
    pub(super) name: &'a str,
    pub(super) document: &'a Document<'a>,
}

impl<'a> Value<'a> {
    /// Where the value is written. For a list or a map, that is its key.
    pub fn place(self) -> Place {
        self.document.source.place(self.node.span.clone())
    }

    /// Records a fault.
    pub fn report(self, fault: Diagnostic) {
        let mut faults = self.document.faults.borrow_mut();
        let most = self.document.max_faults;
        match faults.len().cmp(&most) {
            Ordering::Less => faults.push(fault),
            Ordering::Equal => faults.push(
                Diagnostic::error(format!("this file has more than {most} faults, so the rest was not checked"))
                    .at(fault.place().cloned().unwrap_or_else(|| self.place()), "")
                    .help("mend the others, and run this again"),
            ),
            Ordering::Greater => {}
        }
    }

    /// Whether the file has too many faults to look for more.
    pub(crate) fn is_given_up(self) -> bool {
        self.document.faults.borrow().len() > self.document.max_faults
    }

    /// Records a fault at this value, and returns `None`.
    pub fn refuse<T>(self, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::error(message).at(self.place(), "").help(help));
        None
    }

    /// The text, if this is text. Records nothing.
    pub fn as_text(self) -> Option<&'a str> {
        if let NodeKind::Text(text) = &self.node.kind { Some(text) } else { None }
    }

    /// The number, if this is a whole one. Records nothing.
    pub fn as_integer(self) -> Option<i64> {
        if let NodeKind::Integer(number) = self.node.kind { Some(number) } else { None }
    }

    /// Whether this is a map.
    pub fn is_map(self) -> bool {
        matches!(self.node.kind, NodeKind::Map(_))
    }

    /// Whether this is a list.
    pub fn is_list(self) -> bool {
        matches!(self.node.kind, NodeKind::List(_))
    }

    /// Text that is not blank, exactly as YAML gives it.
    pub fn text(self) -> Option<&'a str> {
        match &self.node.kind {
            NodeKind::Text(text) if !text.trim().is_empty() => Some(text),
            NodeKind::Text(_) | NodeKind::Null => self.refuse(
                format!("{} is blank", self.subject()),
                "write its text, in quotes if it starts with `#` or is `null`",
            ),
            _ => self.mismatch("text", "put it in quotes"),
        }
    }

    /// Text, or a number or boolean as it was written: `1.10` stays `1.10`.
    pub fn scalar(self) -> Option<&'a str> {
        match self.node.kind {
            NodeKind::Boolean(_) | NodeKind::Integer(_) | NodeKind::OtherNumber => Some(self.written()),
            _ => self.text(),
        }
    }

    /// A [scalar](Self::scalar) that `is_valid` accepts. Otherwise the fault says that it is not `what`.
    pub fn matching(self, is_valid: impl FnOnce(&str) -> bool, what: &str, help: &str) -> Option<&'a str> {
        let text = self.scalar()?;
        if is_valid(text) {
            return Some(text);
        }
        let help = if text.ends_with('\n') { "write it on the key's line: `>` and `|` add a line break" } else { help };
        self.refuse(format!("`{}` is not {what}", text.escape_debug()), help)
    }

    /// [Text](Self::text) with no control character but tabs and line breaks.
    pub(crate) fn printable(self) -> Option<&'a str> {
        let text = self.text()?;
        let Some(control) = text.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\t')) else {
            return Some(text);
        };
        let message = format!("{} holds the control character U+{:04X}", self.subject(), u32::from(control));
        self.refuse(message, "remove it; between double quotes, write a backslash as `\\\\`")
    }

    /// Text for people, without the space around it. It is refused if a `#` may have cut it short.
    pub fn prose(self) -> Option<String> {
        let text = self.printable()?;
        if let Some(comment) = self.suspect_comment() {
            let fault = Diagnostic::error(format!("a `#` cuts {} short", self.subject()))
                .at(comment, "YAML drops this as a comment")
                .help("quote the whole text or, if this is a comment, put two spaces before the `#` and one after");
            self.report(fault);
            return None;
        }
        Some(text.trim_start_matches('\n').trim_end().to_owned())
    }

    /// [Prose](Self::prose) of one line.
    pub fn line(self) -> Option<String> {
        let text = self.prose()?;
        if text.contains(['\n', '\u{2028}', '\u{2029}']) {
            return self.refuse(format!("{} has several lines", self.subject()), "keep it to one");
        }
        Some(text.trim_start().to_owned())
    }

    /// One of `choices`, and its index.
    pub fn choice(self, choices: &[&str]) -> Option<usize> {
        let text = self.scalar()?;
        let index = choices.iter().position(|choice| *choice == text);
        if index.is_none() {
            let choices = || choices.iter().copied();
            let fault = Diagnostic::error(format!("{} cannot be `{}`", self.subject(), text.escape_debug()));
            self.report(fault.at(self.place(), "").suggest(text, choices(), format!("use {}", listed(choices()))));
        }
        index
    }

    /// `true` or `false`, and nothing that only YAML 1.1 takes for them.
    pub fn boolean(self) -> Option<bool> {
        match self.node.kind {
            NodeKind::Boolean(value) => Some(value),
            _ => self.mismatch("a boolean", "write `true` or `false`, without quotes"),
        }
    }

    /// A whole number within `range`.
    pub fn integer<T: TryFrom<i64>>(self, range: RangeInclusive<i64>) -> Option<T> {
        let help = || format!("write a number from {} to {}, without quotes", range.start(), range.end());
        match self.node.kind {
            NodeKind::Integer(value) if range.contains(&value) => T::try_from(value).ok(),
            NodeKind::Integer(value) => self.refuse(format!("{} cannot be {value}", self.subject()), help()),
            _ => self.mismatch("a whole number", &help()),
        }
    }

    /// Reads each item of a list, and keeps those without a fault. Nothing at all is an empty list.
    pub fn each<T>(self, reader: impl FnMut(Value<'a>) -> Option<T>) -> Vec<T> {
        match &self.node.kind {
            NodeKind::List(items) => items
                .iter()
                .take_while(|_| !self.is_given_up())
                .map(|node| Value { node, ..self })
                .filter_map(reader)
                .collect(),
            NodeKind::Null => Vec::new(),
            _ => self.mismatch("a list", "start each item with `- `").unwrap_or_default(),
        }
    }

    /// As [`Self::each`], where a single item may be written without the list.
    pub fn one_or_each<T>(self, mut reader: impl FnMut(Value<'a>) -> Option<T>) -> Vec<T> {
        if self.is_list() { self.each(reader) } else { Vec::from_iter(reader(self)) }
    }

    /// Any value, as JSON. A number that JSON cannot hold stays the text that it was written as.
    pub fn json(self) -> serde_json::Value {
        match &self.node.kind {
            NodeKind::Null => serde_json::Value::Null,
            NodeKind::Boolean(value) => (*value).into(),
            NodeKind::Integer(value) => (*value).into(),
            NodeKind::OtherNumber => {
                let number = self.written().parse().ok().and_then(serde_json::Number::from_f64);
                number.map_or_else(|| self.written().into(), Into::into)
            }
            NodeKind::Text(text) => text.as_ref().into(),
            NodeKind::List(_) => self.each(|item| Some(item.json())).into(),
            NodeKind::Map(_) => self.json_map().into(),
        }
    }

    /// A map of any values, sorted by key whichever features serde_json was built with.
    pub fn json_map(self) -> serde_json::Map<String, serde_json::Value> {
        let pairs = self.each_pair(|key, value| Some((key.scalar()?.to_owned(), value.json())));
        let mut map = serde_json::Map::from_iter(pairs);
        map.sort_keys();
        map
    }

    pub(super) fn mismatch<T>(self, wanted: &str, help: &str) -> Option<T> {
        let found = match self.node.kind {
            NodeKind::Null => "empty",
            NodeKind::Boolean(_) => "a boolean",
            NodeKind::Integer(_) | NodeKind::OtherNumber => "a number",
            NodeKind::Text(_) => "text",
            NodeKind::List(_) => "a list",
            NodeKind::Map(_) => "a map",
        };
        let fault = Diagnostic::error(format!("{} must be {wanted}", self.subject()));
        self.report(fault.at(self.place(), format!("this is {found}")).help(help));
        None
    }

    fn subject(self) -> String {
        if self.name.contains(' ') { self.name.to_owned() } else { format!("`{}`", self.name) }
    }

    fn written(self) -> &'a str {
        self.document.source.text().get(self.node.span.clone()).unwrap_or_default()
    }

    /// What follows unquoted text on its line, if that is a comment not clearly set apart as one.
    fn suspect_comment(self) -> Option<Place> {
        let source = self.document.source;
        let after = source.text().get(self.node.span.end..)?;
        let comment = after.trim_start_matches([' ', '\t']);
        let is_unquoted =
            || self.as_text().is_some_and(|text| text.split_whitespace().eq(self.written().split_whitespace()));
        let ends_sentence = self.written().ends_with(['.', '!', '?']);
        let is_set_apart = (after.starts_with("  ") || ends_sentence) && comment.starts_with("# ");
        (comment.starts_with('#') && comment.len() < after.len() && !is_set_apart && is_unquoted()).then(|| {
            let start = source.text().len() - comment.len();
            source.place(start..start + comment.find('\n').unwrap_or(comment.len()))
        })
    }
}

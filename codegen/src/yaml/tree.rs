//! A YAML document as a tree that keeps repeated keys and positions, both of which `serde_yaml::Value` drops.
//!
//! serde_yaml reports no positions, but it lends out any text that stands verbatim in the input, as keys do, and a
//! borrowed string's address is its position. Other scalars are found by stepping forward from the last known one.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Diagnostic, MAX_FILE_MIB, Source};

/// The parser's own limit.
const MAX_DEPTH: usize = 128;
const MAX_OPEN_BRACKETS: usize = 2 * MAX_DEPTH;
/// An alias counts as all that it stands for. The parser limits only their number, so a small file could fill memory.
const MAX_VALUES: usize = 2_000_000;

pub(super) struct Node<'a> {
    pub kind: NodeKind<'a>,
    /// A scalar's text, or the key or first scalar of a list or map.
    pub span: Range<usize>,
}

pub(super) enum NodeKind<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    OtherNumber,
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<(Node<'a>, Node<'a>)>),
}

pub(super) fn parse(source: &Source) -> Result<Node<'_>, Diagnostic> {
    if let Some(conflict) = source.conflict() {
        return Err(conflict);
    }
    if let Some(start) = runaway_bracket(source.text()) {
        let fault = Diagnostic::error(format!("brackets nest more than {MAX_OPEN_BRACKETS} deep"));
        return Err(fault.at(source.place(start..start + 1), "").help("close those that are left open"));
    }
    let progress = &Progress::default();
    let reader = Reader { text: source.text(), progress, key: None, is_key: false };
    reader.deserialize(serde_yaml::Deserializer::from_str(source.text())).map_err(|error| match progress.excess() {
        Some(limit) => Diagnostic::error(format!("with any aliases written out, the file holds more than {limit}"))
            .at(source.place(progress.cursor.get()..progress.cursor.get()), "")
            .help("use fewer aliases, or split the catalogue with `include`"),
        None => not_yaml(source, &error),
    })
}

/// The same tree from JSON's own parser.
pub(super) fn parse_json(source: &Source) -> Result<Node<'_>, Diagnostic> {
    let reader = Reader { text: source.text(), progress: &Progress::default(), key: None, is_key: false };
    let mut parser = serde_json::Deserializer::from_str(source.text());
    reader.deserialize(&mut parser).and_then(|root| parser.end().map(|()| root)).map_err(|error| {
        let lines_above = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let end = lines_above.map(str::len).sum::<usize>() + error.column();
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or(&message);
        Diagnostic::error(format!("invalid JSON: {cause}")).at(source.place(end.saturating_sub(1)..end), "")
    })
}

/// The parser's time is quadratic in open brackets, and it applies its limit on depth only after it has seen them all.
/// Some of those in prose are counted too, so the count starts again with each entry.
fn runaway_bracket(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    text.bytes().enumerate().position(|(index, byte)| {
        match byte {
            b'[' | b'{' if starts_value(&text[..index]) => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            b'\n' if text[index + 1..].trim_start_matches(' ').starts_with("- ") => open = 0,
            _ => {}
        }
        open > MAX_OPEN_BRACKETS
    })
}

fn starts_value(before: &str) -> bool {
    before.trim_ascii_end().bytes().last().is_none_or(|last| b"[{,:-?".contains(&last))
}

fn not_yaml(source: &Source, error: &serde_yaml::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or(&message);
    let start = error.location().map_or(0, |location| location.index());
    if cause.ends_with("recursion limit exceeded") {
        let fault = Diagnostic::error(format!("lists and maps nest more than {MAX_DEPTH} deep"));
        return fault.at(source.place(start..start + 1), "").help("check the indentation and the brackets");
    }
    let (start, help) = if cause.ends_with("repetition limit exceeded") {
        (start, "use fewer aliases within aliases: they may be followed 100 times for each value in the file")
    } else if cause.contains("more than one document") {
        (source.text().rfind("\n---").map_or(0, |newline| newline + 1), "remove the `---` between the documents")
    } else {
        (start, likely_fix(source.text(), start))
    };
    let context = message.split_once(", while ").map(|(_, context)| format!("while {context}")).unwrap_or_default();
    Diagnostic::error(format!("invalid YAML: {cause}")).at(source.place(start..start + 1), context).help(help)
}

/// The parser gives up on the line that is wrong, or on the next one that holds anything.
fn likely_fix(text: &str, start: usize) -> &'static str {
    let start = text.floor_char_boundary(start);
    let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let fix = |line: &str| match line {
        _ if line.contains('\0') => Some("this looks like UTF-16 without a byte order mark: save it as UTF-8"),
        _ if line == "=======" => Some("remove this line, which is left from a merge conflict"),
        _ if line.starts_with("```") => Some("remove the Markdown fence around the YAML"),
        _ if line.contains(":\u{a0}") => Some("replace the no-break space after the colon with a plain one"),
        _ if line.trim_start_matches([' ', '-']).starts_with('\t') => Some("indent with spaces, not tabs"),
        _ => None,
    };
    let found = text[..end].lines().rev().filter(|line| !line.is_empty()).take(2).find_map(fix);
    found.unwrap_or("check the indentation, and quote text that holds `: ` or starts with punctuation")
}

#[derive(Default)]
struct Progress {
    /// The end of the last scalar whose place is known.
    cursor: Cell<usize>,
    /// Whether a search for a block list's dash has reached the end, which would be quadratic to find out again.
    is_past_items: Cell<bool>,
    values: Cell<usize>,
    text_bytes: Cell<u64>,
}

impl Progress {
    fn count<E: Error>(&self, values: usize, text: &str) -> Result<(), E> {
        self.values.update(|so_far| so_far + values);
        self.text_bytes.update(|so_far| so_far + text.len() as u64);
        self.excess().map_or(Ok(()), |limit| Err(E::custom(limit)))
    }

    /// The limit that has been passed.
    fn excess(&self) -> Option<String> {
        if self.values.get() > MAX_VALUES {
            return Some(format!("{MAX_VALUES} keys and values"));
        }
        (self.text_bytes.get() > MAX_FILE_MIB << 20).then(|| format!("{MAX_FILE_MIB} MiB of text"))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a, 'r> {
    text: &'a str,
    progress: &'r Progress,
    /// The key whose value is being read.
    key: Option<&'r Range<usize>>,
    /// Whether a map's key is being read.
    is_key: bool,
}

impl<'a> Reader<'a, '_> {
    fn node<E>(self, kind: NodeKind<'a>, span: Range<usize>) -> Result<Node<'a>, E> {
        self.progress.cursor.set(span.end);
        Ok(Node { kind, span })
    }

    /// Where the next scalar starts: after its key's colon, a flow list's `[` or `,`, or a block list's dash.
    fn next_start(self) -> usize {
        let Progress { cursor, is_past_items, .. } = self.progress;
        let rest = self.text[cursor.get()..].trim_start_matches(['"', '\'', ' ', '\t', ':']);
        let mut rest = if self.key.is_some() || cursor.get() == 0 && !rest.starts_with(['-', '#', '\n']) {
            rest
        } else if let Some(item) = next_flow_item(rest) {
            item
        } else if self.is_key {
            rest.trim_start_matches([']', '}', ' '])
        } else if is_past_items.get() {
            rest
        } else {
            let mut lines = std::iter::once(rest).chain(rest.match_indices('\n').map(|(at, _)| &rest[at + 1..]));
            let is_item = |line: &&str| line.starts_with([' ', '\n']);
            let item = lines.find_map(|line| line.trim_start_matches(' ').strip_prefix('-').filter(is_item));
            is_past_items.set(item.is_none());
            item.unwrap_or(rest)
        };
        rest = after_comments(rest);
        // The item may be the first of a list or a map within this one.
        while let Some(inner) = rest.strip_prefix(['[', '{']).or(rest.strip_prefix("- ")).filter(|_| self.key.is_none())
        {
            rest = after_comments(inner);
        }
        self.text.len() - rest.len()
    }

    /// A number or a boolean.
    fn word<E>(self, kind: NodeKind<'a>) -> Result<Node<'a>, E> {
        let start = self.next_start();
        let rest = &self.text[start..];
        self.node(kind, start..start + rest.find([' ', '\t', '\n', ',', ']', '}', ':']).unwrap_or(rest.len()))
    }

    fn container<E>(self, kind: NodeKind<'a>, first: Option<Range<usize>>) -> Result<Node<'a>, E> {
        let is_empty = first.is_none() && self.key.is_some();
        let span = self.key.cloned().or(first).unwrap_or_else(|| self.next_start()..self.next_start() + 1);
        if is_empty {
            // No scalar in it has moved the cursor past it.
            let rest = self.text[self.progress.cursor.get()..].trim_start_matches(['"', '\'', ' ', ':']);
            if let Some(after) = ["[]", "{}", "~", "null"].into_iter().find_map(|empty| rest.strip_prefix(empty)) {
                self.progress.cursor.set(self.text.len() - after.len());
            }
        }
        Ok(Node { kind, span })
    }
}

impl<'a> DeserializeSeed<'a> for Reader<'a, '_> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        self.progress.count(1, "")?;
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Reader<'a, '_> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a `!` tag")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        self.container(NodeKind::Null, None)
    }

    fn visit_none<E>(self) -> Result<Node<'a>, E> {
        self.container(NodeKind::Null, None)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        self.word(NodeKind::Boolean(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        self.word(NodeKind::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        self.word(i64::try_from(value).map_or(NodeKind::OtherNumber, NodeKind::Integer))
    }

    fn visit_i128<E>(self, _: i128) -> Result<Node<'a>, E> {
        self.word(NodeKind::OtherNumber)
    }

    fn visit_u128<E>(self, _: u128) -> Result<Node<'a>, E> {
        self.word(NodeKind::OtherNumber)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Node<'a>, E> {
        self.word(NodeKind::OtherNumber)
    }

    fn visit_borrowed_str<E: Error>(self, value: &'a str) -> Result<Node<'a>, E> {
        let start = value.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if start > self.text.len() {
            return self.visit_str(value);
        }
        self.progress.count(0, value)?;
        self.node(NodeKind::Text(Cow::Borrowed(value)), start..start + value.len())
    }

    /// Text with escapes or on several lines.
    fn visit_str<E: Error>(self, value: &str) -> Result<Node<'a>, E> {
        self.progress.count(0, value)?;
        let start = self.next_start();
        let rest = &self.text[start..];
        let end_of =
            |text: &'a str| value.split_whitespace().try_fold(text, |rest, word| rest.trim_start().strip_prefix(word));
        let length = end_of(rest).map_or_else(|| first_line_length(rest), |after| rest.len() - after.len());
        let node = self.node(NodeKind::Text(Cow::Owned(value.to_owned())), start..start + length);
        // A block's place is the line of its `|` or `>`, and what comes next is found from its end.
        if let Some(after_block) = rest.starts_with(['|', '>']).then(|| end_of(&rest[length..])).flatten() {
            self.progress.cursor.set(self.text.len() - after_block.len());
        }
        node
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Node<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(Reader { key: None, ..self })? {
            items.push(item);
        }
        let first = items.first().map(|item| item.span.clone());
        self.container(NodeKind::List(items), first)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Node<'a>, A::Error> {
        let mut pairs = Vec::new();
        while let Some(key) = access.next_key_seed(Reader { key: None, is_key: true, ..self })? {
            let value = access.next_value_seed(Reader { key: Some(&key.span), is_key: false, ..self })?;
            pairs.push((key, value));
        }
        let first = pairs.first().map(|(key, _)| key.span.clone());
        self.container(NodeKind::Map(pairs), first)
    }
}

/// What follows the next `[`, `{` or `,`, if only the ends of flow lists and maps come before that.
fn next_flow_item(text: &str) -> Option<&str> {
    let mut rest = after_comments(text);
    while let Some(outer) = rest.strip_prefix([']', '}']) {
        rest = after_comments(outer);
    }
    rest.strip_prefix(['[', '{', ','])
}

fn after_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
    }
    rest
}

/// Stops early on a very long line, where a search to the end for each value would take quadratic time.
fn first_line_length(text: &str) -> usize {
    let window = &text[..text.floor_char_boundary(200)];
    window.find('\n').unwrap_or(window.len())
}

//! Gathers faults and works out where they are.
//!
//! Valid documents pay nothing for pointers: a fault notes only its offset, and one more pass over a refused document
//! turns offsets into pointers.

use std::fmt::{Display, Write};

use super::{Fault, FaultKind, JsonType, Reader, Refused, ValidationError};
use crate::Entry;
use crate::json::{self, Position, SyntaxKind};

/// How many faults a [`ValidationError`] lists, unless [`Reader::with_fault_limit`] says otherwise.
pub const MAX_FAULTS: usize = 100;

/// A longer pointer gives way to its nearest ancestor that fits, so that a huge name is not sent back many times over.
const MAX_POINTER_BYTES: usize = 1024;

/// A code, with the depth of the value that it belongs to.
type NestedCode = (&'static Entry, usize);

pub(super) struct Report {
    /// The label in force at the cursor.
    pub label: Option<&'static str>,
    /// The code in force at the cursor.
    pub code: Option<NestedCode>,
    limit: usize,
    findings: Option<Box<Findings>>,
}

#[derive(Default)]
struct Findings {
    /// Each with the offset of a value, to which its pointer is still relative.
    faults: Vec<(usize, Fault)>,
    truncated: bool,
    code: Option<NestedCode>,
    syntax: Option<(SyntaxKind, Position)>,
}

impl Report {
    #[inline]
    pub fn new() -> Self {
        Self { label: None, code: None, limit: MAX_FAULTS, findings: None }
    }

    pub fn add(&mut self, offset: usize, member: Option<&str>, kind: FaultKind, detail: &dyn Display) -> Refused {
        let findings = self.findings.get_or_insert_default();
        let depth = |code: Option<NestedCode>| code.map(|(_, depth)| depth);
        if depth(self.code) > depth(findings.code) {
            findings.code = self.code;
        }
        if findings.faults.len() == self.limit {
            findings.truncated = true;
            return Refused;
        }
        let mut pointer = String::new();
        if let Some(name) = member {
            push_name(&mut pointer, name);
        }
        findings.faults.push((offset, Fault { pointer, kind, detail: detail.to_string(), label: self.label }));
        Refused
    }

    pub fn not_json(&mut self, kind: SyntaxKind, position: Position) {
        self.findings.get_or_insert_default().syntax.get_or_insert((kind, position));
    }
}

impl ValidationError {
    /// For a parameter whose bytes cannot be given to a [`Reader`].
    #[doc(hidden)]
    pub fn not_utf8(parameter: &str, code: &'static Entry) -> Self {
        let mut pointer = String::new();
        push_name(&mut pointer, parameter);
        let detail = "is not UTF-8 once it is percent-decoded".to_owned();
        let fault = Fault { pointer: shorten(&pointer).to_owned(), kind: FaultKind::Invalid, detail, label: None };
        Self { code, faults: Box::new([fault]), truncated: false }
    }
}

impl Reader<'_> {
    /// Lists up to `limit` faults, and at least one, in place of [`MAX_FAULTS`].
    #[must_use]
    #[inline]
    pub fn with_fault_limit(mut self, limit: usize) -> Self {
        self.report.limit = limit.max(1);
        self
    }

    /// Gives `value` if the document ends here and no fault was found. `code` is the code of a failure.
    #[inline]
    pub fn finish<T>(mut self, value: Result<T, Refused>, code: &'static Entry) -> Result<T, ValidationError> {
        let at_end = json::skip_whitespace(self.bytes(), self.at) == self.source.len();
        match value {
            Ok(value) if at_end && self.report.findings.is_none() => Ok(value),
            _ => Err(self.failure(code)),
        }
    }

    #[cold]
    fn failure(&mut self, code: &'static Entry) -> ValidationError {
        if self.report.findings.is_none() {
            // Trailing text, which the pass below finds, or a hand-written `read` that gave no reason.
            self.fault(0, None, FaultKind::Invalid, "is not valid");
        }
        let mut findings = self.report.findings.take().unwrap_or_default();
        if findings.syntax.is_none() {
            findings.syntax = self.locate_all(&mut findings.faults);
        }
        if let Some((kind, position)) = findings.syntax {
            let detail = format!("cannot be read as JSON: {kind} at {position}");
            let fault = Fault { pointer: String::new(), kind: FaultKind::Syntax, detail, label: None };
            return ValidationError { code, faults: Box::new([fault]), truncated: false };
        }
        ValidationError {
            code: findings.code.map_or(code, |(nested, _)| nested),
            faults: findings.faults.into_iter().map(|(_, fault)| fault).collect(),
            truncated: findings.truncated,
        }
    }

    /// Completes each fault's pointer, and gives the document's syntax error if it has one.
    fn locate_all(&mut self, faults: &mut [(usize, Fault)]) -> Option<(SyntaxKind, Position)> {
        let mut pending: Vec<_> = faults.iter_mut().collect();
        pending.sort_by_key(|(offset, _)| std::cmp::Reverse(*offset));
        (self.at, self.depth) = (json::skip_whitespace(self.bytes(), 0), 0);
        self.locate(&mut String::new(), &mut pending);
        self.skip_whitespace();
        if self.byte().is_some() {
            self.expected(SyntaxKind::TrailingText);
        }
        self.report.findings.as_ref()?.syntax
    }

    /// Walks the next value, which is at `pointer`. The last of `pending` is the next to come.
    fn locate(&mut self, pointer: &mut String, pending: &mut Vec<&mut (usize, Fault)>) {
        let length = pointer.len();
        while let Some((_, fault)) = pending.pop_if(|(offset, _)| *offset <= self.at) {
            pointer.push_str(&fault.pointer);
            shorten(pointer).clone_into(&mut fault.pointer);
            pointer.truncate(length);
        }
        match self.peek() {
            Some(JsonType::Object) if !pending.is_empty() => self.each_member(|reader, name| {
                push_name(pointer, &name);
                reader.locate(pointer, pending);
                pointer.truncate(length);
            }),
            Some(JsonType::Array) if !pending.is_empty() => {
                let mut index = 0_usize;
                self.each_item(|reader| {
                    let _ = write!(pointer, "/{index}");
                    reader.locate(pointer, pending);
                    pointer.truncate(length);
                    index += 1;
                });
            }
            _ => self.skip(),
        }
    }
}

/// Appends a reference token (RFC 6901, 3).
fn push_name(pointer: &mut String, name: &str) {
    pointer.push('/');
    for character in name.chars() {
        match character {
            '~' => pointer.push_str("~0"),
            '/' => pointer.push_str("~1"),
            other => pointer.push(other),
        }
    }
}

fn shorten(pointer: &str) -> &str {
    match pointer.as_bytes().get(..=MAX_POINTER_BYTES) {
        Some(head) => &pointer[..memchr::memrchr(b'/', head).unwrap_or(0)],
        None => pointer,
    }
}

//! The derive's `pattern`. Not part of the public API.

use std::sync::OnceLock;

use regex_lite::Regex;

use super::Check;

/// A regular expression that is compiled when it is first needed.
#[derive(Debug)]
pub struct Pattern {
    /// As the user wrote it, in JSON Schema's dialect.
    written: &'static str,
    /// The same in regex-lite's dialect.
    translated: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// The derive has seen that `translated` compiles.
    pub const fn new(written: &'static str, translated: &'static str) -> Self {
        Self { written, translated, compiled: OnceLock::new() }
    }

    /// Refuses text in which the pattern is not found. Text that `length` has refused is not searched.
    pub fn check(&self, text: &str, check: &mut Check<'_>) {
        let regex = self.compiled.get_or_init(|| Regex::new(self.translated).expect("the derive compiled it"));
        if !check.has_refused() && !regex.is_match(text) {
            check.refuse(format_args!("must match the pattern `{}`", self.written));
        }
    }
}

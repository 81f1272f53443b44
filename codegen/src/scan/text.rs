//! Codes that are written out, in a file of any kind.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind};

use super::piece::{Hit, Meaning, end_of_word, is_word_byte, starts_word};
use super::too_many;
use crate::diagnostic::Failure;
use crate::model::code::{MAX_CODE_LENGTH, stands_out_in_prose};
use crate::model::{Catalogue, CodeScheme, HephCode};

/// The fastest kind of search takes about 200 bytes for each byte of what it looks for.
const MAX_BYTES_FOR_A_DFA: usize = 100_000;

pub(super) struct TextSearch<'a> {
    /// Finds each of `prefixes`, and each known text that has none of them.
    starts: AhoCorasick,
    /// Each code, alias and `type` of its own, with its entry.
    known: HashMap<&'a [u8], usize>,
    /// The fixed beginnings of codes. Only text with one of them can be an unknown code.
    prefixes: Vec<Vec<u8>>,
    /// The punctuation that codes have within them.
    joiners: BTreeSet<u8>,
    scheme: CodeScheme<'a>,
    /// The prefixes of the included catalogues.
    included: BTreeSet<&'a str>,
    is_retired: Vec<bool>,
}

impl<'a> TextSearch<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Result<Self, Failure> {
        let mut known = HashMap::new();
        let mut joiners = BTreeSet::new();
        for (index, entry) in catalogue.all_errors().enumerate() {
            for code in entry.aliases.iter().map(|alias| &alias.code).chain([&entry.code]) {
                known.insert(code.as_bytes(), index);
                joiners.extend(code.bytes().filter(u8::is_ascii_punctuation));
            }
            if let Some(own_type) = &entry.own_type {
                known.entry(own_type.as_bytes()).or_insert(index);
            }
        }
        let scheme = CodeScheme::of(&catalogue.settings);
        let included = catalogue.included.iter().filter_map(|entry| Some(HephCode::parse(&entry.code)?.prefix));
        let included: BTreeSet<_> = included.collect();
        let mut prefixes = regex_syntax::parse(&scheme.pattern()).map(|it| fixed_prefixes(&it)).unwrap_or_default();
        prefixes.extend(included.iter().map(|prefix| format!("{prefix}-").into_bytes()));
        joiners.extend(prefixes.iter().flatten().copied().filter(u8::is_ascii_punctuation));

        // A few prefixes are found many times as fast as thousands of codes.
        let is_within_code = |byte: &u8| is_word_byte(*byte) || joiners.contains(byte);
        let is_found_by_prefix = |text: &[u8]| {
            prefixes.iter().any(|prefix| text.starts_with(prefix))
                && text.iter().all(is_within_code)
                && text.last().is_some_and(|last| is_word_byte(*last))
        };
        let others = known.keys().copied().filter(|text| !is_found_by_prefix(text));
        let wanted: BTreeSet<_> = prefixes.iter().map(Vec::as_slice).chain(others).collect();
        let is_small = wanted.iter().map(|text| text.len()).sum::<usize>() <= MAX_BYTES_FOR_A_DFA;
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostLongest).kind(is_small.then_some(AhoCorasickKind::DFA));
        let starts = builder.build(wanted).map_err(too_many)?;
        let is_retired = catalogue.all_errors().map(|entry| entry.retired.is_some()).collect();
        Ok(Self { starts, known, prefixes, joiners, scheme, included, is_retired })
    }

    pub fn find(&self, bytes: &[u8]) -> Vec<Hit> {
        let mut hits = Vec::new();
        let mut from = 0;
        while let Some(found) = self.starts.find(Input::new(bytes).range(from..)) {
            let hit = starts_word(bytes, found.start()).then(|| self.at(bytes, found.range())).flatten();
            from = hit.as_ref().map_or_else(|| end_of_word(bytes, found.start() + 1), |hit| hit.span.end);
            hits.extend(hit);
        }
        hits
    }

    /// The longest code that starts where `found` does.
    fn at(&self, bytes: &[u8], found: Range<usize>) -> Option<Hit> {
        let start = found.start;
        let has_prefix = self.prefixes.iter().any(|prefix| bytes[start..].starts_with(prefix));
        let is_within_code = |byte: &&u8| is_word_byte(**byte) || self.joiners.contains(byte);
        let reach = if has_prefix {
            bytes[found.end..].iter().take(MAX_CODE_LENGTH).take_while(is_within_code).count()
        } else {
            0
        };
        // As in `format!("ACME-PAY-{status}")`, where the code goes on.
        let is_unfinished = |end: usize| matches!(bytes[end..], [joiner, b'{' | b'$' | b'%' | b'*' | b'<', ..] if self.joiners.contains(&joiner));

        (found.end..=found.end + reach).rev().filter(|end| end_of_word(bytes, *end) == *end).find_map(|end| {
            let meaning = match self.known.get(&bytes[start..end]) {
                // Only a retired code is reported, so only there does the doubt matter.
                Some(&entry) if self.is_retired[entry] && !is_clearly_a_code(bytes, start..end) => {
                    Meaning::PerhapsCode(entry)
                }
                Some(&entry) => Meaning::Code(entry),
                None if has_prefix
                    && is_word_byte(bytes[end - 1])
                    && !is_unfinished(end)
                    && self.is_unknown_code(bytes, start..end) =>
                {
                    Meaning::Unknown
                }
                None => return None,
            };
            Some(Hit { span: start..end, meaning })
        })
    }

    fn is_unknown_code(&self, bytes: &[u8], span: Range<usize>) -> bool {
        let Ok(text) = str::from_utf8(&bytes[span.clone()]) else { return false };
        let is_included = HephCode::parse(text).is_some_and(|code| self.included.contains(code.prefix));
        // One letter says little: `E1234` is also a compiler's error and a linter's.
        let is_telling = self.prefixes.iter().any(|prefix| prefix.len() > 1 && text.as_bytes().starts_with(prefix));
        (is_included || self.scheme.accepts(text))
            && stands_out_in_prose(text)
            && (is_telling || is_quoted(bytes, span))
    }
}

/// What a match of `pattern` starts with, for each of its alternatives that starts with fixed text with a letter in it.
fn fixed_prefixes(pattern: &Hir) -> Vec<Vec<u8>> {
    match pattern.kind() {
        HirKind::Alternation(alternatives) => alternatives.iter().flat_map(fixed_prefixes).collect(),
        HirKind::Capture(group) => fixed_prefixes(&group.sub),
        _ => {
            let starts = Extractor::new().limit_class(0).extract(pattern);
            let starts = starts.literals().unwrap_or_default().iter().map(|start| start.as_bytes().to_vec());
            starts.filter(|start| start.iter().any(u8::is_ascii_alphabetic)).collect()
        }
    }
}

/// A bare word or number is a code when it is a whole string, or follows a word such as `code` or `case` closely.
fn is_clearly_a_code(bytes: &[u8], span: Range<usize>) -> bool {
    const NEARBY_BYTES: usize = 24;
    let nearby = String::from_utf8_lossy(&bytes[span.start.saturating_sub(NEARBY_BYTES)..span.start]).to_lowercase();
    let last_word = nearby.rsplit('\n').next().unwrap_or_default().trim_end_matches(|c: char| !c.is_alphanumeric());
    stands_out_in_prose(&String::from_utf8_lossy(&bytes[span.clone()]))
        || is_quoted(bytes, span)
        || ["code", "case", "error"].iter().any(|word| last_word.ends_with(word))
}

fn is_quoted(bytes: &[u8], span: Range<usize>) -> bool {
    let opening = bytes[..span.start].last();
    matches!(opening, Some(b'"' | b'\'' | b'`')) && bytes.get(span.end) == opening
}

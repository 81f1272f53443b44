//! Checks recorded HTTP responses against heph-spec section 1 and a catalogue.
//!
//! ```
//! use hephkit_codegen::{Project, audit::Audit};
//!
//! let catalogue = Project::new(env!("CARGO_MANIFEST_DIR")).load()?;
//! let mut audit = Audit::new(&catalogue);
//! audit.add("responses.txt".as_ref(), b"HTTP/1.1 404 Not Found\ncontent-type: text/plain\n\nNo such page")?;
//! assert_eq!(audit.finish().failed, 1);
//! # Ok::<(), hephkit_codegen::diagnostic::Failure>(())
//! ```

mod curl;
mod har;
mod leaks;
mod recording;
mod rules;

use std::collections::BTreeMap;
use std::path::Path;

use recording::Position;
use rules::{Finding, Rules};
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::Catalogue;

/// How many are shown for one response. Finding the place of each means a search of its body.
const MAX_FINDINGS: usize = 100;

/// An audit of any number of recordings.
pub struct Audit<'a> {
    rules: Rules<'a>,
    seen: BTreeMap<String, usize>,
    report: Report<'a>,
}

/// What an audit found. It serialises as `hephgen audit --format json` prints it.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report<'a> {
    /// Whether no response breaks a rule.
    pub ok: bool,
    /// Each error and warning, in the order of the recordings.
    pub diagnostics: Vec<Diagnostic>,
    /// How many responses were read.
    pub responses: usize,
    /// How many of them were checked.
    pub error_responses: usize,
    /// The error responses that break a rule.
    pub failed: usize,
    /// The codes in the responses, sorted.
    pub seen: Vec<Seen<'a>>,
}

/// A code that responses had.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Seen<'a> {
    /// The code as it was sent.
    pub code: String,
    /// How many responses had it.
    pub count: usize,
    /// `None` if the code is not registered.
    pub title: Option<&'a str>,
    /// Whether the catalogue has retired it.
    pub retired: bool,
}

impl<'a> Audit<'a> {
    /// Starts an audit against `catalogue`.
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { rules: Rules::new(catalogue), seen: BTreeMap::new(), report: Report::default() }
    }

    /// Checks the output of `curl -i` or a HAR file, which messages will call `path`.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        // Bytes that are not text are no fault here: a recording may hold images too.
        let source = Source::new(path, &curl::unstyled(&encoding_rs::UTF_8.decode(bytes).0));
        let unusable = |message: String| {
            let help = "record with `curl -i`, or export a HAR file";
            Failure::Unusable(Diagnostic::error(message).in_file(path).help(help))
        };
        let responses = if source.text().trim_start().starts_with('{') {
            har::responses(source.text()).map_err(|error| unusable(format!("this is not a HAR file: {error}")))?
        } else {
            curl::responses(source.text())
        };
        if responses.is_empty() {
            return Err(unusable("there is no HTTP response in this file".to_owned()));
        }
        self.report.responses += responses.len();
        for response in &responses {
            let Some(verdict) = self.rules.judge(response) else { continue };
            self.report.error_responses += 1;
            self.report.failed += usize::from(verdict.findings.iter().any(|finding| finding.is_error));
            if let Some(code) = verdict.code {
                *self.seen.entry(code).or_default() += 1;
            }
            let located = verdict
                .findings
                .into_iter()
                .take(MAX_FINDINGS)
                .map(|finding| locate(finding, &response.position, &source));
            self.report.diagnostics.extend(located);
        }
        Ok(())
    }

    /// The findings in all the recordings.
    pub fn finish(self) -> Report<'a> {
        let seen = self.seen.into_iter().map(|(code, count)| {
            let entry = self.rules.entry(&code);
            let retired = entry.is_some_and(|entry| entry.retired.is_some());
            Seen { code, count, title: entry.map(|entry| entry.title.as_str()), retired }
        });
        Report { ok: self.report.failed == 0, seen: seen.collect(), ..self.report }
    }
}

fn locate(finding: Finding, position: &Position, source: &Source) -> Diagnostic {
    let new =
        |message: String| if finding.is_error { Diagnostic::error(message) } else { Diagnostic::warning(message) };
    let fault = match position {
        Position::Entry(entry) => new(format!("{entry}: {}", finding.message)).in_file(Path::new(source.path())),
        Position::Span(span) => {
            let subject = finding.subject.and_then(|subject| {
                let start = span.start + source.text()[span.clone()].find(&subject)?;
                Some(start..start + subject.len())
            });
            new(finding.message).at(source.place(subject.unwrap_or(span.clone())), "")
        }
    };
    fault.help(finding.help)
}

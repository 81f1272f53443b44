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

mod attachments;
mod compression;
mod curl;
mod filter;
mod har;
mod leaks;
mod members;
mod recording;
mod repeats;
mod rules;
mod verdict;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use attachments::Attachments;
use compression::Decompressor;
use curl::Transcript;
pub use filter::Filter;
use recording::{Position, Response};
use rules::Rules;
use serde::Serialize;
use verdict::{Finding, Severity};

use crate::diagnostic::{Diagnostic, Failure, Source, read_at_most};
use crate::model::Catalogue;

/// The largest recording, compressed or not. A browser's HAR holds every script and image of a session.
pub(crate) const MAX_RECORDING_MIB: u64 = 1024;
/// How many are shown for one response. Finding the place of each means a search of its body.
const MAX_FINDINGS: usize = 100;

/// An audit of any number of recordings.
pub struct Audit<'a> {
    catalogue: &'a Catalogue,
    rules: Rules<'a>,
    filter: Filter,
    seen: BTreeMap<String, usize>,
    report: Report<'a>,
}

/// What an audit found. It serialises as `hephgen audit --format json` prints it.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report<'a> {
    /// Whether every error response was read, and none breaks a rule.
    pub ok: bool,
    /// Each error and warning, in the order of the recordings.
    pub diagnostics: Vec<Diagnostic>,
    /// How many responses were read.
    pub responses: usize,
    /// How many of them were checked.
    pub error_responses: usize,
    /// The error responses that break a rule.
    pub failed: usize,
    /// The error responses that the recording does not show in full.
    pub unread: usize,
    /// The responses that the filter left out. They are in no other count.
    pub filtered_out: usize,
    /// The codes in the responses, sorted.
    pub seen: Vec<Seen<'a>>,
    /// The catalogue's own live codes that no response had, in the registry's order.
    pub never_seen: Vec<&'a str>,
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
        Self {
            catalogue,
            rules: Rules::new(catalogue),
            filter: Filter::default(),
            seen: BTreeMap::new(),
            report: Report::default(),
        }
    }

    /// Leaves out the entries of a HAR that `filter` does not admit. curl does not print what it asked for, so its
    /// responses are all checked.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Checks the output of `curl -i`, a HAR file, or a ZIP archive that holds one.
    ///
    /// Messages call it `path`, and bodies that a HAR keeps in files of their own are looked for beside that.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        let unreadable = |error| Failure::io("read", path, error);
        let (bytes, attachments) = if bytes.starts_with(b"PK\x03\x04") {
            let (har, attachments) = Attachments::unzip(bytes).map_err(unreadable)?;
            (Cow::Owned(har), attachments)
        } else if let Some(coding) = compression::evident_coding(bytes) {
            let decoded = compression::decoder(coding, bytes).and_then(|file| read_at_most(file, MAX_RECORDING_MIB));
            (Cow::Owned(decoded.map_err(unreadable)?), Attachments::beside(path))
        } else {
            (Cow::Borrowed(bytes), Attachments::beside(path))
        };
        // Bytes that are not text are no fault here: a recording may hold images too.
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let before = self.report.responses + self.report.filtered_out;
        if text.trim_start().starts_with('{') {
            self.add_har(path, &text, attachments)?;
        } else {
            // A shell that wrote a byte order mark has recoded the bodies too. Any other has left them as they were.
            let is_recoded = encoding_rs::Encoding::for_bom(&bytes).is_some();
            self.add_transcript(path, if is_recoded { text.as_bytes() } else { &bytes });
        }
        if self.report.responses + self.report.filtered_out == before {
            return Err(no_recording(path, "there is no HTTP response in this file".to_owned()));
        }
        Ok(())
    }

    /// The findings in all the recordings.
    pub fn finish(mut self) -> Report<'a> {
        let is_all_filtered_out = self.report.responses == 0 && self.report.filtered_out > 0;
        if is_all_filtered_out {
            let fault = Diagnostic::error("no request in the recordings has that host and path");
            self.report.diagnostics.push(fault.help("write a host as `api.acme.example`, and a path as `/v1`"));
        }
        let seen = self.seen.iter().map(|(code, count)| {
            let entry = self.rules.entry(code);
            let retired = entry.is_some_and(|entry| entry.retired.is_some());
            Seen { code: code.clone(), count: *count, title: entry.map(|entry| entry.title.as_str()), retired }
        });
        let live = self.catalogue.errors.iter().filter(|entry| entry.retired.is_none());
        Report {
            ok: self.report.failed == 0 && self.report.unread == 0 && !is_all_filtered_out,
            seen: seen.collect(),
            never_seen: live.map(|entry| entry.code.as_str()).filter(|code| !self.seen.contains_key(*code)).collect(),
            ..self.report
        }
    }

    fn add_har(&mut self, path: &Path, text: &str, mut attachments: Attachments<'_>) -> Result<(), Failure> {
        let entries =
            har::entries(text).map_err(|error| no_recording(path, format!("this is not a HAR file: {error}")))?;
        let source = Source::new(path, "");
        let mut decompressor = Decompressor::new();
        for (entry, number) in entries.into_iter().zip(1..) {
            if !self.filter.admits(entry.url()) {
                self.report.filtered_out += 1;
            } else if let Some(response) = entry.into_response(number, &mut attachments, &mut decompressor) {
                self.check(&response, &source);
            }
        }
        Ok(())
    }

    fn add_transcript(&mut self, path: &Path, bytes: &[u8]) {
        let bytes = curl::unstyled(bytes);
        let transcript = Transcript::new(&bytes);
        if !self.filter.is_empty() {
            let warning = Diagnostic::warning("curl does not record hosts and paths, so every response is checked");
            self.report.diagnostics.push(warning.in_file(path));
        }
        let source = Source::new(path, &transcript.text);
        let mut decompressor = Decompressor::new();
        for printed in transcript.responses {
            self.check(&printed.into_response(&mut decompressor), &source);
        }
    }

    fn check(&mut self, response: &Response, source: &Source) {
        self.report.responses += 1;
        if !response.head.is_error() {
            return;
        }
        let verdict = self.rules.judge(response);
        self.report.error_responses += 1;
        self.report.failed += usize::from(verdict.has(Severity::Breach));
        self.report.unread += usize::from(verdict.has(Severity::Unread));
        if let Some(code) = verdict.code {
            *self.seen.entry(code).or_default() += 1;
        }
        let shown = verdict.findings.into_iter().take(MAX_FINDINGS);
        self.report.diagnostics.extend(shown.map(|finding| locate(finding, &response.position, source)));
    }
}

fn no_recording(path: &Path, message: String) -> Failure {
    Failure::Unusable(Diagnostic::error(message).in_file(path).help("record with `curl -i`, or export a HAR file"))
}

fn locate(finding: Finding, position: &Position, source: &Source) -> Diagnostic {
    let new = |message: String| match finding.severity {
        Severity::Breach | Severity::Unread => Diagnostic::error(message),
        Severity::Warning => Diagnostic::warning(message),
    };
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

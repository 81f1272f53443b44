//! The three forms of a diagnostic. Each carries the same facts.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Diagnostic, Place, Severity};

/// How much of a line is shown on each side of a fault. A registry written as JSON may be one enormous line.
const CONTEXT_BYTES: usize = 400;

/// How commands report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// As rustc does, with the source line underlined
    #[default]
    Human,
    /// One JSON object
    Json,
    /// GitHub workflow annotations
    Github,
}

impl Diagnostic {
    pub(crate) fn styled(&self) -> String {
        human(self, &Renderer::styled())
    }

    /// A workflow command, which GitHub shows beside the line.
    pub(crate) fn annotation(&self) -> String {
        let fault = &self.0;
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let location = match (fault.labels.first(), &fault.file) {
            (Some((place, _)), _) => {
                format!(" file={},line={},col={}", property(place.path()), place.line(), place.column())
            }
            (None, Some(file)) => format!(" file={}", property(file)),
            (None, None) => String::new(),
        };
        let mut lines = vec![fault.message.clone()];
        for (place, label) in fault.labels.iter().filter(|(_, label)| !label.is_empty()) {
            lines.push(format!("{}:{}:{}: {label}", place.path(), place.line(), place.column()));
        }
        lines.extend(fault.diff.clone());
        lines.extend(fault.help.iter().map(|help| format!("help: {help}")));
        let command = if fault.severity == Severity::Error { "error" } else { "warning" };
        format!("::{command}{location}::{}", data(&printable(&lines.join("\n"))))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fault = &self.0;
        let first = fault.labels.first().map(|(place, _)| place);
        let places = fault.labels.iter().map(|(place, label)| {
            let (line, underlined) = excerpt(place);
            json!({
                "column": place.column(),
                "file": place.path(),
                "label": label,
                "length": line[underlined].chars().count(),
                "line": place.line(),
                "source": line,
            })
        });
        json!({
            "column": first.map(Place::column),
            "diff": fault.diff,
            "file": first.map(Place::path).or(fault.file.as_deref()),
            "help": fault.help,
            "line": first.map(Place::line),
            "message": fault.message,
            "places": places.collect::<Vec<_>>(),
            "severity": fault.severity,
        })
        .serialize(serializer)
    }
}

pub(super) fn human(Diagnostic(fault): &Diagnostic, renderer: &Renderer) -> String {
    let level = if fault.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&fault.message));
    let mut locations = Vec::new();
    for (index, (place, label)) in fault.labels.iter().enumerate() {
        let (line, underlined) = excerpt(place);
        let location = |column| format!("{}:{}:{column}\n", place.path(), place.line());
        locations.push((location(line[..underlined.start].chars().count() + 1), location(place.column())));
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let annotation = kind.span(underlined).label((!label.is_empty()).then_some(label.as_str()));
        group = group.element(Snippet::source(line).path(place.path()).line_start(place.line()).annotation(annotation));
    }
    group = group.elements(fault.file.iter().map(Origin::path));
    group = group.elements(fault.diff.iter().map(|diff| Level::NOTE.with_name("diff").message(printable(diff))));
    group = group.elements(fault.help.iter().map(|help| Level::HELP.message(printable(help))));
    // The renderer counts a column from the start of the excerpt, which may not be that of the line.
    let correct = |text: String, (in_excerpt, in_line): &(String, String)| text.replacen(in_excerpt, in_line, 1);
    let text = locations.iter().fold(renderer.render(&[group]), correct);
    // In titles and source lines the renderer replaces ASCII's controls only, and U+009B starts an escape sequence too.
    text.replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}")
}

/// The renderer passes notes through as they are, and a user's text must not drive the terminal.
fn printable(text: &str) -> String {
    text.trim_end().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// The first line of a place, and the part of it to underline.
fn excerpt(place: &Place) -> (&str, std::ops::Range<usize>) {
    let text = place.source.text();
    let (_, line) = place.source.line_at(place.span.start);
    let start = text.floor_char_boundary(line.start.max(place.span.start.saturating_sub(CONTEXT_BYTES)));
    let end = text.ceil_char_boundary(line.end.min(place.span.start + CONTEXT_BYTES));
    (&text[start..end], place.span.start - start..place.span.end.min(end) - start)
}

//! Puts a registry's prose into Markdown pages and rustdoc, where it must show whole and do nothing else.

mod writer;

use std::collections::HashSet;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use writer::Writer;

/// Plain text as Markdown that shows exactly that text, on one line.
pub(crate) fn escape(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut writer = Writer::default();
    writer.text(&text.replace('\n', " "));
    writer.out
}

/// Text as a span of code, for a table's cell or anywhere else.
pub(crate) fn code(text: &str) -> String {
    let mut writer = Writer::for_cell();
    writer.event(Event::Code(text.into()));
    writer.out
}

/// Markdown in a form that is safe anywhere: HTML, script links and stray brackets are text, and no code block is
/// one that rustdoc would run.
pub(crate) fn normalise(markdown: &str) -> String {
    rewrite(markdown, Writer::default())
}

/// As [`normalise`], on one line for a table's cell.
pub(crate) fn cell(markdown: &str) -> String {
    rewrite(markdown, Writer::for_cell())
}

/// The events of a registry's Markdown, with the text that a parser would drop put back.
///
/// A backslash keeps the next character from being markup, and is shown too, since it is nearly always part of a path
/// or a pattern; only a table's `\|` is a bare escape. A line such as `[0]: first` is shown if no link uses it.
pub(crate) fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    let definitions = parser.reference_definitions().iter();
    let mut unused: Vec<_> = definitions.map(|(label, link)| (label.to_lowercase(), link.span.clone())).collect();
    let mut events = Vec::new();
    let mut used_labels = HashSet::new();
    let mut text_end = 0;
    let mut in_table = false;
    for (mut event, span) in parser.into_offset_iter() {
        match &event {
            Event::Text(text) => {
                let skipped = markdown.get(text_end..span.start).unwrap_or_default();
                if skipped.ends_with('\\') && !(in_table && text.starts_with('|')) {
                    events.push(Event::Text("\\".into()));
                }
                text_end = span.end;
            }
            Event::HardBreak if markdown[span].starts_with('\\') => {
                events.push(Event::Text("\\".into()));
                event = Event::SoftBreak;
            }
            Event::Start(Tag::Table(_)) | Event::End(TagEnd::Table) => in_table = !in_table,
            Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => drop(used_labels.insert(id.to_lowercase())),
            _ => {}
        }
        events.push(event);
    }
    unused.retain(|(label, _)| !used_labels.contains(label));
    unused.sort_by_key(|(_, span)| span.start);
    for (_, span) in unused {
        events.extend([
            Event::Start(Tag::Paragraph),
            Event::Text(markdown[span].into()),
            Event::End(TagEnd::Paragraph),
        ]);
    }
    TextMergeStream::new(events.into_iter())
}

/// Whether `text` means the same as plain text and as Markdown. Most titles and codes do.
fn is_plain(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" ,.;'\"()-".contains(&byte);
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.bytes().all(is_plain) && !text.contains("--")
}

fn rewrite(markdown: &str, mut writer: Writer) -> String {
    if is_plain(markdown) {
        return markdown.to_owned();
    }
    events(markdown).for_each(|event| writer.event(event));
    writer.out
}

//! Puts a registry's prose into Markdown pages and rustdoc, where it must show whole and do nothing else.

use std::collections::HashSet;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

/// Plain text as Markdown that shows exactly that text, on one line.
pub(crate) fn escape(text: &str) -> String {
    let mut writer = Writer::default();
    writer.text(&text.replace('\n', " "));
    writer.out
}

/// Markdown in a form that is safe anywhere: HTML, script links and stray brackets are text, and no code block is
/// one that rustdoc would run.
pub(crate) fn normalise(markdown: &str) -> String {
    rewrite(markdown, Writer::default())
}

/// As [`normalise`], on one line for a table's cell.
pub(crate) fn cell(markdown: &str) -> String {
    rewrite(markdown, Writer { is_one_line: true, in_table: true, ..Writer::default() })
}

/// The events of a registry's Markdown, with the text that a parser would drop put back.
///
/// A backslash keeps the next character from being markup, and is shown too, since it is nearly always part of a path
/// or a pattern; only a table's `\|` is a bare escape. A line such as `[0]: first` is shown if no link uses it.
pub(crate) fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    let definitions = parser.reference_definitions().iter();
    let mut unused: Vec<_> = definitions.map(|(label, link)| (label.to_lowercase(), link.span.clone())).collect();
    let (mut events, mut used_labels) = (Vec::new(), HashSet::new());
    let (mut text_end, mut in_table) = (0, false);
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

fn rewrite(markdown: &str, mut writer: Writer) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" ,.;'\"()".contains(&byte);
    if markdown.starts_with(|c: char| c.is_ascii_alphabetic()) && markdown.bytes().all(is_plain) {
        return markdown.to_owned();
    }
    events(markdown).for_each(|event| writer.event(event));
    writer.out
}

#[derive(Default)]
struct Writer {
    out: String,
    /// What starts each line inside the open lists and quotes.
    indents: Vec<String>,
    /// The line breaks owed before the next text.
    breaks: usize,
    /// Whether the line holds only markers so far, so that text could be taken for another.
    has_text: bool,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    /// What closes each open link.
    links: Vec<String>,
    /// The language and text of the open code block.
    code: Option<(String, String)>,
    columns: usize,
    in_table: bool,
    is_one_line: bool,
}

impl Writer {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => match &mut self.code {
                Some((_, code)) => code.push_str(&text),
                None => self.lines(&text),
            },
            Event::Code(code) => self.code_span(&code),
            Event::HardBreak if !self.is_one_line => {
                self.put("\\");
                self.break_lines(1);
            }
            Event::Rule => {
                self.break_lines(2);
                self.marker("___");
                self.break_lines(2);
            }
            _ => self.break_lines(1),
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => self.break_lines(2),
            Tag::Heading { level, .. } => {
                self.break_lines(2);
                // The page's own headings take the first two levels.
                self.marker(&format!("{} ", "#".repeat((level as usize + 2).min(6))));
            }
            Tag::BlockQuote(_) => {
                self.break_lines(2);
                self.marker("> ");
                self.indents.push("> ".to_owned());
            }
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info.as_ref() } else { "" };
                self.code = Some((language(info).to_owned(), String::new()));
            }
            Tag::List(first) => {
                self.break_lines(2);
                self.lists.push(first);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                let marker = number.map_or_else(|| "- ".to_owned(), |number| format!("{number}. "));
                self.marker(&marker);
                self.indents.push(" ".repeat(marker.len()));
            }
            Tag::Table(columns) => {
                self.break_lines(2);
                (self.columns, self.in_table) = (columns.len(), true);
            }
            Tag::TableHead | Tag::TableRow => self.marker("| "),
            Tag::Emphasis => self.put("*"),
            Tag::Strong => self.put("**"),
            Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. } => {
                let is_autolink =
                    matches!(link_type, pulldown_cmark::LinkType::Autolink | pulldown_cmark::LinkType::Email);
                let close = if self.links.is_empty() && address_length(&dest_url) == Some(dest_url.len()) {
                    self.put("[");
                    format!("](<{dest_url}>)")
                } else if is_autolink {
                    self.put("\\<");
                    "\\>".to_owned()
                } else {
                    format!(" ({})", escape(&dest_url))
                };
                self.links.push(close);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis => self.put("*"),
            TagEnd::Strong => self.put("**"),
            TagEnd::Link | TagEnd::Image => {
                let close = self.links.pop().unwrap_or_default();
                self.put(&close);
            }
            TagEnd::TableCell => self.marker(" | "),
            TagEnd::TableHead => {
                self.owe(1);
                self.marker(&format!("|{}", "---|".repeat(self.columns)));
                self.owe(1);
            }
            TagEnd::TableRow => self.owe(1),
            TagEnd::Item => {
                self.indents.pop();
                self.owe(1);
            }
            other => {
                match other {
                    TagEnd::CodeBlock => self.code_block(),
                    TagEnd::BlockQuote(_) => drop(self.indents.pop()),
                    TagEnd::List(_) => drop(self.lists.pop()),
                    TagEnd::Table => self.in_table = self.is_one_line,
                    _ => {}
                }
                self.owe(2);
            }
        }
    }

    fn code_block(&mut self) {
        let (language, code) = self.code.take().unwrap_or_default();
        self.break_lines(2);
        if self.is_one_line {
            return self.code_span(code.trim());
        }
        let fence = "`".repeat(longest_backtick_run(&code).max(2) + 1);
        self.put(&format!("{fence}{language}"));
        for line in code.lines().chain([fence.as_str()]) {
            self.owe(1);
            self.put(&visible(line));
        }
    }

    fn code_span(&mut self, code: &str) {
        let fence = "`".repeat(longest_backtick_run(code) + 1);
        let pad = if code.starts_with(['`', ' ']) || code.ends_with(['`', ' ']) { " " } else { "" };
        let code = visible(code).replace('\n', " ");
        let code = if self.in_table { code.replace('|', "\\|") } else { code };
        self.put(&format!("{fence}{pad}{code}{pad}{fence}"));
    }

    fn lines(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.break_lines(1);
            }
            self.text(line);
        }
    }

    fn text(&mut self, text: &str) {
        let starts_line = self.breaks > 0 || !self.has_text;
        let text = if starts_line { text.trim_start() } else { text };
        let number_end = text.find(|c: char| !c.is_ascii_digit()).filter(|end| starts_line && *end > 0);
        let mut escaped = String::with_capacity(text.len());
        let mut index = 0;
        while let Some(character) = text[index..].chars().next() {
            let (before, rest) = text.split_at(index);
            if let Some(length) = address_length(rest).filter(|_| self.links.is_empty()) {
                escaped.extend(["<", &rest[..length], ">"]);
                index += length;
                continue;
            }
            index += character.len_utf8();
            let after = &text[index..];
            let is_special = match character {
                '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '#' | '$' | '{' => true,
                '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
                '-' => starts_line && before.is_empty() || after.starts_with('-'),
                '+' | '=' | ':' if starts_line && before.is_empty() => true,
                // Rustdoc warns of anything else that looks like an address.
                ':' => self.links.is_empty() && after.starts_with("//"),
                '.' | ')' => number_end == Some(before.len()),
                '!' => after.is_empty() && !starts_line,
                _ => false,
            };
            match character {
                '\t' => escaped.push(' '),
                _ if changes_direction(character) => escaped.push_str(&format!("&#{};", u32::from(character))),
                _ => escaped.extend(is_special.then_some('\\').into_iter().chain([character])),
            }
        }
        if !escaped.is_empty() {
            self.put(&escaped);
        }
    }

    /// Ends the line, unless it holds only the marker of the list item or quote that what follows belongs to.
    fn break_lines(&mut self, count: usize) {
        if self.has_text || self.breaks > 0 {
            self.owe(count);
        }
    }

    fn owe(&mut self, count: usize) {
        self.breaks = self.breaks.max(count);
    }

    fn marker(&mut self, marker: &str) {
        if self.is_one_line {
            return self.break_lines(1);
        }
        self.put(marker);
        self.has_text = marker == "___";
    }

    fn put(&mut self, text: &str) {
        for _ in 0..std::mem::take(&mut self.breaks) {
            self.out.truncate(self.out.trim_end_matches(' ').len());
            match (self.out.is_empty(), self.is_one_line) {
                (true, _) => {}
                (false, true) => self.out.push(' '),
                (false, false) => self.out.extend(std::iter::once("\n").chain(self.indents.iter().map(String::as_str))),
            }
        }
        self.out.push_str(text);
        self.has_text = true;
    }
}

/// A code block's language. Rustdoc runs any block that it takes for Rust, so only other known names are kept.
fn language(info: &str) -> &str {
    const OTHERS: &str = "bash console diff go html http ini java js json python sh sql toml ts xml yaml";
    OTHERS.split(' ').find(|other| *other == info).unwrap_or("text")
}

/// The length of the web or mail address that starts `text`, without the punctuation of the sentence around it.
fn address_length(text: &str) -> Option<usize> {
    let scheme = ["https://", "http://", "mailto:"].into_iter().find(|scheme| text.starts_with(scheme))?;
    let end = text.find(|c: char| !c.is_ascii_graphic() || "<>\"`\\|".contains(c)).unwrap_or(text.len());
    let mut address = text[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
    if !address.contains('(') {
        address = address.trim_end_matches(')');
    }
    (address.len() > scheme.len()).then_some(address.len())
}

/// Code with nothing that rustc or clippy refuses in a comment.
fn visible(code: &str) -> String {
    let show = |c: char| if changes_direction(c) { c.escape_unicode().to_string() } else { c.to_string() };
    code.replace('\t', "    ").chars().map(show).collect()
}

fn changes_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

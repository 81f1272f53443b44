//! Writes Markdown events back as text, escaping whatever is not markup that we keep.

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::escape;

#[derive(Default)]
pub(super) struct Writer {
    pub out: String,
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
    pub fn for_cell() -> Self {
        Self { is_one_line: true, in_table: true, ..Self::default() }
    }

    pub fn event(&mut self, event: Event<'_>) {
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
                } else if self.links.is_empty() && is_anchor(&dest_url) {
                    self.put("[");
                    format!("]({dest_url})")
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

    pub fn text(&mut self, text: &str) {
        let starts_line = self.breaks > 0 || !self.has_text;
        let text = if starts_line { text.trim_start() } else { text };
        let number_end = text.find(|c: char| !c.is_ascii_digit()).filter(|end| starts_line && *end > 0);
        let mut escaped = String::with_capacity(text.len());
        let mut index = 0;
        while let Some(character) = text[index..].chars().next() {
            let (before, rest) = text.split_at(index);
            // Most of any text is runs of these, which are never markup. An address starts with `h` or `m`.
            let is_inert = |byte: &u8| (byte.is_ascii_alphabetic() || *byte == b' ') && !matches!(byte, b'h' | b'm');
            let run = rest.bytes().take_while(is_inert).count();
            if run > 0 {
                escaped.push_str(&rest[..run]);
                index += run;
                continue;
            }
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
    let others = include_str!("../../../../templates/code-block-languages.txt").lines();
    others.filter(|line| !line.starts_with('#')).find(|other| *other == info).unwrap_or("text")
}

/// Whether `address` leads to a heading of the same page.
fn is_anchor(address: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    address.strip_prefix('#').is_some_and(|name| !name.is_empty() && name.chars().all(is_part))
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
    if code.is_ascii() {
        return code.replace('\t', "    ");
    }
    let show = |c: char| if changes_direction(c) { c.escape_unicode().to_string() } else { c.to_string() };
    code.replace('\t', "    ").chars().map(show).collect()
}

fn changes_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

//! Keeps the manual true: its Rust runs as this package's doctests, and each package's tests follow the pages that show
//! its commands with a [`Session`]. `tests/manual.rs` fails on a block that nothing runs.

mod doctests;
mod session;

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
pub use session::Session;

/// The root of the repository. Pages are named by their paths from here.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A fenced block of a page.
pub struct Block {
    /// The first word after the fence.
    pub language: String,
    /// The lines between the fences.
    pub text: String,
}

impl Block {
    /// Whether it holds commands.
    pub fn is_shell(&self) -> bool {
        matches!(self.language.as_str(), "sh" | "console")
    }

    /// The file that it shows, if its first line is a comment with nothing but a path.
    pub fn file(&self) -> Option<&str> {
        let (comment, path) = self.text.lines().next()?.split_once(' ')?;
        let path = path.trim_end_matches(" #}");
        (matches!(comment, "#" | "//" | "{#") && path.contains('.') && !path.contains(' ')).then_some(path)
    }
}

/// Every fenced block of `page`.
pub fn blocks(page: &str) -> Vec<Block> {
    let markdown = fs::read_to_string(repository().join(page)).unwrap_or_else(|error| panic!("{page}: {error}"));
    let mut events = Parser::new(&markdown);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let text = events.by_ref().map_while(|event| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            blocks.push(Block { language: info.split(',').next().unwrap_or_default().into(), text: text.collect() });
        }
    }
    blocks
}

/// The text of the first block of `page` in `language`.
#[track_caller]
pub fn block(page: &str, language: &str) -> String {
    let found = blocks(page).into_iter().find(|block| block.language == language);
    found.unwrap_or_else(|| panic!("{page} has no {language} block")).text
}

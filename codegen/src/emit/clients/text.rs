//! Template filters that keep a registry's prose from being read as source code.

use std::fmt::Write;

/// A string literal that means `text` in JSON, YAML, TypeScript, Python and Go alike.
pub(super) fn literal(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if is_invisible(character) => {
                let _ = write!(literal, "\\u{:04x}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}

/// A Python docstring on one line. Its quotes are all escaped, so three in a row cannot end it.
pub(super) fn docstring(text: &str) -> String {
    format!("\"\"{}\"\"", literal(&one_line(text)))
}

/// One line for a `/** */` comment, which neither ends the comment nor gives a tag.
pub(super) fn jsdoc(text: &str) -> String {
    one_line(text).replace("*/", "*\\/").replace('@', "\\@")
}

/// For a `//` or `#` comment.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|character: char| character.is_whitespace() || is_invisible(character));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Ends a line in some language, is illegal in its source, or reorders what a reviewer sees.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

//! `pattern`, which is written in JSON Schema's dialect (ECMA-262) and matched by regex-lite.
//!
//! The schema publishes the pattern as written, so the parser has to mean the same by it. What the two dialects read
//! differently is translated, or refused.

use syn::{Error, LitStr, Result};

/// ECMA-262's `\s`, as the inside of a class. regex-lite's is only ASCII.
const SPACE: &str = r"\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";
/// ECMA-262's `.`, which stops at more than a line feed.
const ANY: &str = r"[^\n\r\x{2028}\x{2029}]";

pub struct Pattern {
    pub written: LitStr,
    pub translated: String,
}

impl Pattern {
    pub fn new(written: LitStr) -> Result<Self> {
        let refuse = |reason: String| Error::new_spanned(&written, format!("this pattern cannot be used: {reason}"));
        let translated = translate(&written.value()).map_err(|piece| {
            refuse(format!("JSON Schema and Rust do not read `{piece}` alike here; write it another way"))
        })?;
        regex_lite::Regex::new(&translated).map_err(|error| refuse(error.to_string()))?;
        Ok(Self { written, translated })
    }
}

/// The error is the piece that has no translation.
fn translate(pattern: &str) -> std::result::Result<String, String> {
    let mut translated = String::new();
    let mut in_class = false;
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        let rest = letters.as_str();
        match letter {
            '\\' => match letters.next() {
                Some('s') if in_class => translated.push_str(SPACE),
                Some('s') => translated.extend(["[", SPACE, "]"]),
                Some('S') if !in_class => translated.extend(["[^", SPACE, "]"]),
                Some(escape @ ('S' | 'A' | 'z' | 'a' | 'U' | '<' | '>')) => return Err(format!("\\{escape}")),
                Some(escape @ ('b' | 'x')) if rest[1..].starts_with('{') => return Err(format!("\\{escape}{{")),
                escape => translated.extend(Some('\\').into_iter().chain(escape)),
            },
            '.' if !in_class => translated.push_str(ANY),
            '(' if !in_class && rest.starts_with('?') && !rest.starts_with("?:") => return Err("(?".into()),
            '[' if in_class && rest.starts_with(':') => return Err("[:".into()),
            '[' if in_class => translated.push_str(r"\["),
            '[' if rest.starts_with(']') || rest.starts_with("^]") => return Err("[]".into()),
            '[' | ']' => {
                in_class = letter == '[';
                translated.push(letter);
            }
            other => translated.push(other),
        }
    }
    Ok(translated)
}

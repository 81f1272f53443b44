//! The shape of a code. Nothing outside this file takes one apart or makes a name, a URL or a path from it.

use std::borrow::Cow;

use regex_lite::Regex;
use serde::{Serialize, Serializer};

use super::formats::is_run;
use super::{Identifier, Settings};

/// The longest code, in bytes.
pub(crate) const MAX_CODE_LENGTH: usize = 255;

/// The parts of a code in heph-spec 1.3's grammar.
///
/// ```
/// use hephkit_codegen::model::HephCode;
///
/// assert_eq!(HephCode::parse("ACME-PAY-402").unwrap().area, "PAY");
/// assert!(HephCode::parse("card_declined").is_none());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HephCode<'a> {
    /// The first segment.
    pub prefix: &'a str,
    /// The middle segment.
    pub area: &'a str,
}

impl<'a> HephCode<'a> {
    /// The prefix of the codes that heph-spec itself registers.
    pub const STANDARD_PREFIX: &'static str = "HEPH";

    /// [`Self::parse`] as a regular expression, for editors.
    pub(crate) const PATTERN: &'static str = "^[A-Z][A-Z0-9]{1,15}-[A-Z]{2,6}-[0-9]{3}$";

    /// The parts of `code`, if it has that grammar.
    pub fn parse(code: &'a str) -> Option<Self> {
        let (prefix, rest) = code.split_once('-')?;
        let (area, digits) = rest.split_once('-')?;
        let is_code = Self::is_prefix(prefix) && Self::is_area(area) && is_run(digits, 3..=3, u8::is_ascii_digit);
        is_code.then_some(Self { prefix, area })
    }

    pub(crate) fn is_prefix(text: &str) -> bool {
        text.starts_with(|c: char| c.is_ascii_uppercase())
            && is_run(text, 2..=16, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    }

    pub(crate) fn is_area(text: &str) -> bool {
        is_run(text, 2..=6, u8::is_ascii_uppercase)
    }
}

/// The setting `code_pattern`: a regular expression that each whole code matches.
#[derive(Clone, Debug)]
pub struct CodePattern {
    written: String,
    whole: Regex,
}

impl CodePattern {
    pub(crate) fn new(pattern: &str) -> Result<Self, regex_lite::Error> {
        // Alone first, since `a)|(b` would pass once it is wrapped.
        Regex::new(pattern)?;
        let whole = Regex::new(&format!("^(?:{pattern})$"))?;
        Ok(Self { written: pattern.to_owned(), whole })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Whether all of `code` matches.
    pub fn matches(&self, code: &str) -> bool {
        self.whole.is_match(code)
    }
}

impl Serialize for CodePattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// Which codes a catalogue takes, and what follows from a code when its entry does not say.
#[derive(Clone, Copy, Debug)]
pub struct CodeScheme<'a> {
    settings: &'a Settings,
}

impl<'a> CodeScheme<'a> {
    /// The scheme that `settings` describe.
    pub fn of(settings: &'a Settings) -> Self {
        Self { settings }
    }

    /// A regular expression for a whole code. It may lack anchors.
    pub fn pattern(self) -> Cow<'a, str> {
        match &self.settings.code_pattern {
            Some(pattern) => pattern.as_str().into(),
            None => format!("{}-[A-Z]{{2,6}}-[0-9]{{3}}", self.settings.prefix).into(),
        }
    }

    /// Whether an entry may have this code.
    pub fn accepts(self, code: &str) -> bool {
        match &self.settings.code_pattern {
            Some(pattern) => unsafe_part(code).is_none() && pattern.matches(code),
            None => HephCode::parse(code).is_some_and(|parts| parts.prefix == self.settings.prefix),
        }
    }

    /// The code's name in generated code, without the prefix or type base that all its neighbours have too.
    pub fn identifier(self, code: &str) -> Option<Identifier> {
        let Settings { prefix, type_base, .. } = self.settings;
        let after_prefix = code.strip_prefix(prefix.as_str()).and_then(|rest| rest.strip_prefix('-'));
        let short = after_prefix.or_else(|| code.strip_prefix(type_base.as_str()));
        Identifier::from_text(short.filter(|rest| !rest.is_empty()).unwrap_or(code), "E")
    }

    /// The type base, then the code, percent-encoded where a URI needs it.
    pub fn type_url(self, code: &str) -> String {
        let stays_below_base = code.split('/').all(|segment| !matches!(segment, "" | "." | ".."));
        let mut url = String::with_capacity(self.settings.type_base.len() + code.len());
        url.push_str(&self.settings.type_base);
        for byte in code.bytes() {
            if byte.is_ascii_alphanumeric() || b"-._~:@".contains(&byte) || byte == b'/' && stays_below_base {
                url.push(byte.into());
            } else {
                url.push_str(&format!("%{byte:02X}"));
            }
        }
        url
    }
}

/// What is in `code` that could end a string, a comment or a tag in a generated file. No pattern can allow it.
pub(crate) fn unsafe_part(code: &str) -> Option<String> {
    let is_invisible = |c: char| {
        c.is_control()
            || c.is_whitespace() && c != ' '
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    if let Some(invisible) = code.chars().find(|c| is_invisible(*c)) {
        Some(format!("the invisible character U+{:04X}", u32::from(invisible)))
    } else if let Some(part) = ["\"", "\\", "`", "<", ">", "*/"].into_iter().find(|part| code.contains(part)) {
        Some(format!("`{part}`"))
    } else if code.trim().len() != code.len() {
        Some("a space at either end".to_owned())
    } else if !code.contains(char::is_alphanumeric) {
        Some("only punctuation".to_owned())
    } else {
        (code.len() > MAX_CODE_LENGTH).then(|| format!("more than {MAX_CODE_LENGTH} bytes"))
    }
}

/// A name for the code's page that is one path segment on every system. It is the code itself wherever that will do.
pub(crate) fn page_name(code: &str) -> String {
    const MAX_LENGTH: usize = 100;

    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let plain = code.replace(|c: char| !is_plain(c), "-");
    let name = plain.trim_start_matches(['.', '-', '_']);
    let name = name[..name.len().min(MAX_LENGTH)].trim_end_matches(['.', '-']);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    // Windows keeps device names for itself, and web servers treat the others specially.
    let is_taken = matches!(stem.as_str(), "" | "con" | "prn" | "aux" | "nul" | "index" | "readme")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    if is_taken { format!("code-{name}") } else { name.to_owned() }
}

/// Whether a reader who meets `code` in a sentence can tell that it is one. A bare word or number could be anything.
pub(crate) fn stands_out_in_prose(code: &str) -> bool {
    let is_word = code.chars().all(char::is_alphabetic) && !code.chars().skip(1).any(char::is_uppercase);
    let is_shouted_word = code.chars().all(char::is_uppercase);
    !is_word && !is_shouted_word && code.parse::<i64>().is_err()
}

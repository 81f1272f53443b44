//! Recognises text that heph-spec 1.7 and 1.8 keep off the wire.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

pub(super) const STACK_TRACE: &str = "a stack trace";

/// Each pattern needs more than a word, so that "at least", "select a plan from the list" and `/v1/charges` pass.
const SIGNS: &[(&str, &str)] = &[
    // Python
    (STACK_TRACE, r#"Traceback \(most recent call last\)|File "[^"]+", line [0-9]+"#),
    // Java, Kotlin, Scala
    (STACK_TRACE, r"at [A-Za-z0-9_$./<>]+\((?:[A-Za-z0-9_$]+\.[a-z]+:[0-9]+|Native Method|Unknown Source)\)"),
    // .NET
    (STACK_TRACE, r"\.cs:line [0-9]+|\n +at [A-Za-z_][A-Za-z0-9_`<>+]*\.[A-Za-z0-9_.`<>+\[\]]+\("),
    // JavaScript, Rust, Go, Ruby, PHP and others: a source file with a line
    (STACK_TRACE, r"[A-Za-z0-9_]\.(?:[cm]?[jt]sx?|go|rs|py|rb|php|java|kt|exs?|cpp)(?::[0-9]+|\([0-9]+\))"),
    (STACK_TRACE, r"\(node:[a-z_/]+:[0-9]+|\(<anonymous>(?::[0-9]+)*\)"),
    (STACK_TRACE, r"goroutine [0-9]+ \[|(?i-u:stack backtrace:|stack trace:)|panicked at "),
    ("SQL", r#"SELECT [^\n]+ FROM [A-Za-z_"`]|(?i-u:select \* from )|INSERT INTO |DELETE FROM |UPDATE [^ ]+ SET "#),
    ("SQL", r#"SQLSTATE|violates [a-z -]+ constraint "|UNIQUE constraint failed|syntax error at or near"#),
    // A path such as /home/feed may be a route, so only a file with an extension counts.
    ("a file path", r#"(?:^|[ ('"=])/(?:etc|home|opt|root|srv|tmp|usr|var|Users)/[^ ]*\.[a-z]{2}|[A-Z]:\\[A-Za-z]+\\"#),
];

static PATTERNS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(SIGNS.iter().map(|(_, pattern)| pattern)).expect("the patterns are valid"));

/// A URL, or a host with a port. Either can look like a source file with a line, since `.rs` and `.py` are countries.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let url = r#"(?i-u:[a-z][a-z0-9+.-]*)://[A-Za-z0-9\[][^\s"<>]*"#;
    let host = r#"(?:^|[\s('"@])(?:[a-z0-9-]+\.){2,}(?:rs|py):[0-9]+"#;
    Regex::new(&format!("{url}|{host}")).expect("the pattern is valid")
});

/// A frame of JavaScript that was loaded from a URL, which has both a line and a column.
static FRAME_WITH_URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\n +at |at \S+ \(|@)[a-z-]+://\S+\.[cm]?[jt]sx?:[0-9]+:[0-9]+").expect("the pattern is valid")
});

/// What `text` shows of a service's insides, such as "a stack trace".
pub(super) fn internals(text: &str) -> Option<&'static str> {
    if FRAME_WITH_URL.is_match(text) {
        return Some(STACK_TRACE);
    }
    PATTERNS.matches(&ADDRESS.replace_all(text, " ")).iter().next().map(|index| SIGNS[index].0)
}

/// The sentences of a code's guidance that only the guidance has.
pub(super) struct Guidance(Vec<String>);

impl Guidance {
    /// A shorter sentence, such as "Retry later", could be in anyone's own words.
    const FEWEST_WORDS: usize = 6;

    /// `public` is the entry's text that is meant for the wire.
    pub fn new(guidance: &str, public: &[&str]) -> Self {
        let public = words(&public.join(" "));
        let sentences = guidance.split("\n\n").flat_map(|paragraph| paragraph.split(['.', '!', '?'])).map(words);
        let long = sentences.filter(|sentence| sentence.split_whitespace().count() >= Self::FEWEST_WORDS);
        let whole = Some(words(guidance)).filter(|whole| whole.split_whitespace().count() > 1);
        Self(long.chain(whole).filter(|sentence| !public.contains(sentence)).collect())
    }

    pub fn is_quoted_in(&self, text: &str) -> bool {
        let text = words(text);
        self.0.iter().any(|sentence| text.contains(sentence))
    }
}

/// Lower-case words between single spaces, so that wrapping and Markdown make no difference.
fn words(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(String::from(" "), |all, word| all + &word.to_lowercase() + " ")
}

//! Recognises text that heph-spec 1.7 and 1.8 keep off the wire.

use std::sync::LazyLock;

use regex::RegexSet;

const TRACE: &str = "a stack trace";

/// Each pattern needs more than a word, so that "at least", "select a plan from the list" and `/v1/charges` pass.
const SIGNS: &[(&str, &str)] = &[
    // Python
    (TRACE, r#"Traceback \(most recent call last\)|File "[^"]+", line [0-9]+"#),
    // Java, Kotlin, Scala
    (TRACE, r"at [A-Za-z0-9_$./<>]+\((?:[A-Za-z0-9_$]+\.[a-z]+:[0-9]+|Native Method|Unknown Source)\)"),
    // .NET
    (TRACE, r"\.cs:line [0-9]+|\n +at [A-Za-z_][A-Za-z0-9_`<>+]*\.[A-Za-z0-9_.`<>+\[\]]+\("),
    // JavaScript, Rust, Go, Ruby, PHP and others: a source file with a line
    (TRACE, r"[A-Za-z0-9_]\.(?:[cm]?[jt]sx?|go|rs|py|rb|php|java|kt|exs?|cpp)(?::[0-9]+|\([0-9]+\))"),
    (TRACE, r"\(node:[a-z_/]+:[0-9]+|\(<anonymous>(?::[0-9]+)*\)"),
    (TRACE, r"goroutine [0-9]+ \[|(?i-u:stack backtrace:|stack trace:)|panicked at "),
    ("SQL", r#"SELECT [^\n]+ FROM [A-Za-z_"`]|(?i-u:select \* from )|INSERT INTO |DELETE FROM |UPDATE [^ ]+ SET "#),
    ("SQL", r#"SQLSTATE|violates [a-z -]+ constraint "|UNIQUE constraint failed|syntax error at or near"#),
    // A path such as /home/feed may be a route, so only a file with an extension counts.
    ("a file path", r#"(?:^|[ ('"=])/(?:etc|home|opt|root|srv|tmp|usr|var|Users)/[^ ]*\.[a-z]{2}|[A-Z]:\\[A-Za-z]+\\"#),
];

static PATTERNS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(SIGNS.iter().map(|(_, pattern)| pattern)).expect("the patterns are valid"));

/// What `text` shows of a service's insides, such as "a stack trace".
pub(super) fn internals(text: &str) -> Option<&'static str> {
    PATTERNS.matches(text).iter().next().map(|index| SIGNS[index].0)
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

//! Codes by their generated names, in the files of one language.
//!
//! Many libraries have an `ErrorCode` of their own, and nothing here resolves imports. So a name that the catalogue
//! lacks is unknown only when the file, or the name itself, shows that it means this catalogue.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem;

use super::piece::{Hit, Meaning, end_of_word, is_word_byte, starts_word};
use super::too_many;
use crate::diagnostic::Failure;
use crate::emit::{self, References, Templates};
use crate::model::Catalogue;

pub(super) struct Language<'a> {
    references: References,
    /// Finds each stem, which is what comes before a code's name, such as `ErrorCode::`.
    stems: AhoCorasick,
    by_spelling: HashMap<Vec<u8>, usize>,
    by_name: HashMap<Vec<u8>, usize>,
    /// The [`shape`] of each name that has a number in it.
    shapes: HashSet<Vec<u8>>,
    /// What a file that imports the generated code is likely to call it.
    packages: Vec<String>,
    /// Every word of the generated code, worked out when first needed.
    generated_words: OnceLock<HashSet<String>>,
    catalogue: &'a Catalogue,
    templates: &'a Templates,
}

/// A stem and the name after it.
struct Mention {
    stem: Range<usize>,
    end: usize,
    entry: Option<usize>,
}

impl<'a> Language<'a> {
    pub fn new(references: References, catalogue: &'a Catalogue, templates: &'a Templates) -> Result<Self, Failure> {
        let entries: Vec<_> = catalogue.all_errors().collect();
        let mut stems = BTreeSet::new();
        let mut by_name = HashMap::new();
        for (spelling, index) in &references.spellings {
            let names = [&entries[*index].variant, &entries[*index].constant];
            let stem = names.iter().find_map(|name| spelling.strip_suffix(*name)).filter(|stem| !stem.is_empty());
            // A spelling that is made some other way is searched for whole.
            stems.insert(stem.unwrap_or(spelling));
            by_name.extend(stem.map(|stem| (spelling.as_bytes()[stem.len()..].to_vec(), *index)));
        }
        stems.remove("");

        let settings = &catalogue.settings;
        let prefix = settings.prefix.to_lowercase();
        let output = settings.output.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let mut packages = vec![settings.crate_path(), format!("{prefix}_catalogue")];
        packages.extend(settings.targets.iter().map(|target| format!("{output}/{target}")));
        packages.extend(settings.packages.values().cloned());
        Ok(Self {
            stems: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(stems).map_err(too_many)?,
            by_spelling: references.spellings.iter().map(|(text, index)| (text.clone().into_bytes(), *index)).collect(),
            shapes: by_name.keys().filter(|name| has_number(name)).map(|name| shape(name)).collect(),
            by_name,
            packages,
            generated_words: OnceLock::new(),
            references,
            catalogue,
            templates,
        })
    }

    pub fn reads(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| self.references.extensions.iter().any(|known| found == known.as_str()))
    }

    /// Each spelling, with its entry.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, usize)> {
        self.references.spellings.iter().map(|(spelling, entry)| (spelling.as_str(), *entry))
    }

    /// Whether `written` ends in a name that the generated code gives to something else, as `ErrorCode::ALL` does.
    pub fn is_generated_item(&self, written: &str) -> bool {
        let words = self.generated_words.get_or_init(|| {
            // A target that fails here fails `generate` too, which is the place to say so.
            let targets: Vec<_> = self.catalogue.settings.targets.iter().map(String::as_str).collect();
            let outputs = emit::run(self.catalogue, self.templates, &targets).unwrap_or_default();
            let sources = outputs.iter().flat_map(|output| &output.files).filter(|it| self.reads(Path::new(&it.path)));
            // Strings and comments hold the registry's own words, which name nothing.
            let is_code = |line: &&str| line.trim_start().starts_with(char::is_alphabetic);
            let lines = sources.flat_map(|file| file.text.lines()).filter(is_code);
            lines
                .flat_map(|line| words(line.split(['"', '\'']).next().unwrap_or_default()))
                .map(str::to_owned)
                .collect()
        });
        self::words(written).last().is_some_and(|name| words.contains(name))
    }

    pub fn find(&self, bytes: &[u8]) -> Vec<Hit> {
        let stems = self.stems.find_iter(bytes).map(|stem| stem.range()).filter(|stem| starts_word(bytes, stem.start));
        let mention = |stem: Range<usize>| {
            let end = end_of_word(bytes, stem.end);
            Mention { entry: self.by_spelling.get(&bytes[stem.start..end]).copied(), stem, end }
        };
        let mut mentions: Vec<_> = stems.map(mention).collect();
        let imports_names = mentions.iter().any(|it| matches!(bytes[it.stem.end - 1..], [b':', b'*' | b'{', ..]));
        mentions.retain(|it| it.entry.is_some() || bytes.get(it.stem.end).is_some_and(u8::is_ascii_uppercase));

        let mut hits = self.judge(bytes, &mentions);
        if imports_names {
            // After `use ErrorCode::*`, the names stand alone.
            let used = bytes.split(|byte| !is_word_byte(*byte)).filter_map(|word| self.by_name.get(word));
            hits.extend(used.map(|entry| Hit { span: 0..0, meaning: Meaning::PerhapsCode(*entry) }));
        }
        hits
    }

    fn judge(&self, bytes: &[u8], mentions: &[Mention]) -> Vec<Hit> {
        let Some(first) = mentions.first() else { return Vec::new() };
        let has = |text: &str| memmem::find(bytes, text.as_bytes()).is_some();
        let distinct = |is_known| {
            let chosen = mentions.iter().filter(|it| it.entry.is_some() == is_known);
            HashSet::<&[u8]>::from_iter(chosen.map(|it| &bytes[it.stem.end..it.end])).len()
        };
        let imports_ours = self.packages.iter().any(|package| has(package));
        let known = distinct(true);
        let is_mostly_ours = known >= distinct(false);
        // The kit has an `ErrorCode` too, with the HEPH codes.
        let is_the_kit = self.catalogue.settings.crate_path() == "hephkit_generated";
        let may_mean_the_kits = !is_the_kit && !imports_ours && has("hephkit");
        let has_its_own = !imports_ours && declares(bytes, &bytes[first.stem.clone()]);

        let meaning = |Mention { stem, end, entry }: &Mention| {
            let name = &bytes[stem.end..*end];
            // `ErrorCode::` is a type's name. `Code` starts many an identifier.
            let is_scoped = !is_word_byte(bytes[stem.end - 1]);
            let is_shaped_as_ours = self.shapes.contains(&shape(name));
            let qualifier = qualifier(&bytes[..stem.start]);
            match entry {
                Some(entry) if is_scoped && (has_its_own || !(imports_ours || is_mostly_ours || is_shaped_as_ours)) => {
                    Some(Meaning::PerhapsCode(*entry))
                }
                Some(entry) => Some(Meaning::Code(*entry)),
                None if qualifier == "hephkit" && !is_the_kit => None,
                None if is_scoped => {
                    let is_ours = imports_ours
                        || is_mostly_ours
                        || !may_mean_the_kits && (is_shaped_as_ours || self.is_slip(name));
                    (is_ours && !has_its_own).then_some(Meaning::Unknown)
                }
                None => {
                    let is_ours = qualifier.starts_with(&self.catalogue.settings.prefix.to_lowercase())
                        || (imports_ours || known > 0) && is_shaped_as_ours
                        || self.is_slip(name);
                    is_ours.then_some(Meaning::Unknown)
                }
            }
        };
        mentions.iter().filter_map(|it| Some(Hit { span: it.stem.start..it.end, meaning: meaning(it)? })).collect()
    }

    /// Whether `name` is one keystroke from a code's, and too long or too like it for that to be chance.
    fn is_slip(&self, name: &[u8]) -> bool {
        const SHORTEST_WORD: usize = 10;
        let is_telling =
            if has_number(name) { self.shapes.contains(&shape(name)) } else { name.len() >= SHORTEST_WORD };
        let is_near = |known: &Vec<u8>| {
            known.len().abs_diff(name.len()) <= 1
                && strsim::osa_distance(&String::from_utf8_lossy(known), &String::from_utf8_lossy(name)) <= 1
        };
        is_telling && self.by_name.keys().any(is_near)
    }
}

/// Whether the file declares the type that `stem` names.
fn declares(bytes: &[u8], stem: &[u8]) -> bool {
    let name = &stem[..end_of_word(stem, 0)];
    memmem::find_iter(bytes, name).any(|at| {
        let keywords = ["enum ", "struct ", "class ", "type ", "const "];
        // TypeScript imports one with `import { type ErrorCode }`.
        let goes_on = bytes[at + name.len()..].trim_ascii_start().first();
        keywords.iter().any(|keyword| bytes[..at].ends_with(keyword.as_bytes()))
            && matches!(goes_on, Some(b'{' | b'(' | b':' | b'=' | b'<'))
    })
}

/// The package or module that `before` ends in, as `acme` in `acme.` or `acme::`.
fn qualifier(before: &[u8]) -> &str {
    let path = before.strip_suffix(b".").or_else(|| before.strip_suffix(b"::")).unwrap_or_default();
    path.rsplit(|byte| !is_word_byte(*byte)).next().and_then(|word| str::from_utf8(word).ok()).unwrap_or_default()
}

/// A name with each run of letters as one letter and each digit as `0`, so that `Pay402` and `Card409` have one shape.
fn shape(name: &[u8]) -> Vec<u8> {
    let class = |byte: &u8| match byte {
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' => b'A',
        b'a'..=b'z' => b'a',
        other => *other,
    };
    let mut shape: Vec<_> = name.iter().map(class).collect();
    shape.dedup_by(|next, last| next == last && *last != b'0');
    shape
}

fn has_number(name: &[u8]) -> bool {
    name.iter().any(u8::is_ascii_digit)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::code::stands_out_in_prose;
use super::{Catalogue, ErrorEntry};

/// Finds a catalogue's entries, included ones too, by what a response or a sentence says.
///
/// ```
/// use hephkit_codegen::{Project, model::CodeIndex};
///
/// let catalogue = Project::new(env!("CARGO_MANIFEST_DIR")).load()?;
/// let index = CodeIndex::new(&catalogue);
/// let (place, entry) = index.mentions("Or send HEPH-NF-404.").next().unwrap();
/// assert_eq!((place, entry.status), (8..19, Some(404)));
/// # Ok::<(), hephkit_codegen::diagnostic::Failure>(())
/// ```
#[derive(Debug)]
pub struct CodeIndex<'a> {
    by_code: HashMap<&'a str, &'a ErrorEntry>,
    by_type: HashMap<&'a str, &'a ErrorEntry>,
    /// The punctuation that any code has within it. All other punctuation ends a mention.
    joiners: BTreeSet<char>,
}

impl<'a> CodeIndex<'a> {
    /// An index of every code and alias.
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let mut index = Self { by_code: HashMap::new(), by_type: HashMap::new(), joiners: BTreeSet::new() };
        let own_names = catalogue.all_errors().map(|entry| (entry, &entry.code, &entry.type_url));
        let aliases = catalogue
            .all_errors()
            .flat_map(|entry| entry.aliases.iter().map(move |alias| (entry, &alias.code, &alias.type_url)));
        for (entry, code, type_url) in own_names.chain(aliases) {
            index.by_code.insert(code, entry);
            index.by_type.entry(type_url).or_insert(entry);
            index.joiners.extend(code.chars().filter(|c| !c.is_alphanumeric() && *c != ' '));
        }
        index
    }

    /// The entry with this code or alias.
    pub fn find(&self, code: &str) -> Option<&'a ErrorEntry> {
        self.by_code.get(code).copied()
    }

    /// The first entry with this `type`, or with an alias that had it.
    pub fn find_type(&self, type_url: &str) -> Option<&'a ErrorEntry> {
        self.by_type.get(type_url).copied()
    }

    /// Where `prose` names a code or an alias. A bare word or number never counts; [`Self::find`] takes those.
    pub fn mentions(&self, prose: &str) -> impl Iterator<Item = (Range<usize>, &'a ErrorEntry)> {
        let words = prose.split(|c: char| !c.is_alphanumeric() && !self.joiners.contains(&c));
        words.filter_map(move |word| {
            // A full stop or a bracket next to a code may be the sentence's own.
            let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
            let (code, entry) = [word, bare].into_iter().find_map(|code| Some((code, self.find(code)?)))?;
            let start = code.as_ptr().addr() - prose.as_ptr().addr();
            stands_out_in_prose(code).then_some((start..start + code.len(), entry))
        })
    }
}

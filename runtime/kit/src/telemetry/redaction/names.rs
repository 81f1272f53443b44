//! Recognises an attribute's name, however a field spells it.

/// A set of names that are matched by their letters and digits alone, at the end of a field's name.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    /// Each name's [`letters_backwards`], sorted, so that names with one ending lie together.
    reversed: Vec<Box<[u8]>>,
}

/// How much of a field's name is one of the [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    Whole,
    /// Its last words, as in `contact.guest_email` or `primaryGuestEmail`.
    AfterPrefix,
}

impl Names {
    pub fn insert(&mut self, name: &str) {
        let letters: Box<[u8]> = letters_backwards(name).map(|(_, letter)| letter).collect();
        if let Err(place) = self.reversed.binary_search(&letters) {
            self.reversed.insert(place, letters);
        }
    }

    /// The longest match. This runs for every field of every line, and most fields fail at their last letter.
    pub fn find(&self, field: &str) -> Option<Match> {
        let mut candidates = &self.reversed[..];
        let mut found = None;
        for (depth, (at, letter)) in letters_backwards(field).enumerate() {
            candidates = &candidates[candidates.partition_point(|name| name.get(depth) < Some(&letter))..];
            candidates = &candidates[..candidates.partition_point(|name| name.get(depth) == Some(&letter))];
            let Some(shortest) = candidates.first() else { break };
            if shortest.len() == depth + 1 && starts_a_word(field.as_bytes(), at) {
                found = Some(if at == 0 { Match::Whole } else { Match::AfterPrefix });
            }
        }
        found
    }

    /// Whether `field` has one of the names with more words after it.
    pub fn is_continued_by(&self, field: &str) -> bool {
        let is_word_start = |&at: &usize| field.is_char_boundary(at) && starts_a_word(field.as_bytes(), at);
        !self.reversed.is_empty() && (1..field.len()).filter(is_word_start).any(|at| self.find(&field[..at]).is_some())
    }
}

/// The letters and digits of a name in lower case, each with its place, from the last to the first.
fn letters_backwards(name: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = name.bytes().map(|byte| byte.to_ascii_lowercase()).enumerate().rev();
    bytes.filter(|(_, byte)| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}

fn starts_a_word(name: &[u8], at: usize) -> bool {
    let Some(before) = name[..at].last() else { return true };
    // In `HTTPUserId`, a word starts at the last capital of the run.
    let is_capitalised = !before.is_ascii_uppercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    !before.is_ascii_alphabetic() || name[at].is_ascii_uppercase() && is_capitalised
}

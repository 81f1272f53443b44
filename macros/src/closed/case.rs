//! `rename_all`, with the names and results that serde has.

use syn::{Error, LitStr, Result};

#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    Snake,
    ScreamingSnake,
    Kebab,
    ScreamingKebab,
}

const CASES: [(&str, Case); 8] = [
    ("snake_case", Case::Snake),
    ("camelCase", Case::Camel),
    ("PascalCase", Case::Pascal),
    ("kebab-case", Case::Kebab),
    ("lowercase", Case::Lower),
    ("UPPERCASE", Case::Upper),
    ("SCREAMING_SNAKE_CASE", Case::ScreamingSnake),
    ("SCREAMING-KEBAB-CASE", Case::ScreamingKebab),
];

impl Case {
    pub fn named(name: &LitStr) -> Result<Self> {
        CASES.iter().find(|(known, _)| *known == name.value()).map(|(_, case)| *case).ok_or_else(|| {
            let known = CASES.map(|(known, _)| format!("{known:?}")).join(", ");
            Error::new_spanned(name, format!("unknown case; write one of {known}"))
        })
    }

    /// Renames a field, which is in snake case.
    pub fn field(self, name: &str) -> String {
        match self {
            Self::Lower | Self::Snake => name.to_owned(),
            Self::Upper | Self::ScreamingSnake => name.to_ascii_uppercase(),
            Self::Pascal => name.split('_').map(|word| map_first(word, char::to_ascii_uppercase)).collect(),
            Self::Camel => map_first(&Self::Pascal.field(name), char::to_ascii_lowercase),
            Self::Kebab => name.replace('_', "-"),
            Self::ScreamingKebab => Self::Kebab.field(name).to_ascii_uppercase(),
        }
    }

    /// Renames a variant, which is in Pascal case.
    pub fn variant(self, name: &str) -> String {
        match self {
            Self::Lower => name.to_ascii_lowercase(),
            Self::Upper => name.to_ascii_uppercase(),
            Self::Pascal => name.to_owned(),
            Self::Camel => map_first(name, char::to_ascii_lowercase),
            Self::Snake | Self::ScreamingSnake | Self::Kebab | Self::ScreamingKebab => {
                let mut snake = String::new();
                for (index, letter) in name.char_indices() {
                    snake.extend((index > 0 && letter.is_uppercase()).then_some('_'));
                    snake.push(letter.to_ascii_lowercase());
                }
                self.field(&snake)
            }
        }
    }
}

fn map_first(word: &str, map: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    letters.next().as_ref().map(map).into_iter().chain(letters).collect()
}

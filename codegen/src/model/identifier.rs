use heck::ToSnakeCase;

/// What generated code calls a code or a value, in the two cases that languages use.
///
/// ```
/// use hephkit_codegen::model::Identifier;
///
/// let identifier = Identifier::from_text("card_declined", "E").unwrap();
/// assert_eq!([identifier.variant, identifier.constant], ["CardDeclined", "CARD_DECLINED"]);
/// assert_eq!(Identifier::from_text("400-09", "E").unwrap().variant, "E400_09");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identifier {
    /// Such as `Pay402`.
    pub variant: String,
    /// Such as `PAY_402`.
    pub constant: String,
}

impl Identifier {
    /// Made of the ASCII letters and digits of `text`, or `None` if it has none. `lead` goes before a leading digit,
    /// and before a word that generated code reserves.
    pub fn from_text(text: &str, lead: &str) -> Option<Self> {
        let is_negative = text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let ascii = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let words = if is_negative { format!("minus{ascii}") } else { ascii }.to_snake_case();
        let mut variant = String::with_capacity(words.len());
        for word in words.split('_') {
            let first = word.chars().next()?;
            // Without it, `400-09` and `4000-9` would be one name.
            if first.is_ascii_digit() && variant.ends_with(|c: char| c.is_ascii_digit()) {
                variant.push('_');
            }
            variant.push(first.to_ascii_uppercase());
            variant.push_str(&word[1..]);
        }
        let needs_lead = variant.starts_with(|c: char| c.is_ascii_digit()) || Self::is_reserved(&variant);
        let identifier = Self { variant, constant: words.to_ascii_uppercase() };
        Some(if needs_lead { identifier.after(lead) } else { identifier })
    }

    /// From a `name` key. One that is already in camel case is the variant exactly as written.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let made = Self::from_text(name, "")?;
        let is_camel_case = name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.contains('_');
        Some(if is_camel_case { Self { variant: name.to_owned(), ..made } } else { made })
    }

    /// Rust cannot escape `Self`, and each generated enum has a list called `ALL`.
    pub(crate) fn is_reserved(name: &str) -> bool {
        name.eq_ignore_ascii_case("self") || name == "ALL"
    }

    /// With `word`, which is ASCII, in front.
    pub(crate) fn after(self, word: &str) -> Self {
        let (initial, rest) = word.split_at(word.len().min(1));
        Self {
            variant: format!("{}{}{}", initial.to_ascii_uppercase(), rest.to_ascii_lowercase(), self.variant),
            constant: format!("{}_{}", word.to_ascii_uppercase(), self.constant),
        }
    }
}

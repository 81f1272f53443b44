//! Makes a `code_pattern` that fits the codes that were found, and those that their authors will add.

use std::collections::BTreeSet;

/// Fewer codes than this may start alike by chance, as `card_declined` and `card_expired` do.
const FEWEST_FOR_A_PREFIX: usize = 5;
const JOINERS: [char; 5] = ['-', '_', '.', ':', '/'];

/// A fixed start is kept where there is one, since that is how `scan` tells an unknown code from other text.
pub(super) fn fitting(codes: &[&str], catalogue_prefix: &str) -> String {
    // A few strays must not cost all the others their fixed start.
    let is_usual = |code: &&str| code.strip_prefix(catalogue_prefix).is_some_and(|rest| rest.starts_with(JOINERS));
    let (usual, strays): (Vec<_>, Vec<_>) = codes.iter().copied().partition(is_usual);
    if !strays.is_empty() && usual.len() > strays.len() {
        return format!("{}|{}", fitting(&usual, catalogue_prefix), fitting(&strays, catalogue_prefix));
    }
    let prefix = fixed_prefix(codes, catalogue_prefix);
    let rests: Vec<_> = codes.iter().map(|code| &code[prefix.len()..]).collect();
    let rest = if rests.iter().all(|rest| is_digits(rest)) {
        "[0-9]+".to_owned()
    } else if prefix.is_empty() && rests.iter().all(|rest| is_digits(rest.strip_prefix('-').unwrap_or(rest))) {
        "-?[0-9]+".to_owned()
    } else {
        same_segments(&rests).unwrap_or_else(|| format!("{}+", class(&rests, true)))
    };
    escaped(prefix) + &rest
}

fn fixed_prefix<'a>(codes: &[&'a str], catalogue_prefix: &str) -> &'a str {
    let Some(first) = codes.first() else { return "" };
    let fits_all = |prefix: &&str| codes.iter().all(|code| code.len() > prefix.len() && code.starts_with(prefix));
    let is_uri = first.starts_with("urn:") || first.contains("://");
    let through = |(index, _): (usize, &str)| &first[..=index];
    if is_uri {
        return first.rmatch_indices([':', '/', '#']).map(through).find(fits_all).unwrap_or_default();
    }
    let word = first.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    let segment = first.get(..first.len() - word.len() + 1).filter(|_| word.starts_with(JOINERS));
    let letters = first.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let is_numbered = |prefix: &str| codes.iter().all(|code| is_digits(&code[prefix.len()..]));
    let is_deliberate = |prefix: &&str| {
        prefix.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && (codes.len() >= FEWEST_FOR_A_PREFIX
                || is_numbered(prefix)
                || prefix[..prefix.len() - 1].eq_ignore_ascii_case(catalogue_prefix))
    };
    let bare = Some(letters).filter(|letters| letters.bytes().all(|letter| letter.is_ascii_alphabetic()));
    segment.or(bare).filter(fits_all).filter(is_deliberate).unwrap_or_default()
}

/// Codes like `400-09` and `BILLING-001`, which all have the same separators and a number among their segments.
fn same_segments(codes: &[&str]) -> Option<String> {
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric();
    let separators: Vec<_> = codes.first()?.matches(is_separator).collect();
    if separators.is_empty() || !codes.iter().all(|code| code.matches(is_separator).eq(separators.iter().copied())) {
        return None;
    }
    let mut pattern = String::new();
    let mut has_number = false;
    for (index, separator) in separators.iter().chain(&[""]).enumerate() {
        let segments: Vec<_> = codes.iter().filter_map(|code| code.split(is_separator).nth(index)).collect();
        let length = segments[0].len();
        if segments.iter().any(|segment| segment.is_empty()) {
            return None;
        } else if segments.iter().all(|segment| is_digits(segment) && segment.len() == length) {
            has_number = true;
            pattern += &format!("[0-9]{{{length}}}");
        } else {
            has_number |= segments.iter().all(|segment| is_digits(segment));
            pattern += &format!("{}+", class(&segments, false));
        }
        pattern += &escaped(separator);
    }
    has_number.then_some(pattern)
}

/// The letter cases and the other characters that `texts` have.
fn class(texts: &[&str], admits_digits: bool) -> String {
    let found: BTreeSet<_> = texts.iter().flat_map(|text| text.chars()).collect();
    let range = |is_in: fn(&char) -> bool, range| if found.iter().any(is_in) { range } else { "" };
    let digits = if admits_digits { "0-9" } else { range(char::is_ascii_digit, "0-9") };
    let others = found.iter().filter(|other| !other.is_ascii_alphanumeric() && **other != '-');
    let others: String = others.map(|other| escaped(&other.to_string())).collect();
    let capitals = range(char::is_ascii_uppercase, "A-Z");
    let small = range(char::is_ascii_lowercase, "a-z");
    format!("[{capitals}{small}{digits}{others}{}]", range(|other| *other == '-', "-"))
}

/// Escapes only what JavaScript lets one escape, because the pattern also goes into JSON Schema.
fn escaped(text: &str) -> String {
    let escape = |letter: char| r"^$\.*+?()[]{}|".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escape).collect()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::fitting;

    #[test]
    fn a_pattern_keeps_what_the_codes_have_in_common_on_purpose() {
        let cases: [(&[&str], &str); 10] = [
            (&["21211", "404"], "[0-9]+"),
            (&["-32700", "1"], "-?[0-9]+"),
            (&["400-09", "503-01"], "[0-9]{3}-[0-9]{2}"),
            (&["ACME-BILLING-001", "ACME-AUTH-017"], "ACME-[A-Z]+-[0-9]{3}"),
            (&["ACME-OS-1", "ACME-CLI-22", "pr_failed"], "ACME-[A-Z]+-[0-9]+|[a-z0-9_]+"),
            (&["E1001", "E17"], "E[0-9]+"),
            (&["PAY_402", "PAY_409"], "PAY_[0-9]+"),
            (&["card_declined", "card_expired"], "[a-z0-9_]+"),
            (&["urn:acme:badRequest", "urn:acme:input:gone"], "urn:acme:[A-Za-z0-9:]+"),
            (&["https://a.example/x-y", "https://a.example/z"], r"https://a\.example/[a-z0-9-]+"),
        ];
        for (codes, expected) in cases {
            assert_eq!(fitting(codes, "ACME"), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_pattern_fits_every_code(codes in prop::collection::vec("(E|A-|urn:)?([ -~é]{1,4}|[0-9-]{1,3})", 1..7)) {
            let codes: Vec<_> = codes.iter().map(String::as_str).collect();
            let pattern = regex::Regex::new(&format!("^(?:{})$", fitting(&codes, "A"))).unwrap();
            prop_assert!(codes.iter().all(|code| pattern.is_match(code)), "{pattern}");
        }
    }
}

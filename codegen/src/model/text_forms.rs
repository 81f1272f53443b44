//! Regular expressions for the types that are text of a fixed form. Every target and `audit` use these, so that all
//! agree on what a date is. Each is for the whole text, and means the same in each target's language.

use super::Scalar;

/// A day that exists, leap years included.
const DATE: &str = "([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|\
    02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
/// RFC 3339, 5.6.
const TIME: &str = "([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)([.][0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])";
/// The characters of RFC 3986, after a scheme. Written so that a backtracking engine recurses only at each `%`.
const URI: &str = r"[A-Za-z][A-Za-z0-9+.-]*:[!#$&-;=?-\[\]_a-z~]*(%[0-9A-Fa-f]{2}[!#$&-;=?-\[\]_a-z~]*)*";
const UUID: &str = "[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}";
/// The form of an ISO 4217 code.
pub(crate) const CURRENCY: &str = "[A-Z]{3}";

impl Scalar {
    /// Those that have a [pattern](Self::pattern).
    pub(crate) const WITH_PATTERN: [Self; 4] = [Self::Date, Self::Timestamp, Self::Uri, Self::Uuid];

    /// The form of an error's member of this type, if that is text of a fixed form.
    pub(crate) fn pattern(self) -> Option<String> {
        match self {
            Self::Date => Some(DATE.to_owned()),
            Self::Timestamp => Some(format!("{DATE}[Tt]{TIME}")),
            Self::Uri => Some(URI.to_owned()),
            Self::Uuid => Some(UUID.to_owned()),
            _ => None,
        }
    }
}

/// A signed 64-bit integer in decimal (heph-spec 3.2).
pub(crate) fn minor_units() -> String {
    format!("0|{}|-?([1-9][0-9]{{0,17}}|[1-8][0-9]{{18}}|9{})", i64::MIN, at_most(&i64::MAX.to_string()[1..]))
}

/// As many digits as `limit` has, and no greater.
fn at_most(limit: &str) -> String {
    match limit.as_bytes() {
        [] => String::new(),
        [b'0', ..] => format!("0{}", at_most(&limit[1..])),
        [digit, rest @ ..] => {
            let lower = char::from(digit - 1);
            let same = char::from(*digit);
            format!("([0-{lower}][0-9]{{{}}}|{same}{})", rest.len(), at_most(&limit[1..]))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn minor_units_are_exactly_the_integers_of_64_bits() {
        let pattern = format!("^(?:{})$", super::minor_units());
        let pattern = regex_lite::RegexBuilder::new(&pattern).nest_limit(100).build().unwrap();
        for edge in [i64::MIN, 0, i64::MAX].map(i128::from) {
            for step in (0..20).map(|power| 10_i128.pow(power)).flat_map(|step| [-step, 0, step]) {
                let number = edge + step;
                assert_eq!(pattern.is_match(&number.to_string()), i64::try_from(number).is_ok(), "{number}");
            }
        }
        assert!(!pattern.is_match("-0") && !pattern.is_match("01"));
    }
}

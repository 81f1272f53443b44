use super::currency_row;
use super::formats::{URL, is_run};
use super::keys::{Format, KeyShape, keyed, optional, required};

keyed! {
    /// A code of ISO 4217 List One.
    pub struct Currency {
        keys {
            /// The alphabetic code, such as `USD`.
            code: String = required("code", CODE);
            /// The numeric code, as three digits such as `036`.
            numeric: String = required("numeric", NUMERIC), recorded;
            /// The name in List One, such as `US Dollar`.
            name: String = required("name", NAME), recorded;
            /// The digits of its minor unit. List One says `N.A.` for a code that has none, which is not accepted.
            exponent: Option<u8> = required("minor_units", MINOR_UNITS), recorded;
        }
        derived {
            /// Such as `Usd`.
            variant: String;
        }
    }
}

keyed! {
    /// A currency that an earlier edition of List One accepted, as that edition gave it.
    pub struct WithdrawnCurrency {
        keys {
            /// The alphabetic code, such as `BGN`.
            code: String = required("code", CODE);
            /// The numeric code, as three digits.
            numeric: String = required("numeric", NUMERIC);
            /// Its last name in List One.
            name: String = required("name", NAME);
            /// Its last exponent.
            exponent: u8 = required("minor_units", EXPONENT);
            /// The date of the last transcribed edition that accepted it.
            last_listed: Option<String> = optional("last_listed", DATE);
        }
        derived {
            /// Such as `Bgn`.
            variant: String;
        }
    }
}

keyed! {
    /// The publication that the currency registry was transcribed from (heph-spec 3.3).
    pub struct Pin {
        keys {
            /// The name of the standard.
            standard: String = required("standard", NAME);
            /// Who publishes it.
            publisher: String = required("publisher", NAME);
            /// Where the newest edition is.
            url: String = required("url", URL);
            /// The date of the pinned edition.
            published: String = required("published", DATE);
            /// The SHA-256 of its bytes, in lowercase hex.
            sha256: String = required("sha256", SHA256);
            /// Its length.
            bytes: u64 = required("bytes", LENGTH);
            /// When it was downloaded.
            retrieved: Option<String> = optional("retrieved", REMARK);
            /// The last amendment that it takes in.
            amendment: Option<String> = optional("amendment", REMARK);
            /// The date of that amendment.
            amendment_date: Option<String> = optional("amendment_date", REMARK);
            /// A lasting address of this edition.
            archive_url: Option<String> = optional("archive_url", URL);
            /// A Python package that holds the same bytes, as `name==version`.
            mirror: Option<String> = optional("mirror", MIRROR);
            /// The SHA-256 of the transcribed entries, so that a hand edit shows.
            registry_sha256: Option<String> = optional("registry_sha256", SHA256);
        }
        derived {}
    }
}

const CODE: Format<String> = Format {
    shape: KeyShape::Pattern("^[A-Z]{3}$"),
    read: |value| {
        value.matching(currency_row::is_code, "a currency code", "use three capital ASCII letters").map(str::to_owned)
    },
};

const NUMERIC: Format<String> = Format {
    shape: KeyShape::Either(&[KeyShape::Pattern("^[0-9]{3}$"), KeyShape::Integer(100, 999)]),
    read: |value| {
        let help = "write three digits in quotes, as in \"036\"";
        value.matching(currency_row::is_numeric, "a numeric code", help).map(str::to_owned)
    },
};

/// A proper name holds no ` #`, so a comment after one is only a comment.
const NAME: Format<String> = Format { shape: KeyShape::Text, read: |value| value.printable().map(currency_row::tidy) };

const EXPONENT: Format<u8> = Format { shape: KeyShape::Integer(0, 9), read: |value| value.integer(0..=9) };

const MINOR_UNITS: Format<u8> = Format {
    shape: KeyShape::Either(&[EXPONENT.shape, KeyShape::Choice(&["N.A."])]),
    read: |value| match value.as_text() {
        Some("N.A.") => None,
        Some(_) => value.refuse("`minor_units` must be a number or `N.A.`", "transcribe List One again"),
        None => (EXPONENT.read)(value),
    },
};

const DATE: Format<String> = Format {
    shape: KeyShape::Text,
    read: |value| value.matching(currency_row::is_date, "a date", "write it as `2026-01-01`").map(str::to_owned),
};

const SHA256: Format<String> = Format {
    shape: KeyShape::Pattern("^[0-9a-f]{64}$"),
    read: |value| {
        let is_digest = |text: &str| is_run(text, 64..=64, |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        value.matching(is_digest, "a SHA-256 digest", "write 64 lowercase hex digits").map(str::to_owned)
    },
};

const LENGTH: Format<u64> = Format { shape: KeyShape::Integer(1, 1 << 40), read: |value| value.integer(1..=1 << 40) };

const REMARK: Format<String> = Format {
    shape: KeyShape::Either(&[KeyShape::Text, KeyShape::Number]),
    read: |value| value.scalar().map(str::to_owned),
};

const MIRROR: Format<String> = Format {
    shape: KeyShape::Text,
    read: |value| {
        let help = "write `name==version`";
        value.matching(currency_row::is_mirror, "a Python package and version", help).map(str::to_owned)
    },
};

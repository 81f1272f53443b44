//! The keys of the currency files.

use super::keys::{Key, Shape};

const CURRENCY_CODE: Shape = Shape::Pattern("^[A-Z]{3}$");
const NUMERIC: Shape = Shape::Either(&[Shape::Pattern("^[0-9]{3}$"), Shape::Integer(100, 999)]);
const SHA256: Shape = Shape::Pattern("^[0-9a-f]{64}$");

pub(crate) const CURRENCY: &[Key] = &[
    Key::required("code", CURRENCY_CODE, "The alphabetic code."),
    Key::required("numeric", NUMERIC, "The numeric code, as three digits."),
    Key::required("name", Shape::Text, "The name in List One."),
    Key::required(
        "minor_units",
        Shape::Either(&[Shape::Integer(0, 9), Shape::Choice(&["N.A."])]),
        "The exponent, or `N.A.` for a code that is not accepted.",
    ),
];

pub(crate) const WITHDRAWN_CURRENCY: &[Key] = &[
    Key::required("code", CURRENCY_CODE, "The alphabetic code."),
    Key::required("numeric", NUMERIC, "The numeric code, as three digits."),
    Key::required("name", Shape::Text, "Its last name in List One."),
    Key::required("minor_units", Shape::Integer(0, 9), "Its last exponent."),
    Key::optional("last_listed", Shape::Text, "The date of the last transcribed edition that accepted it."),
];

pub(crate) const PIN: &[Key] = &[
    Key::required("standard", Shape::Text, "The name of the standard."),
    Key::required("publisher", Shape::Text, "Who publishes it."),
    Key::required("url", Shape::Pattern("^https?://"), "Where the newest edition is."),
    Key::required("published", Shape::Text, "The date of the pinned edition."),
    Key::required("sha256", SHA256, "The SHA-256 of its bytes."),
    Key::required("bytes", Shape::Integer(1, 1 << 40), "Its length."),
    Key::optional("retrieved", Shape::Text, "When it was downloaded."),
    Key::optional("amendment", Shape::Either(&[Shape::Text, Shape::Number]), "The last amendment that it takes in."),
    Key::optional("amendment_date", Shape::Text, "The date of that amendment."),
    Key::optional("archive_url", Shape::Pattern("^https?://"), "A lasting address of this edition."),
    Key::optional("mirror", Shape::Text, "A Python package that holds the same bytes, as `name==version`."),
    Key::optional("registry_sha256", SHA256, "The SHA-256 of the transcribed entries, so that a hand edit shows."),
];

//! The keys of each file. The readers accept exactly these, and the editors' JSON Schemas are made from them.

use crate::model::{ValueType, Waiver};

pub(crate) struct Key {
    pub name: &'static str,
    pub is_required: bool,
    pub shape: Shape,
    pub about: &'static str,
}

pub(crate) enum Shape {
    Text,
    Pattern(&'static str),
    Boolean,
    Integer(i64, i64),
    Choice(&'static [&'static str]),
    /// The name of one of the generator's targets.
    Target,
    Either(&'static [Shape]),
    List(&'static Shape),
    Map(&'static [Key]),
    /// A map whose keys are the user's.
    Entries(&'static Shape),
    Number,
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name
    }
}

pub(crate) const fn required(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, is_required: true, shape, about }
}

pub(crate) const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, is_required: false, shape, about }
}

const VERSION: Shape = Shape::Either(&[Shape::Pattern(r"^[0-9]+(\.[0-9]+){0,2}$"), Shape::Number]);
const CODE: Shape = Shape::Pattern("^[A-Z][A-Z0-9]{1,15}-[A-Z]{2,6}-[0-9]{3}$");
const CURRENCY_CODE: Shape = Shape::Pattern("^[A-Z]{3}$");
const NUMERIC: Shape = Shape::Either(&[Shape::Pattern("^[0-9]{3}$"), Shape::Integer(100, 999)]);
const SHA256: Shape = Shape::Pattern("^[0-9a-f]{64}$");

pub(crate) const SETTINGS: &[Key] = &[
    optional("generator", VERSION, "The version of hephgen that generates the output."),
    optional("name", Shape::Text, "What pages call the catalogue. The default is the prefix."),
    required("prefix", Shape::Pattern("^[A-Z][A-Z0-9]{1,15}$"), "The first segment of every code."),
    required("type_base", Shape::Pattern("^https?://"), "The URL that a code is appended to, to make its `type`."),
    required("version", VERSION, "The catalogue's version."),
    optional("registries", Shape::Map(REGISTRIES), "Where the registries are, from the project's root."),
    optional("include", Shape::List(&Shape::Text), "Catalogues whose codes clients also get: `heph`, or a path."),
    optional("output", Shape::Text, "The folder to write to. The default is `generated`."),
    optional("targets", Shape::List(&Shape::Target), "What to generate. The default is everything."),
    optional("crate", Shape::Text, "The package name of the generated crate. The default is `<prefix>-generated`."),
    optional(
        "kit",
        Shape::Either(&[Shape::Boolean, Shape::Choice(&["core"])]),
        "Whether the generated crate depends on hephkit and implements its `Code`.",
    ),
    optional("serde", Shape::Boolean, "Whether a crate without `kit` depends on serde and implements its traits."),
    optional("templates", Shape::Text, "A folder of templates that take the place of the built-in ones."),
    optional("command", Shape::Text, "How headers and messages spell the generator. The default is `hephgen`."),
    optional("waivers", Shape::List(&Shape::Map(WAIVER)), "Changes to released entries, each with its reason."),
];

pub(crate) const WAIVER: &[Key] = &[
    required("name", Shape::Text, "The code or attribute."),
    required("change", Shape::Choice(&Waiver::CHANGES), "A code's title, or an attribute's type, pii or removal."),
    required("release", VERSION, "The release that the change departs from."),
    required("reason", Shape::Text, "Why the change harms nobody."),
];

pub(crate) const REGISTRIES: &[Key] = &[
    optional("errors", Shape::Text, "The default is spec/errors.yaml, if it exists."),
    optional("currencies", Shape::Text, "The default is spec/currencies.yaml, if it exists."),
    optional("attributes", Shape::Text, "The default is spec/attributes.yaml, if it exists."),
    optional("events", Shape::Text, "The default is spec/events.yaml, if it exists."),
];

pub(crate) const ERROR: &[Key] = &[
    required("code", CODE, "The prefix, the area and three digits. Permanent once released."),
    required("status", Shape::Integer(400, 599), "The HTTP status. Permanent once released."),
    required("title", Shape::Text, "One line that names the problem, the same on every occurrence."),
    required("area", Shape::Pattern("^[A-Z]{2,6}$"), "The middle segment of the code."),
    required("detail_hint", Shape::Text, "The default `detail`: plain text for the caller, sent as it is."),
    required("guidance", Shape::Text, "The cause and the fix, in Markdown, for the implementer. Never sent."),
    optional("retired", VERSION, "The version that retired the code. It stays in the registry."),
    optional("replaced_by", CODE, "The live code to use in place of this retired one."),
    optional("retryable", Shape::Boolean, "Whether the same request may succeed later. The default is false."),
    optional("members", Shape::List(&Shape::Map(MEMBER)), "The extension members that the problem carries."),
];

pub(crate) const MEMBER: &[Key] = &[
    required("name", Shape::Pattern("^[A-Za-z][A-Za-z0-9_]*$"), "The member's name on the wire."),
    required("type", Shape::Choice(&ValueType::NAMES), "The type of its value."),
    optional("required", Shape::Boolean, "Whether every problem with this code has it. The default is false."),
    required("description", Shape::Text, "What it holds, in Markdown."),
];

pub(crate) const ATTRIBUTE: &[Key] = &[
    required("name", Shape::Pattern("^[a-z][a-z0-9]*([._][a-z0-9]+)*$"), "The name on spans and in logs."),
    required("type", Shape::Choice(&ValueType::NAMES), "The type of its values."),
    required("description", Shape::Text, "What it records, in Markdown."),
    required("pii", Shape::Boolean, "Whether values are personal data, kept out of logs and metric labels."),
];

pub(crate) const CURRENCY: &[Key] = &[
    required("code", CURRENCY_CODE, "The alphabetic code."),
    required("numeric", NUMERIC, "The numeric code, as three digits."),
    required("name", Shape::Text, "The name in List One."),
    required(
        "minor_units",
        Shape::Either(&[Shape::Integer(0, 9), Shape::Choice(&["N.A."])]),
        "The exponent, or `N.A.` for a code that is not accepted.",
    ),
];

pub(crate) const WITHDRAWN_CURRENCY: &[Key] = &[
    required("code", CURRENCY_CODE, "The alphabetic code."),
    required("numeric", NUMERIC, "The numeric code, as three digits."),
    required("name", Shape::Text, "Its last name in List One."),
    required("minor_units", Shape::Integer(0, 9), "Its last exponent."),
    optional("last_listed", Shape::Text, "The date of the last transcribed edition that accepted it."),
];

pub(crate) const PIN: &[Key] = &[
    required("standard", Shape::Text, "The name of the standard."),
    required("publisher", Shape::Text, "Who publishes it."),
    required("url", Shape::Pattern("^https?://"), "Where the newest edition is."),
    required("published", Shape::Text, "The date of the pinned edition."),
    required("sha256", SHA256, "The SHA-256 of its bytes."),
    required("bytes", Shape::Integer(1, 1 << 40), "Its length."),
    optional("retrieved", Shape::Text, "When it was downloaded."),
    optional("amendment", Shape::Either(&[Shape::Text, Shape::Number]), "The last amendment that it takes in."),
    optional("amendment_date", Shape::Text, "The date of that amendment."),
    optional("archive_url", Shape::Pattern("^https?://"), "A lasting address of this edition."),
    optional("mirror", Shape::Text, "A Python package that holds the same bytes, as `name==version`."),
    optional("registry_sha256", SHA256, "The SHA-256 of the transcribed entries, so that a hand edit shows."),
];

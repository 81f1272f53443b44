//! Which features a catalogue uses.

use std::collections::HashSet;
use std::sync::Arc;

use minijinja::{Value, context};

use super::record::{Field, View, fields};
use crate::model::{Catalogue, Scalar, ValueType};

/// A day that exists, leap years included.
const DATE: &str = "([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|\
    02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
/// RFC 3339, 5.6.
const TIME: &str = "([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)([.][0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])";
/// The characters of RFC 3986, after a scheme.
const URI: &str = "[A-Za-z][A-Za-z0-9+.-]*:[!#-;=?-\\[\\]_a-z~]*";
const UUID: &str = "[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}";

pub(super) struct Uses {
    text_codes: bool,
    number_codes: bool,
    open_statuses: bool,
    aliases: bool,
    detail_templates: bool,
    /// Those of errors' members, at any depth.
    scalars: HashSet<Scalar>,
}

impl Uses {
    pub fn of(catalogue: &Catalogue) -> Self {
        let errors = || catalogue.all_errors();
        let aliases = || errors().flat_map(|entry| &entry.aliases);
        let are_numbers = || errors().map(|entry| entry.is_number).chain(aliases().map(|alias| alias.is_number));
        let nested = catalogue.member_types.iter().flat_map(ValueType::members);
        let types = errors().flat_map(|entry| &entry.members).chain(nested).map(|member| member.value_type.item());
        let number_codes = are_numbers().any(|is_number| is_number);
        Self {
            text_codes: !number_codes || are_numbers().any(|is_number| !is_number),
            number_codes,
            open_statuses: errors().any(|entry| entry.statuses.len() != 1),
            aliases: aliases().next().is_some(),
            detail_templates: errors().any(|entry| entry.detail_template.is_some()),
            scalars: types
                .filter_map(|it| if let ValueType::Scalar(scalar) = it { Some(*scalar) } else { None })
                .collect(),
        }
    }

    /// Every language checks text against the same patterns, so that all agree on what a date is.
    fn formats(&self) -> Value {
        let formats = [
            (Scalar::Date, "date", DATE.to_owned()),
            (Scalar::Timestamp, "timestamp", format!("{DATE}[Tt]{TIME}")),
            (Scalar::Uri, "uri", URI.to_owned()),
            (Scalar::Uuid, "uuid", UUID.to_owned()),
            (Scalar::Money, "minor_units", "0|-?[1-9][0-9]{0,18}".to_owned()),
            (Scalar::Money, "currency", "[A-Z]{3}".to_owned()),
        ];
        let used = formats.into_iter().filter(|(scalar, ..)| self.scalars.contains(scalar));
        used.map(|(_, name, pattern)| context! { name, pattern }).collect()
    }
}

impl View for Arc<Uses> {
    const FIELDS: &'static [Field<Self>] = fields! { uses =>
        /// Whether a code or an alias is text.
        text_codes: uses.text_codes,
        /// Whether a code or an alias is a number.
        number_codes: uses.number_codes,
        /// `string`, `integer` or `string or integer`.
        code_type: match (uses.text_codes, uses.number_codes) {
            (true, true) => "string or integer",
            (false, true) => "integer",
            (_, false) => "string",
        },
        /// Whether a code has no status, or several.
        open_statuses: uses.open_statuses,
        /// Whether a code has an alias.
        aliases: uses.aliases,
        /// Whether a code has a `detail_template`.
        detail_templates: uses.detail_templates,
        /// Whether an error has a member of the type `money`.
        money: uses.scalars.contains(&Scalar::Money),
        /// A `name` and a `pattern` for each type of errors' members that is text of a fixed form, and for the
        /// `minor_units` and `currency` of money. The pattern is a regular expression for the whole text.
        formats: uses.formats(),
    };
}

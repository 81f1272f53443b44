//! Which features a catalogue uses.

use std::collections::HashSet;
use std::sync::Arc;

use minijinja::{Value, context};

use super::record::{Field, View, fields};
use crate::model::{Catalogue, Scalar, ValueType, text_forms};

pub(super) struct Uses {
    text_codes: bool,
    number_codes: bool,
    open_statuses: bool,
    aliases: bool,
    detail_templates: bool,
    retry_advice: bool,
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
            retry_advice: catalogue.settings.code_pattern.is_none() || catalogue.errors.iter().any(|it| it.retryable),
            scalars: types
                .filter_map(|it| if let ValueType::Scalar(scalar) = it { Some(*scalar) } else { None })
                .collect(),
        }
    }

    fn formats(&self) -> Value {
        let texts =
            Scalar::WITH_PATTERN.into_iter().filter_map(|scalar| Some((scalar, scalar.name(), scalar.pattern()?)));
        let money = [
            (Scalar::Money, "minor_units", text_forms::minor_units()),
            (Scalar::Money, "currency", text_forms::CURRENCY.to_owned()),
        ];
        let used = texts.chain(money).filter(|(scalar, ..)| self.scalars.contains(scalar));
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
        /// Whether the catalogue says which codes to retry. One with a `code_pattern` that marks none is silent on it.
        retry_advice: uses.retry_advice,
        /// Whether an error has a member of the type `money`.
        money: uses.scalars.contains(&Scalar::Money),
        /// A `name` and a `pattern` for each type of errors' members that is text of a fixed form, and for the
        /// `minor_units` and `currency` of money. The pattern is a regular expression for the whole text.
        formats: uses.formats(),
    };
}

//! The pages of the currencies and the attributes.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::{SearchEntry, Section, Site};
use crate::diagnostic::Failure;
use crate::emit::File;
use crate::model::{Attribute, Currency, WithdrawnCurrency};

pub(super) const CURRENCIES: Section = Section {
    name: "Currencies",
    href: "currencies/",
    is_present: |catalogue| !catalogue.currencies.is_empty(),
    pages: currency_page,
    search: |site| {
        let withdrawn = site.catalogue.withdrawn_currencies.iter().map(searchable_withdrawn_currency);
        site.catalogue.currencies.iter().map(searchable_currency).chain(withdrawn).collect()
    },
};

pub(super) const ATTRIBUTES: Section = Section {
    name: "Attributes",
    href: "attributes/",
    is_present: |catalogue| !catalogue.attributes.is_empty(),
    pages: attribute_page,
    search: |site| site.catalogue.attributes.iter().map(searchable_attribute).collect(),
};

fn currency_page(site: &Site<'_>) -> Result<Vec<File>, Failure> {
    let context = context! {
        rejected => Value::from(Serde(site.catalogue.rejected_currencies().collect::<Vec<_>>())),
        withdrawn => Value::from(Serde(&site.catalogue.withdrawn_currencies)),
        source => Value::from(Serde(&site.catalogue.pin)),
    };
    Ok(vec![site.page(&CURRENCIES, CURRENCIES.href, "site/currencies.html.jinja", context)?])
}

fn searchable_currency(currency: &Currency) -> SearchEntry {
    let refused = || "No minor unit, so not accepted".to_owned();
    SearchEntry {
        href: format!("{}#{}", CURRENCIES.href, currency.code),
        name: currency.code.clone(),
        title: currency.name.clone(),
        badge: "ISO".to_owned(),
        summary: currency.exponent.map_or_else(refused, |exponent| format!("Exponent {exponent}")),
        more: currency.numeric.clone(),
        ..SearchEntry::default()
    }
}

fn searchable_withdrawn_currency(currency: &WithdrawnCurrency) -> SearchEntry {
    SearchEntry {
        href: format!("{}#{}", CURRENCIES.href, currency.code),
        name: currency.code.clone(),
        title: currency.name.clone(),
        badge: "ISO".to_owned(),
        summary: format!("No longer accepted. Its last exponent was {}", currency.exponent),
        more: currency.numeric.clone(),
        caution: Some("Withdrawn"),
        ..SearchEntry::default()
    }
}

fn attribute_page(site: &Site<'_>) -> Result<Vec<File>, Failure> {
    let descriptions = site.catalogue.attributes.iter().map(|it| site.prose(ATTRIBUTES.href, &it.description));
    let context = context! { descriptions => descriptions.collect::<Value>() };
    Ok(vec![site.page(&ATTRIBUTES, ATTRIBUTES.href, "site/attributes.html.jinja", context)?])
}

fn searchable_attribute(attribute: &Attribute) -> SearchEntry {
    SearchEntry {
        href: format!("{}#attribute-{}", ATTRIBUTES.href, attribute.name),
        name: attribute.name.clone(),
        title: attribute.name.clone(),
        badge: "key".to_owned(),
        summary: attribute.description.replace('`', ""),
        more: if attribute.pii { "pii personal data" } else { "" }.to_owned(),
        caution: attribute.deprecated.as_ref().map(|_| "Deprecated"),
        ..SearchEntry::default()
    }
}

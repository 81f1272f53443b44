//! catalogue.json: the catalogue for programs. Annotations are not part of the model's serialisation.

use serde::Serialize;
use serde_json::{Value, json};

use super::{DATA_FILE, events};
use crate::emit::{File, pretty_json};
use crate::model::{Attribute, Body, Catalogue, CodeIndex, CodePattern, Currency, ErrorEntry, Version};

#[derive(Serialize)]
struct Published<'a> {
    name: &'a str,
    prefix: &'a str,
    type_base: &'a str,
    version: Version,
    #[serde(skip_serializing_if = "Option::is_none")]
    code_pattern: Option<&'a CodePattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<&'a Body>,
    errors: Vec<PublishedError<'a>>,
    included: Vec<PublishedError<'a>>,
    currencies: &'a [Currency],
    attributes: &'a [Attribute],
    events: Vec<Value>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PublishedError<'a> {
    AsItIs(&'a ErrorEntry),
    /// The model holds every code as text, and one that is a number on the wire is published as one.
    WithNumbers(Value),
}

pub(super) fn file(catalogue: &Catalogue, codes: &CodeIndex<'_>) -> File {
    let Catalogue { settings, errors, included, currencies, attributes, .. } = catalogue;
    let published = Published {
        name: &settings.name,
        prefix: &settings.prefix,
        type_base: &settings.type_base,
        version: settings.version,
        code_pattern: settings.code_pattern.as_ref(),
        body: Some(&settings.body).filter(|body| body.is_custom),
        errors: errors.iter().map(|entry| error(entry, codes)).collect(),
        included: included.iter().map(|entry| error(entry, codes)).collect(),
        currencies,
        attributes,
        events: events::published(catalogue),
    };
    File::new(DATA_FILE, pretty_json(&published))
}

fn error<'a>(entry: &'a ErrorEntry, codes: &CodeIndex<'_>) -> PublishedError<'a> {
    let replacement = entry.replaced_by.as_deref().and_then(|code| codes.find(code));
    if !entry.is_number && !entry.aliases.iter().any(|it| it.is_number) && !replacement.is_some_and(|it| it.is_number) {
        return PublishedError::AsItIs(entry);
    }
    let mut published = json!(entry);
    published["code"] = entry.code_json();
    published["replaced_by"] = json!(replacement.map(ErrorEntry::code_json));
    for (index, alias) in entry.aliases.iter().enumerate() {
        published["aliases"][index]["code"] = alias.code_json();
    }
    // Another crate in the build may have turned on serde_json's `preserve_order`.
    published.sort_all_objects();
    PublishedError::WithNumbers(published)
}

//! The attribute registry (heph-spec 6.1).

use std::collections::HashSet;

use heck::ToUpperCamelCase;

use super::entry_files::{ATTRIBUTE_FILE, entry_lists};
use super::types::{Naming, Registry, TypeReader, check_size};
use crate::model::{Attribute, ValueType};
use crate::yaml::{Fields, Unique, Value};

pub(super) fn read(roots: &[Value<'_>]) -> Vec<Attribute> {
    let mut types = TypeReader::new(Registry::Attributes);
    let mut entries = Vec::new();
    for list in entry_lists(roots, ATTRIBUTE_FILE, &mut types) {
        entries.extend(list.each(|item| {
            let fields = item.fields("an attribute", Attribute::ALL_KEYS)?;
            let mut attribute = Attribute::from_keys(&fields, true);
            attribute.variant = attribute.name.to_upper_camel_case();
            attribute.constant = attribute.name.to_ascii_uppercase().replace('.', "_");
            Some((attribute, fields))
        }));
    }
    yield_identifiers_to_live_names(&mut entries);

    let mut names = Unique::new("attribute");
    let complete = entries.into_iter().filter_map(|(mut attribute, fields)| {
        let key = fields.optional("name").filter(|_| !attribute.name.is_empty())?;
        check_name(&attribute, key, &mut names)?;
        if let Some(replacement) = fields.optional("replaced_by").filter(|_| fields.optional("deprecated").is_none()) {
            let help = "add `deprecated` and the reason, or remove `replaced_by`";
            return replacement.refuse("only a deprecated attribute has a replacement", help);
        }
        (attribute.value_type, attribute.is_template) = value_type(&attribute, &fields, key, &mut types)?;
        Some(attribute)
    });
    complete.collect()
}

/// OpenTelemetry renames `code.filepath` to `code.file.path`, and keeps both.
fn yield_identifiers_to_live_names(entries: &mut [(Attribute, Fields<'_>)]) {
    let live = entries.iter().map(|(attribute, _)| attribute).filter(|attribute| attribute.deprecated.is_none());
    // Some languages differ in more than case, so names that are near are told apart too.
    let folded = |attribute: &Attribute| attribute.variant.to_ascii_lowercase();
    let taken = HashSet::<_>::from_iter(live.map(folded));
    for (attribute, _) in entries {
        if attribute.deprecated.is_some() && taken.contains(&folded(attribute)) {
            attribute.variant.push_str("Deprecated");
            attribute.constant.push_str("_DEPRECATED");
        }
    }
}

fn check_name<'a>(attribute: &Attribute, key: Value<'a>, names: &mut Unique<'a>) -> Option<()> {
    let Attribute { variant, constant, .. } = attribute;
    let name = key.scalar()?;
    if name.starts_with("otel.") && !attribute.standard {
        let help = "use a namespace of your own, or add `standard: true` if this is one of OpenTelemetry's";
        return key.refuse("OpenTelemetry reserves the `otel` namespace", help);
    }
    if matches!(variant.as_str(), "Self" | "ALL") {
        let message = format!("`{name}` would be `Attribute::{variant}`, which Rust cannot use as a variant");
        return key.refuse(message, "put it in a namespace, as in `app.self`");
    }
    names.insert(name, key)?;
    names.reserve(constant, name, key)?;
    names.reserve(variant, name, key)
}

/// The type, and whether it is written within `template[...]`.
fn value_type<'a>(
    attribute: &Attribute,
    fields: &Fields<'a>,
    key: Value<'a>,
    types: &mut TypeReader<'a>,
) -> Option<(ValueType, bool)> {
    let template = fields.optional("type").and_then(|value| {
        let name = value.as_text()?.strip_prefix("template[")?.strip_suffix(']')?;
        let is_alone = ["values", "list", "members"].into_iter().all(|key| fields.optional(key).is_none());
        is_alone.then_some((name, value))
    });
    let described = match template {
        Some((name, value)) => types.named(name, value)?,
        None => types.shape(fields, Naming { type_name: &attribute.variant, key }, &attribute.description, None)?,
    };
    check_size(&described.value_type, key).map(|()| (described.value_type, template.is_some()))
}

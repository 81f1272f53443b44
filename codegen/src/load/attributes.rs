//! The attribute registry (heph-spec 6.1).

use heck::ToUpperCamelCase;

use super::{is_run, keys, value_type};
use crate::model::Attribute;
use crate::yaml::{Unique, Value};

pub(super) fn read(root: Value<'_>) -> Vec<Attribute> {
    let mut names = Unique::new("attribute");
    root.each(|item| {
        let fields = item.fields("an attribute", keys::ATTRIBUTE)?;
        let name = fields.required("name").and_then(|value| name(value, &mut names));
        let value_type = fields.required("type").and_then(value_type);
        let description = fields.required("description").and_then(Value::prose);
        let pii = fields.required("pii").and_then(Value::boolean);
        let (name, variant, constant) = name?;
        let origin = fields.origin();
        Some(Attribute {
            name,
            value_type: value_type?,
            description: description?,
            pii: pii?,
            variant,
            constant,
            origin,
        })
    })
}

/// The name, its variant and its constant.
fn name<'a>(value: Value<'a>, names: &mut Unique<'a>) -> Option<(String, String, String)> {
    let help = "follow OpenTelemetry: lowercase words joined by `.` or `_`, as in `order.line_count`, \
                and at most 255 characters";
    let name = value.matching(is_name, "an attribute name", help)?;
    if name.starts_with("otel.") {
        return value.refuse("OpenTelemetry reserves the `otel` namespace", "use a namespace of your own");
    }
    let variant = name.to_upper_camel_case();
    if matches!(variant.as_str(), "Self" | "ALL") {
        let message = format!("`{name}` would be `Attribute::{variant}`, which Rust cannot use as a variant");
        return value.refuse(message, "put it in a namespace, as in `app.self`");
    }
    let constant = name.to_ascii_uppercase().replace('.', "_");
    names.insert(name, value)?;
    names.reserve(&constant, name, value)?;
    names.reserve(&variant, name, value)?;
    Some((name.to_owned(), variant, constant))
}

fn is_name(text: &str) -> bool {
    let is_word = |word| is_run(word, 1..=255, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    text.starts_with(|c: char| c.is_ascii_lowercase()) && text.len() <= 255 && text.split(['.', '_']).all(is_word)
}
